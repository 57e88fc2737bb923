package wavesmith.isa.object;

/** The numbers of the ELF64 format that the reader and the writer share. */
final class Elf {
    static final int MAGIC = 0x464c457f;
    static final int CLASS_64 = 2;
    static final int LITTLE_ENDIAN = 1;
    static final int FORMAT_VERSION = 1;
    static final int OS_ABI_HSA = 64;
    static final int MACHINE_AMDGPU = 224;
    static final int TYPE_RELOCATABLE = 1;
    static final int TYPE_SHARED = 3;

    /** The header holds a code object version less this. */
    static final int VERSION_BIAS = 2;

    static final int HEADER_SIZE = 64;
    static final int PROGRAM_HEADER_SIZE = 56;
    static final int SECTION_HEADER_SIZE = 64;
    static final int SYMBOL_SIZE = 24;
    static final int RELOCATION_SIZE = 24;
    static final int DYNAMIC_ENTRY_SIZE = 16;

    static final int PT_LOAD = 1;
    static final int PT_DYNAMIC = 2;
    static final int PT_NOTE = 4;
    static final int PT_PHDR = 6;
    static final int PT_GNU_STACK = 0x6474e551;
    static final int PT_GNU_RELRO = 0x6474e552;
    static final int PF_EXECUTE = 1;
    static final int PF_WRITE = 2;
    static final int PF_READ = 4;

    static final int SHT_PROGBITS = 1;
    static final int SHT_SYMTAB = 2;
    static final int SHT_STRTAB = 3;
    static final int SHT_RELA = 4;
    static final int SHT_HASH = 5;
    static final int SHT_DYNAMIC = 6;
    static final int SHT_NOTE = 7;
    static final int SHT_NOBITS = 8;
    static final int SHT_DYNSYM = 11;
    static final int SHT_INIT_ARRAY = 14;
    static final int SHT_FINI_ARRAY = 15;
    static final int SHT_GNU_HASH = 0x6ffffff6;
    static final int SHF_WRITE = 1;
    static final int SHF_ALLOC = 2;
    static final int SHF_EXECUTE = 4;
    static final int SHN_UNDEFINED = 0;
    static final int SHN_ABSOLUTE = 0xfff1;

    static final int DT_NULL = 0;
    static final int DT_HASH = 4;
    static final int DT_STRTAB = 5;
    static final int DT_SYMTAB = 6;
    static final int DT_RELA = 7;
    static final int DT_RELASZ = 8;
    static final int DT_RELAENT = 9;
    static final int DT_STRSZ = 10;
    static final int DT_SYMENT = 11;
    static final int DT_GNU_HASH = 0x6ffffef5;
    static final int DT_RELACOUNT = 0x6ffffff9;

    static final String NOTE_OWNER = "AMDGPU";
    static final int NOTE_METADATA = 32;

    private Elf() {}

    /** Rounds up to a multiple of a power of two. */
    static long alignUp(long value, long alignment) {
        return (value + alignment - 1) & -alignment;
    }
}
