package wavesmith.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonPrimitive;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Uses the pages of {@code run --html} through {@code profile-visitor.js}: of IR, of its object, and of one without lines. */
@ParameterizedClass
@EnumSource(Browser.class)
class ProfilePageTest {
    /** All lanes of the loop meet in one bank of LDS. */
    private static final String KERNELS = """
        @tile = addrspace(3) global [2048 x i32] poison
        define amdgpu_kernel void @"%s"(ptr addrspace(1) %%out, i32 %%trips) !dbg !1 {
        entry:
          %%id = call i32 @llvm.amdgcn.workitem.id.x(), !dbg !2
          %%at = getelementptr [32 x i32], ptr addrspace(3) @tile, i32 %%id, !dbg !2
          store volatile i32 1, ptr addrspace(3) %%at, !dbg !2
          br label %%loop, !dbg !2
        loop:
          %%sum = phi i32 [0, %%entry], [%%next, %%loop]
          %%one = load volatile i32, ptr addrspace(3) %%at, !dbg !3
          %%next = add i32 %%sum, %%one, !dbg !3
          %%more = icmp ult i32 %%next, %%trips, !dbg !3
          br i1 %%more, label %%loop, label %%done, !dbg !3
        done:
          store i32 %%next, ptr addrspace(1) %%out, !dbg !4
          ret void, !dbg !4
        }
        define amdgpu_kernel void @straight() {
          ret void
        }
        """.formatted(Browser.HOSTILE);

    private static final String LAUNCHES = """
        {"code": "%1$s", "target": "gfx1100", "launches": [
          {"name": %2$s, "kernel": %2$s, "global": [64], "local": [64],
           "args": [{"type": "i32", "buffer": [0], "expect": [40]}, {"type": "i32", "value": [40]}]},
          {"name": "wrong", "kernel": %2$s, "global": [64], "local": [64],
           "args": [{"type": "i32", "buffer": [0], "expect": [0]}, {"type": "i32", "value": [9]}]},
          {"kernel": "straight", "global": [1]}]}
        """;

    private static final List<Browser.Seen> SEEN = new ArrayList<>();
    private static final List<String> PRINTED = new ArrayList<>();

    @Parameter
    Browser browser;

    @BeforeParameterizedClassInvocation
    static void visit(Browser browser, @TempDir Path folder) throws IOException, InterruptedException {
        SEEN.clear();
        PRINTED.clear();
        Files.writeString(folder.resolve("<b>.ll"), KERNELS + HungryKernel.metadata("<i>:1.cl"));
        Files.writeString(folder.resolve("<i>:1.cl"), HungryKernel.SOURCE.replace("between();", Browser.HOSTILE));
        Files.writeString(folder.resolve("bare.ll"), KERNELS.replaceAll(",? !dbg !\\d", ""));
        Invocation.in(folder, "compile", "-mcpu=gfx1100", "<b>.ll", "-o", "lines.hsaco");
        Invocation.in(folder, "compile", "-mcpu=gfx1100", "bare.ll", "-o", "bare.hsaco");
        SEEN.addAll(browser.visit(
                folder,
                page(folder, "<b>.ll", 390),
                page(folder, "lines.hsaco", 640),
                page(folder, "bare.hsaco", 1400)));
    }

    private static Browser.Visit page(Path folder, String code, int width) throws IOException {
        Files.writeString(folder.resolve("a.json"), LAUNCHES.formatted(code, new JsonPrimitive(Browser.HOSTILE)));
        PRINTED.add(Invocation.in(folder, "run", "--html", "a.json").out());
        return new Browser.Visit(Files.readString(folder.resolve("a.html")), width, "profile-visitor.js");
    }

    private static List<String> seen(String key) {
        return SEEN.stream().map(seen -> seen.get(key)).toList();
    }

    @Test
    void runsWithoutErrorsAndLoadsNothing() {
        assertThat(seen("errors")).containsOnly("");
        assertThat(seen("requests")).containsOnly("");
    }

    @Test
    void offersTheViewsThatApply() {
        assertThat(seen("tabs")).containsExactly("profile,code,spills,passes", "profile", "profile");
        assertThat(seen("hasLines")).containsExactly("true", "true", "false");
    }

    @Test
    void namesStayText() {
        assertThat(seen("name")).containsOnly(Browser.HOSTILE);
        assertThat(seen("module").getFirst()).isEqualTo("<b>.ll · gfx1100 · launch " + Browser.HOSTILE);
        assertThat(seen("intruders")).containsOnly("0");
    }

    @Test
    void agreesWithTheTerminal() {
        for (int page = 0; page < SEEN.size(); page++) {
            assertThat(PRINTED.get(page)).contains("about " + seen("cycles").get(page) + " cycles");
            String[] largest = seen("causes").get(page).split(",", -1)[1].split(" ", -1);
            assertThat(PRINTED.get(page)).containsPattern(Pattern.quote(largest[1] + "  " + largest[0]) + " ");
        }
    }

    @Test
    void leadsFromACauseToItsLine() {
        assertThat(seen("conflictLine").subList(0, 2))
                .allSatisfy(row -> assertThat(row).startsWith("3").contains("%").endsWith(Browser.HOSTILE));
    }

    @Test
    void ranksInstructions() {
        List<Double> shares = Arrays.stream(seen("shares").getLast().split(",", -1))
                .filter(share -> share.matches("[\\d.]+%"))
                .map(share -> Double.valueOf(share.replace("%", "")))
                .toList();
        assertThat(shares).hasSizeGreaterThan(2).isSortedAccordingTo(Comparator.reverseOrder());
    }

    @Test
    void drawsTheHotLoopWhereThereIsOne() {
        assertThat(seen("timeline")).allMatch(title -> title.startsWith("One trip through the hot loop"));
        assertThat(seen("legend")).allMatch(legend -> legend.contains("lds_conflicts"));
        assertThat(seen("noTimeline")).allMatch(title -> title.startsWith("There is no timeline"));
    }

    @Test
    void worksByKeyboard() {
        assertThat(seen("stepped")).allMatch(status -> status.contains(" at cycle "));
        assertThat(seen("steppedRow")).allMatch(row -> row.contains("looping"));
        assertThat(seen("zooms")).containsOnly("true");
        assertThat(seen("focus")).containsOnly("all causes");
        assertThat(seen("last")).allMatch(row -> row.endsWith("s_endpgm"));
    }

    @Test
    void tellsOfALaunchWhoseResultsAreWrong() {
        assertThat(seen("verdict")).allMatch(verdict -> verdict.contains("did not give the expected results"));
    }

    @Test
    void fitsNarrowWindowsAndHasContrast() {
        assertThat(seen("overflow")).containsOnly("0");
        assertThat(seen("weakColours")).containsOnly("");
    }
}
