package wavesmith.isa.object;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import wavesmith.isa.object.ElfFile.Load;
import wavesmith.isa.object.ElfFile.Part;
import wavesmith.isa.object.ObjectUnit.Binding;
import wavesmith.isa.object.ObjectUnit.Relocation;
import wavesmith.isa.object.ObjectUnit.Section;
import wavesmith.isa.object.ObjectUnit.Symbol;
import wavesmith.isa.object.ObjectUnit.Visibility;

/**
 * Writes one unit as a relocatable object, for a linker.
 *
 * <p>Distances within a section that no linker can change are filled in here. A kernel that uses no global is then left
 * with its descriptor's {@code R_AMDGPU_REL64} alone, which is all that some loaders of unlinked objects know.
 */
final class RelocatableObjectWriter {
    private static final int SHN_ABSOLUTE = 0xfff1;

    /** A section of the file, and the bytes of the unit's section that it holds. */
    private record Slice(Section section, String name, int start, long end, Part part) {}

    private final ObjectUnit unit;
    private final List<Slice> slices = new ArrayList<>();
    private final ElfFile file = new ElfFile();
    private final Map<Section, Part> sections = new EnumMap<>(Section.class);
    private final Map<String, Integer> symbolIndices = new HashMap<>();
    private final List<Relocation> settled = new ArrayList<>();
    private final List<Relocation> open = new ArrayList<>();

    RelocatableObjectWriter(ObjectUnit unit) {
        this.unit = unit;
    }

    byte[] write() {
        for (Section section : Section.values()) {
            if (unit.uses(section)) {
                addSection(section);
            }
        }
        for (Relocation relocation : unit.relocations()) {
            (isSettled(relocation) ? settled : open).add(relocation);
        }
        file.addNote(unit);
        DebugParts debug = new DebugParts(unit, file);
        Part symbols = addSymbolTable(debug);
        for (Slice slice : slices) {
            addRelocations(slice, symbols);
        }
        debug.addRelocations(symbols);
        file.layOutWithoutSegments();
        byte[] bytes = file.write(unit.flags(), unit.version());
        for (Relocation relocation : settled) {
            int at = relocation.offset();
            long target = unit.symbol(relocation.symbol()).offset() + relocation.addend();
            relocation.type().patch(bytes, part(relocation.section()).offset + at, at, target);
        }
        return bytes;
    }

    /** An array is a section for each priority, and data is one for each name. */
    private void addSection(Section section) {
        List<ObjectUnit.Run> runs = unit.runs(section);
        if (runs.isEmpty()) {
            sections.put(section, file.add(unit, section));
            slices.add(new Slice(section, section.elfName(), 0, unit.size(section), part(section)));
            return;
        }
        if (!section.isArray()) {
            addSlice(
                    section,
                    section.elfName(),
                    unit.alignment(section),
                    0,
                    runs.getFirst().previousEnd());
        }
        for (int i = 0; i < runs.size(); i++) {
            ObjectUnit.Run run = runs.get(i);
            int end = i + 1 < runs.size() ? runs.get(i + 1).previousEnd() : (int) unit.size(section);
            addSlice(section, run.name(), run.alignment(), run.start(), end);
        }
    }

    private void addSlice(Section section, String name, int alignment, int start, int end) {
        Bytes contents = new Bytes();
        contents.put(unit.contents(section).toArray(start, end));
        Part part = file.add(name, ElfFile.typeOf(section), Load.of(section), alignment, contents);
        slices.add(new Slice(section, name, start, end, part));
    }

    private Slice sliceOf(Section section, long offset) {
        Slice found = null;
        for (Slice slice : slices) {
            if (slice.section == section && (found == null || slice.start <= offset)) {
                found = slice;
            }
        }
        return requireNonNull(found);
    }

    private boolean isSettled(Relocation relocation) {
        Symbol symbol = unit.symbols().get(relocation.symbol());
        return symbol != null
                && symbol.section() == relocation.section()
                && sections.containsKey(relocation.section())
                && symbol.binding() != Binding.WEAK
                && !symbol.isPreemptible()
                && relocation.type().isPlaceRelative()
                && !relocation.type().usesOffsetTable();
    }

    /** The format wants the local symbols first. Labels are left out, unless a relocation needs them. */
    private Part addSymbolTable(DebugParts debug) {
        Set<String> needed = new HashSet<>();
        for (Relocation relocation : open) {
            needed.add(relocation.symbol());
        }
        List<Symbol> locals = new ArrayList<>();
        List<Symbol> globals = new ArrayList<>();
        for (String name : unit.names()) {
            Symbol symbol = unit.symbolOrExternal(name);
            if (symbol.binding() != Binding.LOCAL) {
                globals.add(symbol);
            } else if (!name.startsWith(".L") || needed.contains(name)) {
                locals.add(symbol);
            }
        }
        StringTable names = new StringTable();
        Bytes entries = new Bytes();
        entries.skip(Elf.SYMBOL_SIZE);
        debug.addSectionSymbols(entries, sections.get(Section.TEXT));
        addSymbols(locals, entries, names);
        int firstGlobal = entries.size() / Elf.SYMBOL_SIZE;
        addSymbols(globals, entries, names);
        unit.constants()
                .forEach((name, value) -> new Symbol(
                                name, SymbolType.NONE, Binding.GLOBAL, Visibility.HIDDEN, null, 0, 0)
                        .writeEntry(entries, names.add(name), Binding.GLOBAL, SHN_ABSOLUTE, value));
        Part table = file.add(".symtab", Elf.SHT_SYMTAB, Load.NONE, Long.BYTES, entries);
        table.info = firstGlobal;
        table.link = file.add(".strtab", Elf.SHT_STRTAB, Load.NONE, 1, names.bytes());
        return table;
    }

    private void addSymbols(List<Symbol> symbols, Bytes entries, StringTable names) {
        for (Symbol symbol : symbols) {
            Section section = symbol.section();
            Slice slice = section == null ? null : sliceOf(section, symbol.offset());
            int home = slice == null ? Elf.SHN_UNDEFINED : slice.part.index;
            long value = symbol.offset() - (slice == null ? 0 : slice.start);
            symbolIndices.put(symbol.name(), entries.size() / Elf.SYMBOL_SIZE);
            symbol.writeEntry(entries, names.add(symbol.name()), symbol.binding(), home, value);
        }
    }

    private void addRelocations(Slice slice, Part symbols) {
        Bytes entries = new Bytes();
        for (Relocation relocation : open) {
            if (relocation.section() == slice.section
                    && relocation.offset() >= slice.start
                    && relocation.offset() < slice.end) {
                entries.putLong(relocation.offset() - slice.start);
                entries.putInt(relocation.type().number());
                entries.putInt(requireNonNull(symbolIndices.get(relocation.symbol())));
                entries.putLong(relocation.addend());
            }
        }
        file.addRelocations(slice.part, slice.name, entries, symbols);
    }

    private Part part(Section section) {
        return requireNonNull(sections.get(section));
    }
}
