package wavesmith.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Unmatched;
import wavesmith.cli.io.Console;

/** A command that takes another tool's line, and so reads its words itself. */
abstract class StandInCommand implements Callable<Integer> {
    final Main main;
    final Console console;

    /** Filled only if an option of the main command comes first. */
    @Unmatched
    private List<String> unmatched = new ArrayList<>();

    StandInCommand(Main main) {
        this.main = main;
        this.console = main.console();
    }

    @Override
    public final Integer call() {
        return run(unmatched);
    }

    /** Returns the exit status. */
    abstract int run(List<String> words);
}
