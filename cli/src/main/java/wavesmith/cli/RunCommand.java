package wavesmith.cli;

import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import wavesmith.cli.hip.HipDevice;
import wavesmith.cli.io.Console;
import wavesmith.cli.io.InputError;
import wavesmith.cli.launch.ErrataSummary;
import wavesmith.cli.launch.LaunchFile;
import wavesmith.cli.launch.Outcome;
import wavesmith.cli.launch.ProfiledCode;
import wavesmith.cli.report.ReportPage;
import wavesmith.emulator.Launch;
import wavesmith.isa.file.HeapShare;
import wavesmith.isa.file.Printable;

/** {@code wavesmith run}: runs launch files on the emulator or on a GPU. */
@Command(name = "run", description = "Run the launches of launch files, and check their results.")
final class RunCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "A launch file, or - for standard input.")
    private List<String> files = new ArrayList<>();

    @Option(names = "--json", description = "Print one line of JSON for each launch.")
    private boolean json;

    @Option(names = "--no-buffers", description = "Leave the buffers' bytes out of that line.")
    private boolean omitsBuffers;

    @Option(names = "-mcpu", paramLabel = "TARGET", description = "Use this target in place of the file's.")
    private @Nullable String target;

    @Option(
            names = "--out-dir",
            paramLabel = "DIR",
            description = "Save each buffer here for NumPy, as NAME.LAUNCH.ARGUMENT.npy.")
    private @Nullable String outputFolder;

    @Option(names = "--trace", paramLabel = "WAVE", description = "Print each instruction that this wave executes.")
    private @Nullable Long tracedWave;

    @Option(
            names = "--instruction-limit",
            paramLabel = "N",
            description = "Fail a launch that executes more instructions (default: 200 million).")
    private @Nullable Long instructionLimit;

    @Option(names = "--strict", description = "Fail a launch that meets a hardware erratum, in place of warning.")
    private boolean strict;

    @Option(
            names = "--profile",
            description = "Show where the cycles go, by cause and by source line. --html implies it.")
    private boolean profile;

    @Mixin
    private PageOptions page = new PageOptions();

    @Mixin
    private DeviceChoice device = new DeviceChoice();

    @Mixin
    private Workers workers = new Workers();

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec command;

    private final Main main;
    private final Console console;
    private @Nullable String pageFile;
    private boolean hasTraced;
    private @Nullable HipDevice gpu;

    RunCommand(Main main) {
        this.main = main;
        this.console = main.console();
    }

    @Override
    public Integer call() {
        String named = page.takeName(files);
        if (files.isEmpty()) {
            throw usage("missing required parameter: 'FILE'");
        } else if (page.isWanted()) {
            pageFile = checkedPage(named == null ? stem(files.getFirst()) + ".html" : named);
            profile = true;
        }
        try {
            configure(Launch.of(""), _ -> {});
        } catch (IllegalArgumentException e) {
            throw usage(String.valueOf(e.getMessage()));
        }
        if (device.isGpu() && (tracedWave != null || instructionLimit != null || strict || profile)) {
            throw usage("--html, --profile, --trace, --instruction-limit and --strict need the emulator");
        }
        if (outputFolder != null) {
            checkOutputs();
            console.createFolder(outputFolder);
        }
        gpu = device.open(console);
        if (tracedWave != null || gpu != null) {
            workers.printAsTheyGo();
        }
        int status = workers.forEach(main, files, this::run);
        if (tracedWave != null && !hasTraced) {
            console.printError(
                    "wavesmith: note: wave " + tracedWave + " never ran; waves count from 0 through the whole grid");
        }
        return status;
    }

    private String checkedPage(String name) {
        if (files.size() > 1) {
            throw usage("--html takes one launch file, and a page whose name ends in .html");
        } else if (name.equals(Console.STANDARD_STREAM)) {
            throw usage("--html needs a file, since the results go to standard output");
        } else if (console.isSameFile(files.getFirst(), name)) {
            throw usage("the page would overwrite the input " + name);
        }
        return name;
    }

    private void checkOutputs() {
        Map<String, String> inputs = new HashMap<>();
        for (String file : files) {
            String rival = inputs.put(stem(file), file);
            if (rival != null) {
                throw usage(rival + " and " + file + " would save their buffers under the same names");
            }
        }
    }

    private static String stem(String file) {
        return file.equals(Console.STANDARD_STREAM)
                ? "stdin"
                : new File(file).getName().replaceFirst("(?<=.)\\.[^.]*$", "");
    }

    private Launch configure(Launch launch, Consumer<String> trace) {
        Launch shared = launch.threads(workers.threadsForEach(files.size()))
                .strict(strict)
                .profile(profile);
        Launch limited = instructionLimit == null ? shared : shared.instructionLimit(instructionLimit);
        return tracedWave == null ? limited : limited.trace(tracedWave, trace);
    }

    /** A trace gets its heading with its first line, since a launch need not have the wave. */
    private Launch start(String file, String name, Launch launch) {
        AtomicBoolean hasHeading = new AtomicBoolean();
        return configure(launch, line -> {
            if (!hasHeading.getAndSet(true)) {
                console.printError(
                        Console.displayName(file) + ": " + Printable.line(name) + ": trace of wave " + tracedWave);
                hasTraced = true;
            }
            console.printError(line);
        });
    }

    private void save(String file, List<Outcome> outcomes, String folder) {
        for (int launch = 0; launch < outcomes.size(); launch++) {
            List<Outcome.@Nullable Buffer> buffers = outcomes.get(launch).buffers();
            for (int argument = 0; argument < buffers.size(); argument++) {
                Outcome.Buffer buffer = buffers.get(argument);
                if (buffer != null) {
                    String name = stem(file) + "." + launch + "." + argument + ".npy";
                    console.write(console.path(folder).resolve(name).toString(), buffer.toNpy());
                }
            }
        }
    }

    private IntSupplier run(String file) {
        try {
            LaunchFile launches = new LaunchFile(console, file, HeapShare.bytes());
            List<Outcome> outcomes = gpu == null
                    ? launches.run(target, (name, launch) -> start(file, name, launch))
                    : launches.run(target, gpu);
            if (outputFolder != null) {
                save(file, outcomes, outputFolder);
            }
            return () -> Math.max(
                    print(file, outcomes), pageFile == null ? Main.SUCCESS : writePage(pageFile, launches, outcomes));
        } catch (RuntimeException | VirtualMachineError | AssertionError e) {
            Failure failure = main.failure(file, e);
            return () -> {
                if (json) {
                    console.out()
                            .println(Outcome.failure(null, failure.report(), "").toJson(file));
                }
                return main.report(failure);
            };
        }
    }

    private int writePage(String destination, LaunchFile launches, List<Outcome> outcomes) {
        if (outcomes.stream().allMatch(outcome -> outcome.profile() == null)) {
            throw new InputError(destination, "not written, since no launch ran to its end");
        }
        ProfiledCode code = launches.profiled(target, outcomes);
        if (console.isSameFile(code.file(), destination)) {
            throw new InputError(destination, "not written, since it holds the code");
        }
        return PageOptions.write(console, destination, ReportPage.of(code, page.sources(console, code.file())));
    }

    private int print(String file, List<Outcome> outcomes) {
        String lastError = null;
        for (Outcome outcome : outcomes) {
            String error = outcome.error();
            console.out().print(json ? "" : outcome.output());
            if (json) {
                console.out().println((omitsBuffers ? outcome.withoutBuffers() : outcome).toJson(file));
            } else if (error == null) {
                String launch = Console.displayName(file) + ": " + Printable.line(String.valueOf(outcome.name()));
                String how = gpu == null
                        ? outcome.instructions() + " instructions"
                        : "on " + gpu.name() + " (" + gpu.target() + ")";
                console.print(launch + ": ok, " + how);
                outcome.details().forEach(console::print);
            } else if (!error.equals(lastError)) {
                // Code that cannot be loaded fails all launches alike, and is reported once.
                console.printError(error);
                outcome.details().forEach(console::printError);
            }
            lastError = error == null ? lastError : error;
        }
        if (!json) {
            ErrataSummary.of(Console.displayName(file), outcomes).forEach(console::printError);
        }
        return lastError == null ? Main.SUCCESS : Main.BAD_INPUT;
    }

    private ParameterException usage(String problem) {
        return new ParameterException(command.commandLine(), problem);
    }
}
