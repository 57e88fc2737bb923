package wavesmith.compiler;

import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.link.LinkedProgram;
import wavesmith.compiler.pipeline.Pipeline;
import wavesmith.isa.Target;

/**
 * Compiles LLVM IR for one target. It is immutable, any number of threads may use it at once, and the same source
 * always gives the same bytes.
 *
 * {@snippet :
 * byte[] codeObject = Compiler.forTarget("gfx1100").compile(Source.read(Path.of("saxpy.ll"))).codeObject();
 * }
 */
public final class Compiler {
    private static final List<String> TARGETS =
            Target.all().stream().map(Target::name).toList();

    private final Target target;
    private final boolean verifies;
    private final @Nullable String printedPass;
    private final Consumer<String> printer;

    private Compiler(Target target, boolean verifies, @Nullable String printedPass, Consumer<String> printer) {
        this.target = target;
        this.verifies = verifies;
        this.printedPass = printedPass;
        this.printer = printer;
    }

    /** Returns the names of the processors that code can be compiled for. */
    public static List<String> targets() {
        return TARGETS;
    }

    /**
     * Returns a compiler for a processor, such as {@code gfx1100}.
     *
     * @throws IllegalArgumentException unless it is one of {@link #targets()}
     */
    public static Compiler forTarget(String name) {
        if (!TARGETS.contains(name)) {
            throw new IllegalArgumentException(
                    "unknown target '" + name + "'; the targets are " + String.join(", ", TARGETS));
        }
        return new Compiler(Target.named(name), false, null, _ -> {});
    }

    /** Returns a slower compiler that checks its own work after every pass. */
    public Compiler verifying() {
        return new Compiler(target, true, printedPass, printer);
    }

    /**
     * Returns a compiler that shows its work after a pass, or after each if the name is {@code all}. This is for
     * reading: the passes and the text may change with any release.
     *
     * @throws IllegalArgumentException if there is no such pass; the message lists those that there are
     */
    public Compiler printingAfter(String pass, Consumer<String> text) {
        if (!pass.equals("all") && !Pipeline.passNames().contains(pass)) {
            throw new IllegalArgumentException(
                    "unknown pass '" + pass + "'; the passes are all, " + String.join(", ", Pipeline.passNames()));
        }
        return new Compiler(target, verifies, pass, Objects.requireNonNull(text));
    }

    /**
     * Compiles a module to a loadable code object.
     *
     * @throws CompileException if the module is malformed, or cannot be compiled for the target
     */
    public Compilation compile(Source source) {
        try {
            return new Compilation(link(source));
        } catch (Refusal refusal) {
            throw new CompileException(source, refusal);
        }
    }

    /**
     * Compiles a module to assembly text in LLVM's syntax, which assembles to the same code as {@link #compile} gives.
     *
     * @throws CompileException if the module is malformed, or cannot be compiled for the target
     */
    public String compileToAssembly(Source source) {
        try {
            return link(source).assembly();
        } catch (Refusal refusal) {
            throw new CompileException(source, refusal);
        }
    }

    private LinkedProgram link(Source source) {
        return new Pipeline(verifies, printedPass, printer).compile(source.contents(), target);
    }
}
