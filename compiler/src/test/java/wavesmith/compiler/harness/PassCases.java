package wavesmith.compiler.harness;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import wavesmith.compiler.CompileException;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.pipeline.Observer;
import wavesmith.compiler.pipeline.Pipeline;
import wavesmith.compiler.read.text.TextReader;
import wavesmith.compiler.text.IrParser;
import wavesmith.compiler.text.IrPrinter;
import wavesmith.compiler.verify.Verifier;
import wavesmith.isa.Target;

/**
 * The subject of {@code TextCases} that run passes. A case's options are a target, unless it is gfx1100, and then either
 * the passes to run on LLVM IR or on printed IR, or one of these words:
 *
 * <ul>
 *   <li>{@code compile} gives the instructions that the whole compiler makes of the input, or its error;
 *   <li>{@code run} gives what {@link Execution#agreedValues} does.
 * </ul>
 */
public final class PassCases {
    private PassCases() {}

    public static String run(String options, String input) {
        List<String> words = new ArrayList<>(options.isBlank() ? List.of() : List.of(options.split(" +", -1)));
        String target = !words.isEmpty() && words.getFirst().startsWith("gfx") ? words.removeFirst() : "gfx1100";
        if (words.equals(List.of("run"))) {
            return Execution.agreedValues(input);
        }
        return words.equals(List.of("compile"))
                ? compile(input, target)
                : runPasses(input, Target.named(target), words);
    }

    private static String compile(String input, String target) {
        try {
            return Compiler.forTarget(target)
                    .verifying()
                    .compileToAssembly(Source.of("case.ll", input))
                    .lines()
                    .takeWhile(line -> !line.contains(".amdgpu_metadata"))
                    .filter(line -> line.matches("\\s+[a-z].*|[.\\w]+:.*"))
                    .collect(Collectors.joining("\n"));
        } catch (CompileException refused) {
            return refused.line() + ":" + refused.column() + ": " + refused.reason();
        }
    }

    private static String runPasses(String input, Target target, List<String> passes) {
        Program program = input.contains("\nb0:")
                ? IrParser.parse(input, target)
                : TextReader.read(input.getBytes(StandardCharsets.UTF_8), target);
        for (Function function : program.functions()) {
            if (function.isDefined()) {
                Verifier.verify(function, "reading");
            }
        }
        Pipeline pipeline = new Pipeline(List.of(Observer.verifier()), 1);
        passes.forEach(pass -> pipeline.runPass(pass, program));
        program.functions().forEach(Function::renumberNodes);
        return IrPrinter.print(program);
    }
}
