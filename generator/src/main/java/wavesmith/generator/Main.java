package wavesmith.generator;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import wavesmith.generator.rules.RuleCompiler;
import wavesmith.generator.table.TableCompiler;

/** Writes the generated sources of one module: {@code Main MODULE_DIR OUT_DIR}. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws IOException {
        if (arguments.length != 2) {
            throw new IllegalArgumentException("usage: Main MODULE_DIR OUT_DIR");
        }
        Path module = Path.of(arguments[0]);
        Path out = Path.of(arguments[1]);
        if (Files.isDirectory(module.resolve("src/main/tables"))) {
            TableCompiler.generate(module, out);
        }
        if (Files.isDirectory(module.resolve("src/main/rules"))) {
            RuleCompiler.generate(module, out);
        }
    }
}
