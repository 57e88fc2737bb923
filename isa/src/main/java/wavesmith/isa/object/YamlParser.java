package wavesmith.isa.object;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import wavesmith.isa.AssemblyException;
import wavesmith.isa.object.MetadataNode.Mapping;
import wavesmith.isa.object.MetadataNode.Sequence;
import wavesmith.isa.object.MetadataNode.Text;

/** Reads the part of YAML that metadata is written in: nested maps and lists, by indentation or in brackets. */
final class YamlParser {
    private static final int DEEPEST = 64;
    private static final char END = '\n';

    private final List<String> lines;
    private final int firstLine;
    private int line;
    private int column;
    private int depth;

    YamlParser(List<String> lines, int firstLine) {
        this.firstLine = firstLine;
        this.lines = lines;
    }

    Mapping document() {
        skipSpace();
        if (line == lines.size() || !(node() instanceof Mapping root)) {
            throw new AssemblyException(firstLine, 1, "the metadata must be a map");
        }
        if (line < lines.size()) {
            throw error("this line's indentation matches no enclosing map or list");
        }
        return root;
    }

    /** Reads the value at the cursor, and moves to what follows it. */
    private MetadataNode node() {
        enter();
        MetadataNode node = atItem() ? blockSequence() : atKey() ? blockMapping() : lineValue();
        depth--;
        return node;
    }

    private Sequence blockSequence() {
        List<MetadataNode> items = new ArrayList<>();
        int indent = column;
        while (line < lines.size() && column == indent && atItem()) {
            column++;
            skipSpace();
            requireValue(column > indent);
            items.add(node());
        }
        return new Sequence(items);
    }

    private Mapping blockMapping() {
        Mapping mapping = new Mapping();
        int indent = column;
        while (line < lines.size() && column == indent) {
            int keyLine = line;
            String key = key(mapping);
            requireValue(column > indent || (column == indent && atItem()));
            mapping.put(key, line == keyLine ? lineValue() : node());
        }
        return mapping;
    }

    private String key(Mapping mapping) {
        int start = column;
        String key = scalar(false);
        if (peek() != ':') {
            throw error("expected 'key: value'");
        }
        if (mapping.has(key)) {
            throw new AssemblyException(firstLine + line, start + 1, "the key '" + key + "' is given twice");
        }
        column++;
        skipSpace();
        return key;
    }

    private void requireValue(boolean indented) {
        if (line == lines.size() || !indented) {
            throw error("expected a value before this");
        }
    }

    private MetadataNode lineValue() {
        MetadataNode value = value(false);
        skipBlanks();
        if (peek() != END && !atComment()) {
            throw error("expected the end of the line");
        }
        skipSpace();
        return value;
    }

    private MetadataNode value(boolean bracketed) {
        if (peek() == '[' || peek() == '{') {
            return brackets();
        }
        if (line < lines.size() && lines.get(line).startsWith("!str ", column)) {
            column += "!str".length();
            skipBlanks();
            return new Text(scalar(bracketed));
        }
        return peek() == '\'' || peek() == '"' ? new Text(scalar(bracketed)) : YamlScalars.typed(scalar(bracketed));
    }

    private MetadataNode brackets() {
        enter();
        char closer = peek() == '[' ? ']' : '}';
        List<MetadataNode> items = new ArrayList<>();
        Mapping mapping = new Mapping();
        column++;
        for (skipSpace(); peek() != closer; skipSpace()) {
            if (closer == ']') {
                items.add(value(true));
            } else {
                mapping.put(key(mapping), value(true));
            }
            skipSpace();
            if (peek() == ',') {
                column++;
            } else if (peek() != closer) {
                throw error("expected ',' or '" + closer + "'");
            }
        }
        column++;
        depth--;
        return closer == ']' ? new Sequence(items) : mapping;
    }

    private String scalar(boolean bracketed) {
        if (peek() == '\'' || peek() == '"') {
            return quoted();
        }
        int start = column;
        while (peek() != END && !atComment() && !atIndicator(':') && !(bracketed && ",]}".indexOf(peek()) >= 0)) {
            column++;
        }
        if (column == start) {
            throw error("expected a value");
        }
        return lines.get(line).substring(start, column).strip();
    }

    private String quoted() {
        char quote = next();
        StringBuilder text = new StringBuilder();
        while (true) {
            char character = next();
            if (character == quote && (quote == '"' || peek() != quote)) {
                return text.toString();
            }
            text.append(character == quote ? next() : character == '\\' && quote == '"' ? escape() : character);
        }
    }

    private char escape() {
        char code = next();
        return switch (code) {
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case '0' -> '\0';
            case '"', '\\', '/' -> code;
            case 'x' -> hexadecimal(2);
            case 'u' -> hexadecimal(4);
            default -> throw error("unknown escape '\\" + code + "'");
        };
    }

    private char hexadecimal(int digits) {
        int value = 0;
        for (int i = 0; i < digits; i++) {
            if (!HexFormat.isHexDigit(peek())) {
                throw error("expected a hexadecimal digit");
            }
            value = 16 * value + HexFormat.fromHexDigit(next());
        }
        return (char) value;
    }

    private boolean atItem() {
        return atIndicator('-');
    }

    private boolean atKey() {
        if (peek() == '[' || peek() == '{' || peek() == '!') {
            return false;
        }
        int start = column;
        scalar(false);
        boolean key = atIndicator(':');
        column = start;
        return key;
    }

    private boolean atIndicator(char indicator) {
        return peek() == indicator && Character.isWhitespace(at(column + 1));
    }

    /** The block is YAML inside assembly text, and takes the comments of both. */
    private boolean atComment() {
        return peek() == ';' || (peek() == '#' && (column == 0 || Character.isWhitespace(at(column - 1))));
    }

    /** Moves to the next thing that means something, on this line or a later one. */
    private void skipSpace() {
        for (; line < lines.size(); line++, column = 0) {
            skipBlanks();
            String whole = lines.get(line).strip();
            if (peek() != END && !atComment() && !whole.equals("---") && !whole.equals("...")) {
                return;
            }
        }
    }

    private void skipBlanks() {
        while (peek() == ' ' || peek() == '\t' || peek() == '\r') {
            column++;
        }
    }

    private char peek() {
        return at(column);
    }

    private char at(int index) {
        return line < lines.size() && index < lines.get(line).length()
                ? lines.get(line).charAt(index)
                : END;
    }

    private char next() {
        if (peek() == END) {
            throw error("the string does not end on this line");
        }
        return at(column++);
    }

    private void enter() {
        if (++depth > DEEPEST) {
            throw error("the metadata nests more than " + DEEPEST + " deep");
        }
    }

    private AssemblyException error(String message) {
        return new AssemblyException(firstLine + line, column + 1, message);
    }
}
