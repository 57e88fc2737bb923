package wavesmith.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The native build gives the JVM's bytes, messages and statuses. */
@EnabledIfSystemProperty(
        named = Invocation.NATIVE_PROPERTY,
        matches = ".+",
        disabledReason = "scripts/check-native runs it")
class NativeBuildTest {
    private static final List<String> FOLDERS_OF_IR =
            List.of("examples", "cli/src", "compiler/src/test", "emulator/src/test");

    @TempDir
    Path jvm;

    @TempDir
    Path image;

    private static List<Path> files(Path folder, String ending) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(
                            file -> Files.isRegularFile(file) && file.toString().endsWith(ending))
                    .sorted()
                    .toList();
        }
    }

    private Invocation inBoth(String... line) {
        Invocation expected = Invocation.onJvm("", jvm, line);
        assertThat(Invocation.natively("", image, line))
                .as(String.join(" ", line))
                .isEqualTo(expected);
        return expected;
    }

    private void assertSameFiles() throws IOException {
        List<Path> written = files(jvm, "");
        assertThat(written).isNotEmpty().hasSameSizeAs(files(image, ""));
        written.forEach(file -> assertThat(image.resolve(jvm.relativize(file))).hasSameBinaryContentAs(file));
    }

    /** Many of these modules are for another target, or malformed on purpose, so errors are compared too. */
    @ParameterizedTest
    @ValueSource(strings = {"gfx906", "gfx942", "gfx1030", "gfx1100", "gfx1201"})
    void everyModuleOfTheProjectCompilesAlike(String target) throws IOException {
        int count = 0;
        for (String folder : FOLDERS_OF_IR) {
            for (Path module : files(Invocation.EXAMPLES.resolveSibling(folder), ".ll")) {
                String object = count++ + ".hsaco";
                if (inBoth("compile", "-mcpu=" + target, module.toString(), "-o", object)
                                .status()
                        == Main.SUCCESS) {
                    inBoth("check", object);
                    Files.writeString(
                            jvm.resolve("listing.s"), inBoth("disasm", object).out());
                    Files.writeString(image.resolve("listing.s"), Files.readString(jvm.resolve("listing.s")));
                    inBoth("asm", "-mcpu=" + target, "listing.s", "-o", "again-" + object);
                }
            }
        }
        assertSameFiles();
    }

    @Test
    void theExamplesRunAndAreExplainedAlike() throws IOException {
        for (Path launches : files(Invocation.EXAMPLES, ".json")) {
            inBoth("run", "--json", "--out-dir", "results", launches.toString());
        }
        for (Path module : files(Invocation.EXAMPLES, ".ll")) {
            inBoth("explain", "-mcpu=gfx942", "--json", module.toString());
        }
        assertSameFiles();
    }
}
