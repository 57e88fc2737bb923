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
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.opentest4j.TestAbortedException;

/** Opens pages from their files in a headless browser, where a script uses each and tells what it saw. */
enum Browser {
    CHROMIUM("chromium chromium-browser google-chrome"),
    FIREFOX("firefox-esr firefox");

    private static final Pattern SEEN = Pattern.compile("data-seen=\"([^\"]*)\"");

    /** Lets a page print, and keeps the browser from the network and from greeting a new user. */
    private static final String FIREFOX_SETTINGS = """
        user_pref("browser.dom.window.dump.enabled", true);
        user_pref("network.dns.disabled", true);
        user_pref("network.proxy.type", 0);
        user_pref("network.captive-portal-service.enabled", false);
        user_pref("network.connectivity-service.enabled", false);
        user_pref("datareporting.policy.dataSubmissionEnabled", false);
        user_pref("browser.preonboarding.enabled", false);
        user_pref("browser.startup.homepage_override.mstone", "ignore");
        """;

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

    /** The names that it goes by, with spaces between them. */
    private final String programs;

    Browser(String programs) {
        this.programs = programs;
    }

    /** The pages take turns in a frame, so that one start serves all, and since a window cannot be as narrow as a phone. */
    List<Seen> visit(Path folder, Visit... visits) throws IOException, InterruptedException {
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
              else {
                document.body.dataset.seen = encodeURIComponent(JSON.stringify(seen));
                window.dump?.(document.body.cloneNode().outerHTML + "\\n");
              }
            }
            addEventListener("message", ({ data }) => next(seen.push(data)));
            // Firefox keeps no history for a frame that comes while its host loads.
            addEventListener("load", () => setTimeout(next));
            </script>""".formatted(widths));
        return JsonParser.parseString(URLDecoder.decode(open(host), UTF_8)).getAsJsonArray().asList().stream()
                .map(notes -> new Seen(notes.getAsJsonObject()))
                .toList();
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(Browser.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private String program() {
        String[] names = programs.split(" ", -1);
        for (String folder : System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
            for (String name : names) {
                if (Files.isExecutable(Path.of(folder, name))) {
                    return Path.of(folder, name).toString();
                }
            }
        }
        throw new TestAbortedException("skipped the tests of the report's page: " + names[0] + " is not installed");
    }

    private List<String> command(Path profile) throws IOException {
        if (this == FIREFOX) {
            Files.writeString(profile.resolve("user.js"), FIREFOX_SETTINGS);
            return List.of(
                    program(),
                    "--headless",
                    "--offline",
                    "--no-remote",
                    "--window-size=1400,900",
                    "--profile",
                    profile.toString());
        }
        List<String> command = new ArrayList<>(List.of(program(), "--user-data-dir=" + profile));
        command.addAll(List.of(("--headless --disable-gpu --disable-quic --no-first-run"
                        + " --disable-background-networking --disable-component-update --disable-sync --window-size=1400,900"
                        + " --virtual-time-budget=600000 --dump-dom")
                .split(" ", -1)));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--no-sandbox");
        }
        return command;
    }

    /** Waits for the notes. Chromium prints them with the document; in Firefox the page prints them itself. */
    private String open(Path page) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(command(Files.createDirectory(page.resolveSibling("profile"))));
        command.add(page.toUri().toString());
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            return CompletableFuture.supplyAsync(() -> new Scanner(process.getInputStream(), UTF_8)
                            .findAll(SEEN)
                            .findFirst())
                    .orTimeout(5, TimeUnit.MINUTES)
                    .join()
                    .orElseThrow(() -> new AssertionError("the browser ended before the visits did"))
                    .group(1);
        } finally {
            // Nothing may write to the profile while its folder is deleted.
            List<ProcessHandle> children = process.descendants().toList();
            if (this == FIREFOX || !process.waitFor(10, TimeUnit.SECONDS)) {
                process.destroyForcibly().waitFor();
            }
            children.forEach(ProcessHandle::destroyForcibly);
        }
    }
}
