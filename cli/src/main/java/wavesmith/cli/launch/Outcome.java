package wavesmith.cli.launch;

import com.google.gson.FormattingStyle;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.Finding;
import wavesmith.emulator.Profile;

/**
 * What came of one launch.
 *
 * @param name null if the launch file could not be read
 * @param instructions like {@code cycles}, {@link #NOT_COUNTED} on a real GPU
 * @param buffers each buffer argument's final contents, null for other arguments; none if the kernel did not end
 * @param output what the kernel printed
 * @param warnings the hardware errata that the emulator met
 * @param details lines for people: the buffers of interest, or else the tables that go under the error
 */
public record Outcome(
        @Nullable String name,
        @Nullable String error,
        long instructions,
        long cycles,
        @Nullable Profile profile,
        List<@Nullable Buffer> buffers,
        String output,
        List<Finding> warnings,
        List<String> details) {
    static final long NOT_COUNTED = -1;

    /** What a launch left in a buffer. */
    public static final class Buffer {
        private final Elements elements;

        Buffer(Elements elements) {
            this.elements = elements;
        }

        /** The contents of a NumPy file with the buffer's type and shape. */
        public byte[] toNpy() {
            return Npy.write(elements);
        }
    }

    public static Outcome failure(@Nullable String name, String error, String output) {
        return new Outcome(name, error, 0, 0, null, List.of(), output, List.of(), List.of());
    }

    /** One line of JSON. */
    public String toJson(String file) {
        StringWriter text = new StringWriter();
        try (JsonWriter json = new JsonWriter(text)) {
            json.setFormattingStyle(FormattingStyle.COMPACT.withSpaceAfterSeparators(true));
            json.beginObject();
            json.name("file").value(file);
            json.name("name").value(name);
            json.name("error").value(error);
            json.name("instructions").value(instructions == NOT_COUNTED ? null : Long.valueOf(instructions));
            json.name("cycles").value(cycles == NOT_COUNTED ? null : Long.valueOf(cycles));
            json.name("buffers").beginArray();
            for (Buffer buffer : buffers) {
                json.value(buffer == null ? null : HexFormat.of().formatHex(buffer.elements.bytes()));
            }
            json.endArray();
            if (!output.isEmpty()) {
                json.name("output").value(output);
            }
            if (!warnings.isEmpty()) {
                json.name("warnings").beginArray();
                for (Finding warning : warnings) {
                    json.value(warning.toString());
                }
                json.endArray();
            }
            if (profile != null) {
                ProfileReport.write(profile, json.name("profile"));
            }
            json.endObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }
}
