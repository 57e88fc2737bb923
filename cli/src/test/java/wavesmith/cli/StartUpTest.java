package wavesmith.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import wavesmith.cli.io.Console;

/** What makes a command start quickly changes nothing else. */
class StartUpTest {
    private final Main main = new Main(new Console(System.in, System.out, System.err, Path.of("")));

    @Test
    void theRehearsalCompilesEverythingAndLeavesNothing(@TempDir Path folder) {
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = new Rehearsal(folder).perform(new PrintStream(errors, true, StandardCharsets.UTF_8));
        assertThat(errors.toString(StandardCharsets.UTF_8)).isEmpty();
        assertThat(status).isZero();
        assertThat(folder).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-mcpu=gfx1100 a.ll",
                "a.ll -mcpu gfx90a:xnack+ b.ll --out-dir=x=y --threads 3 c=d.ll",
                "-S - -o - -mcpu=gfx942 -mattr=+xnack,-sramecc",
                "-mcpu=gfx1100 -o=a.hsaco --threads=1 @a.ll"
            })
    void aPlainLineMeansWhatItMeansToPicocli(String line) {
        CompileCommand plain = new CompileCommand(main);
        assertThat(plain.takesPlain(List.of(line.split(" ")))).isTrue();
        CompileCommand parsed = new CompileCommand(main);
        new CommandLine(parsed).setExpandAtFiles(false).parseArgs(line.split(" "));
        assertThat(plain)
                .usingRecursiveComparison()
                .ignoringFields("main", "console", "command", "workers.command")
                .isEqualTo(parsed);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a.ll",
                "-mcpu=gfx1100",
                "-mcpu= a.ll",
                "-mcpu=gfx1100 -mcpu=gfx942 a.ll",
                "-mcpu=gfx1100 -S -S a.ll",
                "-mcpu=gfx1100 a.ll -o",
                "-mcpu=gfx1100 a.ll -o -S",
                "-mcpu=gfx1100 --threads 0 a.ll",
                "-mcpu=gfx1100 --threads many a.ll",
                "-mcpu=gfx1100 --verify a.ll",
                "-mcpu=gfx1100 -- -a.ll"
            })
    void anyOtherLineIsLeftToPicocli(String line) {
        assertThat(new CompileCommand(main).takesPlain(List.of(line.split(" "))))
                .isFalse();
    }
}
