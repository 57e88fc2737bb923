package wavesmith.cli.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import wavesmith.compiler.CompileException;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.isa.Decoder;
import wavesmith.isa.Encoder;
import wavesmith.isa.IsaException;
import wavesmith.isa.Opcode;
import wavesmith.isa.Target;
import wavesmith.isa.text.Printer;
import wavesmith.testing.LlvmTool;

/** The inputs that fuzzing starts from, and the words that it puts in, all taken from the project's own files. */
public final class Seeds {
    private static final int LONGEST_SEED = 6000;
    private static final int MOST_COMPILED = 120;
    private static final int RANDOM_INSTRUCTIONS = 3000;
    private static final Pattern TEXT_BLOCK = Pattern.compile("\"\"\"\n(.*?)\"\"\"", Pattern.DOTALL);
    private static final Pattern CASE_INPUT =
            Pattern.compile("^=== [^\n]*\n(.*?)^---$", Pattern.DOTALL | Pattern.MULTILINE);
    private static final Pattern JSON_EXAMPLE = Pattern.compile("```json\n(.*?)```", Pattern.DOTALL);
    private static final Pattern EMULATOR_CASE = Pattern.compile("^(gfx\\w+ \\|.*)", Pattern.MULTILINE);
    private static final Pattern LITERAL = Pattern.compile("\"([\\w.+:@-]{2,60})\"");
    private static final Pattern WORD = Pattern.compile("([A-Za-z_.][\\w.-]{2,60})");
    private static final List<String> EDGE_NUMBERS = List.of(
            "-1",
            "255",
            "65536",
            "16777216",
            "2147483647",
            "2147483648",
            "4294967295",
            "4294967296",
            "9223372036854775807",
            "-9223372036854775808",
            "18446744073709551615",
            "1e308",
            "1e-999999999");

    private final Path root;

    Seeds(Path root) {
        this.root = root;
    }

    /** Takes the project's folder, a reader's name, and the folder in which to write "seeds" and "dictionary". */
    public static void main(String[] arguments) throws IOException {
        Seeds project = new Seeds(Path.of(arguments[0]));
        Reader reader = Reader.named(arguments[1]);
        Path folder = Files.createDirectories(Path.of(arguments[2], "seeds"));
        List<byte[]> inputs = project.inputs(reader);
        for (int i = 0; i < inputs.size(); i++) {
            Files.write(folder.resolve("seed-" + i), inputs.get(i));
        }
        Stream<String> entries = project.words(reader, inputs).distinct().map(word -> '"' + word + '"');
        Files.write(folder.resolveSibling("dictionary"), entries.toList());
    }

    List<byte[]> inputs(Reader reader) {
        Stream<byte[]> inputs = switch (reader) {
            case TEXT, COMPILER -> modules().stream().map(Seeds::bytes);
            case BITCODE -> modules().stream().flatMap(Seeds::bitcode);
            case ASSEMBLY -> assembly().map(Seeds::bytes);
            case OBJECT -> compiled(Seeds::object);
            case LAUNCH -> Stream.concat(launchFiles().map(Seeds::bytes), LaunchFolder.arrays());
        };
        return inputs.filter(input -> input.length <= LONGEST_SEED).toList();
    }

    OddStatements statements(long seed) {
        List<String> tests = Stream.of(".java", ".cases", ".txt", ".probes", ".ll")
                .flatMap(suffix -> texts("compiler/src/test", suffix))
                .toList();
        List<String> names = literals("compiler/src/main/java/wavesmith/compiler/legalize")
                .filter(word -> word.matches("[a-z][a-z0-9_.]*"))
                .distinct()
                .toList();
        return new OddStatements(tests, names, seed);
    }

    private List<String> modules() {
        return Stream.of(
                        texts("examples", ".ll"),
                        texts("compiler/src/test", ".ll"),
                        matches(texts("compiler/src/test", ".cases"), CASE_INPUT),
                        Stream.concat(textBlocks("compiler/src/test"), textBlocks("cli/src/test"))
                                .filter(block -> !block.contains("%%")))
                .flatMap(texts -> texts)
                .filter(text -> text.contains("define ") || text.contains(" = global "))
                .toList();
    }

    private static Stream<byte[]> bitcode(String module) {
        try {
            return Stream.of(LlvmTool.AS.bytes(bytes(module), "-o", "-"));
        } catch (AssertionError _) {
            return Stream.empty(); // Many test cases are malformed on purpose.
        }
    }

    /** About a third are relocatable. */
    private static byte[] object(Compiler compiler, Source source) {
        byte[] linked = compiler.compile(source).codeObject();
        return linked.length % 3 == 0 ? compiler.relocatable().compile(source).codeObject() : linked;
    }

    private Stream<String> assembly() {
        Stream<String> fragments = matches(texts("emulator/src/test", ".cases"), EMULATOR_CASE)
                .map(row -> row.split(" \\| ", -1))
                .flatMap(cells -> Stream.of(cells)
                        .filter(cell -> cell.matches("[a-z]+_.*"))
                        .map(code -> ".amdgcn_target \"amdgcn-amd-amdhsa--" + cells[0] + "\"\n"
                                + code.replace("?; ", "").replace("; ", "\n")));
        return Stream.of(compiled(Compiler::compileToAssembly), textBlocks("isa/src/test"), fragments, instructions())
                .flatMap(texts -> texts);
    }

    /** Random words that decode bring in every kind of operand and modifier. */
    private static Stream<String> instructions() {
        SplittableRandom random = new SplittableRandom(1);
        Map<String, String> texts = new LinkedHashMap<>();
        for (String name : List.of("gfx900", "gfx950", "gfx1030", "gfx1100", "gfx1201")) {
            Target target = Target.named(name);
            Decoder decoder = new Decoder(target);
            for (int i = 0; i < RANDOM_INSTRUCTIONS; i++) {
                byte[] code = new byte[Encoder.MAX_WORDS * Integer.BYTES];
                random.nextBytes(code);
                try {
                    String text = new Printer(target).print(decoder.decode(code, 0));
                    String shape =
                            name + text.replaceFirst("(?<=[a-z]_)\\S+", "").replaceAll("0x\\w+|[\\d\\W]|\\b[sv]", "");
                    texts.putIfAbsent(shape, ".amdgcn_target \"amdgcn-amd-amdhsa--" + name + "\"\n" + text + "\n");
                } catch (IsaException _) {
                    // Most words are no instruction.
                }
            }
        }
        return texts.values().stream();
    }

    private Stream<String> launchFiles() {
        Stream<String> arguments = matches(
                        texts("cli/src/test", ".java"), Pattern.compile("(?m)^ *(\\{\"[^|\\n]*}) +\\|"))
                .map(LaunchFolder::passing);
        return Stream.of(
                        texts("examples", ".json"),
                        matches(texts("docs", ".md"), JSON_EXAMPLE),
                        arguments,
                        Stream.of(LaunchFolder.compiling()))
                .flatMap(texts -> texts);
    }

    /** The output for an even sample of the modules and for those with debug information, on each of the targets in turn. */
    private <T> Stream<T> compiled(BiFunction<Compiler, Source, T> step) {
        List<String> modules = modules();
        List<T> outputs = new ArrayList<>();
        int stride = Math.ceilDiv(modules.size(), MOST_COMPILED);
        for (int i = 0; i < modules.size(); i++) {
            if (i % stride != 0 && !modules.get(i).contains("!DILocation")) {
                continue;
            }
            byte[] module = bytes(modules.get(i));
            try {
                outputs.add(step.apply(Compiler.forTarget(Reader.targetFor(module)), Source.of("seed", module)));
            } catch (CompileException _) {
                // Many test cases are malformed on purpose.
            }
        }
        return outputs.stream();
    }

    private Stream<String> words(Reader reader, List<byte[]> inputs) {
        Stream<String> used = matches(inputs.stream().map(input -> new String(input, ISO_8859_1)), WORD);
        Stream<String> known = switch (reader) {
            case TEXT, BITCODE -> literals("compiler/src/main/java/wavesmith/compiler/read");
            case COMPILER -> literals("compiler/src/main/java/wavesmith/compiler/legalize");
            case ASSEMBLY ->
                Stream.concat(
                        literals("isa/src/main/java"),
                        IntStream.range(0, Opcode.count()).boxed().flatMap(id -> Opcode.of(id).mnemonics().stream()));
            case OBJECT -> literals("isa/src/main/java/wavesmith/isa/object");
            case LAUNCH -> literals("cli/src/main/java/wavesmith/cli/launch");
        };
        return Stream.of(EDGE_NUMBERS.stream(), known, used).flatMap(words -> words);
    }

    private Stream<String> literals(String folder) {
        return matches(texts(folder, ".java"), LITERAL);
    }

    private Stream<String> textBlocks(String folder) {
        return matches(texts(folder, ".java"), TEXT_BLOCK).map(String::stripIndent);
    }

    private static Stream<String> matches(Stream<String> texts, Pattern pattern) {
        return texts.flatMap(text -> pattern.matcher(text).results().map(match -> match.group(1)));
    }

    private Stream<String> texts(String folder, String suffix) {
        List<String> texts = new ArrayList<>();
        try (Stream<Path> files = Files.walk(root.resolve(folder))) {
            for (Path file : files.filter(path -> path.toString().endsWith(suffix))
                    .sorted()
                    .toList()) {
                texts.add(Files.readString(file));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return texts.stream();
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
