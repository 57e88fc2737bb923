package wavesmith.isa.object;

/** The numbers of the DWARF standard, version 5, chapter 7, that line tables and their unit need. */
final class Dwarf {
    static final int LNS_EXTENDED = 0;
    static final int LNS_COPY = 1;
    static final int LNS_ADVANCE_PC = 2;
    static final int LNS_ADVANCE_LINE = 3;
    static final int LNS_SET_FILE = 4;
    static final int LNS_SET_COLUMN = 5;
    static final int LNS_CONST_ADD_PC = 8;
    static final int LNS_FIXED_ADVANCE_PC = 9;

    static final int LNE_END_SEQUENCE = 1;
    static final int LNE_SET_ADDRESS = 2;

    static final int LNCT_PATH = 1;
    static final int LNCT_DIRECTORY_INDEX = 2;

    static final int TAG_COMPILE_UNIT = 0x11;

    static final int AT_NAME = 0x03;
    static final int AT_STMT_LIST = 0x10;
    static final int AT_LOW_PC = 0x11;
    static final int AT_HIGH_PC = 0x12;
    static final int AT_PRODUCER = 0x25;

    static final int FORM_ADDR = 0x01;
    static final int FORM_DATA2 = 0x05;
    static final int FORM_DATA4 = 0x06;
    static final int FORM_DATA8 = 0x07;
    static final int FORM_STRING = 0x08;
    static final int FORM_BLOCK = 0x09;
    static final int FORM_DATA1 = 0x0b;
    static final int FORM_STRP = 0x0e;
    static final int FORM_UDATA = 0x0f;
    static final int FORM_SEC_OFFSET = 0x17;
    static final int FORM_DATA16 = 0x1e;
    static final int FORM_LINE_STRP = 0x1f;

    private Dwarf() {}
}
