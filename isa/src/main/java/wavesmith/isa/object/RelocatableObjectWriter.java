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
        for (Relocation relocation : unit.relocations()) {
            (isSettled(relocation) ? settled : open).add(relocation);
        }
        for (Section section : Section.values()) {
            if (unit.uses(section)) {
                addSection(section);
            }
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

    /** An array with priorities is a section for each. It holds nothing but addresses, which relocations give. */
    private void addSection(Section section) {
        List<ObjectUnit.Run> runs = unit.runs(section);
        if (runs.isEmpty()) {
            sections.put(section, file.add(unit, section));
            slices.add(new Slice(section, section.elfName(), 0, unit.size(section), part(section)));
        }
        for (int i = 0; i < runs.size(); i++) {
            int start = runs.get(i).offset();
            long end = i + 1 < runs.size() ? runs.get(i + 1).offset() : unit.size(section);
            String name = section.elfName(runs.get(i).priority());
            Bytes zeros = new Bytes();
            zeros.skip((int) end - start);
            Part part = file.add(name, ElfFile.typeOf(section), Load.of(section), Long.BYTES, zeros);
            slices.add(new Slice(section, name, start, end, part));
        }
    }

    private boolean isSettled(Relocation relocation) {
        Symbol symbol = unit.symbols().get(relocation.symbol());
        return symbol != null
                && symbol.section() == relocation.section()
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
            int home = section == null ? Elf.SHN_UNDEFINED : part(section).index;
            symbolIndices.put(symbol.name(), entries.size() / Elf.SYMBOL_SIZE);
            symbol.writeEntry(entries, names.add(symbol.name()), symbol.binding(), home, symbol.offset());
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
