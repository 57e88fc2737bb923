package wavesmith.cli;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import wavesmith.cli.io.Console;
import wavesmith.cli.io.InputError;
import wavesmith.cli.offload.DeviceImage;
import wavesmith.cli.offload.DeviceImages;
import wavesmith.cli.report.FiguresJson;
import wavesmith.cli.report.KernelTables;
import wavesmith.cli.report.ReportPage;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.compiler.report.Explainer;
import wavesmith.compiler.report.Report;

/** {@code wavesmith explain}: tells what each kernel uses, and why. */
@Command(name = "explain", description = "Show each kernel's registers, spills and occupancy, and what limits it.")
final class ExplainCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "FILE",
            description = "LLVM IR in either form, or a bundle or HIP object that holds IR; - for standard input.")
    private List<String> files = new ArrayList<>();

    @Option(names = "-mcpu", paramLabel = "TARGET", description = "The target, if not the one that the IR names.")
    private @Nullable String target;

    @Option(names = "-mattr", paramLabel = "MODES", description = "Modes, as for compile.")
    private List<String> attributes = new ArrayList<>();

    @Option(names = "--code-object-version", paramLabel = "N", description = "As for compile.")
    private @Nullable Integer version;

    @Option(names = "--fp-contract", paramLabel = "MODE", description = "As for compile.")
    private String contraction = "on";

    @Option(names = "--dynamic-lds", paramLabel = "BYTES", description = "Count this much LDS as added at launch.")
    private int dynamicLdsBytes;

    @Option(names = "--json", description = "Give the figures as one line of JSON for each file.")
    private boolean json;

    @Mixin
    private PageOptions page = new PageOptions();

    @Option(names = "-o", paramLabel = "FILE", description = "Where the result for a single input goes.")
    private @Nullable String output;

    @Mixin
    private LibraryOptions libraries = new LibraryOptions();

    @Mixin
    private Workers workers = new Workers();

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec command;

    private final Main main;
    private final Console console;

    ExplainCommand(Main main) {
        this.main = main;
        this.console = main.console();
    }

    @Override
    public Integer call() {
        String named = page.takeName(files);
        if (named != null && output != null) {
            throw usage("both --html and -o name the page");
        }
        output = named == null ? output : named;
        if (files.isEmpty()) {
            throw usage("missing required parameter: 'FILE'");
        } else if (files.size() > 1 && (page.isWanted() || output != null)) {
            throw usage("--html and -o take one input");
        } else if (page.isWanted() && json) {
            throw usage("--html does not go with --json");
        } else if (dynamicLdsBytes < 0) {
            throw usage("--dynamic-lds cannot be negative");
        } else if (console.isSameFile(files.getFirst(), outputOf(files.getFirst()))
                || libraries.files().include(outputOf(files.getFirst()), console)) {
            throw usage("the output would overwrite the input " + outputOf(files.getFirst()));
        }
        Compiler chosen;
        try {
            chosen = target == null ? null : compiler(target);
        } catch (IllegalArgumentException e) {
            throw usage(String.valueOf(e.getMessage()));
        }
        return workers.forEach(main, files, file -> explain(chosen, file));
    }

    private Compiler compiler(String id) {
        Compiler compiler =
                Compiler.forTarget(id).withFpContract(contraction).withAttributes(String.join(",", attributes));
        return libraries.files().addTo(version == null ? compiler : compiler.withCodeObjectVersion(version), console);
    }

    private DeviceImage moduleIn(String name, byte[] contents) {
        List<DeviceImage> images = new DeviceImages(name, contents).forOneTarget(target, "-mcpu");
        DeviceImage first = images.getFirst();
        if (!first.target().isEmpty() && first.isCodeObject()) {
            throw new InputError(
                    name,
                    "its device code is compiled already, and explain needs IR"
                            + "\n  note: 'wavesmith cc' writes that with --offload-device-only -emit-llvm -c, or with -fgpu-rdc -c");
        } else if (images.size() > 1) {
            throw new InputError(name, "it has " + images.size() + " modules; name the object file of one");
        }
        return first;
    }

    private Compiler ownCompiler(DeviceImage module) {
        String name = module.name();
        String processor = Optional.ofNullable(module.targetOr(null))
                .or(() -> Compiler.targetOf(Source.of(name, module.contents())))
                .orElseThrow(() -> new InputError(name, "this IR names no processor; choose one, as in -mcpu=gfx1100"));
        try {
            return compiler(processor);
        } catch (IllegalArgumentException e) {
            throw new InputError(name, String.valueOf(e.getMessage()));
        }
    }

    private String outputOf(String file) {
        if (output != null || !page.isWanted() || file.equals(Console.STANDARD_STREAM)) {
            return output == null ? Console.STANDARD_STREAM : output;
        }
        return new File(file).getName().replaceFirst("(?<=.)\\.[^.]*$", "") + ".html";
    }

    private IntSupplier explain(@Nullable Compiler chosen, String file) {
        String name = Console.displayName(file);
        DeviceImage module = moduleIn(name, console.read(file));
        byte[] input = module.contents();
        Compiler compiler = chosen == null || !module.target().isEmpty() ? ownCompiler(module) : chosen;
        Report report = Explainer.explain(compiler, name, input, dynamicLdsBytes, page.isWanted());
        if (page.isWanted()) {
            return () -> PageOptions.write(
                    console, outputOf(file), ReportPage.of(name, report, page.sources(console, file)));
        }
        String text = json ? FiguresJson.of(name, report) + "\n" : KernelTables.of(name, report);
        return () -> {
            console.write(outputOf(file), text);
            return Main.SUCCESS;
        };
    }

    private ParameterException usage(String problem) {
        return new ParameterException(command.commandLine(), problem);
    }
}
