package wavesmith.cli.io;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.PrettyPrinter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.core.util.Separators.Spacing;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.isa.file.Printable;

/** Writes maps, lists, strings, numbers, booleans and null as one line of JSON. */
public final class JsonText {
    private static final JsonFactory FACTORY = new JsonFactory();
    private static final Separators SPACED = Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Spacing.AFTER)
            .withObjectEntrySpacing(Spacing.AFTER)
            .withArrayValueSpacing(Spacing.AFTER)
            .withObjectEmptySeparator("")
            .withArrayEmptySeparator("");

    private JsonText() {}

    public static String compact(Object value) {
        return text(value, null);
    }

    /** With a space after each comma and colon. */
    public static String spaced(Object value) {
        return text(
                value, new DefaultPrettyPrinter(SPACED).withObjectIndenter(null).withArrayIndenter(null));
    }

    private static String text(Object value, @Nullable PrettyPrinter style) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = FACTORY.createGenerator(text)) {
            write(value, json.setPrettyPrinter(style));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // JSON itself asks for escapes only below the space.
        return Printable.escaped(text.toString(), "", "\\u%04x"::formatted);
    }

    private static void write(@Nullable Object value, JsonGenerator json) throws IOException {
        if (value instanceof Map<?, ?> members) {
            json.writeStartObject();
            for (Map.Entry<?, ?> member : members.entrySet()) {
                json.writeFieldName(String.valueOf(member.getKey()));
                write(member.getValue(), json);
            }
            json.writeEndObject();
        } else if (value instanceof List<?> items) {
            json.writeStartArray();
            for (Object item : items) {
                write(item, json);
            }
            json.writeEndArray();
        } else {
            json.writeObject(value);
        }
    }
}
