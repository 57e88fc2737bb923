package wavesmith.compiler.abi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import wavesmith.compiler.CompileException;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Target;

/** Executes what each generation does in a way of its own: the stack, the ids, and work on the scalar unit. */
class GenerationsTest {
    static List<Target> targets() {
        return Stream.of(
                        "700",
                        "803",
                        "900",
                        "908",
                        "90a",
                        "950",
                        "1010",
                        "1030",
                        "1100",
                        "1150",
                        "1201",
                        "9-generic",
                        "12-generic")
                .map(name -> Target.named("gfx" + name))
                .toList();
    }

    private static void run(Target target, String ir, Launch launch) {
        byte[] code = Compiler.forTarget(target.name())
                .verifying()
                .compile(Source.of("test.ll", ir))
                .codeObject();
        Emulator.load(code).run(launch);
    }

    private static void assertUses(Target target, String ir, int... opcodes) {
        String text = Compiler.forTarget(target.name()).compileToAssembly(Source.of("test.ll", ir));
        for (int id : opcodes) {
            if (target.has(Opcode.of(id))) {
                assertThat(text).contains(Opcode.of(id).mnemonic(target) + " ");
            }
        }
    }

    /** The barrier keeps all waves alive at once, so waves that shared a stack would see each other's values. */
    @ParameterizedTest
    @MethodSource("targets")
    void eachWaveHasItsOwnStackAlsoThroughFlatPointersAndCalls(Target target) {
        String ir = """
            define internal i32 @sum(ptr %values, i32 %n) noinline {
              %empty = icmp eq i32 %n, 0
              br i1 %empty, label %none, label %more
            more:
              %m = sub i32 %n, 1
              %rest = call i32 @sum(ptr %values, i32 %m)
              %p = getelementptr i32, ptr %values, i32 %m
              %v = load volatile i32, ptr %p
              %tripled = mul i32 %rest, 3
              %all = xor i32 %tripled, %v
              ret i32 %all
            none:
              ret i32 0
            }
            define amdgpu_kernel void @k(ptr addrspace(1) %out) {
              %big = alloca [1500 x i32], addrspace(5)
              %id = call i32 @llvm.amdgcn.workitem.id.x()
              %first = getelementptr i32, ptr addrspace(5) %big, i32 1400
              %second = getelementptr i32, ptr addrspace(5) %big, i32 1401
              store volatile i32 %id, ptr addrspace(5) %first
              store volatile i32 7, ptr addrspace(5) %second
              call void @llvm.amdgcn.s.barrier()
              %flat = addrspacecast ptr addrspace(5) %first to ptr
              %r = call i32 @sum(ptr %flat, i32 2)
              %p = getelementptr i32, ptr addrspace(1) %out, i32 %id
              store i32 %r, ptr addrspace(1) %p
              ret void
            }
            """;
        int[] out = new int[192];
        run(target, ir, Launch.of("k").global(192).local(192).arguments(Argument.buffer(out)));
        assertThat(out)
                .isEqualTo(IntStream.range(0, 192).map(id -> (3 * id) ^ 7).toArray());
    }

    @ParameterizedTest
    @MethodSource("targets")
    void kernelsAndFunctionsSeeAllSixIds(Target target) {
        StringBuilder body = new StringBuilder("%v0 = add i32 0, 0\n");
        for (int i = 0; i < 6; i++) {
            body.append("%%i%d = call i32 @llvm.amdgcn.%s.id.%c()\n"
                    .formatted(i, i < 3 ? "workgroup" : "workitem", "xyz".charAt(i % 3)));
            body.append("%%t%d = mul i32 %%v%d, 3\n%%v%d = add i32 %%t%d, %%i%d\n".formatted(i, i, i + 1, i, i));
        }
        String ir = "define internal i32 @index() noinline {\n" + body + "ret i32 %v6\n}\n"
                + "define amdgpu_kernel void @k(ptr addrspace(1) %out) {\n" + body + """
                  %theirs = call i32 @index()
                  %p = getelementptr i32, ptr addrspace(1) %out, i32 %v6
                  store i32 %theirs, ptr addrspace(1) %p
                  ret void
                }
                """;
        int[] out = new int[729];
        run(target, ir, Launch.of("k").global(9, 9, 9).local(3, 3, 3).arguments(Argument.buffer(out)));
        assertThat(out).isEqualTo(IntStream.range(0, 729).toArray());
    }

    @ParameterizedTest
    @MethodSource("targets")
    void uniformFloatsAreRightOnEitherUnit(Target target) {
        String ir = """
            define amdgpu_kernel void @k(ptr addrspace(1) %out, float %x, float %y, i32 %n) {
              %f = sitofp i32 %n to float
              %d = fsub float %x, %y
              %m = fmul float %d, 1.25
              %a = call float @llvm.fma.f32(float %m, float %y, float %f)
              %hx = fptrunc float %x to half
              %hy = fptrunc float %y to half
              %h = fadd half %hx, %hy
              %w = fpext half %h to float
              %less = fcmp ult float %x, %y
              %chosen = select i1 %less, float %a, float %w
              %low = call float @llvm.minnum.f32(float %chosen, float %f)
              %whole = fptosi float %low to i32
              %bits = bitcast float %chosen to i32
              %one = insertelement <2 x i32> poison, i32 %bits, i32 0
              %two = insertelement <2 x i32> %one, i32 %whole, i32 1
              store <2 x i32> %two, ptr addrspace(1) %out
              ret void
            }
            """;
        assertUses(target, ir, Opcodes.S_SUB_F32, Opcodes.S_FMAC_F32, Opcodes.S_ADD_F16, Opcodes.S_CMP_NGE_F32);
        for (float[] pair : new float[][] {{1.7f, 30.3f}, {30.3f, -1.7f}}) {
            float x = pair[0];
            float y = pair[1];
            int[] out = new int[2];
            run(
                    target,
                    ir,
                    Launch.of("k")
                            .global(1)
                            .local(1)
                            .arguments(Argument.buffer(out), Argument.value(x), Argument.value(y), Argument.value(21)));
            float chosen = x < y ? Math.fma((x - y) * 1.25f, y, 21f) : half(half(x) + half(y));
            assertThat(out).containsExactly(Float.floatToIntBits(chosen), (int) Math.min(chosen, 21f));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        gfx908  | atomic.fadd.f32(float 1.0, | 0 | cannot give the old value on gfx908
        gfx1201 | load.f32(                  | 7 | has a cache policy that gfx1201 does not have
        """)
    void aBufferAccessThatTheTargetCannotEncodeIsRefused(String target, String call, int policy, String cause) {
        String ir = "define float @f(<4 x i32> inreg %r) {\n%v = call float @llvm.amdgcn.raw.buffer." + call
                + "<4 x i32> %r, i32 0, i32 0, i32 " + policy + ")\nret float %v\n}";
        assertThatThrownBy(() -> Compiler.forTarget(target).compile(Source.of("test.ll", ir)))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining(cause);
    }

    private static float half(float value) {
        return Float.float16ToFloat(Float.floatToFloat16(value));
    }

    @ParameterizedTest
    @MethodSource("targets")
    void uniformShortLoadsAndWideArithmeticAreRightOnEitherUnit(Target target) {
        String ir = """
            define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(4) %in, i64 %x, i64 %y) {
              %p = getelementptr i8, ptr addrspace(4) %in, i64 3
              %q = getelementptr i8, ptr addrspace(4) %in, i64 6
              %byte = load i8, ptr addrspace(4) %p, align 1
              %short = load i16, ptr addrspace(4) %q, align 2
              %a = sext i8 %byte to i64
              %b = zext i16 %short to i64
              %product = mul i64 %x, %y
              %sum = add i64 %product, %a
              %far = add i64 %sum, 3000000000
              %mixed = xor i64 %far, %x
              %less = add i64 %mixed, -1000
              %again = xor i64 %less, %y
              %r = sub i64 %again, %b
              store i64 %r, ptr addrspace(1) %out
              ret void
            }
            """;
        assertUses(target, ir, Opcodes.S_LOAD_U16, Opcodes.S_MUL_U64, Opcodes.S_ADD_NC_U64);
        Random random = new Random(1);
        long x = random.nextLong();
        long y = random.nextLong();
        byte[] in = {1, 2, 3, -4, 5, 6, 7, -8};
        long[] out = new long[1];
        run(
                target,
                ir,
                Launch.of("k")
                        .global(1)
                        .local(1)
                        .arguments(Argument.buffer(out), Argument.buffer(in), Argument.value(x), Argument.value(y)));
        assertThat(out[0]).isEqualTo(((((x * y - 4 + 3000000000L) ^ x) - 1000) ^ y) - 0xf807);
    }
}
