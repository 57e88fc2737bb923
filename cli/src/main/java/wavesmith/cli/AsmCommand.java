package wavesmith.cli;

import java.io.File;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import wavesmith.cli.io.Console;
import wavesmith.cli.io.InputError;
import wavesmith.isa.AssemblyException;
import wavesmith.isa.Target;
import wavesmith.isa.file.FileKind;
import wavesmith.isa.file.TextEncoding;
import wavesmith.isa.text.Assembler;

/** {@code wavesmith asm}: assembles a file in LLVM's syntax. */
@Command(name = "asm", description = "Assemble text in LLVM's syntax to a loadable code object.")
final class AsmCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "Assembly text, or - for standard input.")
    private String file = "";

    @Option(names = "-mcpu", paramLabel = "TARGET", description = "The processor, if the file has no .amdgcn_target.")
    private @Nullable String processor;

    @Option(names = "--wave64", description = "Assemble for waves of 64 lanes on a processor that also has 32.")
    private boolean wave64;

    @Option(
            names = "-o",
            paramLabel = "FILE",
            description = "The output, in place of NAME.hsaco; - for standard output.")
    private @Nullable String output;

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec command;

    private final Console console;

    AsmCommand(Main main) {
        console = main.console();
    }

    @Override
    public Integer call() {
        String written = output != null ? output : defaultOutput();
        if (console.isSameFile(file, written)) {
            throw usage("the output would overwrite the input " + file);
        }
        byte[] input = console.read(file);
        String text = TextEncoding.decode(input);
        try {
            console.write(written, new Assembler(target(text, input)).assemble(text));
        } catch (AssemblyException e) {
            checkKind(input);
            throw new InputError(Console.displayName(file), e.line(), e.column(), String.valueOf(e.getMessage()));
        }
        return Main.SUCCESS;
    }

    private String defaultOutput() {
        if (file.equals(Console.STANDARD_STREAM)) {
            throw usage("standard input has no name to give its output; use -o");
        }
        return new File(file).getName().replaceFirst("(?<=.)\\.[^.]*$", "") + ".hsaco";
    }

    private void checkKind(byte[] input) {
        FileKind kind = FileKind.of(input);
        if (kind != null && kind != FileKind.ASSEMBLY) {
            throw new InputError(Console.displayName(file), kind.report("assembly text"));
        }
    }

    private Target target(String text, byte[] input) {
        Target target = processor != null ? Target.find(processor) : Assembler.declaredTarget(text);
        if (target == null) {
            checkKind(input);
            throw usage(
                    processor != null
                            ? "unknown target '" + processor + "'"
                            : "the file has no .amdgcn_target; name the processor with -mcpu");
        }
        return wave64 ? target.withWaveSize(64) : target;
    }

    private ParameterException usage(String problem) {
        return new ParameterException(command.commandLine(), problem);
    }
}
