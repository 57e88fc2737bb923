package wavesmith.cli;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.IntSupplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import wavesmith.cli.io.Console;
import wavesmith.cli.io.InputError;
import wavesmith.emulator.EmulationException;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Finding;

/** {@code wavesmith check}: looks for faults in code objects without running them. */
@Command(
        name = "check",
        description = "Check every path of code objects for missing waits, hazards, errata and overruns.")
final class CheckCommand implements Callable<Integer> {
    @Parameters(arity = "1..*", paramLabel = "FILE", description = "A code object, or - for standard input.")
    private List<String> files = List.of();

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
        String name = Console.displayName(file);
        Emulator emulator;
        try {
            emulator = Emulator.load(main.console().read(file));
        } catch (EmulationException e) {
            throw new InputError(name, e.reason());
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
