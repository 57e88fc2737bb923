package wavesmith.cli;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import wavesmith.cli.io.Console;
import wavesmith.cli.io.InputError;
import wavesmith.cli.offload.DeviceImage;
import wavesmith.cli.offload.DeviceImages;
import wavesmith.emulator.EmulationException;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Finding;

/** {@code wavesmith check}: looks for faults in code objects without running them. */
@Command(
        name = "check",
        description = "Check every path of code objects for missing waits, hazards, errata and overruns.")
final class CheckCommand implements Callable<Integer> {
    @Parameters(arity = "1..*", paramLabel = "FILE", description = DeviceImages.FILES_OF_CODE)
    private List<String> files = List.of();

    @Option(
            names = "-mcpu",
            paramLabel = "TARGET",
            description = "Check only this target's code in a file with several.")
    private @Nullable String target;

    @Option(names = "--strict", description = "Fail on warnings too.")
    private boolean strict;

    @Mixin
    private Workers workers = new Workers();

    private final Main main;

    CheckCommand(Main main) {
        this.main = main;
    }

    @Override
    public Integer call() {
        return workers.forEach(main, files, this::check);
    }

    private IntSupplier check(String file) {
        DeviceImages images =
                new DeviceImages(Console.displayName(file), main.console().read(file));
        List<IntSupplier> reports =
                images.forTarget(target).stream().map(this::check).toList();
        return () -> reports.stream().mapToInt(IntSupplier::getAsInt).max().orElseThrow();
    }

    /** Code for a processor that Wavesmith lacks must not hide the findings in the file's other code. */
    private IntSupplier check(DeviceImage image) {
        String name = image.name();
        Emulator emulator;
        try {
            emulator = Emulator.load(image.codeObject());
        } catch (EmulationException e) {
            return () -> main.report(main.failure(name, new InputError(name, e.reason())));
        }
        List<Finding> errors = emulator.check();
        List<Finding> warnings = emulator.checkOrdering();
        return () -> {
            errors.forEach(finding -> main.console().printError(name + ": error: " + finding));
            warnings.forEach(finding -> main.console().printError(name + ": warning: " + finding));
            return errors.isEmpty() && (warnings.isEmpty() || !strict) ? Main.SUCCESS : Main.BAD_INPUT;
        };
    }
}
