package wavesmith.isa.object;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import wavesmith.isa.file.FileKind;
import wavesmith.isa.file.HeapShare;
import wavesmith.isa.object.CodeObject.Origin;
import wavesmith.isa.object.CodeObject.Range;
import wavesmith.isa.object.CodeObject.Relocation;
import wavesmith.isa.object.CodeObject.Segment;
import wavesmith.isa.object.CodeObject.Symbol;

/** Reads an AMD GPU code object, trusting no offset or size in it. */
final class ElfReader {
    private static final long LARGEST_IMAGE = 1L << 30;
    private static final int WEAK_BINDING = 2;

    private final byte[] file;
    private final List<Segment> segments = new ArrayList<>();
    private MetadataNode.Mapping metadata = new MetadataNode.Mapping();

    record Section(
            int name, int type, long flags, long address, long offset, long size, int link, int info, long alignment) {}

    ElfReader(byte[] file) {
        this.file = file;
    }

    /** The file itself, or what comes of linking it alone if it is relocatable. */
    byte[] loadable() {
        ByteBuffer header = header();
        if (header.getChar(16) != Elf.TYPE_RELOCATABLE) {
            return file;
        }
        List<Section> sections = sections(header.getLong(40), header.getChar(60));
        ObjectUnit unit = new ObjectUnit(header.getInt(48), header.get(8) + Elf.VERSION_BIAS);
        for (Section section : sections) {
            if (section.type == Elf.SHT_NOTE) {
                readNotes(section.offset, part(section.offset, section.size, "the note section"));
            }
        }
        unit.setMetadata(metadata);
        new RelocatableReader(this, sections, unit).read(header.getChar(62));
        return unit.link();
    }

    /** Reads a loadable file. */
    CodeObject read() {
        ByteBuffer header = header();
        readProgramHeaders(header.getLong(32), header.getChar(56));
        List<Section> sections = sections(header.getLong(40), header.getChar(60));
        List<Range> code = new ArrayList<>();
        long codeBytes = 0;
        Set<Symbol> symbols = new LinkedHashSet<>();
        List<Relocation> relocations = new ArrayList<>();
        for (Section section : sections) {
            boolean loaded = (section.flags & Elf.SHF_ALLOC) != 0;
            if (section.type == Elf.SHT_SYMTAB || section.type == Elf.SHT_DYNSYM) {
                symbols.addAll(symbols(section, sections));
            } else if (loaded && section.type == Elf.SHT_RELA) {
                readRelocations(section, symbols(linked(section, sections), sections), relocations);
            } else if (loaded && section.size != 0 && (section.flags & Elf.SHF_EXECUTE) != 0) {
                requireLoaded(section.address, section.size, "a code section");
                // Tools go through all code, so a small file must not be able to claim much of it.
                codeBytes += section.size;
                require(codeBytes <= file.length, "the code sections are larger than the file");
                code.add(new Range(section.address, section.size));
            }
        }
        symbols.removeIf(symbol -> symbol.name().isEmpty());
        return new CodeObject(
                header.getInt(48),
                header.get(8) + Elf.VERSION_BIAS,
                List.copyOf(segments),
                List.copyOf(code),
                List.copyOf(symbols),
                List.copyOf(relocations),
                metadata,
                lineSections(sections, header.getChar(62)));
    }

    /** No loader looks at these sections or at names, so a fault in them is none in the object. */
    private Map<String, byte[]> lineSections(List<Section> sections, int namesIndex) {
        Map<String, byte[]> found = new HashMap<>();
        Range whole = new Range(0, file.length);
        long names = namesIndex < sections.size() ? sections.get(namesIndex).offset : file.length;
        for (String name : LineProgramReader.SECTIONS) {
            byte[] wanted = (name + '\0').getBytes(UTF_8);
            for (Section section : sections) {
                if (whole.contains(names + section.name, wanted.length)
                        && whole.contains(section.offset, section.size)
                        && Arrays.equals(wanted, copy(names + section.name, wanted.length, name))) {
                    found.put(name, copy(section.offset, section.size, name));
                    break;
                }
            }
        }
        return found;
    }

    private ByteBuffer header() {
        if (!CodeObject.isElf(file)) {
            FileKind kind = FileKind.of(file);
            throw new ObjectFormatException(
                    kind == null
                            ? "not a code object: it does not start as an ELF file"
                            : kind.report("a code object"));
        }
        ByteBuffer header = part(0, Elf.HEADER_SIZE, "the ELF header");
        require(
                header.get(4) == Elf.CLASS_64
                        && header.get(5) == Elf.LITTLE_ENDIAN
                        && header.getShort(18) == Elf.MACHINE_AMDGPU,
                "not a code object: the ELF file is not for an AMD GPU");
        require(header.get(7) == Elf.OS_ABI_HSA, "the code object is not for the amdhsa system");
        int type = header.getChar(16);
        require(
                type == Elf.TYPE_SHARED || type == Elf.TYPE_RELOCATABLE,
                "ELF type " + type + " is not that of a code object");
        int version = header.get(8) + Elf.VERSION_BIAS;
        require(version >= 4 && version <= 6, "code object version " + version + " is not supported; 4 to 6 are");
        return header;
    }

    private void readProgramHeaders(long offset, int count) {
        ByteBuffer table = part(offset, (long) count * Elf.PROGRAM_HEADER_SIZE, "the program header table");
        long imageSize = 0;
        for (int i = 0; i < count; i++) {
            int at = i * Elf.PROGRAM_HEADER_SIZE;
            int type = table.getInt(at);
            long start = table.getLong(at + 8);
            long size = table.getLong(at + 32);
            if (type == Elf.PT_NOTE) {
                readNotes(start, part(start, size, "the note segment"));
            } else if (type == Elf.PT_LOAD) {
                byte[] bytes = copy(start, size, "segment " + i);
                Range range = new Range(table.getLong(at + 16), table.getLong(at + 40));
                require(
                        new Range(0, LARGEST_IMAGE).contains(range.address(), range.size()),
                        "segment " + i + " reaches past 1 GiB, the most that can be loaded");
                long end = range.address() + range.size();
                require(
                        end <= HeapShare.bytes(),
                        "loading segment " + i + " takes " + end + " bytes, " + HeapShare.report());
                // Each segment is copied, so many that share their bytes could fill any heap.
                require(range.address() >= imageSize, "segment " + i + " overlaps an earlier one, or is out of order");
                imageSize = end;
                require(size <= range.size(), "segment " + i + " is larger in the file than in memory");
                segments.add(new Segment(range, bytes, table.getInt(at + 4)));
            }
        }
        require(!segments.isEmpty(), "the code object has no loadable segment");
    }

    private void readNotes(long start, ByteBuffer notes) {
        long at = 0;
        while (at + 12 <= notes.limit()) {
            long ownerSize = Integer.toUnsignedLong(notes.getInt((int) at));
            long size = Integer.toUnsignedLong(notes.getInt((int) at + 4));
            long content = at + 12 + Elf.alignUp(ownerSize, 4);
            String owner = new String(copy(start + at + 12, ownerSize, "a note's owner"), UTF_8);
            if (notes.getInt((int) at + 8) == Elf.NOTE_METADATA && owner.equals(Elf.NOTE_OWNER + '\0')) {
                addMetadata(MessagePack.decode(copy(start + content, size, "the metadata note")));
            }
            at = content + Elf.alignUp(size, 4);
        }
    }

    /** A linker keeps one note for each of its inputs, and each lists that input's kernels. */
    private void addMetadata(MetadataNode.Mapping note) {
        List<MetadataNode> kernels = new ArrayList<>(metadata.mappings("amdhsa.kernels"));
        if (!kernels.isEmpty()) {
            kernels.addAll(note.mappings("amdhsa.kernels"));
            note.put("amdhsa.kernels", new MetadataNode.Sequence(kernels));
        }
        metadata = note;
    }

    private List<Section> sections(long offset, int count) {
        require(count > 0, "the code object has no section headers");
        ByteBuffer table = part(offset, (long) count * Elf.SECTION_HEADER_SIZE, "the section header table");
        List<Section> sections = new ArrayList<>();
        for (int at = 0; at < table.limit(); at += Elf.SECTION_HEADER_SIZE) {
            sections.add(new Section(
                    table.getInt(at),
                    table.getInt(at + 4),
                    table.getLong(at + 8),
                    table.getLong(at + 16),
                    table.getLong(at + 24),
                    table.getLong(at + 32),
                    table.getInt(at + 40),
                    table.getInt(at + 44),
                    table.getLong(at + 48)));
        }
        return sections;
    }

    static Section linked(Section section, List<Section> sections) {
        require(
                section.link >= 0 && section.link < sections.size(),
                "a section refers to section " + section.link + ", which does not exist");
        return sections.get(section.link);
    }

    private List<Symbol> symbols(Section section, List<Section> sections) {
        Section names = linked(section, sections);
        byte[] strings = copy(names.offset, names.size, "a string table");
        ByteBuffer table = part(section.offset, section.size, "a symbol table");
        List<Symbol> symbols = new ArrayList<>();
        for (int at = 0; at + Elf.SYMBOL_SIZE <= table.limit(); at += Elf.SYMBOL_SIZE) {
            int binding = (table.get(at + 4) >> 4) & 15;
            SymbolType type = symbolType(table.get(at + 4));
            Origin origin = switch (table.getChar(at + 6)) {
                case Elf.SHN_UNDEFINED -> binding == WEAK_BINDING ? Origin.UNDEFINED_WEAK : Origin.UNDEFINED;
                case Elf.SHN_ABSOLUTE -> Origin.ABSOLUTE;
                default -> Origin.IMAGE;
            };
            String name = string(strings, table.getInt(at));
            symbols.add(new Symbol(name, type, origin, binding != 0, table.getLong(at + 8), table.getLong(at + 16)));
        }
        return symbols;
    }

    static SymbolType symbolType(byte info) {
        return switch (info & 15) {
            case 1 -> SymbolType.OBJECT;
            case 2 -> SymbolType.FUNCTION;
            default -> SymbolType.NONE;
        };
    }

    static String string(byte[] table, int start) {
        require(start >= 0 && start < table.length, "a symbol's name lies outside its string table");
        int end = start;
        while (end < table.length && table[end] != 0) {
            end++;
        }
        return new String(table, start, end - start, UTF_8);
    }

    private void readRelocations(Section section, List<Symbol> symbols, List<Relocation> relocations) {
        ByteBuffer table = part(section.offset, section.size, "a relocation table");
        for (int at = 0; at + Elf.RELOCATION_SIZE <= table.limit(); at += Elf.RELOCATION_SIZE) {
            int number = table.getInt(at + 8);
            int index = table.getInt(at + 12);
            if (number != 0) {
                RelocationType type = RelocationType.numbered(number);
                require(!type.usesOffsetTable(), "a loader cannot apply the relocation R_AMDGPU_" + type);
                require(index >= 0 && index < symbols.size(), "a relocation names a symbol that does not exist");
                long address = table.getLong(at);
                requireLoaded(address, type.size(), "a relocation");
                Symbol symbol = index == 0 ? null : symbols.get(index);
                relocations.add(new Relocation(address, type, symbol, table.getLong(at + 16)));
            }
        }
    }

    private void requireLoaded(long address, long size, String what) {
        require(
                segments.stream().anyMatch(segment -> segment.range().contains(address, size)),
                what + " at address 0x" + Long.toHexString(address) + " lies outside all segments");
    }

    byte[] copy(long offset, long size, String what) {
        if (!new Range(0, file.length).contains(offset, size)) {
            throw new ObjectFormatException(what + " (" + Long.toUnsignedString(size) + " bytes at offset "
                    + Long.toUnsignedString(offset) + ") lies outside the file, which has " + file.length + " bytes");
        }
        return Arrays.copyOfRange(file, (int) offset, (int) (offset + size));
    }

    ByteBuffer part(long offset, long size, String what) {
        return ByteBuffer.wrap(copy(offset, size, what)).order(ByteOrder.LITTLE_ENDIAN);
    }

    static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new ObjectFormatException(otherwise);
        }
    }
}
