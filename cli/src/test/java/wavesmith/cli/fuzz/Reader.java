package wavesmith.cli.fuzz;

import java.util.List;
import java.util.Locale;
import wavesmith.cli.io.InputError;
import wavesmith.compiler.CompileException;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.emulator.EmulationException;
import wavesmith.emulator.Emulator;
import wavesmith.isa.AssemblyException;
import wavesmith.isa.Target;
import wavesmith.isa.file.TextEncoding;
import wavesmith.isa.object.CodeObject;
import wavesmith.isa.object.ObjectFormatException;
import wavesmith.isa.text.Assembler;
import wavesmith.isa.text.Disassembler;

/** The ways in which bytes from outside enter Wavesmith. Each must accept them, or refuse them and say where. */
enum Reader {
    TEXT,
    BITCODE,
    /** Text IR that goes on through all passes, with the verifier after each. */
    COMPILER,
    ASSEMBLY,
    OBJECT,
    /** A launch file, whose launches run. An input that starts as a NumPy file is the buffer of a launch. */
    LAUNCH;

    private static final List<String> TARGETS =
            List.of("gfx900", "gfx906", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201");

    /** Ends a compile whose module has been read. */
    private static final class Accepted extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    static Reader named(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT));
    }

    /** The length chooses the target, so that an input is a plain file which a command can be given. */
    static String targetFor(byte[] input) {
        return TARGETS.get(input.length % TARGETS.size());
    }

    /** Whether the input is accepted. Whatever this throws is a fault. */
    boolean accepts(byte[] input) {
        return switch (this) {
            case TEXT, BITCODE -> compiles(Compiler.forTarget(targetFor(input)).timingPasses(Reader::stop), input);
            case COMPILER -> compiles(Compiler.forTarget(targetFor(input)).verifying(), input);
            case ASSEMBLY -> assembles(input);
            case OBJECT -> loads(input);
            case LAUNCH -> launches(input);
        };
    }

    private static void stop(String pass, long nanoseconds) {
        throw new Accepted();
    }

    private static boolean compiles(Compiler compiler, byte[] input) {
        try {
            compiler.compile(Source.of("input", input));
            return true;
        } catch (Accepted _) {
            return true;
        } catch (CompileException e) {
            return refused(e, e.line() >= 1 && e.column() >= 1 && e.line() <= input.length + 1);
        }
    }

    private static boolean assembles(byte[] input) {
        String text = TextEncoding.decode(input);
        try {
            Target declared = Assembler.declaredTarget(text);
            new Assembler(declared != null ? declared : Target.named(targetFor(input))).assemble(text);
            return true;
        } catch (AssemblyException e) {
            return refused(
                    e,
                    e.line() >= 1 && e.column() >= 1 && e.line() <= text.lines().count() + 1);
        }
    }

    private static boolean loads(byte[] input) {
        try {
            CodeObject object = CodeObject.read(input);
            Disassembler.disassemble(object);
            object.lines();
            Emulator.load(input).check();
            return true;
        } catch (ObjectFormatException | EmulationException e) {
            return refused(e, true);
        }
    }

    private static boolean launches(byte[] input) {
        try {
            return LaunchFolder.run(input);
        } catch (InputError e) {
            return refused(e, e.report().matches("(?s).*?(:[1-9]\\d*:[1-9]\\d*)?: error: .+"));
        }
    }

    private static boolean refused(RuntimeException error, boolean isLocated) {
        if (!isLocated || error.getMessage() == null || error.getMessage().isBlank()) {
            throw new AssertionError("an error lacks its place or its cause", error);
        }
        return false;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
