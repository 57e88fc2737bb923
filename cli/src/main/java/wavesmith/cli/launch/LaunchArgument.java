package wavesmith.cli.launch;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import wavesmith.cli.hip.KernelCall;
import wavesmith.cli.io.InputError;
import wavesmith.emulator.Argument;
import wavesmith.emulator.ChannelType;

/** One entry of a launch's {@code args}. A buffer's bytes change when the launch runs. */
final class LaunchArgument {
    private static final int SHOWN_ELEMENTS = 16;
    private static final int LARGEST_SAMPLER = 0x3f;
    private static final List<String> KINDS = List.of("value", "buffer", "local", "sampler");

    private final Argument argument;
    private KernelCall.Parameter parameter = new KernelCall.NullPointer();
    private ElementType type = ElementType.U8;
    private byte @Nullable [] buffer;
    private byte[] initial = {};
    private @Nullable Expectation expectation;

    LaunchArgument(Json json) {
        argument = json.isNull() ? Argument.nullPointer() : read(json);
    }

    private Argument read(Json json) {
        checkKeys(json);
        if (json.find("type") != null) {
            type = ElementType.from(json.get("type"));
        }
        if (json.find("local") != null) {
            int size = (int) json.get("local").integer(0, Integer.MAX_VALUE);
            parameter = new KernelCall.Local(size);
            return Argument.local(size);
        } else if (json.find("sampler") != null) {
            parameter = new KernelCall.OpenClObject("a sampler");
            return Argument.sampler((int) json.get("sampler").integer(0, LARGEST_SAMPLER));
        } else if (json.find("value") != null) {
            byte[] value = bytes(json, "value");
            parameter = new KernelCall.Value(value);
            return Argument.value(value);
        }
        initial = bytes(json, "buffer");
        buffer = initial.clone();
        expectation = json.find("expect") == null ? null : new Expectation(json, type, initial.length);
        parameter =
                json.find("image") == null ? new KernelCall.Buffer(buffer) : new KernelCall.OpenClObject("an image");
        return json.find("image") == null ? Argument.buffer(buffer) : image(json, Argument.buffer(buffer));
    }

    private static void checkKeys(Json json) {
        json.allowKeys(
                "type",
                "value",
                "buffer",
                "local",
                "sampler",
                "image",
                "channels",
                "normalized",
                "expect",
                "ulp",
                "tolerance");
        if (KINDS.stream().filter(key -> json.find(key) != null).count() != 1) {
            throw json.error("an argument needs exactly one of " + String.join(", ", KINDS));
        }
        requireWith(json, "expect", "buffer");
        requireWith(json, "expect", "type");
        requireWith(json, "ulp", "expect");
        requireWith(json, "tolerance", "expect");
        requireWith(json, "image", "buffer");
        requireWith(json, "image", "type");
        requireWith(json, "channels", "image");
        requireWith(json, "normalized", "image");
    }

    private Argument image(Json json, Argument texels) {
        boolean normalized =
                json.find("normalized") != null && json.get("normalized").flag();
        ChannelType channel = type.channel(normalized);
        if (channel == null) {
            throw json.get("type")
                    .error("an image cannot have " + (normalized ? "normalized " : "") + type + " channels");
        }
        int channels =
                json.find("channels") == null ? 1 : (int) json.get("channels").integer(1, 4);
        int[] size = json.get("image").items().stream()
                .mapToInt(extent -> (int) extent.integer(1, Integer.MAX_VALUE))
                .toArray();
        try {
            return texels.asImage(channel, channels, size);
        } catch (IllegalArgumentException e) {
            throw json.get("image").error(String.valueOf(e.getMessage()));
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

    /** The same argument, for a real GPU. */
    KernelCall.Parameter parameter() {
        return parameter;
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
