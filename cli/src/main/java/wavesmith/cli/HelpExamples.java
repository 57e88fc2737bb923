package wavesmith.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.IHelpSectionRenderer;
import picocli.CommandLine.Model.UsageMessageSpec;

/** Ends each command's help with its part of {@code examples.txt}, which is read only when help is shown. */
final class HelpExamples implements IHelpSectionRenderer {
    static void addTo(CommandLine command) {
        command.getHelpSectionMap().put(UsageMessageSpec.SECTION_KEY_FOOTER, new HelpExamples());
        command.getSubcommands().values().forEach(HelpExamples::addTo);
    }

    /** The lines under the heading {@code [command]}. */
    static List<String> of(String command) {
        try (InputStream file = Objects.requireNonNull(HelpExamples.class.getResourceAsStream("examples.txt"))) {
            return new String(file.readAllBytes(), UTF_8)
                    .lines()
                    .dropWhile(line -> !line.equals("[" + command + "]"))
                    .skip(1)
                    .takeWhile(line -> !line.isEmpty())
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String render(Help help) {
        List<String> lines = of(help.commandSpec().qualifiedName());
        return (lines.isEmpty()
                ? ""
                : "\nExamples:\n" + String.join("\n", lines).indent(2));
    }
}
