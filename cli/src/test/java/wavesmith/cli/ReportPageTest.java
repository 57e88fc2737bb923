package wavesmith.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Opens one page in each browser, where {@code report-visitor.js} clicks through it and tells what it saw. */
@ParameterizedClass
@EnumSource(Browser.class)
class ReportPageTest {
    private static final String HOSTILE = Browser.HOSTILE;
    private static final int LARGE = 2000;

    private static final List<Browser.Seen> SEEN = new ArrayList<>();

    @Parameter
    Browser browser;

    @BeforeParameterizedClassInvocation
    static void visit(Browser browser, @TempDir Path folder) throws IOException, InterruptedException {
        SEEN.clear();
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
        SEEN.addAll(browser.visit(
                folder,
                new Browser.Visit(html, 1400, "report-visitor.js"),
                new Browser.Visit(html, 640, "report-visitor.js"),
                new Browser.Visit(html, 390, "report-visitor.js")));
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
        assertThat(seen("hoverHidesCursor")).isEqualTo("false");
        assertThat(seen("sourceOfIr")).endsWith(HOSTILE);
    }

    @Test
    void findsWhatIsShownInEveryListing() {
        assertThat(seen("found")).contains("s_endpgm");
        assertThat(seen("notFound")).isEqualTo(seen("found") + " No match");
        assertThat(seen("foundSpill")).endsWith("; spill");
        assertThat(seen("foundNext")).startsWith("2 of ");
        assertThat(seen("foundAddress")).isEqualTo(seen("found"));
        assertThat(seen("foundIr")).contains("%v7 = load");
        assertThat(seen("foundSource")).contains("between();");
        assertThat(seen("foundInPass")).contains("ds_store_b32");
    }

    @Test
    void backUndoesAChangeOfPlaceTabOrKernel() {
        assertThat(seen("peakAgain")).isEqualTo(seen("peakStatus"));
        assertThat(seen("placesUndone")).isEqualTo("3");
    }

    @Test
    void showsWhatAPassMovedAndRemoved() {
        assertThat(seen("diff")).isEqualTo("a,↕e,b,c,−d,+x,f");
        assertThat(seen("renumberedDiff")).isEqualTo("%11 a,−%2 m,%12 b,%13 m,%14 c");
        assertThat(seen("passNote")).matches("[1-9]\\d* lines new or changed, \\d+ moved, [1-9]\\d* gone");
        assertThat(seen("nextChange")).containsAnyOf("fresh", "moved", "gone");
    }

    @Test
    void aSpillLeadsToItsDefinition() {
        assertThat(seen("spillIr"))
                .contains(seen("spill").substring(0, seen("spill").indexOf(',')));
        assertThat(seen("spillSource")).endsWith(HOSTILE);
    }

    @Test
    void worksByKeyboard() {
        assertThat(seen("plotSteps")).isEqualTo("true");
        assertThat(seen("spillFocus")).isEqualTo("assembly");
        assertThat(seen("passFocus")).isEqualTo("select");
        assertThat(seen("functionFocus")).isEqualTo("large");
    }

    @Test
    void aSelectionOutlastsScrolling() {
        assertThat(Integer.parseInt(seen("selectedLines"))).isGreaterThan(400);
    }

    @Test
    void fitsNarrowWindows() {
        assertThat(SEEN)
                .allSatisfy(
                        seen -> assertThat(List.of(seen.get("errors"), seen.get("clippedCells"), seen.get("overflow")))
                                .containsExactly("", "0", "0"));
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
