package wavesmith.cli;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Optional;
import java.util.zip.CRC32;
import picocli.CommandLine.IVersionProvider;

/** What {@code --version} prints. The build's number changes with the code, so caches of compiled kernels are keyed on it. */
final class Version implements IVersionProvider {
    /** A release has no jar, and its launcher gives the checksum of its runtime image. */
    private static final String BUILD_PROPERTY = "wavesmith.build";

    @Override
    public String[] getVersion() throws IOException, URISyntaxException {
        Optional<String> release = Version.class.getModule().isNamed()
                ? Version.class.getModule().getDescriptor().rawVersion()
                : Optional.ofNullable(Version.class.getPackage().getImplementationVersion());
        String text = release.isEmpty() ? "(development build)" : release.get() + " (build " + build() + ")";
        return new String[] {"wavesmith " + text};
    }

    private static String build() throws IOException, URISyntaxException {
        String given = System.getProperty(BUILD_PROPERTY);
        if (given != null) {
            return given;
        }
        CRC32 checksum = new CRC32();
        checksum.update(Files.readAllBytes(Path.of(Version.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI())));
        return HexFormat.of().toHexDigits((int) checksum.getValue());
    }
}
