package wavesmith.isa.object;

import java.util.LinkedHashMap;
import java.util.Map;

/** Encodes a {@link LineTable} as one sequence of DWARF's line number program (DWARF 4, section 6.2). */
final class LineProgramWriter {
    private static final int INSTRUCTION_BYTES = 4;
    private static final int LINE_BASE = -5;
    private static final int LINE_RANGE = 14;
    private static final byte[] OPERAND_COUNTS = {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};
    private static final int OPCODE_BASE = OPERAND_COUNTS.length + 1;
    private static final int LONGEST_STEP = (256 - OPCODE_BASE - LINE_RANGE) / LINE_RANGE;

    private final LineTable table;
    private final Map<String, Integer> files = new LinkedHashMap<>();
    private final DebugSection section = new DebugSection(DebugSection.Anchor.LINES.section());
    private final Bytes program;

    // The registers of the machine that will run the program.
    private String path = "";
    private int address;
    private int line = 1;
    private int column;

    LineProgramWriter(LineTable table) {
        this.table = table;
        this.program = new Bytes(4 * table.size() + 16);
    }

    DebugSection write(long codeBytes) {
        for (int row = 0; row < table.size(); row++) {
            SourceLine source = table.line(row);
            if (source != null) {
                enterFile(source.path());
            }
            addRow(table.address(row), source == null ? 0 : source.line(), source == null ? 0 : source.column());
        }
        operation(Dwarf.LNS_ADVANCE_PC, (int) Math.ceilDiv(codeBytes - address, INSTRUCTION_BYTES));
        program.put(new byte[] {Dwarf.LNS_EXTENDED, 1, Dwarf.LNE_END_SEQUENCE});

        Bytes out = section.contents();
        int length = out.skip(Integer.BYTES);
        out.putShort(DebugSection.VERSION);
        writeHeader(out);
        out.put(new byte[] {Dwarf.LNS_EXTENDED, 1 + Long.BYTES, Dwarf.LNE_SET_ADDRESS});
        section.refer(DebugSection.Anchor.CODE_START);
        out.put(program);
        section.closeLength(length);
        return section;
    }

    private void writeHeader(Bytes out) {
        int length = out.skip(Integer.BYTES);
        // An instruction is one operation, and every row starts a statement.
        out.put(new byte[] {INSTRUCTION_BYTES, 1, 1, LINE_BASE, LINE_RANGE, (byte) OPCODE_BASE});
        out.put(OPERAND_COUNTS);
        out.putByte(0); // Each path is whole, so the list of directories is empty.
        for (String file : files.keySet()) {
            section.putString(file);
            out.skip(3); // Its directory, time and size.
        }
        out.putByte(0);
        section.closeLength(length);
    }

    private void enterFile(String next) {
        if (!next.equals(path)) {
            path = next;
            Integer known = files.putIfAbsent(next, files.size() + 1);
            operation(Dwarf.LNS_SET_FILE, known == null ? files.size() : known);
        }
    }

    private void addRow(int nextAddress, int nextLine, int nextColumn) {
        if (nextColumn != column) {
            operation(Dwarf.LNS_SET_COLUMN, nextColumn);
        }
        int lines = nextLine - line;
        if (lines < LINE_BASE || lines >= LINE_BASE + LINE_RANGE) {
            program.putByte(Dwarf.LNS_ADVANCE_LINE);
            putSigned(lines);
            lines = 0;
        }
        int steps = (nextAddress - address) / INSTRUCTION_BYTES;
        if (steps > LONGEST_STEP) {
            operation(Dwarf.LNS_ADVANCE_PC, steps);
            steps = 0;
        }
        program.putByte(OPCODE_BASE + steps * LINE_RANGE + lines - LINE_BASE);
        address = nextAddress;
        line = nextLine;
        column = nextColumn;
    }

    private void operation(int opcode, int operand) {
        program.putByte(opcode);
        int rest = operand;
        for (; rest >= 0x80; rest >>= 7) {
            program.putByte(rest | 0x80);
        }
        program.putByte(rest);
    }

    private void putSigned(int value) {
        int rest = value;
        for (; rest < -0x40 || rest >= 0x40; rest >>= 7) {
            program.putByte(rest | 0x80);
        }
        program.putByte(rest & 0x7f);
    }
}
