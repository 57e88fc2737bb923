package wavesmith.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import wavesmith.cli.io.Console;

/** What one command line did. It runs in this process, unless scripts/check-native names the native executable. */
record Invocation(int status, String out, String err) {
    static final Path EXAMPLES = Path.of("../examples").toAbsolutePath().normalize();
    static final String NATIVE_PROPERTY = "wavesmith.native";

    static Invocation in(Path folder, String... arguments) {
        return withInput("", folder, arguments);
    }

    static Invocation withInput(String input, Path folder, String... arguments) {
        return System.getProperty(NATIVE_PROPERTY) == null
                ? onJvm(input, folder, arguments)
                : natively(input, folder, arguments);
    }

    static Invocation onJvm(String input, Path folder, String... arguments) {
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

    static Invocation natively(String input, Path folder, String... arguments) {
        ProcessBuilder command = new ProcessBuilder(System.getProperty(NATIVE_PROPERTY));
        command.command().addAll(List.of(arguments));
        command.environment()
                .put(
                        "WAVESMITH_JAVA_OPTIONS",
                        "-Xmx" + Runtime.getRuntime().maxMemory() + " -Dwavesmith.strict="
                                + Boolean.getBoolean("wavesmith.strict"));
        try {
            Path in = Files.writeString(Files.createTempFile("wavesmith", ".in"), input);
            Path err = Files.createTempFile("wavesmith", ".err");
            try {
                Process process = command.directory(folder.toAbsolutePath().toFile())
                        .redirectInput(in.toFile())
                        .redirectError(err.toFile())
                        .start();
                String out = new String(process.getInputStream().readAllBytes(), UTF_8);
                return new Invocation(process.onExit().join().exitValue(), out, Files.readString(err));
            } finally {
                Files.delete(in);
                Files.delete(err);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
