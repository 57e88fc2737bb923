package wavesmith.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.opentest4j.TestAbortedException;

/**
 * A program of LLVM 22 or 23, run as an outside witness. A test that needs one which is not installed is skipped, unless
 * {@code WAVESMITH_REQUIRE_LLVM} is set: then it fails.
 */
public enum LlvmTool {
    AS("llvm-as-22"),
    BUNDLER("clang-offload-bundler-22"),
    CLANG("clang-22"),
    CLANG_23("clang-23"),
    CONFIG("llvm-config-22"),
    DWARFDUMP("llvm-dwarfdump-22"),
    LLC("llc-22"),
    LLD("ld.lld-22"),
    MC("llvm-mc-22"),
    OBJDUMP("llvm-objdump-22"),
    OPT("opt-22"),
    READELF("llvm-readelf-22");

    private static final int TIME_LIMIT_MINUTES = 5;

    private final String command;

    LlvmTool(String command) {
        this.command = command;
    }

    /** How a run ended. */
    public static final class Result {
        private final int status;
        private final byte[] output;
        private final String errors;

        private Result(int status, byte[] output, String errors) {
            this.status = status;
            this.output = output;
            this.errors = errors;
        }

        public int status() {
            return status;
        }

        /** Standard output. */
        public String text() {
            return new String(output, UTF_8);
        }

        /** Standard error. */
        public String errors() {
            return errors;
        }
    }

    /** Compiles IR with {@code llc -O3}, and links it into a loadable code object. */
    public static byte[] compile(String target, String ir) {
        if (isNewIn23(target)) {
            return link(byClang23(target, ir, "-xir", "-c"));
        }
        return link(
                LLC.bytes(ir.getBytes(UTF_8), "-mtriple=amdgcn-amd-amdhsa", "-mcpu=" + target, "-O3", "-filetype=obj"));
    }

    /** Compiles IR with {@code llc -O3} to assembly text. */
    public static String compileToAssembly(String target, String ir) {
        return isNewIn23(target)
                ? new String(byClang23(target, ir, "-xir", "-S"), UTF_8)
                : LLC.text(ir, "-mtriple=amdgcn-amd-amdhsa", "-mcpu=" + target, "-O3");
    }

    /** Assembles a whole file, and links it into a loadable code object. */
    public static byte[] assemble(String target, String assembly) {
        if (isNewIn23(target)) {
            return link(byClang23(target, assembly, "-xassembler", "-c"));
        }
        return link(
                MC.bytes(assembly.getBytes(UTF_8), "-triple=amdgcn-amd-amdhsa", "-mcpu=" + target, "-filetype=obj"));
    }

    private static boolean isNewIn23(String target) {
        return target.matches("gfx11-?7.*");
    }

    /** Of LLVM 23, only clang is packaged. Without its optimizer, it does what llc and llvm-mc do. */
    private static byte[] byClang23(String target, String input, String language, String stage) {
        return CLANG_23.bytes(
                input.getBytes(UTF_8),
                "--target=amdgcn-amd-amdhsa",
                "-mcpu=" + target,
                "-nogpulib",
                "-w",
                "-O3",
                "-Xclang",
                "-disable-llvm-optzns",
                language,
                stage,
                "-",
                "-o",
                "-");
    }

    /** Compiles the device side of a HIP program to IR. clang finds the headers and libraries by two variables. */
    public static String compileHip(String target, Path source, String level) {
        variable("ROCM_PATH");
        variable("HIP_DEVICE_LIB_PATH");
        return CLANG.text(
                "",
                "-xhip",
                "--cuda-device-only",
                "--offload-arch=" + target,
                level,
                "-S",
                "-emit-llvm",
                source.toString(),
                "-o",
                "-");
    }

    /** An environment variable that says where a witness is. Ends the test if it is not set. */
    public static String variable(String name) {
        String value = System.getenv(name);
        if (value == null) {
            throw missing(name + " is not set");
        }
        return value;
    }

    /** The text of one of LLVM's headers, such as {@code llvm/IR/Type.h}. Ends the test if it is not installed. */
    public static String header(String name) throws IOException {
        Path file = Path.of(CONFIG.text("", "--includedir").strip(), name);
        if (!Files.exists(file)) {
            throw missing("llvm-22-dev is not installed");
        }
        return Files.readString(file);
    }

    /** Links an object into a loadable one. */
    public static byte[] link(byte[] relocatable) {
        return LLD.bytes(relocatable, "-shared", "/dev/stdin", "-o", "-");
    }

    /** The standard output of a run that must succeed. */
    public String text(String input, String... arguments) {
        return text(input.getBytes(UTF_8), arguments);
    }

    /** The standard output of a run that must succeed. */
    public String text(byte[] input, String... arguments) {
        return new String(bytes(input, arguments), UTF_8);
    }

    /** The standard output of a run that must succeed. */
    public byte[] bytes(byte[] input, String... arguments) {
        Result result = run(input, arguments);
        if (result.status != 0) {
            throw new AssertionError(command + " ended with status " + result.status + ":\n" + result.errors);
        }
        return result.output;
    }

    /** Runs the tool on this standard input, to whatever end. */
    public Result run(String input, String... arguments) {
        return run(input.getBytes(UTF_8), arguments);
    }

    private Result run(byte[] input, String... arguments) {
        List<String> words = new ArrayList<>(List.of(arguments));
        words.addFirst(require().toString());
        try {
            Path folder = Files.createTempDirectory("wavesmith-llvm");
            Path in = Files.write(folder.resolve("in"), input);
            Path out = folder.resolve("out");
            Path err = folder.resolve("err");
            try {
                int status = await(new ProcessBuilder(words)
                        .redirectInput(in.toFile())
                        .redirectOutput(out.toFile())
                        .redirectError(err.toFile())
                        .start());
                return new Result(status, Files.readAllBytes(out), new String(Files.readAllBytes(err), UTF_8));
            } finally {
                for (Path path : List.of(in, out, err, folder)) {
                    Files.deleteIfExists(path);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private int await(Process process) {
        try {
            if (!process.waitFor(TIME_LIMIT_MINUTES, TimeUnit.MINUTES)) {
                throw new AssertionError(command + " did not end in " + TIME_LIMIT_MINUTES + " minutes");
            }
            return process.exitValue();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError("interrupted while " + command + " ran", e);
        } finally {
            process.destroyForcibly();
        }
    }

    /** The tool's file. Ends the test if there is none. */
    public Path require() {
        for (String folder : System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
            Path file = Path.of(folder, command);
            if (Files.isExecutable(file)) {
                return file;
            }
        }
        throw missing(command + " is not installed");
    }

    private static TestAbortedException missing(String reason) {
        if (System.getenv("WAVESMITH_REQUIRE_LLVM") != null) {
            throw new AssertionError(reason + ", and WAVESMITH_REQUIRE_LLVM is set");
        }
        return new TestAbortedException("skipped a test that needs LLVM: " + reason);
    }
}
