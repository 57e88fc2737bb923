package wavesmith.cli.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import wavesmith.cli.io.Console;
import wavesmith.cli.launch.LaunchFile;
import wavesmith.cli.launch.Outcome;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.isa.file.TextEncoding;

/** Runs launch files in a file system of their own, so that no name in a random one can lead to a real file. */
final class LaunchFolder {
    private static final String KERNELS = """
        define amdgpu_kernel void @keep(ptr addrspace(1) %p) {
          ret void
        }
        define amdgpu_kernel void @saxpy(float %a, ptr addrspace(1) %x, ptr addrspace(1) %y) {
          store float %a, ptr addrspace(1) %y
          ret void
        }
        """;
    private static final String MAGIC = "\223NUMPY";
    private static final int ROOM = 1 << 16;
    private static final int INSTRUCTION_LIMIT = 50;
    private static final PrintStream NOWHERE = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
    private static final Path ROOT = create();

    private LaunchFolder() {}

    private static Path create() {
        try {
            Path archive = Files.createTempFile("wavesmith-launches", ".zip");
            Files.delete(archive); // It is written only when it is closed, which it never is.
            Path root = FileSystems.newFileSystem(archive, Map.of("create", true, "noCompression", true))
                    .getPath("/");
            archive.toFile().deleteOnExit();
            byte[] object = Compiler.forTarget("gfx1100")
                    .compile(Source.of("k.ll", KERNELS))
                    .codeObject();
            Files.write(root.resolve("k.hsaco"), object);
            // The examples' launches get compiled code, so that the time goes into the reader and not into the
            // compiler.
            Files.write(root.resolve("saxpy.ll"), object);
            Files.writeString(root.resolve("k.ll"), "");
            Files.write(root.resolve("x.npy"), arrays().findFirst().orElseThrow());
            return root;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Stream<byte[]> arrays() {
        return Stream.of(array("<f4", "False", "2, 3"), array(">i2", "True", "2, 3, 2"), array("<c8", "True", "3,"));
    }

    private static byte[] array(String type, String isTransposed, String shape) {
        String header =
                "{'descr': '" + type + "', 'fortran_order': " + isTransposed + ", 'shape': (" + shape + "), }\n";
        return (MAGIC + "\1\0" + (char) header.length() + "\0" + header + "0123".repeat(6)).getBytes(ISO_8859_1);
    }

    static String compiling() {
        return passing("null").replace("\"k.hsaco\"", "\"k.ll\", \"target\": \"gfx1030\", \"attributes\": \"+cumode\"");
    }

    /** A launch file that gives one argument to a kernel which does nothing. */
    static String passing(String argument) {
        return "{\"code\": \"k.hsaco\", \"launches\": [{\"kernel\": \"keep\", \"global\": [1], \"args\": [" + argument
                + "]}]}";
    }

    /** Whether every launch passes. */
    static boolean run(byte[] input) {
        boolean isArray = TextEncoding.startsWith(input, MAGIC);
        if (isArray) {
            try {
                Files.write(ROOT.resolve("input.npy"), input);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        byte[] file = isArray
                ? passing("{\"buffer\": {\"npy\": \"input.npy\"}, \"expect\": {\"fill\": 0}}")
                        .getBytes(UTF_8)
                : input;
        Console console = new Console(new ByteArrayInputStream(file), NOWHERE, NOWHERE, ROOT);
        List<Outcome> outcomes = new LaunchFile(console, Console.STANDARD_STREAM, ROOM)
                .run(null, (_, launch) -> launch.instructionLimit(INSTRUCTION_LIMIT));
        for (Outcome outcome : outcomes) {
            NOWHERE.print(outcome.toJson("input"));
            outcome.buffers().stream()
                    .filter(buffer -> buffer != null)
                    .forEach(buffer -> NOWHERE.writeBytes(buffer.toNpy()));
        }
        return outcomes.stream().allMatch(outcome -> outcome.error() == null);
    }
}
