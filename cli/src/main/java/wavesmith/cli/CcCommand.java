package wavesmith.cli;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import picocli.CommandLine.Command;
import wavesmith.cli.cc.HipBuild;
import wavesmith.cli.cc.HipLine;
import wavesmith.cli.io.Console;

/** {@code wavesmith cc}: stands in for clang++ or hipcc, whose grammar is left to clang. */
@Command(name = CcCommand.NAME, description = "Compile and link HIP as clang++ or hipcc does, with their flags.")
final class CcCommand extends StandInCommand {
    static final String NAME = "cc";

    private static final String HELP = """
        Usage: wavesmith cc [COMPILER] FLAGS FILE...
        Compile and link HIP as clang++ or hipcc does, with their flags. clang compiles
        the host's code, but of the device's only its front end is run.

          COMPILER              The clang++ or hipcc to run, as a build passes it to a
                                  launcher. The default is $WAVESMITH_CLANG, then
                                  ROCm's, then the one on the path.
          --offload-arch=TARGET A processor or a target id; may be repeated.
          --offload-jobs=N      Use N processes and threads (default: one a core).
          -v                    Show the commands that are run.

        'clang++ --help' lists the other flags.

        Examples:
          wavesmith cc -O3 --offload-arch=gfx1100 blur.hip -o blur
          wavesmith cc -O3 --offload-arch=gfx90a:xnack- --genco blur.hip -o blur.hipfb
        """;

    CcCommand(Main main) {
        super(main);
    }

    @Override
    int run(List<String> words) {
        try {
            if (words.equals(List.of("--help")) || words.equals(List.of("-h"))) {
                console.write(Console.STANDARD_STREAM, HELP);
                return Main.SUCCESS;
            }
            HipLine line = new HipLine(words, console);
            main.stackTrace |= line.showsStackTrace();
            return HipBuild.run(console, line, () -> new HipBuild.Identity(Version.text(), Version.file()));
        } catch (IllegalArgumentException e) {
            console.err().println("wavesmith: error: " + e.getMessage());
            return Main.WRONG_USAGE;
        } catch (CompletionException e) {
            return main.report(main.failure("wavesmith", Objects.requireNonNull(e.getCause())));
        } catch (RuntimeException | VirtualMachineError | AssertionError e) {
            return main.report(main.failure("wavesmith", e));
        }
    }
}
