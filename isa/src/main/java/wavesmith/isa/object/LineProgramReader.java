package wavesmith.isa.object;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * Runs the line number programs of DWARF 2 to 5, from any compiler. A line table only ever adds to a message, so damage
 * is no error: the sequences before it are kept. Time and memory are linear in the size of the sections.
 */
final class LineProgramReader {
    static final List<String> SECTIONS = List.of(".debug_line", ".debug_line_str", ".debug_str");

    /** Entries can share one long string, so the size of a section does not bound the length of its paths. */
    private static final int MOST_PATH_CHARACTERS = 1 << 24;

    private static final long ESCAPE_TO_64_BITS = 0xffffffffL;

    private record Sequence(LineTable rows, int end) {
        int start() {
            return rows.address(0);
        }
    }

    private final Map<String, byte[]> sections;
    private final List<Sequence> sequences = new ArrayList<>();
    private long pathCharacters;

    // The header of the present unit.
    private int offsetBytes;
    private int instructionBytes;
    private int lineBase;
    private int lineRange;
    private int[] operandCounts = {};
    private final List<String> files = new ArrayList<>();

    // The registers of the present sequence.
    private LineTable rows = new LineTable();
    private long address;
    private long lastAddress;
    private long file;
    private long line;
    private long column;
    private boolean isUsable;

    /** The sections are given by name. */
    LineProgramReader(Map<String, byte[]> sections) {
        this.sections = sections;
    }

    LineTable read() {
        try {
            for (DwarfCursor in = section(".debug_line"); in.hasMore(); ) {
                long length = in.fixed(Integer.BYTES);
                offsetBytes = length == ESCAPE_TO_64_BITS ? Long.BYTES : Integer.BYTES;
                readUnit(in.take(length == ESCAPE_TO_64_BITS ? in.fixed(Long.BYTES) : length));
            }
        } catch (ObjectFormatException damage) {
            return joinSequences();
        }
        return joinSequences();
    }

    private DwarfCursor section(String name) {
        return new DwarfCursor(sections.getOrDefault(name, new byte[0]));
    }

    private LineTable joinSequences() {
        sequences.sort(Comparator.comparingInt(Sequence::start));
        LineTable table = new LineTable();
        int covered = 0;
        for (Sequence sequence : sequences) {
            if (sequence.start() >= covered) {
                for (int row = 0; row < sequence.rows.size(); row++) {
                    table.add(sequence.rows.address(row), sequence.rows.line(row));
                }
                covered = sequence.end;
                table.add(covered, null);
            }
        }
        return table;
    }

    private void readUnit(DwarfCursor unit) {
        int version = (int) unit.fixed(Short.BYTES);
        require(version >= 2 && version <= 5);
        unit.skip(version == 5 ? 2 : 0); // The sizes of an address and of a segment selector.
        DwarfCursor header = unit.take(unit.fixed(offsetBytes));
        instructionBytes = header.nextByte();
        header.skip(version >= 4 ? 2 : 1); // The operations in an instruction, and whether rows start statements.
        lineBase = (byte) header.nextByte();
        lineRange = header.nextByte();
        operandCounts = new int[header.nextByte()];
        require(lineRange > 0 && operandCounts.length > 0);
        for (int opcode = 1; opcode < operandCounts.length; opcode++) {
            operandCounts[opcode] = header.nextByte();
        }
        files.clear();
        if (version == 5) {
            files.addAll(describedEntries(header, describedEntries(header, List.of())));
        } else {
            readPlainEntries(header);
        }
        startSequence();
        while (unit.hasMore()) {
            execute(unit.nextByte(), unit);
        }
    }

    /** Up to version 4, directories and files count from 1. */
    private void readPlainEntries(DwarfCursor header) {
        List<String> directories = new ArrayList<>(List.of(""));
        for (String name = header.string(); !name.isEmpty(); name = header.string()) {
            directories.add(name);
        }
        files.add("");
        for (String name = header.string(); !name.isEmpty(); name = header.string()) {
            files.add(path(directories, header.unsigned(), name));
            header.unsigned(); // Its time.
            header.unsigned(); // Its size.
        }
    }

    /** In version 5, a list starts with the kind and the form of each field of its entries. */
    private List<String> describedEntries(DwarfCursor header, List<String> directories) {
        long[] fields = new long[2 * header.nextByte()];
        for (int i = 0; i < fields.length; i++) {
            fields[i] = header.unsigned();
        }
        List<String> entries = new ArrayList<>();
        for (long left = header.unsigned(); left > 0; left--) {
            require(fields.length > 0);
            String name = "";
            long directory = 0;
            for (int i = 0; i < fields.length; i += 2) {
                if (fields[i] == Dwarf.LNCT_PATH) {
                    name = counted(text(header, (int) fields[i + 1]));
                } else {
                    long value = number(header, (int) fields[i + 1]);
                    directory = fields[i] == Dwarf.LNCT_DIRECTORY_INDEX ? value : directory;
                }
            }
            entries.add(path(directories, directory, name));
        }
        return entries;
    }

    private String path(List<String> directories, long index, String name) {
        return counted(SourceLine.join(entry(directories, index), name));
    }

    private String counted(String path) {
        pathCharacters += path.length();
        require(pathCharacters <= MOST_PATH_CHARACTERS);
        return path;
    }

    private static String entry(List<String> entries, long index) {
        return index >= 0 && index < entries.size() ? entries.get((int) index) : "";
    }

    private String text(DwarfCursor header, int form) {
        if (form == Dwarf.FORM_STRING) {
            return header.string();
        }
        require(form == Dwarf.FORM_LINE_STRP || form == Dwarf.FORM_STRP);
        DwarfCursor strings = section(form == Dwarf.FORM_STRP ? ".debug_str" : ".debug_line_str");
        strings.skip(header.fixed(offsetBytes));
        return strings.string();
    }

    /** Steps over a field of any form. What it gives means something only if the field is a number. */
    private long number(DwarfCursor header, int form) {
        return switch (form) {
            case Dwarf.FORM_UDATA -> header.unsigned();
            case Dwarf.FORM_DATA1 -> header.fixed(1);
            case Dwarf.FORM_DATA2 -> header.fixed(2);
            case Dwarf.FORM_DATA4 -> header.fixed(4);
            case Dwarf.FORM_DATA8 -> header.fixed(8);
            case Dwarf.FORM_DATA16 -> header.skip(16);
            case Dwarf.FORM_BLOCK -> header.skip(header.unsigned());
            case Dwarf.FORM_STRP, Dwarf.FORM_LINE_STRP -> header.fixed(offsetBytes);
            default -> text(header, form).length();
        };
    }

    private void execute(int opcode, DwarfCursor program) {
        int special = opcode - operandCounts.length;
        if (special >= 0) {
            address += (long) (special / lineRange) * instructionBytes;
            line += lineBase + special % lineRange;
            addRow();
            return;
        }
        switch (opcode) {
            case Dwarf.LNS_EXTENDED -> executeExtended(program.take(program.unsigned()));
            case Dwarf.LNS_COPY -> addRow();
            case Dwarf.LNS_ADVANCE_PC -> address += program.unsigned() * instructionBytes;
            case Dwarf.LNS_ADVANCE_LINE -> line += program.signed();
            case Dwarf.LNS_SET_FILE -> file = program.unsigned();
            case Dwarf.LNS_SET_COLUMN -> column = program.unsigned();
            case Dwarf.LNS_CONST_ADD_PC -> address += (255L - operandCounts.length) / lineRange * instructionBytes;
            case Dwarf.LNS_FIXED_ADVANCE_PC -> address += program.fixed(Short.BYTES);
            default -> {
                for (int i = 0; i < operandCounts[opcode]; i++) {
                    program.unsigned();
                }
            }
        }
    }

    private void executeExtended(DwarfCursor operation) {
        int opcode = operation.nextByte();
        if (opcode == Dwarf.LNE_SET_ADDRESS) {
            address = operation.fixed(Long.BYTES);
        } else if (opcode == Dwarf.LNE_END_SEQUENCE) {
            addRow();
            if (isUsable && rows.size() > 0) {
                sequences.add(new Sequence(rows, (int) address));
            }
            startSequence();
        }
    }

    private void startSequence() {
        rows = new LineTable();
        address = 0;
        lastAddress = 1; // A linker moves the sequences of code that it has dropped to address 0.
        file = 1;
        line = 1;
        column = 0;
        isUsable = true;
    }

    private void addRow() {
        isUsable &= address >= lastAddress && address <= Integer.MAX_VALUE;
        lastAddress = address;
        if (isUsable) {
            String path = entry(files, file);
            boolean isKnown = !path.isEmpty() && line > 0 && line <= Integer.MAX_VALUE;
            rows.add(
                    (int) address,
                    isKnown ? new SourceLine(path, (int) line, Math.clamp(column, 0, Integer.MAX_VALUE)) : null);
        }
    }

    private static void require(boolean isSound) {
        if (!isSound) {
            throw new ObjectFormatException("the line table is damaged");
        }
    }
}
