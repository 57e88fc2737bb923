package wavesmith.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import wavesmith.cli.io.JsonText;
import wavesmith.cli.launch.ProfiledCode;
import wavesmith.compiler.report.Report;

/** Puts a report, the style and the scripts into one page that needs nothing else. */
public record ReportPage(String html, List<String> sourceFiles) {
    /** Each may use those before it. */
    private static final List<String> SCRIPTS = List.of(
            "elements.js",
            "data.js",
            "listing.js",
            "finder.js",
            "summary.js",
            "chart.js",
            "plot.js",
            "code.js",
            "spills.js",
            "diff.js",
            "passes.js",
            "timeline.js",
            "profile.js",
            "page.js");

    /** The result lists the source files whose text the page holds. */
    public static ReportPage of(String file, Report report, SourceFiles sources) {
        return of(new ProfiledCode(file, report.target(), report, Map.of()), sources);
    }

    /** A page that opens at the profile of the first launched kernel. */
    public static ReportPage of(ProfiledCode code, SourceFiles sources) {
        PageData data = new PageData(sources);
        // Nothing from the input stands anywhere else in the page, and without this sign it cannot end its element.
        String json = JsonText.compact(data.of(code)).replace("<", "\\u003c");
        String html = resource("page.html")
                .replace("/* style */", resource("page.css"))
                .replace(
                        "/* scripts */",
                        SCRIPTS.stream().map(ReportPage::resource).collect(Collectors.joining("\n")))
                .replace("/* report */", json);
        return new ReportPage(html, data.foundFiles());
    }

    private static String resource(String name) {
        try (InputStream in = Objects.requireNonNull(ReportPage.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
