package wavesmith.compiler.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.isa.IsaExtension;
import wavesmith.testing.LlvmTool;

/** A way from the text of a module to a code object. The modes are spelled as for {@code -mattr}. */
@FunctionalInterface
interface Contender {
    /** With its verifier and its check of each register allocation on. */
    Contender WAVESMITH = (text, target, modes) -> Compiler.forTarget(target)
            .withAttributes(modes)
            .verifying()
            .compile(Source.of("fuzz.ll", text))
            .codeObject();

    /** LLVM's optimizer writes forms and promises that the generator does not. */
    Contender WAVESMITH_AFTER_OPT = (text, target, modes) ->
            WAVESMITH.compile(new String(run(LlvmTool.OPT, text, target, modes, "-O2", "-S"), UTF_8), target, modes);

    Contender LLVM = (text, target, modes) -> LlvmTool.link(run(LlvmTool.LLC, text, target, modes, "-filetype=obj"));

    /** LLVM crashes on the module, or gives it another meaning. */
    final class NoVerdict extends RuntimeException {
        private static final long serialVersionUID = 1;

        NoVerdict(String reason) {
            super(reason);
        }
    }

    byte[] compile(String text, String target, String modes);

    /** tinygrad does not run the verifier, which refuses its stack slots. */
    private static byte[] run(LlvmTool tool, String text, String target, String modes, String... options) {
        if (text.contains(ScalarDemands.CALLEE)) {
            throw new NoVerdict("scalar operands differ between lanes");
        }
        List<String> arguments = new ArrayList<>(List.of(options));
        arguments.addAll(
                List.of("-mtriple=amdgcn-amd-amdhsa", "-mcpu=" + target, "-mattr=" + withAllExtensions(modes)));
        if (text.contains("* %v")) {
            arguments.add("-disable-verify");
        }
        try {
            return tool.bytes(text.getBytes(UTF_8), arguments.toArray(String[]::new));
        } catch (AssertionError failure) {
            if (failure.getMessage().contains("Stack dump")) {
                throw new NoVerdict(failure.getMessage());
            }
            throw failure;
        }
    }

    /** With an extension, LLVM turns off the generation that implies it, and then drops every function. */
    private static String withAllExtensions(String modes) {
        return Stream.of(modes.split(",", -1))
                .filter(mode -> IsaExtension.named(mode.substring(1)) == null)
                .collect(Collectors.joining(","));
    }
}
