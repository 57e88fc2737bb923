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
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.opentest4j.TestAbortedException;

/** Opens one page in headless Chromium, where {@code visitor.js} clicks through it and tells what it saw. */
class ReportPageTest {
    private static final String HOSTILE =
            "</script><img src=x onerror=window.taken=1><!--<script>/* report */ $& '\u2028";
    private static final int LARGE = 2000;

    private static final JsonObject SEEN = new JsonObject();

    @BeforeAll
    static void visit(@TempDir Path folder) throws IOException, InterruptedException {
        Path browser = browser();
        StringBuilder ir = new StringBuilder("; " + HOSTILE + "\n");
        ir.append(HungryKernel.function(HOSTILE, 40, "", "\"amdgpu-num-vgpr\"=\"32\""));
        ir.append(HungryKernel.function("large", LARGE, "", ""));
        for (int i = 0; i < 10; i++) {
            ir.append(HungryKernel.function("small" + i, 2, "", ""));
        }
        Files.writeString(folder.resolve("<b>.ll"), ir + HungryKernel.metadata("<i>.cl"));
        Files.writeString(folder.resolve("<i>.cl"), HungryKernel.SOURCE.replace("load();", HOSTILE));
        String html = Invocation.in(folder, "explain", "-mcpu=gfx1100", "<b>.ll", "--html", "-")
                .out();
        try (InputStream script = Objects.requireNonNull(ReportPageTest.class.getResourceAsStream("visitor.js"))) {
            html += "<script>" + new String(script.readAllBytes(), UTF_8) + "</script>";
        }
        Matcher seen = Pattern.compile("data-seen=\"([^\"]*)\"")
                .matcher(open(browser, Files.writeString(folder.resolve("page.html"), html)));
        assertThat(seen.find()).as("the visit ended").isTrue();
        SEEN.asMap()
                .putAll(JsonParser.parseString(URLDecoder.decode(seen.group(1), UTF_8))
                        .getAsJsonObject()
                        .asMap());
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
                        + " --virtual-time-budget=60000 --dump-dom")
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

    private static String seen(String key) {
        assertThat(SEEN.keySet()).as("%s", SEEN).contains(key);
        return SEEN.get(key).getAsString();
    }

    @Test
    void runsWithoutErrorsAndLoadsNothing() {
        assertThat(seen("errors")).isEmpty();
        assertThat(seen("requests")).isEmpty();
    }

    @Test
    void namesStayText() {
        assertThat(seen("name")).isEqualTo(HOSTILE);
        assertThat(seen("module")).startsWith("<b>.ll · gfx1100");
        assertThat(seen("sourceFile")).isEqualTo("/elsewhere/<i>.cl");
        assertThat(seen("peakSource")).endsWith(HOSTILE);
        assertThat(seen("passHeading")).contains("</script><img");
        assertThat(seen("intruders")).isEqualTo("0");
    }

    @Test
    void linksSourceIrAndAssembly() {
        assertThat(seen("peakStatus")).contains("41 VGPRs", "<i>.cl:2");
        assertThat(seen("irOfSource")).contains("store volatile i32 %v39");
        assertThat(seen("assemblyOfSource")).contains("ds_store_b32");
        assertThat(seen("assemblyOfIr")).contains("ds_load_b32");
        assertThat(seen("sourceOfIr")).endsWith(HOSTILE);
        assertThat(seen("found")).contains("s_endpgm");
    }

    @Test
    void plotsPressureInBothThemes() {
        assertThat(seen("plotStatus")).contains("<i>.cl:4");
        assertThat(seen("plotChangesWithTheme")).isEqualTo("true");
    }

    @Test
    void explainsSpillsAndShowsPasses() {
        assertThat(seen("spill")).contains("= load volatile i32", "scratch", "41 values live for 32 VGPRs");
        assertThat(seen("spillCode")).contains("scratch_store", "; spill");
        assertThat(seen("passes")).startsWith("read,").contains(",select,", ",allocate-vectors,");
        assertThat(seen("selected")).contains("ds_load_b32");
    }

    @Test
    void staysSmallForLargeKernelsAndManyOfThem() {
        assertThat(seen("filtered")).isEqualTo("large");
        assertThat(Integer.parseInt(seen("elements"))).isLessThan(LARGE);
        assertThat(seen("lastRow")).contains("s_endpgm");
    }
}
