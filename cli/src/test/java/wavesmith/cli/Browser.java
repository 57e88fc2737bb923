package wavesmith.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.opentest4j.TestAbortedException;

/** Opens pages from their files in headless Chromium, where a script uses each and tells what it saw. */
final class Browser {
    /** A name that would take over a page that took it for markup. */
    static final String HOSTILE = "</script><img src=x onerror=window.taken=1><!--<script>/* report */ $& '\u2028";

    /** A page in a window so many pixels wide, and the script that follows {@code visitor.js} in it. */
    record Visit(String html, int width, String script) {}

    record Seen(JsonObject notes) {
        String get(String key) {
            assertThat(notes.has(key))
                    .as("%s was seen; errors: %s", key, notes.get("errors"))
                    .isTrue();
            return notes.get(key).getAsString();
        }
    }

    private Browser() {}

    /** The pages take turns in a frame, so that one start serves all, and since a window cannot be as narrow as a phone. */
    static List<Seen> visit(Path folder, Visit... visits) throws IOException, InterruptedException {
        List<Integer> widths = new ArrayList<>();
        for (Visit visit : visits) {
            String scripts = "<script>" + resource("visitor.js") + resource(visit.script) + "</script>";
            Files.writeString(folder.resolve("page" + widths.size() + ".html"), visit.html + scripts);
            widths.add(visit.width);
        }
        Path host = Files.writeString(folder.resolve("host.html"), """
            <!doctype html><body><script>
            const widths = %s, seen = [];
            function next() {
              const frame = {src: `page${seen.length}.html`, width: widths[seen.length], height: 800};
              if (frame.width) document.body.replaceChildren(Object.assign(document.createElement("iframe"), frame));
              else document.body.dataset.seen = encodeURIComponent(JSON.stringify(seen));
            }
            addEventListener("message", ({ data }) => next(seen.push(data)));
            next();
            </script>""".formatted(widths));
        Matcher seen = Pattern.compile("data-seen=\"([^\"]*)\"").matcher(open(browser(), host));
        assertThat(seen.find()).as("the visits ended").isTrue();
        return JsonParser.parseString(URLDecoder.decode(seen.group(1), UTF_8)).getAsJsonArray().asList().stream()
                .map(notes -> new Seen(notes.getAsJsonObject()))
                .toList();
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(Browser.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private static Path browser() {
        for (String folder : System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
            for (String name : List.of("chromium", "chromium-browser", "google-chrome")) {
                if (Files.isExecutable(Path.of(folder, name))) {
                    return Path.of(folder, name);
                }
            }
        }
        throw new TestAbortedException("skipped the tests of the report's page: chromium is not installed");
    }

    /** Gives the document as it stands once its scripts are done. */
    private static String open(Path browser, Path page) throws IOException, InterruptedException {
        List<String> command =
                new ArrayList<>(List.of(browser.toString(), "--user-data-dir=" + page.resolveSibling("profile")));
        command.addAll(List.of(("--headless --disable-gpu --disable-quic --no-first-run"
                        + " --disable-background-networking --disable-component-update --disable-sync --window-size=1400,900"
                        + " --virtual-time-budget=600000 --dump-dom")
                .split(" ", -1)));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--no-sandbox");
        }
        command.add(page.toUri().toString());
        Path document = page.resolveSibling("document");
        Process process = new ProcessBuilder(command)
                .redirectOutput(document.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            assertThat(process.waitFor(5, TimeUnit.MINUTES))
                    .as("the browser ended")
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }
        return Files.readString(document);
    }
}
