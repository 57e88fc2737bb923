package wavesmith.cli;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** What {@code --version} prints. The build's number changes with the code, so caches of compiled kernels are keyed on it. */
public final class Version {
    /** A native image has no jar, so its builder initializes this class. */
    private static final class Line {
        static final String TEXT =
                "wavesmith " + describe(Version.class.getPackage().getImplementationVersion());
    }

    private Version() {}

    /** Such as "wavesmith 1.0.0 (build 5f3a09c2)". */
    public static String text() {
        return Line.TEXT;
    }

    /** The file that holds this build's code: the jar, or the native library. */
    static Path file() {
        return Path.of(URI.create(Version.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
    }

    private static String describe(@Nullable String release) {
        return release == null ? "(development build)" : release + " (build " + checksumOfJar() + ")";
    }

    private static String checksumOfJar() {
        CRC32 checksum = new CRC32();
        try {
            checksum.update(Files.readAllBytes(file()));
        } catch (IOException e) {
            throw new IllegalStateException("cannot read Wavesmith's own jar", e);
        }
        return HexFormat.of().toHexDigits((int) checksum.getValue());
    }
}
