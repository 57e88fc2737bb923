package wavesmith.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import wavesmith.cli.io.Console;
import wavesmith.cli.report.ReportPage;
import wavesmith.cli.report.SourceFiles;

/** The options of the commands that write a page. */
final class PageOptions {
    @Option(
            names = "--html",
            arity = "0..1",
            paramLabel = "PAGE.html",
            description = "Write a page (NAME.html) with charts, source and assembly.")
    private @Nullable String word;

    @Option(names = "--no-source", description = "Keep the text of source files out of the page.")
    private boolean omitsSource;

    boolean isWanted() {
        return word != null;
    }

    /**
     * Returns the page's name, if one is given. The word after {@code --html} may as well be the input, which must never
     * be taken for the page, and is then added to the inputs.
     */
    @Nullable
    String takeName(List<String> inputs) {
        if (word == null || word.isEmpty()) {
            return null;
        }
        String lowered = word.toLowerCase(Locale.ROOT);
        if (lowered.endsWith(".html")
                || lowered.endsWith(".htm")
                || (word.equals(Console.STANDARD_STREAM) && !inputs.isEmpty())) {
            return word;
        }
        inputs.add(word);
        return null;
    }

    /** Source files are looked for beside the code, and in the current folder. */
    SourceFiles sources(Console console, String code) {
        List<Path> folders = List.of(console.path(code).resolveSibling(""), console.folder());
        return new SourceFiles(omitsSource ? List.of() : folders);
    }

    /** The code chooses which files go into a page that may be passed on, so the user is told of them. */
    static int write(Console console, String destination, ReportPage page) {
        console.write(destination, page.html());
        String sources =
                page.sourceFiles().isEmpty() ? "" : ", with the text of " + String.join(", ", page.sourceFiles());
        console.printError(
                "wrote " + (destination.equals(Console.STANDARD_STREAM) ? "the page" : destination) + sources);
        return Main.SUCCESS;
    }
}
