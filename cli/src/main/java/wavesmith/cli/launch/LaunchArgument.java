package wavesmith.cli.launch;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import wavesmith.cli.hip.KernelCall;
import wavesmith.emulator.Argument;
import wavesmith.emulator.ChannelType;

/** One entry of a launch's {@code args}. A buffer's bytes change when the launch runs. */
final class LaunchArgument {
    private static final int LARGEST_SAMPLER = 0x3f;

    private final Argument argument;
    private KernelCall.Parameter parameter = new KernelCall.NullPointer();
    private @Nullable Elements buffer;
    private byte[] initial = {};
    private @Nullable Expectation expectation;

    LaunchArgument(Json json, int position, Workspace workspace) {
        argument = json.isNull() ? Argument.nullPointer() : read(json, position, workspace);
    }

    private Argument read(Json json, int position, Workspace workspace) {
        String kind = kind(json);
        ArrayReader arrays = new ArrayReader(workspace, json, position);
        if (kind.equals("local")) {
            int size = (int) json.get(kind).integer(0, Integer.MAX_VALUE);
            parameter = new KernelCall.Local(size);
            return Argument.local(size);
        } else if (kind.equals("sampler")) {
            parameter = new KernelCall.OpenClObject("a sampler");
            return Argument.sampler((int) json.get(kind).integer(0, LARGEST_SAMPLER));
        } else if (kind.equals("value")) {
            byte[] value = arrays.contents(kind).bytes();
            parameter = new KernelCall.Value(value);
            return Argument.value(value);
        }
        return readBuffer(json, arrays);
    }

    private Argument readBuffer(Json json, ArrayReader arrays) {
        buffer = arrays.contents("buffer");
        initial = buffer.bytes().clone();
        expectation = json.find("expect") == null ? null : new Expectation(json, arrays.expected(buffer), buffer);
        parameter = json.find("image") == null
                ? new KernelCall.Buffer(buffer.bytes())
                : new KernelCall.OpenClObject("an image");
        Argument memory = Argument.buffer(buffer.bytes());
        return json.find("image") == null ? memory : image(json, arrays.typeFor("image"), memory);
    }

    private static String kind(Json json) {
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
        String kind = json.onlyKey("an argument", "value", "buffer", "local", "sampler");
        json.requireWith("expect", "buffer");
        json.requireWith("ulp", "expect");
        json.requireWith("tolerance", "expect");
        json.requireWith("image", "buffer");
        json.requireWith("channels", "image");
        json.requireWith("normalized", "image");
        return kind;
    }

    private static Argument image(Json json, ElementType type, Argument texels) {
        boolean normalized =
                json.find("normalized") != null && json.get("normalized").flag();
        ChannelType channel = type.channel(normalized);
        if (channel == null) {
            throw json.get(json.find("type") == null ? "buffer" : "type")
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

    Argument argument() {
        return argument;
    }

    /** The same argument, for a real GPU. */
    KernelCall.Parameter parameter() {
        return parameter;
    }

    @Nullable
    Elements buffer() {
        return buffer;
    }

    @Nullable
    Mismatches check() {
        return buffer == null || expectation == null ? null : expectation.check(buffer, initial);
    }

    /** The start of a buffer that was checked or that the kernel changed; null for any other argument. */
    @Nullable
    String summary() {
        if (buffer == null || (expectation == null && Arrays.equals(buffer.bytes(), initial))) {
            return null;
        }
        return buffer + (expectation == null ? "" : " as expected");
    }
}
