package wavesmith.isa.object;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import wavesmith.isa.object.ElfFile.Load;
import wavesmith.isa.object.ElfFile.Part;
import wavesmith.isa.object.ObjectUnit.Binding;
import wavesmith.isa.object.ObjectUnit.Relocation;
import wavesmith.isa.object.ObjectUnit.Section;
import wavesmith.isa.object.ObjectUnit.Symbol;
import wavesmith.isa.object.ObjectUnit.Visibility;

/**
 * Links one unit into a shared object: resolves distances within it, and leaves absolute addresses to the loader.
 *
 * <p>The sections come in the order and with the alignment that {@code ld.lld -shared} gives them. That is the layout
 * which loaders are tested with, and it lets a test compare the two results address by address.
 */
final class SharedObjectWriter {
    private final ObjectUnit unit;
    private final Map<String, Symbol> symbols;
    private final ElfFile file = new ElfFile();
    private final @Nullable Part[] sections = new Part[Section.values().length];
    private final Map<String, Integer> offsetTableSlots = new LinkedHashMap<>();
    private final Map<String, Integer> dynamicIndices = new HashMap<>();
    private final Bytes relativeRelocations = new Bytes();
    private final Bytes symbolicRelocations = new Bytes();
    private int relativeCount;
    private int loaderRelocationCount;

    /** A symbol table whose size is settled, and whose entries wait for addresses. */
    private record SymbolTable(Part part, List<Symbol> symbols, List<Integer> names, Bytes strings) {}

    SharedObjectWriter(ObjectUnit unit) {
        this.unit = unit;
        this.symbols = new LinkedHashMap<>(unit.symbols());
    }

    byte[] write() {
        defineBounds(Section.INIT_ARRAY);
        defineBounds(Section.FINI_ARRAY);
        plan();
        file.addNote(unit);
        SymbolHashes hashes = new SymbolHashes(selectSymbols(true));
        SymbolTable dynamicSymbols = symbolTable(".dynsym", Elf.SHT_DYNSYM, Load.READ_ONLY, hashes.order());
        Part gnuHash = file.add(".gnu.hash", Elf.SHT_GNU_HASH, Load.READ_ONLY, 8, hashes.gnuTable());
        Part hash = file.add(".hash", Elf.SHT_HASH, Load.READ_ONLY, 4, hashes.systemVTable());
        Part strings = file.add(".dynstr", Elf.SHT_STRTAB, Load.READ_ONLY, 1, dynamicSymbols.strings);
        Part relocations = addTable(".rela.dyn", Elf.SHT_RELA, Load.READ_ONLY, loaderRelocationCount * 3);
        addSection(Section.READ_ONLY);
        addSection(Section.TEXT);
        addSection(Section.INIT_ARRAY);
        addSection(Section.FINI_ARRAY);
        addSection(Section.RELOCATED_READ_ONLY);
        int entries = 7 + (relocations == null ? 0 : 3) + (relativeCount == 0 ? 0 : 1);
        Part dynamic = requireNonNull(addTable(".dynamic", Elf.SHT_DYNAMIC, Load.WRITTEN_BY_LOADER, entries * 2));
        Part offsetTable = addTable(".got", Elf.SHT_PROGBITS, Load.WRITTEN_BY_LOADER, offsetTableSlots.size());
        addSection(Section.DATA);
        addSection(Section.ZEROED);
        DebugParts debug = new DebugParts(unit, file);
        SymbolTable allSymbols = addFullSymbolTable();
        dynamicSymbols.part.link = dynamic.link = strings;
        dynamicSymbols.part.info = 1;
        gnuHash.link = hash.link = dynamicSymbols.part;

        file.layOut();
        fill(dynamicSymbols);
        fill(allSymbols);
        if (relocations != null) {
            relocations.link = dynamicSymbols.part;
            fillLoaderRelocations(relocations, offsetTable, hashes.order());
            describeRelocations(dynamic.contents, relocations);
        }
        describe(dynamic.contents, Elf.DT_SYMTAB, dynamicSymbols.part.address);
        describe(dynamic.contents, Elf.DT_SYMENT, Elf.SYMBOL_SIZE);
        describe(dynamic.contents, Elf.DT_STRTAB, strings.address);
        describe(dynamic.contents, Elf.DT_STRSZ, strings.size);
        describe(dynamic.contents, Elf.DT_GNU_HASH, gnuHash.address);
        describe(dynamic.contents, Elf.DT_HASH, hash.address);
        describe(dynamic.contents, Elf.DT_NULL, 0);
        byte[] bytes = file.write(unit.flags(), unit.version());
        resolveDistances(bytes, offsetTable);
        debug.resolve(bytes, sections[Section.TEXT.ordinal()]);
        return bytes;
    }

    private void defineBounds(Section array) {
        if (unit.size(array) > 0) {
            define(array.boundName(false), array, 0);
            define(array.boundName(true), array, unit.size(array));
        }
    }

    private void define(String name, Section section, long offset) {
        if (unit.symbolOrExternal(name).section() == null) {
            symbols.put(name, new Symbol(name, SymbolType.NONE, Binding.LOCAL, Visibility.HIDDEN, section, offset, 0));
        }
    }

    private void plan() {
        Set<String> slotted = new HashSet<>();
        for (Relocation relocation : unit.relocations()) {
            Symbol symbol = check(relocation);
            RelocationType type = relocation.type();
            if (type == RelocationType.ABS64 || (type.usesOffsetTable() && slotted.add(symbol.name()))) {
                loaderRelocationCount++;
                relativeCount += symbol.isPreemptible() ? 0 : 1;
            }
        }
        for (String name : unit.names()) {
            if (slotted.contains(name)) {
                offsetTableSlots.put(name, offsetTableSlots.size());
            }
        }
    }

    /** Checks a relocation, and returns its symbol. */
    private Symbol check(Relocation relocation) {
        String name = relocation.symbol();
        symbols.putIfAbsent(name, unit.symbolOrExternal(name));
        Symbol symbol = requireNonNull(symbols.get(name));
        RelocationType type = relocation.type();
        boolean direct = type.isPlaceRelative() && !type.usesOffsetTable();
        if (symbol.section() == null && (direct || !symbol.exported())) {
            throw new ObjectFormatException("'" + name + "' is used but not defined");
        }
        if (!type.isPlaceRelative() && (type != RelocationType.ABS64 || relocation.section() == Section.TEXT)) {
            throw new ObjectFormatException(
                    "the address of '" + name + "' is not known before loading, and then fits only 64 bits of data");
        }
        return symbol;
    }

    private List<Symbol> selectSymbols(boolean exported) {
        List<Symbol> selected = new ArrayList<>();
        for (Symbol symbol : symbols.values()) {
            if (symbol.exported() == exported && (exported || !symbol.name().startsWith(".L"))) {
                selected.add(symbol);
            }
        }
        return selected;
    }

    private @Nullable Part addTable(String name, int type, Load load, int words) {
        return words == 0 ? null : file.add(name, type, load, Long.BYTES, (long) words * Long.BYTES);
    }

    private void addSection(Section section) {
        if (unit.uses(section)) {
            sections[section.ordinal()] = file.add(unit, section);
        }
    }

    private SymbolTable addFullSymbolTable() {
        List<Symbol> all = selectSymbols(false);
        int localCount = all.size();
        all.addAll(selectSymbols(true));
        SymbolTable table = symbolTable(".symtab", Elf.SHT_SYMTAB, Load.NONE, all);
        table.part.info = 1 + localCount;
        table.part.link = file.add(".strtab", Elf.SHT_STRTAB, Load.NONE, 1, table.strings);
        return table;
    }

    private SymbolTable symbolTable(String name, int type, Load load, List<Symbol> members) {
        StringTable strings = new StringTable();
        List<Integer> names = new ArrayList<>(members.size());
        for (Symbol symbol : members) {
            names.add(strings.add(symbol.name()));
        }
        Part part = file.add(name, type, load, 8, (members.size() + 1L) * Elf.SYMBOL_SIZE);
        return new SymbolTable(part, members, names, strings.bytes());
    }

    private void fill(SymbolTable table) {
        Bytes out = table.part.contents;
        out.skip(Elf.SYMBOL_SIZE);
        for (int i = 0; i < table.symbols.size(); i++) {
            Symbol symbol = table.symbols.get(i);
            Binding binding = symbol.exported() ? symbol.binding() : Binding.LOCAL;
            Section section = symbol.section();
            int home = section == null ? Elf.SHN_UNDEFINED : part(section).index;
            symbol.writeEntry(out, table.names.get(i), binding, home, address(symbol));
        }
    }

    private void fillLoaderRelocations(Part table, @Nullable Part offsetTable, List<Symbol> dynamicSymbols) {
        for (Symbol symbol : dynamicSymbols) {
            dynamicIndices.put(symbol.name(), dynamicIndices.size() + 1);
        }
        for (Relocation relocation : unit.relocations()) {
            if (relocation.type() == RelocationType.ABS64) {
                long place = part(relocation.section()).address + relocation.offset();
                leaveToLoader(place, relocation.symbol(), relocation.addend());
            }
        }
        if (offsetTable != null) {
            for (String name : offsetTableSlots.keySet()) {
                leaveToLoader(offsetTable.address + offsetTable.contents.skip(Long.BYTES), name, 0);
            }
        }
        table.contents.put(relativeRelocations);
        table.contents.put(symbolicRelocations);
    }

    private void leaveToLoader(long place, String name, long addend) {
        Symbol symbol = requireNonNull(symbols.get(name));
        boolean symbolic = symbol.isPreemptible();
        Bytes out = symbolic ? symbolicRelocations : relativeRelocations;
        out.putLong(place);
        out.putInt((symbolic ? RelocationType.ABS64 : RelocationType.RELATIVE64).number());
        out.putInt(symbolic ? requireNonNull(dynamicIndices.get(name)) : 0);
        out.putLong(symbolic ? addend : address(symbol) + addend);
    }

    private void describeRelocations(Bytes dynamic, Part relocations) {
        describe(dynamic, Elf.DT_RELA, relocations.address);
        describe(dynamic, Elf.DT_RELASZ, relocations.size);
        describe(dynamic, Elf.DT_RELAENT, Elf.RELOCATION_SIZE);
        if (relativeCount > 0) {
            describe(dynamic, Elf.DT_RELACOUNT, relativeCount);
        }
    }

    private static void describe(Bytes dynamic, int tag, long value) {
        dynamic.putLong(tag);
        dynamic.putLong(value);
    }

    private void resolveDistances(byte[] bytes, @Nullable Part offsetTable) {
        for (Relocation relocation : unit.relocations()) {
            RelocationType type = relocation.type();
            if (type.isPlaceRelative()) {
                String name = relocation.symbol();
                long target = type.usesOffsetTable()
                        ? requireNonNull(offsetTable).address
                                + (long) Long.BYTES * requireNonNull(offsetTableSlots.get(name))
                        : address(requireNonNull(symbols.get(name)));
                Part part = part(relocation.section());
                int at = relocation.offset();
                type.patch(bytes, part.offset + at, part.address + at, target + relocation.addend());
            }
        }
    }

    private long address(Symbol symbol) {
        Section section = symbol.section();
        return section == null ? 0 : part(section).address + symbol.offset();
    }

    private Part part(Section section) {
        return requireNonNull(sections[section.ordinal()]);
    }
}
