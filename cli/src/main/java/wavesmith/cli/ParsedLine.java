package wavesmith.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;
import wavesmith.cli.io.Console;
import wavesmith.cli.io.InputError;

/** Runs a command line through picocli. It is a class apart so that a plain compile loads none of that library. */
final class ParsedLine {
    private final Main main;
    private final Console console;

    ParsedLine(Main main) {
        this.main = main;
        this.console = main.console();
    }

    static RuntimeException wrongUsage(CommandSpec command, String problem) {
        return new ParameterException(command.commandLine(), problem);
    }

    int run(String... arguments) {
        CommandLine commands = main.commandsFor(arguments)
                .setExpandAtFiles(false)
                .setPosixClusteredShortOptionsAllowed(false)
                .setOut(new PrintWriter(console.out(), true, UTF_8))
                .setParameterExceptionHandler((problem, _) -> reportUsage(problem))
                .setExecutionExceptionHandler((problem, _, _) -> report(problem));
        commands.getCommandSpec().versionProvider(() -> new String[] {Version.text()});
        HelpExamples.addTo(commands);
        if (arguments.length == 0) {
            commands.usage(console.err());
            return Main.WRONG_USAGE;
        }
        try {
            int status = commands.execute(arguments);
            if (status == Main.SUCCESS && console.out().checkError()) {
                return report(new InputError("<stdout>", "cannot write it"));
            }
            return status;
        } catch (OutOfMemoryError | StackOverflowError | AssertionError e) {
            return report(e);
        } finally {
            console.out().flush();
        }
    }

    private int report(Throwable problem) {
        return main.report(main.failure("wavesmith", problem));
    }

    private int reportUsage(ParameterException problem) {
        String message = String.valueOf(problem.getMessage());
        console.printError("wavesmith: error: " + Character.toLowerCase(message.charAt(0)) + message.substring(1));
        UnmatchedArgumentException.printSuggestions(problem, console.err());
        String command = problem.getCommandLine().getCommandSpec().qualifiedName();
        console.printError("  note: '" + command + " --help' shows the usage");
        return Main.WRONG_USAGE;
    }
}
