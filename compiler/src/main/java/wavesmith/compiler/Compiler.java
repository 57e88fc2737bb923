package wavesmith.compiler;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.library.DeviceLibraries;
import wavesmith.compiler.library.Library;
import wavesmith.compiler.object.link.LinkedProgram;
import wavesmith.compiler.pipeline.Driver;
import wavesmith.compiler.pipeline.Observer;
import wavesmith.compiler.pipeline.Options;
import wavesmith.compiler.pipeline.Passes;
import wavesmith.compiler.settings.Contraction;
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
    private final Target target;
    private final Options options;
    private final int threads;
    private final List<Observer> observers;

    private Compiler(Target target, Options options, int threads, List<Observer> observers) {
        this.target = target;
        this.options = options;
        this.threads = threads;
        this.observers = observers;
    }

    /** Returns the names of the processors, and of the generic targets, that code can be compiled for. */
    public static List<String> targets() {
        return Target.all().stream().map(Target::name).toList();
    }

    /**
     * Returns a compiler for a processor, such as {@code gfx1100}, or for a target id, such as {@code gfx90a:xnack+}.
     *
     * @throws IllegalArgumentException unless the name is one of {@link #targets()}, and has the settings given
     */
    public static Compiler forTarget(String id) {
        return new Compiler(TargetChoice.parse(id), Options.DEFAULT, 1, List.of());
    }

    /**
     * Returns the processor that a module's functions name as their "target-cpu", if they name one. This reads the whole
     * module.
     *
     * @throws CompileException if the module is malformed, or names two processors
     */
    public static Optional<String> targetOf(Source source) {
        try {
            return TargetChoice.namedIn(source.contents());
        } catch (Refusal refusal) {
            throw new CompileException(source, refusal);
        }
    }

    /**
     * Returns a compiler with other modes, given as LLVM spells them: {@code +wavefrontsize64,-xnack}. The modes are
     * {@code wavefrontsize32}, {@code wavefrontsize64}, {@code cumode}, {@code enable-flat-scratch}, {@code xnack} and
     * {@code sramecc}. A wave size or CU mode in a function's own "target-features" comes first. LLVM's names for what a
     * processor can do, such as {@code +dot7-insts}, are passed over with a plus; with a minus, most of them keep
     * their instructions out of the code for good.
     *
     * @throws IllegalArgumentException for any other name, a feature that cannot be honoured, or a mode that the processor lacks
     */
    public Compiler withAttributes(String attributes) {
        return new Compiler(TargetChoice.with(target, attributes), options, threads, observers);
    }

    /**
     * Returns a compiler that gives this code object version, in place of 6, to a module that does not name its own.
     *
     * @throws IllegalArgumentException unless it is 4, 5 or 6
     */
    public Compiler withCodeObjectVersion(int number) {
        if (number < 4 || number > 6) {
            throw new IllegalArgumentException("the code object version must be 4, 5 or 6, not " + number);
        }
        return new Compiler(target, options.withCodeObjectVersion(number), threads, observers);
    }

    /**
     * Returns a compiler with another rule on where a product and a sum may be rounded as one: {@code on}, the default,
     * where the IR allows it; {@code fast} everywhere; {@code off} only in {@code llvm.fma}.
     *
     * @throws IllegalArgumentException for any other word
     */
    public Compiler withFpContract(String mode) {
        Contraction contraction = switch (mode) {
            case "on" -> Contraction.ON;
            case "fast" -> Contraction.FAST;
            case "off" -> Contraction.OFF;
            default -> throw new IllegalArgumentException("contraction must be fast, on or off, not '" + mode + "'");
        };
        return new Compiler(target, options.withContraction(contraction), threads, observers);
    }

    /**
     * Returns a compiler whose objects and assembly text are for a linker, such as {@code ld.lld -shared}, to join with
     * other objects. They may call, and be called by, LLVM's code.
     */
    public Compiler relocatable() {
        return new Compiler(target, options.relocatable(), threads, observers);
    }

    /**
     * Returns a compiler that also takes, from a library of IR in text or bitcode, the functions and variables that a module
     * uses. Of several definitions the only strong one counts, or else the first: the module's, then those of the libraries
     * in the order of these calls. What has been read of a library serves all later compiles.
     *
     * <p>Unless it is {@link #relocatable}, a linked module with kernels is a whole program, and exports no other function.
     */
    public Compiler withLibrary(Source library) {
        return linking(new Library(library.name(), library.contents(), Library.Role.LIBRARY));
    }

    /**
     * Returns a compiler that makes one whole program of a module and these others, which may be none. The object has the
     * kernels and variables of them all, and exports no other function. Names resolve as with {@link #withLibrary},
     * but none is left for the loader.
     */
    public Compiler wholeProgram(List<Source> others) {
        Compiler compiler =
                new Compiler(target, options.withLibraries(options.libraries().whole()), threads, observers);
        for (Source other : others) {
            compiler = compiler.linking(new Library(other.name(), other.contents(), Library.Role.PART));
        }
        return compiler;
    }

    /**
     * Returns a compiler that takes what neither the module nor {@linkplain #withLibrary another library} defines from AMD's
     * device libraries, with their control constants set for the target.
     *
     * @param folder holds {@code ocml.bc}, {@code ockl.bc} and the like, or is the root of a ROCm installation
     * @throws IOException if it has none of them, or one cannot be read
     */
    public Compiler withDeviceLibraries(Path folder) throws IOException {
        Compiler compiler = this;
        for (Library library : DeviceLibraries.read(folder)) {
            compiler = compiler.linking(library);
        }
        return compiler;
    }

    private Compiler linking(Library library) {
        return new Compiler(target, options.withLibraries(options.libraries().with(library)), threads, observers);
    }

    /**
     * Returns a compiler that works on up to this many functions of a module at once. The default is one. The bytes are
     * the same for any number.
     *
     * @throws IllegalArgumentException if the number is below one
     */
    public Compiler withThreads(int count) {
        if (count < 1) {
            throw new IllegalArgumentException("a compile needs at least one thread, not " + count);
        }
        return new Compiler(target, options, count, observers);
    }

    /** Returns a slower compiler that checks its own work after every pass. */
    public Compiler verifying() {
        return observedBy(Observer.verifier());
    }

    /**
     * Returns a compiler that shows its work after a pass, or after each if the name is {@code all}. This is for
     * reading: the passes and the text may change with any release.
     *
     * @throws IllegalArgumentException if there is no such pass; the message lists those that there are
     */
    public Compiler printingAfter(String pass, Consumer<String> text) {
        if (!pass.equals("all") && !Passes.names().contains(pass)) {
            throw new IllegalArgumentException(
                    "unknown pass '" + pass + "'; the passes are all, " + String.join(", ", Passes.names()));
        }
        return observedBy(Observer.printer(pass, Objects.requireNonNull(text)));
    }

    /**
     * Returns a compiler that reports the name and the nanoseconds of each run of a pass, on the thread that ran it. The
     * passes may change with any release.
     */
    public Compiler timingPasses(ObjLongConsumer<String> times) {
        return observedBy(Observer.timer(Objects.requireNonNull(times)));
    }

    private Compiler observedBy(Observer observer) {
        return new Compiler(
                target,
                options,
                threads,
                Stream.concat(Stream.of(observer), observers.stream()).toList());
    }

    /**
     * Compiles a module to a code object, which is loadable unless the compiler is {@link #relocatable}.
     *
     * @throws CompileException if the module is malformed, or cannot be compiled for the target
     */
    public Compilation compile(Source source) {
        try {
            return new Compilation(link(source));
        } catch (Refusal refusal) {
            throw report(source, refusal);
        }
    }

    /**
     * Compiles a module to a code object, and also hands over its assembly text, for the cost of one compile.
     *
     * @throws CompileException if the module is malformed, or cannot be compiled for the target
     */
    public Compilation compile(Source source, Consumer<String> assembly) {
        try {
            LinkedProgram program = link(source);
            Compilation compilation = new Compilation(program);
            assembly.accept(program.assembly());
            return compilation;
        } catch (Refusal refusal) {
            throw report(source, refusal);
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
            throw report(source, refusal);
        }
    }

    private CompileException report(Source source, Refusal refusal) {
        return LinkedErrors.report(
                source,
                refusal,
                options.libraries(),
                libraries -> new Driver(target, options.withLibraries(libraries), threads, List.of())
                        .compile(source.contents()));
    }

    private LinkedProgram link(Source source) {
        return new Driver(target, options, threads, observers).compile(source.contents());
    }
}
