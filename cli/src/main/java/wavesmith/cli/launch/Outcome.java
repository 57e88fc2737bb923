package wavesmith.cli.launch;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.cli.io.JsonText;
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

    public Outcome withoutBuffers() {
        return new Outcome(name, error, instructions, cycles, profile, List.of(), output, warnings, details);
    }

    /** One line of JSON. */
    public String toJson(String file) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("file", file);
        json.put("name", name);
        json.put("error", error);
        json.put("instructions", instructions == NOT_COUNTED ? null : instructions);
        json.put("cycles", cycles == NOT_COUNTED ? null : cycles);
        List<@Nullable String> contents = new ArrayList<>();
        for (Buffer buffer : buffers) {
            contents.add(buffer == null ? null : HexFormat.of().formatHex(buffer.elements.bytes()));
        }
        json.put("buffers", contents);
        if (!output.isEmpty()) {
            json.put("output", output);
        }
        if (!warnings.isEmpty()) {
            json.put("warnings", warnings.stream().map(Finding::toString).toList());
        }
        if (profile != null) {
            json.put("profile", ProfileReport.json(profile));
        }
        return JsonText.spaced(json);
    }
}
