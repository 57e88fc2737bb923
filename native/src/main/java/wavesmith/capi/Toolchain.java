package wavesmith.capi;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import wavesmith.cli.io.Console;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.isa.Target;
import wavesmith.isa.text.Assembler;

/** What a {@code wavesmith_compiler} stands for. */
record Toolchain(Compiler compiler, Target target) {
    static final class UnreadableLibrary extends Exception {
        private static final long serialVersionUID = 1;

        final String file;

        UnreadableLibrary(String file, IOException cause) {
            super("cannot read the library: " + Console.reason(cause), cause);
            this.file = file;
        }
    }

    /** An unknown target or option is an {@link IllegalArgumentException}. */
    static Toolchain of(String id, List<String> options) throws UnreadableLibrary {
        Compiler compiler = Compiler.forTarget(id);
        Target target = Target.parse(id);
        for (String option : options) {
            int valueStart = option.indexOf('=') + 1;
            String value = option.substring(valueStart);
            try {
                compiler = with(compiler, valueStart == 0 ? option : option.substring(0, valueStart), value);
            } catch (IOException e) {
                throw new UnreadableLibrary(value, e);
            }
            if (option.startsWith("-mattr=") && value.contains("+wavefrontsize64")) {
                target = target.withWaveSize(64);
            }
        }
        return new Toolchain(compiler, target);
    }

    private static Compiler with(Compiler compiler, String option, String value) throws IOException {
        return switch (option) {
            case "-mattr=" -> compiler.withAttributes(value);
            case "--fp-contract=" -> compiler.withFpContract(value);
            case "--code-object-version=" -> compiler.withCodeObjectVersion(version(value));
            case "-c" -> compiler.relocatable();
            case "--link=" -> compiler.withLibrary(Source.read(Path.of(value)));
            case "--device-libs=" -> compiler.withDeviceLibraries(Path.of(value));
            case "--verify" -> compiler.verifying();
            default ->
                throw new IllegalArgumentException("unknown option '" + option + "'; the options are -mattr=MODES,"
                        + " --fp-contract=MODE, --code-object-version=N, -c, --link=FILE, --device-libs=DIR and"
                        + " --verify");
        };
    }

    private static int version(String number) {
        try {
            return Integer.parseInt(number);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("the code object version must be a number, not '" + number + "'", e);
        }
    }

    Assembler assembler() {
        return new Assembler(target);
    }
}
