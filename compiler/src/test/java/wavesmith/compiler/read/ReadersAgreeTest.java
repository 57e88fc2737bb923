package wavesmith.compiler.read;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.compiler.CompileException;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;
import wavesmith.testing.LlvmTool;

/** Gives the compiler one module in the many forms that it may come in, whole and damaged. */
class ReadersAgreeTest {
    private static final Compiler COMPILER = Compiler.forTarget("gfx1100").verifying();

    private static String clang(String source, String level) {
        return LlvmTool.CLANG.text(
                source,
                "-x",
                "cl",
                "--target=amdgcn-amd-amdhsa",
                "-mcpu=gfx1100",
                "-nogpulib",
                level,
                "-g",
                "-S",
                "-emit-llvm",
                "-o",
                "-",
                "-");
    }

    private static String sampler(String level) throws IOException {
        try (InputStream source = ReadersAgreeTest.class.getResourceAsStream("sampler.cl")) {
            return clang(new String(source.readAllBytes(), UTF_8), level);
        }
    }

    private static byte[] bitcode(String text) {
        return LlvmTool.AS.bytes(text.getBytes(UTF_8), "-o", "-");
    }

    private static byte[] compile(byte[] input) {
        return COMPILER.compile(Source.of("input", input)).codeObject();
    }

    private static int expected(int lane) {
        int weighed = lane % 2 == 0 ? (1 + lane % 3) / 2 + 7 : (4 + lane % 3) * 2 + 9;
        int classified = List.of(11, 0, 26, 39, 1, 1, -1, 2).get(lane);
        return "wavesmith".charAt(7 - lane) + weighed + classified + (int) Math.pow(3, lane % 5) + 6 * lane + 4;
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O3"})
    void textAndBitcodeGiveTheSameRightCode(String level) throws IOException {
        String text = sampler(level);
        byte[] code = compile(text.getBytes(UTF_8));
        assertThat(compile(bitcode(text))).isEqualTo(code);
        int[] out = new int[8];
        Emulator.load(code)
                .run(Launch.of("sampler").global(8).local(8).arguments(Argument.buffer(out), Argument.value(1.5f)));
        assertThat(out)
                .isEqualTo(IntStream.range(0, 8).map(ReadersAgreeTest::expected).toArray());
    }

    @Test
    void lineEndsAndEncodingsMakeNoDifference() {
        String text = """
            ; \u00e9
            define amdgpu_kernel void @"\u00e9 k"(ptr addrspace(1) %p) {
            \tstore i8 1, ptr addrspace(1) %p ; a comment
            ret void
            }
            """;
        byte[] code = compile(text.getBytes(UTF_8));
        assertThat(Emulator.load(code).kernels()).containsExactly("\u00e9 k");
        assertThat(List.of(
                        text.replace("\n", "\r\n").getBytes(UTF_8),
                        text.replace('\n', '\r').getBytes(UTF_8),
                        text.strip().getBytes(UTF_8),
                        (text + "; the end").getBytes(UTF_8),
                        ("\ufeff" + text).getBytes(UTF_8),
                        ("\ufeff" + text).getBytes(UTF_16LE),
                        text.getBytes(UTF_16)))
                .allSatisfy(variant -> assertThat(compile(variant)).isEqualTo(code));
    }

    @Test
    void anErrorNamesTheLineOfTheSourceProgram() {
        String text = clang("kernel void k(global int *p) {\n  *p = 1;\n  __asm__ volatile(\"nonsense\");\n}", "-O1");
        for (byte[] input : List.of(text.getBytes(UTF_8), bitcode(text))) {
            assertThatExceptionOfType(CompileException.class)
                    .isThrownBy(() -> compile(input))
                    .withMessageMatching("(?s).*comes from [^\\n]*<stdin>:3:3.*");
        }
    }

    @Test
    void aKernelThatTheDeviceEnqueuesIsExportedWithItsHandle() {
        String text = """
    @handle = internal addrspace(1) externally_initialized constant [2 x i64] zeroinitializer,
        section ".amdgpu.kernel.runtime.handle"
    @other = internal addrspace(1) constant i64 0
    define internal amdgpu_kernel void @child() !associated !{ptr addrspace(1) @handle} {
      ret void
    }
    define internal amdgpu_kernel void @unused() {
              ret void
            }
            define amdgpu_kernel void @plain() !associated !{ptr addrspace(1) @other} {
      ret void
    }
    """;
        for (byte[] input : List.of(text.getBytes(UTF_8), bitcode(text))) {
            assertThat(COMPILER.compileToAssembly(Source.of("input", input)))
                    .containsOnlyOnce(".device_enqueue_symbol")
                    .doesNotContain("unused")
                    .containsPattern("device_enqueue_symbol: +handle")
                    .contains(".globl handle", ".globl child", ".protected child");
        }
    }

    @Test
    void anInvokeIsACall() {
        String text = """
    declare i32 @personality(...)
    define internal i32 @twice(i32 %x) noinline {
      %y = add i32 %x, %x
      ret i32 %y
    }
    define amdgpu_kernel void @k(ptr addrspace(1) %p) personality ptr @personality {
    entry:
      %y = invoke i32 @twice(i32 21) to label %done unwind label %thrown
    done:
      store i32 %y, ptr addrspace(1) %p
      invoke void @llvm.donothing() to label %end unwind label %thrown
    end:
      ret void
    thrown:
      %from = phi i32 [1, %entry], [2, %done]
      %pad = landingpad { ptr, i32 } cleanup catch ptr null filter [0 x ptr] zeroinitializer
      store i32 %from, ptr addrspace(1) %p
      resume { ptr, i32 } %pad
    }
    """;
        byte[] code = compile(text.getBytes(UTF_8));
        assertThat(compile(bitcode(text))).isEqualTo(code);
        int[] out = {0};
        Emulator.load(code).run(Launch.of("k").global(1).arguments(Argument.buffer(out)));
        assertThat(out).containsExactly(42);
    }

    @Test
    void deepNestingIsRefused() {
        int depth = 100_000;
        String arrays = "@g = external global " + "[1 x ".repeat(depth) + "i8" + "]".repeat(depth);
        String sums = "@g = global i8 " + "add (i8 ".repeat(depth) + "1" + ", i8 1)".repeat(depth);
        StringBuilder names = new StringBuilder("%t0 = type i8\n");
        for (int i = 1; i < 1000; i++) {
            names.append("%%t%d = type {%%t%d}\n@g%d = external global %%t%d\n".formatted(i, i - 1, i, i));
        }
        for (String text : List.of(arrays, sums, names.toString(), "@a = alias i8, ptr @b\n@b = alias i8, ptr @a")) {
            assertThatExceptionOfType(CompileException.class)
                    .isThrownBy(() -> compile(text.getBytes(UTF_8)))
                    .withMessageContaining("nested at most");
        }
    }

    /** Anything but a {@link CompileException} fails the test. The property wavesmith.seeds asks for more damage. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void damagedInputIsRefusedOrCompiled(boolean isBitcode) throws IOException {
        String text = sampler("-O1").replaceAll("(?m)^\\s*#dbg.*\n", "");
        byte[] whole = isBitcode ? bitcode(text) : text.getBytes(UTF_8);
        int refused = 0;
        int seeds = Integer.getInteger("wavesmith.seeds", 150);
        for (int seed = 0; seed < seeds; seed++) {
            try {
                compile(damaged(whole, new Random(seed * 0x9e3779b97f4a7c15L)));
            } catch (CompileException expected) {
                refused++;
            }
        }
        assertThat(refused).isBetween(seeds / 5, seeds - 1);
    }

    private static byte[] damaged(byte[] whole, Random random) {
        byte[] copy = Arrays.copyOf(whole, random.nextInt(20) == 0 ? random.nextInt(whole.length) + 1 : whole.length);
        int place = random.nextInt(copy.length);
        copy[place] = random.nextBoolean()
                ? copy[random.nextInt(copy.length)]
                : (byte) (copy[place] ^ 1 << random.nextInt(8));
        return copy;
    }
}
