package wavesmith.isa.object;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.isa.object.ObjectUnit.Section;

/** Gives sections their places in a file, groups them into segments if it is to be loaded, and writes it with its headers. */
final class ElfFile {
    private static final int PAGE = 4096;

    /** The segment that a section is loaded with. A loadable file's sections are added in this order. */
    enum Load {
        READ_ONLY(Elf.PF_READ, Elf.SHF_ALLOC),
        CODE(Elf.PF_READ | Elf.PF_EXECUTE, Elf.SHF_ALLOC | Elf.SHF_EXECUTE),
        WRITTEN_BY_LOADER(Elf.PF_READ | Elf.PF_WRITE, Elf.SHF_ALLOC | Elf.SHF_WRITE),
        WRITABLE(Elf.PF_READ | Elf.PF_WRITE, Elf.SHF_ALLOC | Elf.SHF_WRITE),
        NONE(0, 0);

        private final int permissions;
        private final int sectionFlags;

        Load(int permissions, int sectionFlags) {
            this.permissions = permissions;
            this.sectionFlags = sectionFlags;
        }

        static Load of(Section section) {
            return switch (section) {
                case READ_ONLY -> READ_ONLY;
                case TEXT -> CODE;
                case INIT_ARRAY, FINI_ARRAY, RELOCATED_READ_ONLY -> WRITTEN_BY_LOADER;
                case DATA, ZEROED -> WRITABLE;
            };
        }
    }

    /** A section. Its size is fixed first; its contents may be filled in once all addresses are known. */
    static final class Part {
        private final int name;
        private final int type;
        private final Load load;
        private final int alignment;
        final int index;
        final long size;
        final Bytes contents;

        @Nullable
        Part link;

        int info;
        long address;
        int offset;

        private Part(int index, int name, int type, Load load, int alignment, long size, Bytes contents) {
            this.index = index;
            this.name = name;
            this.type = type;
            this.load = load;
            this.alignment = alignment;
            this.size = size;
            this.contents = contents;
        }

        private int fileSize() {
            return type == Elf.SHT_NOBITS ? 0 : Math.toIntExact(size);
        }
    }

    private final List<Part> parts = new ArrayList<>();
    private final StringTable names = new StringTable();
    private final Bytes programHeaders = new Bytes(9 * Elf.PROGRAM_HEADER_SIZE);
    private int pageSize = PAGE;
    private int sectionHeadersOffset;

    /** Adds a section that is filled later. */
    Part add(String name, int type, Load load, int alignment, long size) {
        return add(name, type, load, alignment, size, new Bytes(type == Elf.SHT_NOBITS ? 0 : (int) size));
    }

    Part add(String name, int type, Load load, int alignment, Bytes contents) {
        return add(name, type, load, alignment, contents.size(), contents);
    }

    Part add(ObjectUnit unit, Section section) {
        int alignment = unit.alignment(section);
        int type = typeOf(section);
        return section == Section.ZEROED
                ? add(section.elfName(), type, Load.of(section), alignment, unit.size(section))
                : add(section.elfName(), type, Load.of(section), alignment, unit.contents(section));
    }

    static int typeOf(Section section) {
        return switch (section) {
            case INIT_ARRAY -> Elf.SHT_INIT_ARRAY;
            case FINI_ARRAY -> Elf.SHT_FINI_ARRAY;
            case ZEROED -> Elf.SHT_NOBITS;
            default -> Elf.SHT_PROGBITS;
        };
    }

    /** Adds a section of relocations for a linker, unless there are none. */
    void addRelocations(Part patched, String patchedName, Bytes entries, Part symbols) {
        if (entries.size() > 0) {
            Part table = add(".rela" + patchedName, Elf.SHT_RELA, Load.NONE, Long.BYTES, entries);
            table.link = symbols;
            table.info = patched.index;
        }
    }

    private Part add(String name, int type, Load load, int alignment, long size, Bytes contents) {
        Part part = new Part(parts.size() + 1, names.add(name), type, load, alignment, size, contents);
        parts.add(part);
        pageSize = Math.max(pageSize, alignment);
        return part;
    }

    /** Adds the unit's metadata, if it has any. */
    void addNote(ObjectUnit unit) {
        MetadataNode.Mapping metadata = unit.metadata();
        if (metadata != null) {
            Bytes note = new Bytes(2048);
            note.putInt(Elf.NOTE_OWNER.length() + 1);
            int length = note.skip(Integer.BYTES);
            note.putInt(Elf.NOTE_METADATA);
            note.put((Elf.NOTE_OWNER + '\0').getBytes(UTF_8));
            note.align(4);
            int start = note.size();
            MessagePack.encode(metadata, note);
            note.setInt(length, note.size() - start);
            note.align(4);
            add(".note", Elf.SHT_NOTE, Load.READ_ONLY, 4, note);
        }
    }

    private void addSectionNames() {
        int name = names.add(".shstrtab");
        Bytes strings = names.bytes();
        parts.add(new Part(parts.size() + 1, name, Elf.SHT_STRTAB, Load.NONE, 1, strings.size(), strings));
    }

    /** Places the sections of a relocatable file, which have no addresses yet. */
    void layOutWithoutSegments() {
        addSectionNames();
        int offset = Elf.HEADER_SIZE;
        for (Part part : parts) {
            part.offset = Math.toIntExact(Elf.alignUp(offset, part.alignment));
            offset = Math.addExact(part.offset, part.fileSize());
        }
        sectionHeadersOffset = Math.toIntExact(Elf.alignUp(offset, 8));
    }

    /** Assigns addresses. Segments share no page in memory, but follow each other closely in the file. */
    void layOut() {
        addSectionNames();
        int headersSize = programHeaderCount() * Elf.PROGRAM_HEADER_SIZE;
        int offset = Elf.HEADER_SIZE + headersSize;
        long shift = 0;
        Load current = Load.READ_ONLY;
        for (Part part : parts) {
            if (part.load != current && offset % pageSize != 0) {
                shift += pageSize;
            }
            current = part.load;
            part.offset = Math.toIntExact(Elf.alignUp(offset, part.alignment));
            part.address = part.load == Load.NONE ? 0 : part.offset + shift;
            offset = part.type == Elf.SHT_NOBITS ? offset : Math.addExact(part.offset, part.fileSize());
        }
        sectionHeadersOffset = Math.toIntExact(Elf.alignUp(offset, 8));
        describeSegments(headersSize);
    }

    private int programHeaderCount() {
        int count = 4;
        Load current = Load.READ_ONLY;
        for (Part part : parts) {
            if (part.type == Elf.SHT_NOTE || part.type == Elf.SHT_DYNAMIC) {
                count++;
            }
            if (part.load != current && part.load != Load.NONE) {
                count++;
            }
            current = part.load;
        }
        return count;
    }

    private void describeSegments(int headersSize) {
        programHeader(Elf.PT_PHDR, Elf.PF_READ, Elf.HEADER_SIZE, Elf.HEADER_SIZE, headersSize, headersSize, 8);
        for (Load load : Load.values()) {
            if (load != Load.NONE) {
                segment(Elf.PT_LOAD, load, load.permissions, pageSize);
            }
        }
        sectionSegment(Elf.PT_DYNAMIC, Elf.SHT_DYNAMIC);
        segment(Elf.PT_GNU_RELRO, Load.WRITTEN_BY_LOADER, Elf.PF_READ, 1);
        programHeader(Elf.PT_GNU_STACK, Elf.PF_READ | Elf.PF_WRITE, 0, 0, 0, 0, 0);
        sectionSegment(Elf.PT_NOTE, Elf.SHT_NOTE);
    }

    private void segment(int type, Load load, int permissions, int alignment) {
        // The first segment starts with the file, so that the headers are loaded too.
        int offset = load == Load.READ_ONLY ? 0 : -1;
        long address = 0;
        long fileSize = 0;
        long memorySize = 0;
        for (Part part : parts) {
            if (part.load == load) {
                if (offset < 0) {
                    offset = part.offset;
                    address = part.address;
                }
                memorySize = part.address + part.size - address;
                fileSize = part.type == Elf.SHT_NOBITS ? fileSize : memorySize;
            }
        }
        if (offset >= 0) {
            // Zeros have no place in the file, but a segment's offset must still lie within it.
            programHeader(type, permissions, offset, address, fileSize, memorySize, alignment);
            sectionHeadersOffset = Math.max(sectionHeadersOffset, (int) Elf.alignUp(offset, 8));
        }
    }

    private void sectionSegment(int type, int sectionType) {
        for (Part part : parts) {
            if (part.type == sectionType) {
                programHeader(
                        type, part.load.permissions, part.offset, part.address, part.size, part.size, part.alignment);
            }
        }
    }

    private void programHeader(
            int type, int permissions, long offset, long address, long fileSize, long memorySize, int alignment) {
        programHeaders.putInt(type);
        programHeaders.putInt(permissions);
        programHeaders.putLong(offset);
        programHeaders.putLong(address);
        programHeaders.putLong(address);
        programHeaders.putLong(fileSize);
        programHeaders.putLong(memorySize);
        programHeaders.putLong(alignment);
    }

    byte[] write(int flags, int version) {
        Bytes sectionHeaders = new Bytes((parts.size() + 1) * Elf.SECTION_HEADER_SIZE);
        sectionHeaders.skip(Elf.SECTION_HEADER_SIZE);
        for (Part part : parts) {
            sectionHeader(part, sectionHeaders);
        }
        byte[] file = new byte[sectionHeadersOffset + sectionHeaders.size()];
        header(flags, version).copyTo(file, 0);
        programHeaders.copyTo(file, Elf.HEADER_SIZE);
        for (Part part : parts) {
            if (part.contents.size() != part.fileSize()) {
                throw new IllegalStateException("section " + part.index + " does not have the size it was given");
            }
            if (part.type != Elf.SHT_NOBITS) {
                part.contents.copyTo(file, part.offset);
            }
        }
        sectionHeaders.copyTo(file, sectionHeadersOffset);
        return file;
    }

    private Bytes header(int flags, int version) {
        boolean isLoadable = programHeaders.size() > 0;
        Bytes out = new Bytes(Elf.HEADER_SIZE);
        out.putInt(Elf.MAGIC);
        out.put(new byte[] {Elf.CLASS_64, Elf.LITTLE_ENDIAN, Elf.FORMAT_VERSION, Elf.OS_ABI_HSA});
        out.putLong(version - Elf.VERSION_BIAS);
        out.putShort(isLoadable ? Elf.TYPE_SHARED : Elf.TYPE_RELOCATABLE);
        out.putShort(Elf.MACHINE_AMDGPU);
        out.putInt(Elf.FORMAT_VERSION);
        out.putLong(0); // A code object has no single entry point.
        out.putLong(isLoadable ? Elf.HEADER_SIZE : 0);
        out.putLong(sectionHeadersOffset);
        out.putInt(flags);
        out.putShort(Elf.HEADER_SIZE);
        out.putShort(isLoadable ? Elf.PROGRAM_HEADER_SIZE : 0);
        out.putShort(programHeaders.size() / Elf.PROGRAM_HEADER_SIZE);
        out.putShort(Elf.SECTION_HEADER_SIZE);
        out.putShort(parts.size() + 1);
        out.putShort(parts.getLast().index);
        return out;
    }

    private static void sectionHeader(Part part, Bytes out) {
        out.putInt(part.name);
        out.putInt(part.type);
        out.putLong(part.load.sectionFlags);
        out.putLong(part.address);
        out.putLong(part.offset);
        out.putLong(part.size);
        out.putInt(part.link == null ? 0 : part.link.index);
        out.putInt(part.info);
        out.putLong(part.alignment);
        out.putLong(
                switch (part.type) {
                    case Elf.SHT_SYMTAB, Elf.SHT_DYNSYM -> Elf.SYMBOL_SIZE;
                    case Elf.SHT_RELA -> Elf.RELOCATION_SIZE;
                    case Elf.SHT_DYNAMIC -> Elf.DYNAMIC_ENTRY_SIZE;
                    case Elf.SHT_HASH -> Integer.BYTES;
                    default -> 0;
                });
    }
}
