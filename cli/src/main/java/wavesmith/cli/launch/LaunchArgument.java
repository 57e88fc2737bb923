package wavesmith.cli.launch;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import wavesmith.cli.io.InputError;
import wavesmith.emulator.Argument;

/** One entry of a launch's {@code args}. A buffer's bytes change when the launch runs. */
final class LaunchArgument {
    private static final int SHOWN_ELEMENTS = 16;

    private final Argument argument;
    private ElementType type = ElementType.U8;
    private byte @Nullable [] buffer;
    private byte[] initial = {};
    private @Nullable Expectation expectation;

    LaunchArgument(Json json) {
        if (json.isNull()) {
            argument = Argument.nullPointer();
            return;
        }
        json.allowKeys("type", "value", "buffer", "local", "expect", "ulp", "tolerance");
        if (Stream.of("value", "buffer", "local")
                        .filter(key -> json.find(key) != null)
                        .count()
                != 1) {
            throw json.error("an argument needs exactly one of 'value', 'buffer' and 'local'");
        }
        if (json.find("type") != null) {
            type = ElementType.from(json.get("type"));
        }
        requireWith(json, "expect", "buffer");
        requireWith(json, "expect", "type");
        requireWith(json, "ulp", "expect");
        requireWith(json, "tolerance", "expect");
        if (json.find("local") != null) {
            argument = Argument.local((int) json.get("local").integer(0, Integer.MAX_VALUE));
        } else if (json.find("value") != null) {
            argument = Argument.value(bytes(json, "value"));
        } else {
            initial = bytes(json, "buffer");
            buffer = initial.clone();
            argument = Argument.buffer(buffer);
            expectation = json.find("expect") == null ? null : new Expectation(json, type, initial.length);
        }
    }

    private static void requireWith(Json argument, String key, String needed) {
        if (argument.find(key) != null && argument.find(needed) == null) {
            throw argument.get(key).error("'" + key + "' needs '" + needed + "' beside it");
        }
    }

    private byte[] bytes(Json argument, String key) {
        Json data = argument.get(key);
        if (data.isString()) {
            try {
                return HexFormat.of().parseHex(data.string());
            } catch (IllegalArgumentException e) {
                throw data.error("expected two hexadecimal digits for each byte, and nothing else");
            }
        }
        List<Json> numbers = data.isNumber() && key.equals("value") ? List.of(data) : data.items();
        requireWith(argument, key, "type");
        return type.pack(numbers);
    }

    Argument argument() {
        return argument;
    }

    byte @Nullable [] buffer() {
        return buffer;
    }

    @Nullable
    InputError check(String context) {
        return buffer == null || expectation == null ? null : expectation.check(buffer, context);
    }

    /** The start of a buffer that was checked or that the kernel changed; null for any other argument. */
    @Nullable
    String summary() {
        if (buffer == null || (expectation == null && Arrays.equals(buffer, initial))) {
            return null;
        }
        int count = buffer.length / type.size();
        StringJoiner values = new StringJoiner(", ", type + " [", expectation == null ? "]" : "] as expected");
        for (int i = 0; i < Math.min(count, SHOWN_ELEMENTS); i++) {
            values.add(type.format(type.element(buffer, i)));
        }
        if (count > SHOWN_ELEMENTS) {
            values.add("... " + (count - SHOWN_ELEMENTS) + " more");
        }
        return values.toString();
    }
}
