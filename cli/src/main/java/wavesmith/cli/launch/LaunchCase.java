package wavesmith.cli.launch;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import wavesmith.cli.hip.HipDevice;
import wavesmith.cli.hip.HipException;
import wavesmith.cli.hip.KernelCall;
import wavesmith.cli.io.InputError;
import wavesmith.emulator.EmulationException;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Finding;
import wavesmith.emulator.Launch;
import wavesmith.emulator.LaunchResult;
import wavesmith.emulator.Profile;
import wavesmith.isa.file.Printable;

/** One entry of a launch file's {@code launches}. */
final class LaunchCase {
    private static final long LARGEST_GRID = 0xffff_ffffL;

    private final Json json;
    private final String name;
    private final List<LaunchArgument> arguments;
    private final KernelCall call;

    LaunchCase(Json json, Workspace workspace) {
        json.allowKeys("name", "kernel", "global", "local", "offset", "dynamic_lds", "args");
        this.json = json;
        String kernel = json.get("kernel").string();
        name = json.find("name") == null ? kernel : json.get("name").string();
        List<Json> listed =
                json.find("args") == null ? List.of() : json.get("args").items();
        arguments = IntStream.range(0, listed.size())
                .mapToObj(i -> new LaunchArgument(listed.get(i), i, workspace))
                .toList();
        call = new KernelCall(
                kernel,
                sizes("global", 1, LARGEST_GRID),
                json.find("local") == null ? new long[0] : sizes("local", 1, LARGEST_GRID),
                json.find("offset") == null ? new long[0] : sizes("offset", 0, Long.MAX_VALUE),
                json.find("dynamic_lds") == null
                        ? 0
                        : (int) json.get("dynamic_lds").integer(0, Integer.MAX_VALUE),
                arguments.stream().map(LaunchArgument::parameter).toList());
    }

    String kernel() {
        return call.kernel();
    }

    private Launch emulated() {
        Launch launch = Launch.of(call.kernel())
                .global(call.global())
                .dynamicLds(call.dynamicLds())
                .arguments(arguments.stream().map(LaunchArgument::argument).toList());
        launch = call.local().length == 0 ? launch : launch.local(call.local());
        return call.offset().length == 0 ? launch : launch.offset(call.offset());
    }

    private long[] sizes(String key, long least, long most) {
        List<Json> sizes = json.get(key).items();
        int dimensions = json.get("global").items().size();
        if (sizes.isEmpty() || sizes.size() > 3) {
            throw json.get(key).error("'" + key + "' needs one to three numbers");
        }
        if (sizes.size() != dimensions) {
            throw json.get(key).error("'" + key + "' needs as many numbers as 'global' has: " + dimensions);
        }
        return sizes.stream().mapToLong(size -> size.integer(least, most)).toArray();
    }

    Outcome run(Emulator emulator, BiFunction<String, Launch, Launch> settings) {
        StringBuilder output = new StringBuilder();
        LaunchResult result;
        try {
            result = emulator.run(settings.apply(name, emulated()).output(output::append));
        } catch (EmulationException e) {
            return Outcome.failure(
                    name, json.error(context() + ": " + e.getMessage()).report(), output.toString());
        }
        return checked(
                result.instructions(),
                result.cycles(),
                result.profile().orElse(null),
                output.toString(),
                result.warnings());
    }

    Outcome run(HipDevice gpu, byte[] codeObject) {
        try {
            gpu.run(codeObject, call);
        } catch (HipException e) {
            return failed(json.error(context() + ": " + e.reason()));
        }
        return checked(Outcome.NOT_COUNTED, Outcome.NOT_COUNTED, null, "", List.of());
    }

    private String context() {
        return "launch '" + Printable.line(name) + "'";
    }

    /** Compares the buffers, as a finished kernel left them, with what is expected. */
    private Outcome checked(
            long instructions, long cycles, @Nullable Profile profile, String output, List<Finding> warnings) {
        String error = null;
        List<Outcome.@Nullable Buffer> buffers = new ArrayList<>();
        List<String> summaries = new ArrayList<>();
        List<String> details = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            LaunchArgument argument = arguments.get(i);
            Elements buffer = argument.buffer();
            buffers.add(buffer == null ? null : new Outcome.Buffer(buffer));
            String summary = argument.summary();
            if (summary != null) {
                summaries.add("  argument " + i + ": " + summary);
            }
            Mismatches mismatches = argument.check();
            if (mismatches != null) {
                String report = mismatches.error(context() + ", argument " + i).report();
                if (error == null) {
                    error = report;
                } else {
                    details.add(report);
                }
                details.addAll(mismatches.table());
            }
        }
        if (profile != null) {
            summaries.addAll(ProfileReport.lines(profile, cycles));
        }
        return new Outcome(
                name,
                error,
                instructions,
                cycles,
                profile,
                buffers,
                output,
                warnings,
                error == null ? summaries : details);
    }

    Outcome failed(InputError error) {
        return Outcome.failure(name, error.report(), "");
    }
}
