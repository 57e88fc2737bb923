package wavesmith.compiler.machine.select;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.LongBinaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;

/** Uniform 64-bit work stays on the scalar unit, and gives the right values. */
class ScalarPairsTest {
    private static final long[] NUMBERS = {1, 7, 0xffffffffL, 1L << 32, (1L << 32) + 7, 5L << 40, Long.MIN_VALUE, -1};

    /** Each workgroup takes one pair of the numbers. */
    private static final String KERNEL = """
        target triple = "amdgcn-amd-amdhsa"
        declare i32 @llvm.amdgcn.workgroup.id.x()
        define amdgpu_kernel void @k(ptr addrspace(1) %numbers, ptr addrspace(1) %out) {
          %group = call i32 @llvm.amdgcn.workgroup.id.x()
          %i = lshr i32 %group, 3
          %j = and i32 %group, 7
          %first = getelementptr i64, ptr addrspace(1) %numbers, i32 %i
          %second = getelementptr i64, ptr addrspace(1) %numbers, i32 %j
          %x = load i64, ptr addrspace(1) %first
          %y = load i64, ptr addrspace(1) %second
        BODY
          %place = getelementptr i64, ptr addrspace(1) %out, i32 %group
          store i64 %result, ptr addrspace(1) %place
          ret void
        }
        """;

    private static void check(String target, String body, LongBinaryOperator wanted) {
        Source source = Source.of("case.ll", KERNEL.replace("BODY", body));
        Compiler compiler = Compiler.forTarget(target).verifying();
        assertThat(compiler.compileToAssembly(source)).doesNotContain("v_cmp", "v_cndmask", "v_mad_", "v_mul_hi");
        long[] out = new long[NUMBERS.length * NUMBERS.length];
        Emulator.load(compiler.compile(source).codeObject())
                .run(Launch.of("k")
                        .global(out.length)
                        .local(1)
                        .arguments(Argument.buffer(NUMBERS.clone()), Argument.buffer(out)));
        for (int i = 0; i < out.length; i++) {
            assertThat(out[i])
                    .as("%s, pair %d", body, i)
                    .isEqualTo(wanted.applyAsLong(NUMBERS[i >> 3], NUMBERS[i & 7]));
        }
    }

    private static String choice(String predicate) {
        return "%holds = icmp " + predicate + " i64 %x, %y\n%result = select i1 %holds, i64 %x, i64 3";
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx942", "gfx1100", "gfx1201"})
    void unsignedOrder(String target) {
        check(target, choice("ult"), (x, y) -> Long.compareUnsigned(x, y) < 0 ? x : 3);
        check(target, choice("ule"), (x, y) -> Long.compareUnsigned(x, y) <= 0 ? x : 3);
        check(target, choice("ugt"), (x, y) -> Long.compareUnsigned(x, y) > 0 ? x : 3);
        check(target, choice("uge"), (x, y) -> Long.compareUnsigned(x, y) >= 0 ? x : 3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx1100", "gfx1201"})
    void division(String target) {
        check(target, "%result = udiv i64 %x, %y", Long::divideUnsigned);
        check(target, "%result = urem i64 %x, %y", Long::remainderUnsigned);
    }
}
