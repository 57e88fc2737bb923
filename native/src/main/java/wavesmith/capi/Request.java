package wavesmith.capi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import wavesmith.cli.Version;
import wavesmith.compiler.Compilation;
import wavesmith.compiler.CompileException;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.isa.AssemblyException;
import wavesmith.isa.file.TextEncoding;

/** One call of the C interface. For a new compiler, the name is its target and the input holds its options. */
record Request(Verb verb, long compiler, int flags, String name, byte[] input) {
    /** In the order of {@code enum verb}. */
    enum Verb {
        VERSION,
        NEW_COMPILER,
        FREE_COMPILER,
        COMPILE,
        ASSEMBLE
    }

    private static final int WITH_ASSEMBLY = 1;

    /** The compilers that C holds. No number is used twice, so the use of a freed one is an error and not a crash. */
    private static final Map<Long, Toolchain> COMPILERS = new ConcurrentHashMap<>();

    private static final AtomicLong LAST_NUMBER = new AtomicLong();

    /** Only an {@link OutOfMemoryError} is thrown; any other failure is in the reply. */
    byte[] answer() {
        try {
            return switch (verb) {
                case VERSION -> Reply.success().text(Version.text()).bytes();
                case NEW_COMPILER -> newCompiler();
                case FREE_COMPILER -> {
                    COMPILERS.remove(compiler);
                    yield Reply.success().bytes();
                }
                case COMPILE, ASSEMBLE -> translate();
            };
        } catch (CompileException e) {
            return Reply.refusal(e);
        } catch (OutOfMemoryError e) {
            throw e;
        } catch (RuntimeException | Error e) {
            return Reply.fault(name, e);
        }
    }

    private byte[] newCompiler() {
        List<String> options = List.of(new String(input, UTF_8).split("\0", -1));
        try {
            Toolchain toolchain = Toolchain.of(name, options.subList(0, options.size() - 1));
            long number = LAST_NUMBER.incrementAndGet();
            COMPILERS.put(number, toolchain);
            return Reply.success().number(number).bytes();
        } catch (IllegalArgumentException e) {
            return Reply.badUsage(String.valueOf(e.getMessage()));
        } catch (Toolchain.UnreadableLibrary e) {
            return Reply.badInput(e.file, String.valueOf(e.getMessage()));
        }
    }

    private byte[] translate() {
        Toolchain toolchain = COMPILERS.get(compiler);
        if (toolchain == null) {
            return Reply.badUsage("the compiler is null, or has been freed");
        }
        if ((flags & ~WITH_ASSEMBLY) != 0) {
            return Reply.badUsage("unknown flags: 0x" + Integer.toHexString(flags & ~WITH_ASSEMBLY));
        }
        return verb == Verb.COMPILE ? compile(toolchain.compiler()) : assemble(toolchain);
    }

    private byte[] compile(Compiler chosen) {
        Source source = Source.of(name, input);
        List<String> assembly = new ArrayList<>();
        Compilation compiled = flags == WITH_ASSEMBLY ? chosen.compile(source, assembly::add) : chosen.compile(source);
        Reply reply = Reply.code(compiled.kernels(), compiled.codeObject());
        assembly.forEach(reply::text);
        return reply.bytes();
    }

    private byte[] assemble(Toolchain toolchain) {
        try {
            return Reply.code(List.of(), toolchain.assembler().assemble(TextEncoding.decode(input)))
                    .bytes();
        } catch (AssemblyException e) {
            return Reply.refusal(name, e);
        }
    }
}
