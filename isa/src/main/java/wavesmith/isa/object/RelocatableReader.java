package wavesmith.isa.object;

import static wavesmith.isa.object.ElfReader.require;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.isa.file.HeapShare;
import wavesmith.isa.object.ObjectUnit.Binding;
import wavesmith.isa.object.ObjectUnit.Relocation;
import wavesmith.isa.object.ObjectUnit.Section;
import wavesmith.isa.object.ObjectUnit.Symbol;
import wavesmith.isa.object.ObjectUnit.Visibility;

/**
 * Reads a relocatable object from any compiler back into a unit, so that it can be linked on its own. What it leaves
 * undefined is left to the loader: its code can be listed and checked, and a launch names what is missing.
 */
final class RelocatableReader {
    private static final int LARGEST_ALIGNMENT = 1 << 21;
    private static final int SHN_COMMON = 0xfff2;

    /** Where one of the file's sections went. */
    private record Place(Section section, long offset, long size) {}

    private final ElfReader file;
    private final List<ElfReader.Section> headers;
    private final ObjectUnit unit;
    private final @Nullable Place[] places;
    /** By their numbers in the file; null for one that is not loaded. */
    private final List<@Nullable Symbol> symbols = new ArrayList<>();

    private long room = Math.min(HeapShare.bytes(), 1L << 30);

    RelocatableReader(ElfReader file, List<ElfReader.Section> headers, ObjectUnit unit) {
        this.file = file;
        this.headers = headers;
        this.unit = unit;
        this.places = new Place[headers.size()];
    }

    /** The header with this index is that of the sections' names. */
    void read(int namesIndex) {
        List<Integer> arrays = new ArrayList<>();
        for (int i = 0; i < places.length; i++) {
            ElfReader.Section header = headers.get(i);
            if (header.type() == Elf.SHT_INIT_ARRAY || header.type() == Elf.SHT_FINI_ARRAY) {
                arrays.add(i);
            } else if ((header.flags() & Elf.SHF_ALLOC) != 0 && header.type() != Elf.SHT_NOTE) {
                places[i] = place(header);
            }
        }
        placeByPriority(arrays, namesIndex);
        for (ElfReader.Section header : headers) {
            if (header.type() == Elf.SHT_SYMTAB && symbols.isEmpty()) {
                readSymbols(header);
            }
        }
        for (ElfReader.Section header : headers) {
            Place patched = header.type() == Elf.SHT_RELA ? placeOf(header.info()) : null;
            if (patched != null) {
                readRelocations(header, patched);
            }
        }
    }

    private void placeByPriority(List<Integer> arrays, int namesIndex) {
        if (arrays.size() > 1) {
            require(namesIndex < headers.size(), "its sections have no names");
            ElfReader.Section names = headers.get(namesIndex);
            byte[] strings = file.copy(names.offset(), names.size(), "a string table");
            int[] priorities = new int[headers.size()];
            for (int index : arrays) {
                String name = ElfReader.string(strings, headers.get(index).name());
                spend(name.length());
                priorities[index] = ObjectUnit.priorityIn(name);
            }
            arrays.sort(Comparator.comparingInt(index -> priorities[index]));
        }
        for (int index : arrays) {
            places[index] = place(headers.get(index));
        }
    }

    private Place place(ElfReader.Section header) {
        Section section = switch (header.type()) {
            case Elf.SHT_NOBITS -> Section.ZEROED;
            case Elf.SHT_INIT_ARRAY -> Section.INIT_ARRAY;
            case Elf.SHT_FINI_ARRAY -> Section.FINI_ARRAY;
            default ->
                (header.flags() & Elf.SHF_EXECUTE) != 0
                        ? Section.TEXT
                        : (header.flags() & Elf.SHF_WRITE) != 0 ? Section.DATA : Section.READ_ONLY;
        };
        Place place = reserve(section, header.size(), header.alignment());
        if (section != Section.ZEROED) {
            unit.contents(section).put(file.copy(header.offset(), header.size(), "a section"));
        }
        return place;
    }

    private Place reserve(Section section, long size, long alignment) {
        require(
                Long.bitCount(alignment) <= 1 && alignment >= 0 && alignment <= LARGEST_ALIGNMENT,
                "an alignment of " + Long.toUnsignedString(alignment) + " bytes is not supported");
        spend(size);
        spend(alignment);
        unit.align(section, (int) Math.max(1, alignment));
        Place place = new Place(section, unit.size(section), size);
        if (section == Section.ZEROED) {
            unit.appendZeros(section, size);
        }
        return place;
    }

    /** Sections, tables and names may share their bytes, so the file's size is no bound on what they take. */
    private void spend(long bytes) {
        require(bytes >= 0 && bytes <= room, "its sections are too large to load");
        room -= bytes;
    }

    private @Nullable Place placeOf(int index) {
        return index >= 0 && index < places.length ? places[index] : null;
    }

    private void readSymbols(ElfReader.Section header) {
        ElfReader.Section names = ElfReader.linked(header, headers);
        byte[] strings = file.copy(names.offset(), names.size(), "a string table");
        ByteBuffer table = file.part(header.offset(), header.size(), "a symbol table");
        for (int at = 0; at + Elf.SYMBOL_SIZE <= table.limit(); at += Elf.SYMBOL_SIZE) {
            String name = ElfReader.string(strings, table.getInt(at));
            spend(name.length());
            Symbol symbol = symbol(name.isEmpty() ? ".L" + symbols.size() : name, table, at);
            symbols.add(symbol);
            if (symbol != null) {
                unit.add(symbol);
            }
        }
    }

    private @Nullable Symbol symbol(String name, ByteBuffer table, int at) {
        int strength = (table.get(at + 4) >> 4) & 15;
        Binding binding = strength < Binding.values().length ? Binding.values()[strength] : Binding.GLOBAL;
        SymbolType type = ElfReader.symbolType(table.get(at + 4));
        int home = table.getChar(at + 6);
        long value = table.getLong(at + 8);
        long size = table.getLong(at + 16);
        if (home == Elf.SHN_UNDEFINED) {
            return binding == Binding.LOCAL ? null : new Symbol(name, type, binding, Visibility.DEFAULT, null, 0, 0);
        }
        Place place = home == SHN_COMMON ? reserve(Section.ZEROED, size, value) : placeOf(home);
        if (place == null) {
            return null;
        }
        long offset = place.offset + (home == SHN_COMMON ? 0 : value);
        return new Symbol(name, type, binding, Visibility.values()[table.get(at + 5) & 3], place.section, offset, size);
    }

    private void readRelocations(ElfReader.Section header, Place patched) {
        spend(header.size());
        ByteBuffer table = file.part(header.offset(), header.size(), "a relocation table");
        for (int at = 0; at + Elf.RELOCATION_SIZE <= table.limit(); at += Elf.RELOCATION_SIZE) {
            if (table.getInt(at + 8) == 0) {
                continue;
            }
            RelocationType type = RelocationType.numbered(table.getInt(at + 8));
            long offset = table.getLong(at);
            int index = table.getInt(at + 12);
            Symbol symbol = index >= 0 && index < symbols.size() ? symbols.get(index) : null;
            if (symbol == null) {
                throw new ObjectFormatException("a relocation names a symbol that has no place in memory");
            }
            require(
                    patched.section != Section.ZEROED && offset >= 0 && offset <= patched.size - type.size(),
                    "a relocation lies outside its section");
            unit.add(new Relocation(
                    patched.section,
                    (int) (patched.offset + offset),
                    isMissing(symbol) ? throughOffsetTable(type) : type,
                    symbol.name(),
                    table.getLong(at + 16)));
        }
    }

    private boolean isMissing(Symbol symbol) {
        return symbol.section() == null && symbol.binding() == Binding.GLOBAL && !unit.isBound(symbol.name());
    }

    /** An object with a missing symbol never runs, so any relocation that a loader could be left with will do. */
    private static RelocationType throughOffsetTable(RelocationType type) {
        return switch (type) {
            case REL32_LO -> RelocationType.GOTPCREL32_LO;
            case REL32_HI -> RelocationType.GOTPCREL32_HI;
            default -> type;
        };
    }
}
