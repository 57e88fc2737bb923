package wavesmith.cli;

import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import wavesmith.cli.io.Console;
import wavesmith.compiler.Compilation;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.KernelResources;
import wavesmith.compiler.Source;

/** {@code wavesmith compile}: compiles files of LLVM IR. */
@Command(name = CompileCommand.NAME, description = "Compile LLVM IR to loadable code objects.")
final class CompileCommand implements Callable<Integer> {
    static final String NAME = "compile";

    private static final String TARGET = "-mcpu";
    private static final String ATTRIBUTES = "-mattr";
    private static final String OUTPUT = "-o";
    private static final String OUTPUT_FOLDER = "--out-dir";
    private static final String ASSEMBLY = "-S";
    private static final String SAVED_ASSEMBLY = "--save-assembly";
    private static final String CONTRACTION = "--fp-contract";

    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "LLVM IR as text or bitcode, or - for standard input.")
    private List<String> files = List.of();

    @Option(
            names = TARGET,
            required = true,
            paramLabel = "TARGET",
            description = "A processor or a target id, such as gfx1100 or gfx90a:xnack+.")
    private String target = "";

    @Option(
            names = ATTRIBUTES,
            paramLabel = "MODES",
            description = "Modes, such as +wavefrontsize64,+cumode,-xnack,+sramecc.")
    private List<String> attributes = new ArrayList<>();

    @Option(
            names = "--code-object-version",
            paramLabel = "N",
            description = "4, 5 or 6 (the default), unless a module names its own.")
    private @Nullable Integer version;

    @Option(names = OUTPUT, paramLabel = "FILE", description = "The output of a single input; - for standard output.")
    private @Nullable String output;

    @Option(names = OUTPUT_FOLDER, paramLabel = "DIR", description = "Write NAME.hsaco here for each NAME.ll.")
    private @Nullable String outputFolder;

    @Option(names = ASSEMBLY, description = "Write assembly text (NAME.s) in place of a code object.")
    private boolean assembly;

    @Option(names = SAVED_ASSEMBLY, paramLabel = "FILE", description = "Also write a single input's assembly text.")
    private @Nullable String savedAssembly;

    @Option(names = "-c", description = "Write a relocatable object (NAME.o) for a linker; with -S, the text of one.")
    private boolean relocatable;

    @Option(
            names = CONTRACTION,
            paramLabel = "MODE",
            description =
                    "Fuse products and sums where the IR allows it (on, the default), always (fast) or never (off).")
    private String contraction = "on";

    @Option(names = "--resources", description = "Print each kernel's registers, memory and occupancy.")
    private boolean resources;

    @Option(names = "--print-after", paramLabel = "PASS", description = "Print the program after a pass, or 'all'.")
    private @Nullable String printedPass;

    @Option(names = "--verify", description = "Check the compiler's own work after every pass.")
    private boolean verify;

    @Option(names = "--time-passes", description = "Print the time spent in each pass.")
    private boolean timesPasses;

    @Mixin
    private LibraryOptions libraries = new LibraryOptions();

    @Mixin
    private Workers workers = new Workers();

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec command;

    private final Main main;
    private final Console console;

    CompileCommand(Main main) {
        this.main = main;
        this.console = main.console();
    }

    /**
     * Takes a command line that has only the commonest options, in their usual spelling. Starting picocli takes longer
     * than most compiles. If this returns false, picocli must read the line, into a new command.
     */
    boolean takesPlain(List<String> arguments) {
        List<String> names = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
            String word = rest.next();
            if (!isOption(word)) {
                names.add(word);
            } else if (word.equals(ASSEMBLY) && !assembly) {
                assembly = true;
            } else {
                int equals = word.indexOf('=');
                String option = equals < 0 ? word : word.substring(0, equals);
                String value = equals >= 0 ? word.substring(equals + 1) : rest.hasNext() ? rest.next() : "";
                if (value.isEmpty() || isOption(value) || !seen.add(option) || !takesPlain(option, value)) {
                    return false;
                }
            }
        }
        files = names;
        return !files.isEmpty() && !target.isEmpty();
    }

    private boolean takesPlain(String option, String value) {
        switch (option) {
            case TARGET -> target = value;
            case ATTRIBUTES -> attributes.add(value);
            case OUTPUT -> output = value;
            case OUTPUT_FOLDER -> outputFolder = value;
            case SAVED_ASSEMBLY -> savedAssembly = value;
            case CONTRACTION -> contraction = value;
            default -> {
                return option.equals(Workers.OPTION) && workers.takesPlain(value);
            }
        }
        return true;
    }

    private static boolean isOption(String word) {
        return word.length() > 1 && word.charAt(0) == '-';
    }

    /** The exit status, after {@link #takesPlain}. It is empty, and nothing was done, if the usage is wrong. */
    OptionalInt callPlain() {
        Compiler compiler;
        try {
            compiler = prepare();
        } catch (IllegalArgumentException e) {
            return OptionalInt.empty();
        }
        return OptionalInt.of(compileAll(compiler));
    }

    @Override
    public Integer call() {
        Compiler compiler;
        try {
            compiler = prepare();
        } catch (IllegalArgumentException e) {
            throw ParsedLine.wrongUsage(command, String.valueOf(e.getMessage()));
        }
        return compileAll(compiler);
    }

    /** Wrong usage is an {@link IllegalArgumentException}. */
    private Compiler prepare() {
        Compiler compiler = compiler();
        checkOutputs();
        return compiler;
    }

    private int compileAll(Compiler compiler) {
        if (outputFolder != null) {
            console.createFolder(outputFolder);
        }
        PassTimes times = new PassTimes();
        Compiler timed = timesPasses ? compiler.timingPasses(times::add) : compiler;
        int status = workers.forEach(main, files, file -> compile(timed, file));
        if (timesPasses) {
            times.print(console.err());
        }
        return status;
    }

    private Compiler compiler() {
        Compiler compiler = Compiler.forTarget(target).withAttributes(String.join(",", attributes));
        compiler = version == null ? compiler : compiler.withCodeObjectVersion(version);
        compiler = (relocatable ? compiler.relocatable() : compiler).withFpContract(contraction);
        compiler = libraries.files().addTo(compiler, console);
        compiler = verify ? compiler.verifying() : compiler;
        if (printedPass == null) {
            return compiler.withThreads(workers.threadsForEach(files.size()));
        }
        workers.printAsTheyGo();
        return compiler.printingAfter(printedPass, console.err()::print);
    }

    private void checkOutputs() {
        if (output != null && (outputFolder != null || files.size() > 1)) {
            throw new IllegalArgumentException("-o names the output of one input; for several, use --out-dir alone");
        }
        if (assembly && resources) {
            throw new IllegalArgumentException(
                    "--resources does not go with -S, whose text has these figures as comments");
        }
        Map<String, String> inputs = new HashMap<>();
        for (String file : files) {
            String written = outputOf(file);
            String rival = inputs.put(written, file);
            if (rival != null) {
                throw new IllegalArgumentException(rival + " and " + file + " would both be compiled to " + written);
            }
            checkHarmless(file, written);
        }
        if (savedAssembly != null) {
            checkSavedAssembly(files.getFirst(), savedAssembly);
        }
    }

    private void checkSavedAssembly(String file, String saved) {
        if (assembly || files.size() > 1) {
            throw new IllegalArgumentException(SAVED_ASSEMBLY + " takes one input, and does not go with -S");
        }
        String object = outputOf(file);
        if (console.path(saved).normalize().equals(console.path(object).normalize())
                || console.isSameFile(saved, object)) {
            throw new IllegalArgumentException("the code object and its text would both be written to " + saved);
        }
        checkHarmless(file, saved);
    }

    private void checkHarmless(String file, String written) {
        if (console.isSameFile(file, written)) {
            throw new IllegalArgumentException("the output would overwrite the input " + file);
        }
        if (libraries.files().include(written, console)) {
            throw new IllegalArgumentException("the output would overwrite the library " + written);
        }
    }

    private String outputOf(String file) {
        if (output != null) {
            return output;
        }
        if (file.equals(Console.STANDARD_STREAM)) {
            if (!assembly || outputFolder != null) {
                throw new IllegalArgumentException("standard input has no name to give its output; use -o");
            }
            return Console.STANDARD_STREAM;
        }
        String name = new File(file).getName();
        int dot = name.lastIndexOf('.');
        String renamed = (dot > 0 ? name.substring(0, dot) : name) + (assembly ? ".s" : relocatable ? ".o" : ".hsaco");
        return outputFolder == null
                ? renamed
                : console.path(outputFolder).resolve(renamed).toString();
    }

    private IntSupplier compile(Compiler compiler, String file) {
        Source source = Source.of(Console.displayName(file), console.read(file));
        if (assembly) {
            console.write(outputOf(file), compiler.compileToAssembly(source));
            return () -> Main.SUCCESS;
        }
        String saved = savedAssembly;
        Compilation compilation =
                saved == null ? compiler.compile(source) : compiler.compile(source, text -> console.write(saved, text));
        console.write(outputOf(file), compilation.codeObject());
        List<KernelResources> shown = resources ? compilation.kernels() : List.of();
        return () -> {
            shown.forEach(kernel -> console.printError(Console.displayName(file) + ": " + kernel));
            return Main.SUCCESS;
        };
    }
}
