package wavesmith.cli;

import java.util.List;
import java.util.Map;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import wavesmith.compiler.Compiler;

/** {@code wavesmith completion}: prints a script that completes commands, options and targets. */
@Command(name = "completion", description = "Print a script that completes command lines in bash and zsh.")
final class CompletionCommand implements Runnable {
    /** The shell parts {@code -mcpu=gfx} into three words, where picocli's function expects an option and its value. */
    private static final String AFTER_EQUALS_SIGN = """

        _wavesmith() {
          if [[ ${COMP_WORDS[COMP_CWORD]} == = ]]; then
            COMP_WORDS[COMP_CWORD]=
          elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == = ]]; then
            COMP_WORDS[COMP_CWORD - 1]=${COMP_WORDS[COMP_CWORD - 2]}
          fi
          _complete_wavesmith
        }
        complete -F _wavesmith -o default wavesmith
        """;

    private final Main main;

    CompletionCommand(Main main) {
        this.main = main;
    }

    @Override
    public void run() {
        CommandLine root = main.commandsFor();
        Map<String, List<String>> values = Map.of("TARGET", Compiler.targets(), "DEVICE", List.of("emulator", "hip"));
        for (CommandLine each : root.getSubcommands().values()) {
            CommandSpec subcommand = each.getCommandSpec();
            for (OptionSpec option : List.copyOf(subcommand.options())) {
                List<String> candidates = values.get(option.paramLabel());
                if (candidates != null) {
                    subcommand.remove(option);
                    subcommand.addOption(
                            option.toBuilder().completionCandidates(candidates).build());
                }
            }
        }
        main.console().out().print(AutoComplete.bash("wavesmith", root) + AFTER_EQUALS_SIGN);
    }
}
