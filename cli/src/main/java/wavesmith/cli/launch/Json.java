package wavesmith.cli.launch;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonToken;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import wavesmith.cli.io.InputError;

/** A value in a JSON file that knows where it stands, so that each complaint about it has a line and a column. */
final class Json {
    private static final int LONGEST_INTEGER = 40;

    private final String file;
    private final int line;
    private final int column;
    private final JsonToken kind;
    private final String scalar;
    private final List<Json> items;
    private final Map<String, Json> members;

    Json(String file, JsonLocation place, JsonToken kind, String scalar, List<Json> items, Map<String, Json> members) {
        this.file = file;
        this.line = place.getLineNr();
        this.column = place.getColumnNr();
        this.kind = kind;
        this.scalar = scalar;
        this.items = items;
        this.members = members;
    }

    boolean isNull() {
        return kind == JsonToken.VALUE_NULL;
    }

    boolean isString() {
        return kind == JsonToken.VALUE_STRING;
    }

    boolean isObject() {
        return kind == JsonToken.START_OBJECT;
    }

    boolean isNumber() {
        return kind.isNumeric();
    }

    String string() {
        expect(isString(), "a string");
        return scalar;
    }

    boolean flag() {
        expect(kind.isBoolean(), "true or false");
        return kind == JsonToken.VALUE_TRUE;
    }

    /** The number as it is written. */
    String number() {
        expect(isNumber(), "a number");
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
        expect(kind == JsonToken.START_ARRAY, "a list");
        return items;
    }

    /** Checks that this is an object with no other keys than these. A misspelt key must not be passed over. */
    void allowKeys(String... keys) {
        expect(isObject(), "an object");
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

    private void expect(boolean holds, String description) {
        if (!holds) {
            throw error("expected " + description);
        }
    }

    InputError error(String cause) {
        return new InputError(file, line, column, cause);
    }
}
