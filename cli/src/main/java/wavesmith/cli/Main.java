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
import wavesmith.isa.Opcode;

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
        loadTablesAhead();
        String stage = System.getProperty(REHEARSAL_PROPERTY);
        // JSON and assembly text are UTF-8 in any locale.
        PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
        Console console = new Console(System.in, out, System.err, Path.of(""));
        int status = stage == null ? run(console, arguments) : new Rehearsal(Path.of(stage)).train(System.err);
        // System.exit takes milliseconds to look for a logger.
        if (status != SUCCESS) {
            System.exit(status);
        }
    }

    /** Another core can set up the instruction table while this thread reads the input. */
    private static void loadTablesAhead() {
        Thread loader = new Thread(() -> Opcode.named(""), "wavesmith-tables");
        loader.setDaemon(true);
        loader.start();
    }

    /** Runs one command line, and returns its exit status. */
    static int run(Console console, String... arguments) {
        Main main = new Main(console);
        if (arguments.length > 0 && arguments[0].equals(LlcCommand.NAME)) {
            return new LlcCommand(main).run(List.of(arguments).subList(1, arguments.length));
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

    /** Reading a subcommand's annotations takes milliseconds, so the one that is run most often is set up alone. */
    CommandLine commandsFor(String... arguments) {
        CommandLine commands = new CommandLine(this).addSubcommand(new CompileCommand(this));
        if (arguments.length > 0 && arguments[0].equals(CompileCommand.NAME)) {
            return commands;
        }
        return commands.addSubcommand(new LlcCommand(this))
                .addSubcommand(new RunCommand(this))
                .addSubcommand(new ExplainCommand(this))
                .addSubcommand(new CheckCommand(this))
                .addSubcommand(new AsmCommand(this))
                .addSubcommand(new DisasmCommand(this))
                .addSubcommand(new TargetsCommand(this))
                .addSubcommand(new ServerCommand(this))
                .addSubcommand(new CompletionCommand(this));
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
