package wavesmith.cli;

import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import wavesmith.cli.io.Console;
import wavesmith.cli.io.InputError;
import wavesmith.cli.offload.DeviceImage;
import wavesmith.cli.offload.DeviceImages;
import wavesmith.isa.object.CodeObject;
import wavesmith.isa.object.ObjectFormatException;
import wavesmith.isa.text.Disassembler;

/** {@code wavesmith disasm}: lists a code object from any compiler. */
@Command(name = "disasm", description = "List the code, kernel descriptors and metadata of a code object.")
final class DisasmCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = DeviceImages.FILES_OF_CODE)
    private String file = "";

    @Option(
            names = "-mcpu",
            paramLabel = "TARGET",
            description = "Which code to take from a file with several targets.")
    private @Nullable String target;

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
        List<DeviceImage> images =
                new DeviceImages(Console.displayName(file), console.read(file)).forOneTarget(target, "-mcpu");
        console.write(output, images.size() == 1 ? listing(images.getFirst()) : listings(images));
        return Main.SUCCESS;
    }

    private static String listings(List<DeviceImage> images) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < images.size(); i++) {
            text.append("; Code object " + (i + 1) + " of " + images.size() + "\n")
                    .append(listing(images.get(i)));
        }
        return text.toString();
    }

    private static String listing(DeviceImage image) {
        try {
            return Disassembler.disassemble(CodeObject.read(image.codeObject()));
        } catch (ObjectFormatException e) {
            throw new InputError(image.name(), String.valueOf(e.getMessage()));
        }
    }
}
