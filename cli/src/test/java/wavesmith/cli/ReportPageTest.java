package wavesmith.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Opens one page in headless Chromium, where {@code report-visitor.js} clicks through it and tells what it saw. */
class ReportPageTest {
    private static final String HOSTILE = Browser.HOSTILE;
    private static final int LARGE = 2000;

    private static final List<Browser.Seen> SEEN = new ArrayList<>();

    @BeforeAll
    static void visit(@TempDir Path folder) throws IOException, InterruptedException {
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
        SEEN.addAll(Browser.visit(folder, new Browser.Visit(html, 1400, "report-visitor.js")));
    }

    private static String seen(String key) {
        return SEEN.getFirst().get(key);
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
