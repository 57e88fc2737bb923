package wavesmith.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import wavesmith.cli.io.Console;

/** The {@code wavesmith} command: picks the subcommand, and turns whatever goes wrong into a message and a status. */
@Command(
        name = "wavesmith",
        description = "Compiles LLVM IR to AMD GPU code objects, and runs them on a strict emulator.",
        synopsisSubcommandLabel = "COMMAND",
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {" 0:success", " 1:bad input or a failed launch", " 2:wrong usage", "70:a fault in Wavesmith"})
public final class Main {
    static final int SUCCESS = 0;
    static final int BAD_INPUT = 1;
    static final int WRONG_USAGE = 2;
    static final int INTERNAL_FAULT = 70;

    /** The launcher sets this to a scratch folder for the run that records the JVM's ahead-of-time cache. */
    private static final String REHEARSAL_PROPERTY = "wavesmith.rehearsal";

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    @Option(names = "--stack-trace", scope = ScopeType.INHERIT, description = "Show where a fault in Wavesmith arose.")
    boolean stackTrace;

    private final Console console;

    Main(Console console) {
        this.console = console;
    }

    public static void main(String[] arguments) {
        String stage = System.getProperty(REHEARSAL_PROPERTY);
        int status = stage == null ? runProcess(arguments) : new Rehearsal(Path.of(stage)).train(System.err);
        // System.exit takes milliseconds to look for a logger.
        if (status != SUCCESS) {
            System.exit(status);
        }
    }

    /** Runs this process's command line on its standard streams, and returns the exit status. */
    public static int runProcess(String... arguments) {
        // JSON and assembly text are UTF-8 in any locale.
        PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
        return run(new Console(System.in, out, System.err, Path.of("")), arguments);
    }

    /** Runs one command line, and returns its exit status. */
    static int run(Console console, String... arguments) {
        Main main = new Main(console);
        if (arguments.length > 0 && arguments[0].equals(LlcCommand.NAME)) {
            return new LlcCommand(main).run(List.of(arguments).subList(1, arguments.length));
        }
        if (arguments.length > 0 && arguments[0].equals(CcCommand.NAME)) {
            return new CcCommand(main).run(List.of(arguments).subList(1, arguments.length));
        }
        OptionalInt status = main.runPlainCompile(List.of(arguments));
        return status.isPresent() ? status.getAsInt() : new ParsedLine(main).run(arguments);
    }

    private OptionalInt runPlainCompile(List<String> arguments) {
        CompileCommand command = new CompileCommand(this);
        if (arguments.isEmpty()
                || !arguments.getFirst().equals(CompileCommand.NAME)
                || !command.takesPlain(arguments.subList(1, arguments.size()))) {
            return OptionalInt.empty();
        }
        try {
            return command.callPlain();
        } catch (RuntimeException | VirtualMachineError | AssertionError e) {
            return OptionalInt.of(report(failure("wavesmith", e)));
        }
    }

    /** Reading a subcommand's annotations takes longer than most compiles, so one that the line names is set up alone. */
    CommandLine commandsFor(String... arguments) {
        List<Object> all = List.of(
                new CompileCommand(this),
                new LlcCommand(this),
                new CcCommand(this),
                new RunCommand(this),
                new ExplainCommand(this),
                new CheckCommand(this),
                new AsmCommand(this),
                new DisasmCommand(this),
                new TargetsCommand(this),
                new CompletionCommand(this));
        CommandLine commands = new CommandLine(this);
        for (Object command : all) {
            String name = command.getClass().getAnnotation(Command.class).name();
            if (arguments.length > 0 && arguments[0].equals(name)) {
                return commands.addSubcommand(command);
            }
        }
        all.forEach(commands::addSubcommand);
        return commands;
    }

    Console console() {
        return console;
    }

    /** Words a problem that arose during the work on a file. */
    Failure failure(String file, Throwable problem) {
        return Failure.of(Console.displayName(file), problem, stackTrace);
    }

    int report(Failure failure) {
        console.err().println(failure.report());
        return failure.status();
    }
}
