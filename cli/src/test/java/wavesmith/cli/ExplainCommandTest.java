package wavesmith.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.KernelResources;
import wavesmith.compiler.Source;
import wavesmith.compiler.report.Explainer;
import wavesmith.compiler.report.FunctionReport;
import wavesmith.compiler.report.RegisterKind;
import wavesmith.compiler.report.Report;
import wavesmith.compiler.report.SpilledValue;
import wavesmith.compiler.report.SpilledValue.Cause;
import wavesmith.compiler.report.SpilledValue.Home;

class ExplainCommandTest {
    private static final String SMALL_GROUPS = "\"amdgpu-flat-work-group-size\"=\"1,256\"";

    @TempDir
    Path folder;

    private Invocation explain(String ir, String... arguments) throws IOException {
        Files.writeString(folder.resolve("k.ll"), ir);
        return Invocation.in(
                folder,
                Stream.concat(Stream.of("explain"), Stream.of(arguments)).toArray(String[]::new));
    }

    private JsonObject figures(String ir, String target, int dynamicLds) throws IOException {
        Invocation result = explain(ir, "--json", "-mcpu=" + target, "--dynamic-lds=" + dynamicLds, "k.ll");
        assertThat(result.err()).isEmpty();
        return JsonParser.parseString(result.out())
                .getAsJsonObject()
                .getAsJsonArray("kernels")
                .get(0)
                .getAsJsonObject();
    }

    private static Report report(String ir, String target) {
        return Explainer.explain(Compiler.forTarget(target), "k.ll", ir.getBytes(UTF_8), 0, false);
    }

    @Test
    void printsATable() throws IOException {
        String ir = HungryKernel.module(70, SMALL_GROUPS + " \"target-cpu\"=\"gfx942\"");
        assertThat(explain(ir, "k.ll").out())
                .startsWith("k.ll: hungry (gfx942, wave64, workgroups of up to 256)\n")
                .contains("  VGPRs        71   7 waves  at most 71 live, at /elsewhere/hungry.cl:2\n")
                .contains("  Occupancy is 7 of 8 waves per SIMD, limited by VGPRs.\n")
                .contains("  7 VGPRs fewer would give 8 waves.\n");
    }

    @Test
    void promisesNoWavesForRegistersThatAlreadySpill() throws IOException {
        assertThat(explain(HungryKernel.module(140, ""), "-mcpu=gfx906", "k.ll").out())
                .contains("VGPRs spill", "and spill more")
                .doesNotContain("fewer would give");
    }

    @Test
    void theKeysAreThoseThatScriptsRelyOn() throws IOException {
        JsonObject kernel = figures(HungryKernel.module(70, SMALL_GROUPS), "gfx942", 0);
        assertThat(kernel.keySet())
                .containsAll(
                        List.of(("name wave_size max_workgroup_size vgprs agprs sgprs peak_live_vgprs peak_live_agprs"
                                        + " peak_live_sgprs spilled_vgprs spilled_sgprs lds_bytes uses_dynamic_lds"
                                        + " dynamic_lds_bytes scratch_bytes uses_dynamic_stack instructions code_bytes occupancy"
                                        + " max_occupancy")
                                .split(" ", -1)));
        assertThat(kernel.get("occupancy_by")).hasToString("{\"vgprs\":7,\"sgprs\":8,\"lds\":8,\"waves_per_eu\":8}");
        assertThat(kernel.get("limited_by")).hasToString("[\"vgprs\"]");
        assertThat(kernel.get("next"))
                .hasToString("{\"occupancy\":8,\"fewer_vgprs\":7,\"fewer_sgprs\":0,\"fewer_lds_bytes\":0}");
    }

    @ParameterizedTest
    @CsvSource({"gfx906, 50", "gfx942, 100", "gfx1030, 100", "gfx1100, 130"})
    void savingJustTheRegistersThatItNamesGainsTheWaves(String target, int values) throws IOException {
        JsonObject kernel = figures(HungryKernel.module(values, SMALL_GROUPS), target, 0);
        JsonObject next = kernel.getAsJsonObject("next");
        int fewer = next.get("fewer_vgprs").getAsInt();
        assertThat(List.of(0, fewer - 1, fewer).stream()
                        .map(saved -> resources(values - saved, target).occupancy()))
                .containsExactly(
                        kernel.get("occupancy").getAsInt(),
                        kernel.get("occupancy").getAsInt(),
                        next.get("occupancy").getAsInt());
    }

    private static KernelResources resources(int values, String target) {
        return Compiler.forTarget(target)
                .compile(Source.of("k.ll", HungryKernel.module(values, SMALL_GROUPS)))
                .kernels()
                .getFirst();
    }

    @Test
    void namesTheOtherLimits() throws IOException {
        JsonObject byLds = figures(HungryKernel.module(4, SMALL_GROUPS), "gfx942", 40_000);
        assertThat(byLds.get("limited_by")).hasToString("[\"lds\"]");
        assertThat(byLds.getAsJsonObject("next").get("fewer_lds_bytes").getAsInt())
                .isEqualTo(40_000 - 65_536 / 2);

        JsonObject byAttribute =
                figures(HungryKernel.module(4, SMALL_GROUPS + " \"amdgpu-waves-per-eu\"=\"1,3\""), "gfx942", 0);
        assertThat(byAttribute.get("occupancy").getAsInt()).isEqualTo(3);
        assertThat(byAttribute.get("limited_by")).hasToString("[\"waves_per_eu\"]");
        assertThat(byAttribute.get("next").isJsonNull()).isTrue();

        String whole = HungryKernel.module(100, "!reqd_work_group_size !{i32 1024, i32 1, i32 1}");
        assertThat(figures(whole, "gfx942", 0)
                        .getAsJsonObject("next")
                        .get("occupancy")
                        .getAsInt())
                .isEqualTo(8);
    }

    @ParameterizedTest
    @CsvSource({"gfx1100, SCRATCH, scratch_store, scratch_load", "gfx908, AGPRS, v_accvgpr_write, v_accvgpr_read"})
    void tellsWhichValuesWereSpilledAndWhy(String target, Home home, String store, String reload) {
        String ir = HungryKernel.module(40, "\"amdgpu-num-vgpr\"=\"32\"");
        FunctionReport function = report(ir, target).functions().getFirst();
        assertThat(function.peak(RegisterKind.VGPR).vgprs()).isEqualTo(41);
        assertThat(function.spills()).hasSizeGreaterThanOrEqualTo(9);
        for (SpilledValue spill : function.spills()) {
            assertThat(List.<Object>of(spill.cause(), spill.home(), spill.pressure()))
                    .containsExactly(Cause.PRESSURE, home, 41);
            String value = ir.lines()
                    .toList()
                    .get(spill.provenance().irLine() - 1)
                    .strip()
                    .split(" ", 2)[0];
            int use = function.code().get(spill.nextUse()).provenance().irLine();
            assertThat(ir.lines().toList().get(use - 1)).contains("store volatile i32 " + value + ",");
            assertThat(spill.stores())
                    .singleElement()
                    .matches(line -> function.code().get(line).text().startsWith(store));
            assertThat(spill.reloads())
                    .singleElement()
                    .matches(line -> function.code().get(line).text().startsWith(reload));
        }
        List<String> listed =
                function.code().stream().map(line -> "\t" + line.text()).toList();
        assertThat(Compiler.forTarget(target)
                        .compileToAssembly(Source.of("k.ll", ir))
                        .lines())
                .containsSubsequence(listed);
    }

    @Test
    void blamesACallForWhatDoesNotSurviveIt() {
        String ir = HungryKernel.function("hungry", 130, "call void @outside()", SMALL_GROUPS)
                + "declare void @outside()\n" + HungryKernel.metadata("a.cl");
        FunctionReport function = report(ir, "gfx1100").functions().getFirst();
        assertThat(function.spills().stream().filter(spill -> spill.kind() == RegisterKind.VGPR))
                .isNotEmpty()
                .allMatch(spill -> spill.cause() == Cause.CALL)
                .allMatch(spill -> function.code().get(spill.place()).text().startsWith("s_swappc"));
    }

    @Test
    void thePageIsNamedInManyWaysAndNeverReplacesAnInput() throws IOException {
        String ir = HungryKernel.module(4, "\"target-cpu\"=\"gfx1100\"");
        Files.writeString(folder.resolve("hungry.cl"), HungryKernel.SOURCE);
        assertThat(explain(ir, "--html", "k.ll").err())
                .isEqualTo("wrote k.html, with the text of /elsewhere/hungry.cl\n");
        assertThat(explain(ir, "k.ll", "--html", "a.html", "--no-source").err()).isEqualTo("wrote a.html\n");
        assertThat(explain(ir, "k.ll", "--html", "-o", "-").out())
                .isEqualTo(Files.readString(folder.resolve("k.html")));
        assertThat(explain(ir, "--html", "k.ll", "hungry.cl").status()).isEqualTo(Main.WRONG_USAGE);
        assertThat(explain(ir, "k.ll", "--html", "-o", "k.ll").status()).isEqualTo(Main.WRONG_USAGE);
        assertThat(folder.resolve("k.ll")).hasContent(ir);
    }

    @Test
    void badInputGetsOneError() throws IOException {
        String ir = HungryKernel.module(4, "");
        assertThat(explain(ir, "k.ll").err()).startsWith("k.ll: error: this IR names no processor");
        assertThat(explain("define oops", "k.ll").err()).startsWith("k.ll:1:8: error: ");
        assertThat(explain(ir, "-mcpu=gfx942", "--dynamic-lds=2147483647", "k.ll")
                        .err())
                .contains("but gfx942 has 65536");
        assertThat(explain(ir, "-mcpu=gfx1", "k.ll").status()).isEqualTo(Main.WRONG_USAGE);
        assertThat(explain(ir, "--html").status()).isEqualTo(Main.WRONG_USAGE);
        assertThat(explain("", "-mcpu=gfx942", "k.ll", "--json", "--html").status())
                .isEqualTo(Main.WRONG_USAGE);
    }
}
