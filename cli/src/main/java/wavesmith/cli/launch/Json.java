package wavesmith.cli.launch;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.MalformedJsonException;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import wavesmith.cli.io.InputError;
import wavesmith.isa.file.HeapShare;
import wavesmith.isa.file.TextEncoding;

/**
 * A value in a JSON file that can say where it stands, so that each complaint about it has a line and a column. Gson does
 * the parsing, but its own tree keeps no positions, and lets a repeated key pass.
 */
final class Json {
    private static final Pattern POSITION = Pattern.compile(" at line (\\d+) column (\\d+)");
    private static final Pattern WORD = Pattern.compile("[\\w.+-]{1,40}");
    private static final int LONGEST_INTEGER = 40;

    /** About what one value takes of the heap. */
    private static final int VALUE_BYTES = 100;

    private static final class Document {
        private final String file;
        private final String text;
        private long valuesLeft = HeapShare.bytes() * 2 / VALUE_BYTES;

        Document(String file, String text) {
            this.file = file;
            this.text = text;
        }
    }

    private final Document document;
    private final @Nullable Json parent;
    private final int position;
    private final JsonToken kind;
    private String scalar = "";
    private List<Json> items = List.of();
    private Map<String, Json> members = Map.of();

    private Json(Document document, @Nullable Json parent, int position, JsonReader reader) throws IOException {
        this.document = document;
        this.parent = parent;
        this.position = position;
        this.kind = reader.peek();
        if (document.valuesLeft-- == 0) {
            int[] place = place(reader);
            throw new InputError(
                    document.file,
                    place[0],
                    place[1],
                    "the file lists more values than there is room for; put long arrays in .npy files\n  note: or "
                            + HeapShare.ADVICE);
        }
        switch (kind) {
            case BEGIN_ARRAY -> readItems(reader);
            case BEGIN_OBJECT -> readMembers(reader);
            case STRING, NUMBER -> scalar = reader.nextString();
            case BOOLEAN -> scalar = String.valueOf(reader.nextBoolean());
            default -> reader.skipValue();
        }
    }

    static Json parse(String file, byte[] bytes) {
        Document document = new Document(file, TextEncoding.decode(bytes));
        JsonReader reader = reader(document);
        try {
            Json root = new Json(document, null, 0, reader);
            if (reader.peek() != JsonToken.END_DOCUMENT) {
                throw new MalformedJsonException("More follows the end");
            }
            return root;
        } catch (IOException e) {
            throw syntaxError(document, e, reader);
        }
    }

    private static JsonReader reader(Document document) {
        JsonReader reader = new JsonReader(new StringReader(document.text));
        reader.setStrictness(Strictness.STRICT);
        return reader;
    }

    private static InputError syntaxError(Document document, IOException problem, JsonReader reader) {
        int[] place = place(reader);
        String line = document.text.lines().skip(place[0] - 1L).findFirst().orElse("");
        // The reader stops before a word that it does not know, but after any other character.
        int at = Math.min(place[1] - 1, line.length());
        Matcher word = WORD.matcher(line).region(at, line.length());
        boolean atWord = word.lookingAt() && (at == 0 || " \t[,:".indexOf(line.charAt(at - 1)) >= 0);
        int start = atWord ? at : Math.max(0, at - 1);
        String found = atWord ? word.group() : line.substring(start, Math.min(start + 1, line.length()));
        String cause = POSITION.split(String.valueOf(problem.getMessage()), 2)[0].toLowerCase(Locale.ROOT);
        if (cause.startsWith("nesting limit")) {
            return new InputError(
                    document.file,
                    place[0],
                    start + 1,
                    "lists and objects may be nested " + reader.getNestingLimit() + " deep");
        }
        // Where a lenient reader would go on, the library's message speaks of its settings, not of the file.
        if (cause.contains("lenient") || cause.startsWith("expected name")) {
            cause = "unexpected '" + found.replaceAll("\\p{Cc}", "?") + "'" + advice(found);
        }
        return new InputError(document.file, place[0], start + 1, "this is not valid JSON: " + cause);
    }

    private static String advice(String found) {
        return switch (found) {
            case "NaN", "Infinity", "-Infinity" -> "; write \"nan\", \"inf\" or \"-inf\"";
            case "/", "#" -> "; JSON has no comments";
            case "]", "}" -> "; is there a comma too many?";
            case "'" -> "; JSON has double quotes";
            default -> "";
        };
    }

    private void readItems(JsonReader reader) throws IOException {
        items = new ArrayList<>();
        for (reader.beginArray(); reader.hasNext(); ) {
            items.add(new Json(document, this, items.size(), reader));
        }
        reader.endArray();
    }

    private void readMembers(JsonReader reader) throws IOException {
        members = new LinkedHashMap<>();
        for (reader.beginObject(); reader.hasNext(); ) {
            String key = reader.nextName();
            Json value = new Json(document, this, members.size(), reader);
            if (members.put(key, value) != null) {
                throw value.error("the key '" + key + "' is given twice");
            }
        }
        reader.endObject();
    }

    boolean isNull() {
        return kind == JsonToken.NULL;
    }

    boolean isString() {
        return kind == JsonToken.STRING;
    }

    boolean isObject() {
        return kind == JsonToken.BEGIN_OBJECT;
    }

    boolean isNumber() {
        return kind == JsonToken.NUMBER;
    }

    String string() {
        expect(JsonToken.STRING, "a string");
        return scalar;
    }

    boolean flag() {
        expect(JsonToken.BOOLEAN, "true or false");
        return Boolean.parseBoolean(scalar);
    }

    /** The number as it is written. */
    String number() {
        expect(JsonToken.NUMBER, "a number");
        return scalar;
    }

    BigInteger integer() {
        try {
            BigDecimal value = new BigDecimal(number());
            if (Math.abs(value.precision() - (long) value.scale()) <= LONGEST_INTEGER) {
                return value.toBigIntegerExact();
            }
        } catch (ArithmeticException | NumberFormatException e) {
            throw error("expected a whole number, not " + scalar);
        }
        throw error(scalar + " is out of range");
    }

    long integer(long least, long most) {
        BigInteger value = integer();
        if (value.bitLength() >= Long.SIZE || value.longValue() < least || value.longValue() > most) {
            throw error("expected a number from " + least + " to " + most + ", not " + scalar);
        }
        return value.longValue();
    }

    List<Json> items() {
        expect(JsonToken.BEGIN_ARRAY, "a list");
        return items;
    }

    /** Checks that this is an object with no other keys than these. A misspelt key must not be passed over. */
    void allowKeys(String... keys) {
        expect(JsonToken.BEGIN_OBJECT, "an object");
        members.forEach((key, value) -> {
            if (!List.of(keys).contains(key)) {
                throw value.error("unknown key '" + key + "'; the keys here are " + String.join(", ", keys));
            }
        });
    }

    /** The one key among these that this object has. */
    String onlyKey(String description, String... keys) {
        List<String> present = Stream.of(keys).filter(members::containsKey).toList();
        if (present.size() != 1) {
            throw error(description + " needs exactly one of " + String.join(", ", keys));
        }
        return present.getFirst();
    }

    void requireWith(String key, String needed) {
        if (members.containsKey(key) && !members.containsKey(needed)) {
            throw get(key).error("'" + key + "' needs '" + needed + "' beside it");
        }
    }

    @Nullable
    Json find(String key) {
        return members.get(key);
    }

    Json get(String key) {
        Json value = members.get(key);
        if (value == null) {
            throw error("the key '" + key + "' is missing");
        }
        return value;
    }

    private void expect(JsonToken expected, String description) {
        if (kind != expected) {
            throw error("expected " + description);
        }
    }

    /** Positions are costly to ask the reader for, so the file is read again, up to this value, when one is needed. */
    InputError error(String cause) {
        JsonReader reader = reader(document);
        try {
            seek(reader);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        int[] place = place(reader);
        int line = place[0];
        int column = place[1];
        String text = document.text;
        int at = 0;
        for (int passed = 1; passed < line; passed++) {
            at = text.indexOf('\n', at) + 1;
        }
        for (at += column - 1; at < text.length() && " \t\r\n,:".indexOf(text.charAt(at)) >= 0; at++) {
            line += text.charAt(at) == '\n' ? 1 : 0;
            column = text.charAt(at) == '\n' ? 1 : column + 1;
        }
        return new InputError(document.file, line, column, cause);
    }

    /** Leaves the reader just after the token that comes before this value. */
    private void seek(JsonReader reader) throws IOException {
        if (parent == null) {
            return;
        }
        parent.seek(reader);
        boolean member = parent.kind == JsonToken.BEGIN_OBJECT;
        if (member) {
            reader.beginObject();
        } else {
            reader.beginArray();
        }
        for (int skipped = member ? 2 * position + 1 : position; skipped > 0; skipped--) {
            reader.skipValue();
        }
    }

    private static int[] place(JsonReader reader) {
        Matcher matcher = POSITION.matcher(reader.toString());
        return matcher.find()
                ? new int[] {Integer.parseInt(matcher.group(1)), Integer.parseInt(matcher.group(2))}
                : new int[] {1, 1};
    }
}
