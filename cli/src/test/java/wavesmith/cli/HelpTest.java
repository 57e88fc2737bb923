package wavesmith.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import wavesmith.cli.io.Console;
import wavesmith.testing.NativeTools;

/** The examples in each command's help, and completion in a real shell. */
class HelpTest {
    @TempDir
    Path folder;

    private CommandLine commands() {
        return new Main(new Console(System.in, System.out, System.err, folder)).commandsFor();
    }

    private static Stream<CommandLine> withSubcommands(CommandLine command) {
        return Stream.concat(
                Stream.of(command), command.getSubcommands().values().stream().flatMap(HelpTest::withSubcommands));
    }

    private static String[] afterProgram(String line) {
        String[] words = line.split(" ", -1);
        return Arrays.copyOfRange(words, 1, words.length);
    }

    @Test
    void eachCommandShowsExamplesThatItAccepts() {
        for (CommandLine command : withSubcommands(commands()).toList()) {
            String name = command.getCommandSpec().qualifiedName();
            assertThat(Invocation.in(folder, afterProgram(name + " --help")).out())
                    .as(name)
                    .containsPattern("\nExamples?:\n +" + name);
            for (String example : HelpExamples.of(name)) {
                assertThat(commands()
                                .parseArgs(afterProgram(example.split(" [|>]", 2)[0]))
                                .hasSubcommand())
                        .as(example)
                        .isTrue();
            }
        }
    }

    /** The words are as bash parts them, and the cursor is in the last. */
    private List<String> complete(String words) {
        return NativeTools.run(
                        "bash", "-c", """
                        source "$1"
                        COMP_LINE=$2 COMP_WORDS=($2)
                        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                        _wavesmith 2>/dev/null
                        printf '%s\\n' "${COMPREPLY[@]}"
                        """, "bash", folder.resolve("script").toString(), words)
                .lines()
                .toList();
    }

    @Test
    void bashCompletesCommandsOptionsAndTargets() throws IOException {
        Files.writeString(
                folder.resolve("script"), Invocation.in(folder, "completion").out());
        assertThat(complete("wavesmith dis")).containsExactly("disasm");
        assertThat(complete("wavesmith compile --out")).containsExactly("--out-dir");
        assertThat(complete("wavesmith compile -mcpu gfx120")).containsExactly("gfx1200", "gfx1201");
        assertThat(complete("wavesmith compile -mcpu = gfx95")).containsExactly("gfx950");
        assertThat(complete("wavesmith run --device =")).containsExactly("emulator", "hip");
    }
}
