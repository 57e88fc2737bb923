package wavesmith.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import wavesmith.cli.io.Console;
import wavesmith.cli.io.InputError;
import wavesmith.isa.object.CodeObject;
import wavesmith.isa.object.ObjectFormatException;
import wavesmith.isa.text.Disassembler;

/** {@code wavesmith disasm}: lists a code object from any compiler. */
@Command(name = "disasm", description = "List the code, kernel descriptors and metadata of a code object.")
final class DisasmCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "A code object, or - for standard input.")
    private String file = "";

    @Option(names = "-o", paramLabel = "FILE", description = "The output, in place of standard output.")
    private String output = Console.STANDARD_STREAM;

    private final Console console;

    DisasmCommand(Main main) {
        console = main.console();
    }

    @Override
    public Integer call() {
        if (console.isSameFile(file, output)) {
            throw new InputError(file, "the output would overwrite it");
        }
        try {
            console.write(output, Disassembler.disassemble(CodeObject.read(console.read(file))));
        } catch (ObjectFormatException e) {
            throw new InputError(Console.displayName(file), String.valueOf(e.getMessage()));
        }
        return Main.SUCCESS;
    }
}
