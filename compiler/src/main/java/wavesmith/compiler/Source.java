package wavesmith.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import wavesmith.isa.file.TextEncoding;

/** One module of LLVM IR, with the name that errors give as its file. */
public final class Source {
    private final String name;
    private final byte[] contents;

    private Source(String name, byte[] contents) {
        this.name = Objects.requireNonNull(name);
        this.contents = TextEncoding.asUtf8(contents);
    }

    /** Takes the text of a module. */
    public static Source of(String name, String text) {
        return new Source(name, text.getBytes(UTF_8));
    }

    /** Takes the contents of a file. The array is not copied, and must not change while it is compiled. */
    public static Source of(String name, byte[] contents) {
        return new Source(name, Objects.requireNonNull(contents));
    }

    /**
     * Reads a file.
     *
     * @throws IOException if that fails
     */
    public static Source read(Path file) throws IOException {
        return new Source(file.toString(), Files.readAllBytes(file));
    }

    /** Returns the name that errors give. */
    public String name() {
        return name;
    }

    byte[] contents() {
        return contents;
    }

    @Override
    public String toString() {
        return name;
    }
}
