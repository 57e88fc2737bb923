package wavesmith.cli.llc;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.cli.io.Console;
import wavesmith.cli.io.LibraryFiles;
import wavesmith.compiler.Compiler;

/**
 * A command line in llc's grammar: a flag has one dash or two, its value follows an equals sign or a space, and of two
 * values the later one counts.
 */
public final class LlcArguments {
    /** What the command is to write. */
    public enum Product {
        ASSEMBLY,
        OBJECT,
        NOTHING,
        HELP,
        VERSION,
        PROCESSORS
    }

    private final Deque<String> words;
    private final List<String> attributes = new ArrayList<>();
    private final List<String> linked = new ArrayList<>();
    private @Nullable String deviceFolder;
    private @Nullable String input;
    private @Nullable String output;
    private String processor = "";
    private String processorOfTriple = "";
    private String contraction = "on";
    private int codeObjectVersion;
    private Product product = Product.ASSEMBLY;
    private @Nullable Product question;
    private boolean stackTrace;

    /** The flag that is being read, as it was written, and what followed its equals sign. */
    private String flag = "";

    private @Nullable String attached;

    private LlcArguments(List<String> words) {
        this.words = new ArrayDeque<>(words);
    }

    /**
     * Reads the words that follow the command's name.
     *
     * @throws IllegalArgumentException for wrong usage
     */
    public static LlcArguments parse(List<String> words) {
        LlcArguments arguments = new LlcArguments(words);
        boolean flagsEnded = false;
        while (!arguments.words.isEmpty()) {
            String word = arguments.words.remove();
            if (flagsEnded || !word.startsWith("-") || word.equals(Console.STANDARD_STREAM)) {
                arguments.setInput(word);
            } else if (word.equals("--")) {
                flagsEnded = true;
            } else {
                arguments.read(word);
            }
        }
        return arguments;
    }

    public LibraryFiles libraries() {
        return new LibraryFiles(linked, deviceFolder);
    }

    private void setInput(String file) {
        if (input != null) {
            throw new IllegalArgumentException("llc takes one input, but got '" + input + "' and '" + file + "'");
        }
        input = file;
    }

    private void read(String word) {
        int equals = word.indexOf('=');
        flag = equals < 0 ? word : word.substring(0, equals);
        attached = equals < 0 ? null : word.substring(equals + 1);
        String name = flag.substring(flag.startsWith("--") ? 2 : 1);
        switch (name) {
            case "o" -> output = value().isEmpty() ? null : attached;
            case "mtriple" -> setTriple(value());
            case "march" -> choice("amdgcn", "amdgpu");
            case "mcpu" -> setProcessor(value());
            case "mattr" -> attributes.add(value());
            case "link" -> linked.add(value());
            case "device-libs" -> deviceFolder = value();
            case "filetype" -> product = Product.values()[choice("asm", "obj", "null")];
            case "fp-contract" -> setContraction();
            case "amdhsa-code-object-version" -> codeObjectVersion = 4 + choice("4", "5", "6");
            // Code for an AMD GPU is position independent in every model, and there is one level of optimization.
            case "relocation-model" -> choice("pic", "static", "dynamic-no-pic", "ropi", "rwpi", "ropi-rwpi");
            case "O" -> choice("0", "1", "2", "3");
            case "O0", "O1", "O2", "O3" -> noValue();
            case "x" -> choice("ir");
            case "h", "help", "help-hidden", "help-list" -> question = Product.HELP;
            case "version" -> question = Product.VERSION;
            case "stack-trace" -> stackTrace = true;
            default -> passOver(name);
        }
    }

    private void passOver(String name) {
        if (TuningFlags.takesValue(name)) {
            value();
        } else if (!TuningFlags.isSwitch(name)) {
            throw new IllegalArgumentException("unknown option: '" + flag + "'");
        } else if (attached != null) {
            choice("true", "false", "1", "0", "TRUE", "FALSE", "True", "False");
        }
    }

    private String value() {
        String value = attached != null ? attached : words.poll();
        if (value == null) {
            throw new IllegalArgumentException(flag + " needs a value");
        }
        attached = value;
        return value;
    }

    private void noValue() {
        if (attached != null) {
            throw new IllegalArgumentException(flag + " takes no value");
        }
    }

    /** The position of the flag's value among those that it may have. */
    private int choice(String... values) {
        int index = List.of(values).indexOf(value());
        if (index < 0) {
            throw new IllegalArgumentException(
                    flag + " cannot be '" + value() + "'; it takes " + String.join(", ", values));
        }
        return index;
    }

    private void setContraction() {
        choice("fast", "on", "off");
        contraction = value();
    }

    private void setProcessor(String name) {
        if (name.equals("help")) {
            question = Product.PROCESSORS;
        } else {
            processor = name;
        }
    }

    /** LLVM after 22 can name the processor in the architecture, as {@code amdgpu9.0a} does gfx90a. */
    private void setTriple(String triple) {
        List<String> parts = List.of(triple.split("-", -1));
        String architecture = parts.getFirst();
        boolean isAmdGpu = triple.isEmpty() || architecture.equals("amdgcn") || architecture.startsWith("amdgpu");
        if (!isAmdGpu || parts.contains("amdpal") || parts.contains("mesa3d")) {
            throw new IllegalArgumentException("the triple " + triple + " is not supported; amdgcn-amd-amdhsa is");
        }
        processorOfTriple = architecture.contains(".")
                ? architecture.replace("amdgpu", "gfx").replace(".", "")
                : "";
    }

    public Product product() {
        return question != null ? question : product;
    }

    public boolean showsStackTrace() {
        return stackTrace;
    }

    public String input() {
        return input == null ? Console.STANDARD_STREAM : input;
    }

    /** Unless it is named, the output lies beside the input, or goes to standard output if that has no name. */
    public String output() {
        String file = input();
        if (output != null || file.equals(Console.STANDARD_STREAM)) {
            return output != null ? output : file;
        }
        String stem = file.endsWith(".ll") || file.endsWith(".bc") ? file.substring(0, file.lastIndexOf('.')) : file;
        return stem + (product == Product.OBJECT ? ".o" : ".s");
    }

    /** The processor that the flags name; empty if it is left to the module. */
    public String processor() {
        return processor.isEmpty() ? processorOfTriple : processor;
    }

    /**
     * The compiler that the flags ask for.
     *
     * @throws IllegalArgumentException if the processor is unknown, or lacks a mode
     */
    public Compiler compilerFor(String target) {
        Compiler compiler = Compiler.forTarget(target)
                .relocatable()
                .withAttributes(String.join(",", attributes))
                .withFpContract(contraction);
        return codeObjectVersion == 0 ? compiler : compiler.withCodeObjectVersion(codeObjectVersion);
    }
}
