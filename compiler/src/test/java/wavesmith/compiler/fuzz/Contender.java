package wavesmith.compiler.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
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
    Contender WAVESMITH_AFTER_OPT = (text, target, modes) -> WAVESMITH.compile(
            LlvmTool.OPT.text(text, "-mtriple=amdgcn-amd-amdhsa", "-mcpu=" + target, "-mattr=" + modes, "-O2", "-S"),
            target,
            modes);

    Contender LLVM = (text, target, modes) -> LlvmTool.link(LlvmTool.LLC.bytes(
            text.getBytes(UTF_8), "-mtriple=amdgcn-amd-amdhsa", "-mcpu=" + target, "-mattr=" + modes, "-filetype=obj"));

    byte[] compile(String text, String target, String modes);
}
