package wavesmith.cli.launch;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import wavesmith.cli.io.InputError;
import wavesmith.isa.file.HeapShare;
import wavesmith.isa.file.TextEncoding;

/** Builds a tree of {@link Json} values from Jackson's tokens. The library also finds the file's encoding. */
final class JsonReader {
    private static final int DEEPEST = 255;

    /** About what one value takes of the heap. */
    private static final int VALUE_BYTES = 100;

    private static final JsonFactory FACTORY = JsonFactory.builder()
            // Otherwise columns count bytes.
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            // They are refused below, with advice.
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            // A buffer may be given as one string of digits.
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private final String file;
    private final byte[] bytes;
    private final JsonParser parser;
    private long valuesLeft = HeapShare.bytes() * 2 / VALUE_BYTES;

    private JsonReader(String file, byte[] bytes, JsonParser parser) {
        this.file = file;
        this.bytes = bytes;
        this.parser = parser;
    }

    static Json read(String file, byte[] bytes) {
        try (JsonParser parser = FACTORY.createParser(bytes)) {
            return new JsonReader(file, bytes, parser).document();
        } catch (IOException e) {
            throw new InputError(file, "this is not valid JSON: " + e.getMessage());
        }
    }

    private Json document() throws IOException {
        try {
            if (parser.nextToken() == null) {
                throw invalid(parser.currentLocation(), "the file is empty");
            }
            Json root = value(0);
            if (parser.nextToken() != null) {
                throw invalid(parser.currentTokenLocation(), "more follows the end");
            }
            return root;
        } catch (JsonEOFException e) {
            throw invalid(e.getLocation(), "the file ends too early");
        } catch (JsonParseException e) {
            throw invalid(
                    e.getLocation(),
                    JsonSlips.describe(
                            TextEncoding.decode(bytes), e.getLocation().getCharOffset()));
        }
    }

    private Json value(int depth) throws IOException {
        JsonToken kind = parser.currentToken();
        JsonLocation place = parser.currentTokenLocation();
        if (valuesLeft-- == 0) {
            throw error(
                    place,
                    "the file lists more values than there is room for; put long arrays in .npy files\n  note: or "
                            + HeapShare.ADVICE);
        } else if (kind.isStructStart() && depth == DEEPEST) {
            throw error(place, "lists and objects may be nested " + DEEPEST + " deep");
        }
        String text = parser.getText();
        if (kind.isNumeric() && !Character.isDigit(text.charAt(text.length() - 1))) {
            throw invalid(place, JsonSlips.describe(text, ""));
        }
        List<Json> items = kind == JsonToken.START_ARRAY ? items(depth + 1) : List.of();
        Map<String, Json> members = kind == JsonToken.START_OBJECT ? members(depth + 1) : Map.of();
        return new Json(file, place, kind, text, items, members);
    }

    private List<Json> items(int depth) throws IOException {
        List<Json> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            items.add(value(depth));
        }
        return items;
    }

    private Map<String, Json> members(int depth) throws IOException {
        Map<String, Json> members = new LinkedHashMap<>();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            parser.nextToken();
            Json value = value(depth);
            if (members.put(key, value) != null) {
                throw value.error("the key '" + key + "' is given twice");
            }
        }
        return members;
    }

    private InputError invalid(JsonLocation place, String cause) {
        return error(place, "this is not valid JSON: " + cause);
    }

    private InputError error(JsonLocation place, String cause) {
        return new InputError(file, place.getLineNr(), place.getColumnNr(), cause);
    }
}
