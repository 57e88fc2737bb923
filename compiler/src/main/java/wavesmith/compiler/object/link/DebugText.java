package wavesmith.compiler.object.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.Map;
import wavesmith.isa.Instruction;
import wavesmith.isa.object.DebugSection;
import wavesmith.isa.object.DebugSection.Anchor;
import wavesmith.isa.object.LineTable;
import wavesmith.isa.object.SourceLine;

/** Writes a line table into assembly text: {@code .file} and {@code .loc} in the code, and its compile unit after it. */
final class DebugText {
    private final StringBuilder out;
    private final String codeEnd;
    /** Its addresses leave out the padding between functions. */
    private final LineTable table = new LineTable();

    private final Map<String, Integer> files = new HashMap<>();
    private int file;
    private int nextRow;
    private int body;
    private int end;

    DebugText(StringBuilder out, String codeEnd) {
        this.codeEnd = codeEnd;
        this.out = out;
    }

    void beginFunction(LinkedProgram.Code code) {
        CodeLines.add(table, end, code);
        reach(end);
        end += code.size();
        body = end - code.body().code().length;
    }

    void beforeInstruction(Instruction instruction) {
        reach(body + instruction.address);
    }

    private void reach(int address) {
        if (nextRow < table.size() && table.address(nextRow) == address) {
            SourceLine line = table.line(nextRow++);
            if (line != null) {
                file = files.computeIfAbsent(line.path(), this::declare);
            }
            out.append("\t.loc ").append(file).append(' ').append(line == null ? 0 : line.line());
            out.append(' ').append(line == null ? 0 : line.column()).append('\n');
        }
    }

    private int declare(String path) {
        int number = files.size() + 1;
        out.append("\t.file ").append(number).append(" \"");
        for (byte c : path.getBytes(UTF_8)) {
            if (c >= ' ' && c <= '~' && c != '"' && c != '\\') {
                out.append((char) c);
            } else {
                out.append('\\').append(c >> 6 & 3).append(c >> 3 & 7).append(c & 7);
            }
        }
        out.append("\"\n");
        return number;
    }

    /** Ends the text. An assembler makes the line table itself, but not the unit that leads tools to it. */
    void finish() {
        if (table.size() > 0) {
            out.append("\n\t.text\n" + codeEnd + ":\n");
            append(DebugSection.abbreviations());
            append(DebugSection.unit(table));
            enter(Anchor.LINES.section());
        }
    }

    private void enter(String section) {
        out.append("\t.section ").append(section).append(",\"\",@progbits\n");
    }

    private void append(DebugSection section) {
        enter(section.name());
        byte[] bytes = section.contents().toArray();
        int position = 0;
        for (DebugSection.Reference reference : section.references()) {
            Anchor anchor = reference.anchor();
            appendBytes(bytes, position, reference.offset());
            out.append(anchor.type().size() == Long.BYTES ? "\t.quad " : "\t.long ");
            out.append(anchor == Anchor.CODE_END ? codeEnd : anchor.section()).append('\n');
            position = reference.offset() + anchor.type().size();
        }
        appendBytes(bytes, position, bytes.length);
    }

    private void appendBytes(byte[] bytes, int from, int to) {
        for (int i = from; i < to; i++) {
            out.append(i == from ? "\t.byte " : ", ").append(bytes[i] & 0xff).append(i + 1 == to ? "\n" : "");
        }
    }
}
