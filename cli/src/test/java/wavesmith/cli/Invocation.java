package wavesmith.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import wavesmith.cli.io.Console;

/** What one command line did, run in this process. */
record Invocation(int status, String out, String err) {
    static final Path EXAMPLES = Path.of("../examples").toAbsolutePath().normalize();

    static Invocation in(Path folder, String... arguments) {
        return withInput("", folder, arguments);
    }

    static Invocation withInput(String input, Path folder, String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Console console = new Console(
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                new PrintStream(out, true, UTF_8),
                new PrintStream(err, true, UTF_8),
                folder);
        int status = Main.run(console, arguments);
        return new Invocation(status, out.toString(UTF_8), err.toString(UTF_8));
    }
}
