package wavesmith.cli;

import picocli.CommandLine.Command;
import wavesmith.cli.io.Console;
import wavesmith.compiler.Compiler;

/** {@code wavesmith targets}: lists the values of {@code -mcpu}. */
@Command(name = "targets", description = "List the processors that code can be compiled for.")
final class TargetsCommand implements Runnable {
    private final Console console;

    TargetsCommand(Main main) {
        this.console = main.console();
    }

    @Override
    public void run() {
        Compiler.targets().forEach(console.out()::println);
    }
}
