package wavesmith.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** Builds and runs small C programs around AMD's libraries. A test that needs something which is absent is skipped. */
public final class NativeTools {
    private NativeTools() {}

    /** A file of ROCm, under {@code WAVESMITH_TEST_ROCM}, {@code ROCM_PATH} or {@code /opt/rocm}. */
    public static Path rocmFile(String name) {
        return Stream.of(System.getenv("WAVESMITH_TEST_ROCM"), System.getenv("ROCM_PATH"), "/opt/rocm")
                .filter(Objects::nonNull)
                .map(root -> Path.of(root, name))
                .filter(Files::exists)
                .findFirst()
                .orElseThrow(() ->
                        new TestAbortedException("skipped a test that needs ROCm: " + name + " is not installed"));
    }

    /** The compiler's option that makes a header of ROCm, such as {@code hip/hip_runtime_api.h}, visible. */
    public static String including(String header) {
        String file = rocmFile("include/" + header).toString();
        return "-isystem" + file.substring(0, file.length() - header.length());
    }

    /** What a program that must succeed prints, on either stream. */
    public static String run(List<String> command) {
        Process process;
        try {
            process = new ProcessBuilder(command).redirectErrorStream(true).start();
        } catch (IOException e) {
            throw new TestAbortedException(
                    "skipped a test that needs C tools: " + command.getFirst() + " is not installed", e);
        }
        try {
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new AssertionError(command + " failed:\n" + output);
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String run(String... command) {
        return run(List.of(command));
    }
}
