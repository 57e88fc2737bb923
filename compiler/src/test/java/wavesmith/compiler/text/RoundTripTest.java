package wavesmith.compiler.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.isa.Target;

class RoundTripTest {
    private static final String MODULE = """
        @table = addrspace(4) constant [2 x ptr] [ptr @"odd name", ptr null]
        @shared = internal addrspace(3) global [8 x float] poison
        define {i32, <2 x half>} @"odd name"(ptr addrspace(5) byval([3 x i8]) %p, i64 inreg %n) noinline {
          %v = load <2 x half>, ptr addrspace(5) %p
          %s = shufflevector <2 x half> %v, <2 x half> splat (half 1.0), <2 x i32> <i32 3, i32 0>
          %r = insertvalue {i32, <2 x half>} {i32 100000, <2 x half> poison}, <2 x half> %s, 1
          ret {i32, <2 x half>} %r
        }
        define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, i32 %n) {
        entry:
          %slot = alloca [3 x i8], addrspace(5)
          %lane = call i32 @llvm.amdgcn.workitem.id.x()
          switch i32 %lane, label %done [i32 1, label %loop  i32 -7, label %loop]
        loop:
          %i = phi i32 [0, %entry], [0, %entry], [%j, %loop]
          %j = atomicrmw add ptr addrspace(1) %out, i32 %i syncscope("agent") acq_rel
          %f = load volatile float, ptr addrspace(3) getelementptr (float, ptr addrspace(3) @shared, i32 2)
          %c = fcmp nnan ult float %f, 2.5
          br i1 %c, label %loop, label %done
        done:
          %r = call {i32, <2 x half>} @"odd name"(ptr addrspace(5) byval([3 x i8]) %slot, i64 inreg -1)
          %x = extractvalue {i32, <2 x half>} %r, 0
          %y = call i32 asm "v_add_f32 $0, $1, $2\\0A; \\22sum\\22", "=&v,0,s,~{v9}"(i32 %x, i32 %n)
          store i32 %y, ptr addrspace(1) %out
          ret void
        }
        """;

    @ParameterizedTest
    @ValueSource(strings = {"gfx1100", "gfx942"})
    void theTextAfterEveryPassParsesBackToItself(String target) {
        List<String> all = new ArrayList<>();
        Compiler.forTarget(target).printingAfter("all", all::add).compile(Source.of("test.ll", MODULE));
        // From then on the text is assembly.
        List<String> texts =
                all.stream().takeWhile(text -> !text.startsWith("; after emit")).toList();
        assertThat(texts).hasSizeGreaterThan(20);
        for (String text : texts) {
            String printed = text.substring(text.indexOf('\n') + 1);
            String again = IrPrinter.print(IrParser.parse(printed, Target.named(target)));
            assertThat(renamed(again)).isEqualTo(renamed(printed));
        }
    }

    /** Numbers the values of each function in the order in which they appear. */
    private static String renamed(String text) {
        Map<String, Integer> numbers = new HashMap<>();
        return Pattern.compile("%\\d+|b0:").matcher(text).replaceAll(match -> {
            if (match.group().equals("b0:")) {
                numbers.clear();
            }
            return "%" + numbers.computeIfAbsent(match.group(), _ -> numbers.size());
        });
    }
}
