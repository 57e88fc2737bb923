package wavesmith.compiler.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.compiler.harness.Execution;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Launch;

/** Runs functions under their own float modes and under their callers'. */
class FloatModesTest {
    private static final String KEEP = "denormal_fpenv(ieee)";
    private static final String FLUSH = "denormal_fpenv(preservesign)";
    private static final String DYNAMIC = "\"denormal-fp-math\"=\"dynamic\"";
    private static final int LANES = 1024;

    /** Halves a denormal before a call, in the callee, and after the call. */
    private static final String HALVING = """
        @pointer = addrspace(1) global ptr @halve
        define internal float @halve(float %x) CALLEE {
          %half = fmul float %x, 0.5
          ret float %half
        }
        define amdgpu_kernel void @k(ptr addrspace(1) %p) KERNEL {
          %x = load <3 x float>, ptr addrspace(1) %p, align 4
          %a = extractelement <3 x float> %x, i32 0
          %b = extractelement <3 x float> %x, i32 1
          %loaded = load ptr, ptr addrspace(1) @pointer
          %before = fmul float %a, 0.5
          %within = call float TARGET(float %b)
          %c = extractelement <3 x float> %x, i32 2
          %after = fmul float %c, 0.5
          %v0 = insertelement <3 x float> poison, float %before, i32 0
          %v1 = insertelement <3 x float> %v0, float %within, i32 1
          %v2 = insertelement <3 x float> %v1, float %after, i32 2
          store <3 x float> %v2, ptr addrspace(1) %p, align 4
          ret void
        }
        """;

    private static final String ARITHMETIC = """
        define TYPE @f(TYPE %a, TYPE %b) noinline CALLEE {
          %r = OPERATION
          ret TYPE %r
        }
        define amdgpu_kernel void @k(ptr addrspace(1) %as, ptr addrspace(1) %bs) KERNEL {
          %lane = call i32 @llvm.amdgcn.workitem.id.x()
          %pa = getelementptr TYPE, ptr addrspace(1) %as, i32 %lane
          %pb = getelementptr TYPE, ptr addrspace(1) %bs, i32 %lane
          %a = load TYPE, ptr addrspace(1) %pa
          %b = load TYPE, ptr addrspace(1) %pb
          %r = call TYPE @f(TYPE %a, TYPE %b)
          store TYPE %r, ptr addrspace(1) %pa
          ret void
        }
        """;

    private static int[] halve(String target, String kernel, String callee, String called) {
        int[] bits = {8, 8, 8};
        String ir = HALVING.replace("KERNEL", kernel).replace("CALLEE", callee).replace("TARGET", called);
        Execution.launch(ir, target, Launch.of("k").global(1).local(1).arguments(Argument.buffer(bits)));
        return bits;
    }

    @ParameterizedTest
    @CsvSource({"gfx900, @halve", "gfx942, %loaded", "gfx1030, @halve", "gfx1100, %loaded", "gfx1201, @halve"})
    void eachFunctionHasItsOwnMode(String target, String called) {
        assertThat(halve(target, FLUSH, "alwaysinline", called)).containsExactly(0, 4, 0);
        assertThat(halve(target, KEEP, FLUSH, called)).containsExactly(4, 0, 4);
        assertThat(halve(target, FLUSH, DYNAMIC, called)).containsExactly(0, 0, 0);
        assertThat(halve(target, KEEP, DYNAMIC, called)).containsExactly(4, 4, 4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\"amdgpu-dx10-clamp\"=\"true\""})
    void aCalleeClampsNanWhateverItsKernelDoes(String callee) {
        float[] values = {Float.NaN, 2};
        String clamp = "call float @llvm.minnum(float %low, float 1.0)";
        String ir = arithmetic("float", clamp, "\"amdgpu-dx10-clamp\"=\"false\"", callee)
                .replaceFirst("  %r =", "  %low = call float @llvm.maxnum(float %a, float 0.0)\n  %r =");
        launch(ir, 2, Argument.buffer(values), Argument.buffer(new float[2]));
        assertThat(values).containsExactly(0, 1);
    }

    private static String arithmetic(String type, String operation, String kernel, String callee) {
        return ARITHMETIC
                .replace("OPERATION", operation)
                .replace("TYPE", type)
                .replace("KERNEL", kernel)
                .replace("CALLEE", callee);
    }

    private static void launch(String ir, int lanes, Argument... arguments) {
        Execution.launch(
                ir, "gfx1100", Launch.of("k").global(lanes).local(lanes).arguments(arguments));
    }

    private static float flushed(float value, boolean flushes) {
        return flushes && Math.abs(value) < Float.MIN_NORMAL ? Math.copySign(0, value) : value;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void dynamicQuotientsAndRootsAreRoundedCorrectly(boolean flushes) {
        Random random = new Random(1);
        float[] a = new float[LANES];
        float[] b = new float[LANES];
        float[] quotients = new float[LANES];
        float[] roots = new float[LANES];
        for (int i = 0; i < LANES; i++) {
            a[i] = Float.intBitsToFloat(random.nextInt(i % 4 == 0 ? 255 << 23 : 40 << 23));
            b[i] = Float.intBitsToFloat(random.nextInt(255 << 23));
            quotients[i] = flushed(flushed(a[i], flushes) / flushed(b[i], flushes), flushes);
            roots[i] = (float) Math.sqrt(flushed(a[i], flushes));
        }
        String kernel = flushes ? FLUSH : KEEP;
        float[] results = a.clone();
        launch(
                arithmetic("float", "fdiv float %a, %b", kernel, DYNAMIC),
                LANES,
                Argument.buffer(results),
                Argument.buffer(b));
        assertThat(results).isEqualTo(quotients);
        launch(
                arithmetic("float", "call float @llvm.sqrt(float %a)", kernel, DYNAMIC),
                LANES,
                Argument.buffer(a),
                Argument.buffer(b));
        assertThat(a).isEqualTo(roots);
    }

    @Test
    void tinyDoublesDivideCorrectlyWhereDenormalsAreFlushed() {
        Random random = new Random(2);
        double[] a = new double[LANES];
        double[] b = new double[LANES];
        double[] quotients = new double[LANES];
        for (int i = 0; i < LANES; i++) {
            a[i] = Math.scalb(1 + random.nextDouble(), random.nextInt(-975, -960));
            b[i] = 1 + random.nextDouble();
            quotients[i] = a[i] / b[i];
        }
        launch(arithmetic("double", "fdiv double %a, %b", FLUSH, FLUSH), LANES, Argument.buffer(a), Argument.buffer(b));
        assertThat(a).isEqualTo(quotients);
    }
}
