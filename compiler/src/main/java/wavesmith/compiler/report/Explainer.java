package wavesmith.compiler.report;

import wavesmith.compiler.CompileException;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.compiler.read.IrLines;
import wavesmith.isa.file.TextEncoding;

/** Compiles as a {@link Compiler} does, to the same code, and tells more about it than the public API promises. */
public final class Explainer {
    /** The characters of all functions after all passes, beyond which a page would grow too heavy to open. */
    private static final long ROOM_FOR_PASSES = 64 << 20;

    private Explainer() {}

    /**
     * Compiles a module and reports on it.
     *
     * @param dynamicLdsBytes the LDS that a launch is taken to add to each kernel's own
     * @throws CompileException if the module cannot be compiled
     */
    public static Report explain(
            Compiler compiler, String name, byte[] input, int dynamicLdsBytes, boolean keepsPasses) {
        byte[] text = TextEncoding.asUtf8(input);
        Recorder recorder = new Recorder(text, dynamicLdsBytes, keepsPasses ? ROOM_FOR_PASSES : 0);
        compiler.withThreads(1).timingPasses(recorder).compile(Source.of(name, text));
        return recorder.report();
    }

    /**
     * Compiles a module to a code object whose line table, if the module is text without debug locations, leads to the
     * lines of that text.
     *
     * @throws CompileException if the module cannot be compiled
     */
    public static byte[] compileWithLines(Compiler compiler, String name, byte[] input) {
        byte[] text = TextEncoding.asUtf8(input);
        return compiler.timingPasses(new IrLineMapper(new IrLines(name, text)))
                .compile(Source.of(name, text))
                .codeObject();
    }
}
