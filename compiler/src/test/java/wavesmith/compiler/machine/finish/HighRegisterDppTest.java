package wavesmith.compiler.machine.finish;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.compiler.harness.Execution;

class HighRegisterDppTest {
    private static final int VALUES = 150;
    private static final int LANES = 8;

    /** Each value is its lane's number, and is multiplied by its neighbour's while all others are alive. */
    @ParameterizedTest
    @ValueSource(strings = {"gfx1100", "gfx1201"})
    void aHalfAboveV127IsReadFromAnotherLane(String target) {
        StringBuilder loads = new StringBuilder();
        StringBuilder products = new StringBuilder();
        for (int i = 0; i < VALUES; i++) {
            loads.append("%v# = load volatile i32, ptr addrspace(5) %cell\n".replace("#", "" + i));
            products.append("""
                %n# = call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %v#, i32 177, i32 15, i32 15, i1 true)
                %a# = trunc i32 %n# to i16
                %b# = trunc i32 %v# to i16
                %c# = bitcast i16 %a# to half
                %d# = bitcast i16 %b# to half
                %p# = fmul half %c#, %d#
                %e# = fptoui half %p# to i32
                %s@ = add i32 %s#, %e#
                store volatile i32 %s@, ptr addrspace(5) %cell
                """.replace("%s@", "%s" + (i + 1)).replace("#", "" + i));
        }
        String ir = """
            define i32 @f(i32 %x) {
              %cell = alloca i32, addrspace(5)
              %half = uitofp i32 %x to half
              %bits = bitcast half %half to i16
              %word = zext i16 %bits to i32
              %s0 = add i32 0, 0
              store volatile i32 %word, ptr addrspace(5) %cell
            """ + loads + products + "ret i32 %s" + VALUES + "\n}\n";
        assertThat(Compiler.forTarget(target).compileToAssembly(Source.of("test.ll", ir)))
                .contains("v_mul_f16_e64_dpp");
        int[] sums = Execution.values(ir, target, LANES);
        for (int lane = 0; lane < LANES; lane++) {
            assertThat(sums[lane]).isEqualTo(VALUES * lane * (lane ^ 1));
        }
    }
}
