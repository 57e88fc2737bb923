package wavesmith.compiler.read.text;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.SourceMap;
import wavesmith.compiler.ir.SourcePlace;
import wavesmith.compiler.read.build.InputKinds;
import wavesmith.compiler.read.build.Keyword;
import wavesmith.isa.object.SourceLine;

/**
 * Reads the debug locations of a text, each when it is first asked for. A node is known by its offset. Malformed debug
 * information gives no place, and is no error.
 */
public final class TextPlaces implements SourceMap.Places {
    private static final int NONE = -1;
    private static final int RECENT = 61;

    /** The fields that matter of a location, a scope or a file. */
    private static final class Fields {
        boolean isLocation;
        long line;
        long scopeLine;
        long column;
        int scope = NONE;
        int file = NONE;
        int inlinedAt = NONE;
        String filename = "";
        String directory = "";

        @Nullable
        String path;

        boolean isResolved;

        @Nullable
        SourcePlace place;
    }

    private final byte[] text;
    private final Lexer lexer;
    private final Outline outline;
    private final SourceMap map = new SourceMap(this);
    private final Map<Integer, Fields> nodes = new HashMap<>();
    /** Most instructions share a few locations, which are found here without boxing. */
    private final int[] recentNodes = new int[RECENT];

    private final @Nullable SourcePlace[] recentPlaces = new SourcePlace[RECENT];

    TextPlaces(byte[] text, Lexer lexer, Outline outline) {
        Arrays.fill(recentNodes, NONE);
        this.text = text;
        this.lexer = lexer;
        this.outline = outline;
    }

    /** Notes that the node at the lexer is the place of an instruction or a function. */
    void note(Function function, int location) {
        int node = nodeAtLexer();
        if (node != NONE) {
            map.add(location, node);
            function.setSourceMap(map);
        }
    }

    private int nodeAtLexer() {
        return lexer.is(Token.METADATA_NUMBER) ? outline.metadataStart(lexer.number()) : lexer.start();
    }

    /** This moves the lexer, so it must wait until the whole module is read. */
    @Override
    public @Nullable SourcePlace get(int node) {
        int slot = node % RECENT;
        if (recentNodes[slot] != node) {
            recentNodes[slot] = node;
            recentPlaces[slot] = place(node, SourcePlace.DEEPEST_INLINING);
        }
        return recentPlaces[slot];
    }

    private @Nullable SourcePlace place(int node, int depth) {
        if (node == NONE || depth == 0) {
            return null;
        }
        Fields fields = fields(node);
        if (!fields.isResolved) {
            fields.isResolved = true;
            fields.place = fields.isLocation
                    ? SourcePlace.of(
                            path(fields(fields.scope)), fields.line, fields.column, place(fields.inlinedAt, depth - 1))
                    : SourcePlace.of(path(fields), fields.scopeLine > 0 ? fields.scopeLine : fields.line, 0, null);
        }
        return fields.place;
    }

    private String path(Fields scope) {
        Fields file = fields(scope.file);
        if (file.path == null) {
            file.path = SourceLine.join(file.directory, file.filename);
        }
        return file.path;
    }

    private Fields fields(int node) {
        Fields fields = nodes.get(node);
        if (fields == null) {
            try {
                fields = node == NONE ? new Fields() : read(node);
            } catch (Refusal malformed) {
                fields = new Fields();
            }
            nodes.put(node, fields);
        }
        return fields;
    }

    private Fields read(int node) {
        lexer.seek(node);
        if (lexer.accept(Token.METADATA_NUMBER)) {
            lexer.expect(Token.EQUALS);
        }
        lexer.accept(Keyword.DISTINCT);
        Fields fields = new Fields();
        if (lexer.is(Token.METADATA_NAME)) {
            fields.isLocation = lexer.name().equals("DILocation");
            lexer.next();
            lexer.expect(Token.OPEN_PARENTHESIS);
            while (!lexer.is(Token.CLOSE_PARENTHESIS) && !lexer.is(Token.END)) {
                if (lexer.is(Token.LABEL)) {
                    readField(fields);
                } else if (lexer.is(Token.OPEN_PARENTHESIS) || lexer.is(Token.OPEN_BRACE)) {
                    lexer.skipGroup();
                } else if (lexer.peek() == '|') {
                    skipFlag();
                } else {
                    lexer.next();
                }
            }
        }
        return fields;
    }

    /** Flags are joined by a sign that is no token of the rest of the language. */
    private void skipFlag() {
        int at = lexer.start();
        while (text[at] != '|') {
            at++;
        }
        lexer.seek(at + 1);
    }

    /** Stops at the field's value. */
    private void readField(Fields fields) {
        String name = lexer.name();
        lexer.next();
        switch (name) {
            case "line" -> fields.line = number();
            case "scopeLine" -> fields.scopeLine = number();
            case "column" -> fields.column = number();
            case "scope" -> fields.scope = nodeAtLexer();
            case "file" -> fields.file = nodeAtLexer();
            case "inlinedAt" -> fields.inlinedAt = nodeAtLexer();
            case "filename" -> fields.filename = string();
            case "directory" -> fields.directory = string();
            default -> {}
        }
    }

    private long number() {
        return lexer.is(Token.INTEGER) ? lexer.number() : 0;
    }

    private String string() {
        return lexer.is(Token.STRING) ? lexer.name() : "";
    }

    /** The source line that the instruction at an offset names; empty if it names none. */
    public static String sourceOf(byte[] text, int offset) {
        int start = Math.clamp(offset, 0, text.length);
        Matcher attachment = Pattern.compile("[^\\n]*?!dbg !(\\d{1,9})")
                .matcher(new String(text, start, text.length - start, StandardCharsets.ISO_8859_1));
        if (!attachment.lookingAt()) {
            return "";
        }
        try {
            Lexer lexer = new Lexer(text);
            Outline outline = new Outline(lexer, InputKinds.startOfText(text));
            int node = outline.metadataStart(Long.parseLong(attachment.group(1)));
            SourcePlace place = node < 0 ? null : new TextPlaces(text, lexer, outline).get(node);
            return place == null ? "" : place.line().toString();
        } catch (Refusal again) {
            return ""; // The text is too broken for its metadata to be found.
        }
    }
}
