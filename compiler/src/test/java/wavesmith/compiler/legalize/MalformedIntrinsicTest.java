package wavesmith.compiler.legalize;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import wavesmith.compiler.CompileException;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;

/** However a call of an intrinsic is mangled, it is compiled or refused. */
class MalformedIntrinsicTest {
    private static final int ROUNDS = 4 * Integer.getInteger("wavesmith.trials", 1);

    private static final List<String> OPERANDS = List.of(
            "i1 true",
            "i8 3",
            "i32 0",
            "i32 -1",
            "i32 77",
            "i64 -1",
            "i128 5",
            "i16 %i16",
            "i32 %i32",
            "i64 %i64",
            "half %f16",
            "float %f32",
            "bfloat 1.0",
            "double %f64",
            "ptr %flat",
            "ptr addrspace(3) %lds",
            "ptr addrspace(8) null",
            "ptr addrspace(7) poison",
            "<2 x half> %v2f16",
            "<2 x i32> %v2i32",
            "<4 x float> %v4f32",
            "<1 x i1> poison",
            "<2 x i1> poison",
            "<32 x i1> poison",
            "<3 x i8> poison",
            "<64 x i32> poison",
            "{i32, i32} poison",
            "{} poison");

    private static final List<String> GENERAL = List.of(
            "call <2 x half> @llvm.ldexp(<2 x half> %v2f16, <2 x i32> %v2i32)",
            "call {float, i32} @llvm.frexp(float %f32)",
            "call float @llvm.powi(float %f32, i32 %i32)",
            "call i32 @llvm.ctlz(i32 %i32, i1 true)",
            "call i32 @llvm.ucmp(i64 %i64, i64 %i64)",
            "call i1 @llvm.is.fpclass(float %f32, i32 77)",
            "call i64 @llvm.lround(double %f64)",
            "call ptr @llvm.ptrmask(ptr %flat, i64 %i64)",
            "call float @llvm.vector.reduce.fadd(float %f32, <4 x float> %v4f32)",
            "call void @llvm.memmove(ptr %flat, ptr addrspace(3) %lds, i32 %i32, i1 false)",
            "call void @llvm.memset(ptr %flat, i8 3, i64 77, i1 true)",
            "call void @llvm.masked.store(<2 x i32> %v2i32, ptr %flat, <2 x i1> poison)",
            "call float @llvm.experimental.constrained.fadd(float %f32, float %g32, metadata !\"round.dynamic\")",
            "call void @llvm.set.rounding(i32 %i32)",
            "call float @llvm.amdgcn.fmed3(float %f32, float %f32, float %g32)",
            "call {float, i1} @llvm.amdgcn.div.scale(float %f32, float %g32, i1 true)",
            "call i32 @llvm.amdgcn.ubfe(i32 %i32, i32 0, i32 77)",
            "call i64 @llvm.amdgcn.icmp(i32 %i32, i32 %j32, i32 33)",
            "call i1 @llvm.amdgcn.inverse.ballot(i64 %i64)",
            "call i32 @llvm.amdgcn.readlane(i32 %i32, i32 0)",
            "call i32 @llvm.amdgcn.strict.wwm(i32 %i32)",
            "call i32 @llvm.amdgcn.wave.reduce.add(i32 %i32, i32 0)",
            "call i32 @llvm.amdgcn.s.buffer.load(<4 x i32> %v4i32, i32 %i32, i32 0)",
            "call void @llvm.amdgcn.s.sendmsg(i32 1, i32 %i32)",
            "call float @llvm.amdgcn.global.atomic.fadd(ptr addrspace(1) %global, float %f32)",
            "call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr %flat, i16 %i16, i64 %i64, i32 %i32)");

    @Test
    void isNeverAnInternalFault() throws IOException {
        Random random = new Random(1);
        List<String> faults = new ArrayList<>();
        int refusals = 0;
        for (String target : List.of("gfx950", "gfx1100")) {
            List<String> statements = new ArrayList<>(GENERAL);
            WitnessTest.listed(target).forEach(listed -> statements.add(listed.statement()));
            for (int i = 0; i < ROUNDS * statements.size(); i++) {
                String statement = mangle(statements.get(i / ROUNDS), random);
                try {
                    Compiler.forTarget(target)
                            .verifying()
                            .compile(Source.of("test.ll", WitnessTest.function(0, statement)));
                } catch (CompileException _) {
                    refusals++;
                } catch (RuntimeException fault) {
                    faults.add(target + ": " + statement + ": " + fault);
                }
            }
        }
        assertThat(String.join("\n", faults)).isEmpty();
        assertThat(refusals).isPositive();
    }

    private static String typeOf(String operand) {
        return operand.substring(0, operand.lastIndexOf(' '));
    }

    private static String mangle(String call, Random random) {
        int name = call.indexOf(" @");
        int open = call.indexOf('(', name);
        String result = call.substring("call ".length(), name);
        List<String> operands = new ArrayList<>(
                List.of(call.substring(open + 1, call.length() - 1).split(", ", -1)));
        String other = OPERANDS.get(random.nextInt(OPERANDS.size()));
        int position = random.nextInt(operands.size());
        String replaced = typeOf(operands.get(position));
        switch (random.nextInt(6)) {
            case 0 -> operands.remove(position);
            case 1 -> result = typeOf(other);
            case 2, 3 -> operands.set(position, other);
            default -> {
                operands.replaceAll(
                        operand -> typeOf(operand).equals(replaced) && operand.contains("%") ? other : operand);
                result = result.equals(replaced) ? typeOf(other) : result;
            }
        }
        return "call " + result + call.substring(name, open) + "(" + String.join(", ", operands) + ")";
    }
}
