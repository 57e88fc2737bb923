package wavesmith.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.compiler.harness.Execution;
import wavesmith.compiler.settings.SubtargetFeatures;
import wavesmith.isa.IsaExtension;
import wavesmith.testing.LlvmTool;

class TargetFeaturesTest {
    /** Has work for packed arithmetic, a dot product, a choice of bytes, pairs and a three-input truth table. */
    private static final String BUSY = """
        define i32 @f(i32 %x) FEATURES {
          %bytes = mul i32 %x, 16909060
          %low = and i32 %bytes, 255
          %above = lshr i32 %bytes, 8
          %next = and i32 %above, 255
          %square = mul i32 %low, %low
          %other = mul i32 %next, %next
          %upper = lshr i32 %bytes, 16
          %third = and i32 %upper, 255
          %top = lshr i32 %bytes, 24
          %more = mul i32 %third, %third
          %last = mul i32 %top, %top
          %two = add i32 %square, %other
          %three = add i32 %two, %more
          %dot = add i32 %three, %last
          %a = uitofp i32 %dot to float
          %b = uitofp i32 %x to float
          %one = insertelement <2 x float> poison, float %a, i32 0
          %both = insertelement <2 x float> %one, float %b, i32 1
          %twice = fmul <2 x float> %both, %both
          %sum = fadd <2 x float> %twice, %both
          %c = extractelement <2 x float> %sum, i32 0
          %d = extractelement <2 x float> %sum, i32 1
          %i = bitcast float %c to i32
          %j = bitcast float %d to i32
          %k = add i32 %top, %j
          %masked = and i32 %i, %k
          %result = xor i32 %masked, %bytes
          ret i32 %result
        }
        """;

    private static String with(String features, String ir) {
        return ir.replace("FEATURES", "\"target-features\"=\"" + features + "\"");
    }

    private static String assembly(String target, String attributes, String ir) {
        return Compiler.forTarget(target)
                .withAttributes(attributes)
                .verifying()
                .compileToAssembly(Source.of("f.ll", ir));
    }

    @ParameterizedTest
    @CsvSource({
        "gfx950, packed-fp32-ops, v_pk_",
        "gfx950, bitop3-insts, v_bitop3",
        "gfx906, sdwa, _sdwa",
        "gfx1100, dot7-insts, v_dot4",
        "gfx1201, vopd, v_dual_"
    })
    void whatIsTurnedOffStaysOff(String target, String feature, String instruction) {
        String off = with("-" + feature, BUSY);
        String on = with("-" + feature + ",+" + feature, BUSY);
        assertThat(assembly(target, "", on)).contains(instruction);
        assertThat(assembly(target, "", off)).doesNotContain(instruction);
        assertThat(assembly(target, "-" + feature, on)).doesNotContain(instruction);
        assertThat(Execution.values(off, target, 8)).isEqualTo(Execution.values(on, target, 8));
    }

    @Test
    void itStaysOffForAFunctionThatWouldBeInlinedAndOnForOthers() {
        String caller = BUSY.replace("@f", "@g")
                .replace("FEATURES", "")
                .replace("ret i32 %result", "%called = call i32 @f(i32 %result)\nret i32 %called");
        String callee = with("-packed-fp32-ops", BUSY)
                .replace("define", "define internal")
                .replace("%x) ", "%x) alwaysinline ");
        String[] bodies = assembly("gfx950", "", callee + caller).split("\ng:", -1);
        assertThat(bodies[0]).contains("\nf:").doesNotContain("v_pk_");
        assertThat(bodies[1]).containsOnlyOnce("v_pk_mul_f32");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        gfx1100 | -dot7-insts | i32 @llvm.amdgcn.udot4(i32 %x, i32 %x, i32 0, i1 false)
        gfx90a  | -mai-insts  | <4 x i32> @llvm.amdgcn.mfma.i32.4x4x4i8(i32 %x, i32 %x, <4 x i32> poison, i32 0, i32 0, i32 0)
        gfx1030 | -dpp        | i32 @llvm.amdgcn.update.dpp.i32(i32 %x, i32 %x, i32 27, i32 15, i32 15, i1 false)
        gfx942  | -sdwa       | float @llvm.amdgcn.cvt.f32.fp8(i32 %x, i32 1)
        """)
    void aNeedForItIsRefusedByName(String target, String feature, String call) {
        String type = call.substring(0, call.indexOf(" @"));
        String ir = "define %1$s @f(i32 %%x) FEATURES {\n%%y = call %2$s\nret %1$s %%y\n}".formatted(type, call);
        assertThatExceptionOfType(CompileException.class)
                .isThrownBy(() -> assembly(target, "", with(feature, ir)))
                .withMessageContaining("f.ll:2:")
                .withMessageContaining(target + " with " + feature);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        +tgsplit               | +tgsplit is not supported
        +dpp,+precise-memory   | +precise-memory is not supported
        -unaligned-access-mode | -unaligned-access-mode is not supported
        -16-bit-insts          | -16-bit-insts is not supported
        +lazy-stores           | unknown attribute '+lazy-stores'
        """)
    void whatCannotBeHonouredIsRefusedInBothPlaces(String features, String cause) {
        assertThatExceptionOfType(CompileException.class)
                .isThrownBy(() -> assembly("gfx942", "", with(features, BUSY)))
                .withMessageContaining("f.ll:1:")
                .withMessageContaining(cause);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Compiler.forTarget("gfx942").withAttributes(features))
                .withMessageContaining(cause);
    }

    @Test
    void harmlessFeaturesChangeNothing() {
        String features = "+tgsplit,-tgsplit,-real-true16,+gfx12-insts,-promote-alloca,-mad-intra-fwd-bug,+dpp";
        assertThat(assembly("gfx1100", features, with(features, BUSY)))
                .isEqualTo(assembly("gfx1100", "", with("", BUSY)));
    }

    @Test
    void everyFeatureOfLlvmIsKnown() {
        String help = LlvmTool.LLC.run("", "-mtriple=amdgcn", "-mattr=help").errors();
        List<String> names = Pattern.compile("\n  (\\S+) +- ")
                .matcher(help.substring(help.indexOf("Available features")))
                .results()
                .map(line -> line.group(1))
                .toList();
        assertThat(names.stream().filter(name -> !isAccepted("+" + name)))
                .containsExactlyInAnyOrder("precise-memory", "tgsplit", "wavefrontsize16");
        for (IsaExtension extension : IsaExtension.values()) {
            // LLVM 23 has given this one a name.
            assertThat(names.contains(extension.toString()) || extension == IsaExtension.V_MOV_B64_INST)
                    .as("%s", extension)
                    .isTrue();
        }
    }

    private static boolean isAccepted(String entry) {
        try {
            return SubtargetFeatures.parse(entry).turnedOff().isEmpty();
        } catch (IllegalArgumentException _) {
            return false;
        }
    }
}
