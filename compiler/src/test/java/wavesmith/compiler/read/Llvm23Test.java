package wavesmith.compiler.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.Stream;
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

/** Compiles what clang 23 writes, as text and as bitcode. */
class Llvm23Test {
    private static final Compiler COMPILER = Compiler.forTarget("gfx1100").verifying();

    private static byte[] clang(String input, String... options) {
        String[] common = {
            "--target=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "-nogpulib", "-w", "-emit-llvm", "-", "-o", "-"
        };
        return LlvmTool.CLANG_23.bytes(
                input.getBytes(UTF_8),
                Stream.concat(Stream.of(options), Stream.of(common)).toArray(String[]::new));
    }

    private static byte[] assemble(String ir) {
        return clang(ir, "-xir", "-c", "-Xclang", "-disable-llvm-passes");
    }

    private static byte[] compile(byte[] input) {
        return COMPILER.compile(Source.of("input", input)).codeObject();
    }

    private static int[] run(byte[] code, int... values) {
        Emulator.load(code).run(Launch.of("k").global(1).local(1).arguments(Argument.buffer(values)));
        return values;
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O3"})
    void textAndBitcodeGiveTheSameRightCode(String level) throws IOException {
        String source;
        try (InputStream file = Llvm23Test.class.getResourceAsStream("floats.cl")) {
            source = new String(file.readAllBytes(), UTF_8);
        }
        byte[] code = compile(clang(source, "-xcl", level, "-g", "-cl-denorms-are-zero", "-S"));
        assertThat(compile(clang(source, "-xcl", level, "-g", "-cl-denorms-are-zero", "-c")))
                .isEqualTo(code);
        assertThat(run(code, 8, 0, 0, 0, 0, 0))
                .containsExactly(0, Float.floatToIntBits(0.1f), 0xff800000, 0x7fc00005, Float.floatToFloat16(0.1f), 4);
    }

    @Test
    void bitcodeHasWhatTextHas() {
        String ir = """
            @quad = addrspace(4) constant fp128 -2.5
            @bytes = addrspace(4) constant { b32, b128 } { b32 -7, b128 18446744073709551617 }
            @labels = addrspace(4) constant [2 x ptr] [ptr blockaddress(@k, %wrong), ptr blockaddress(@k, %right)]
            define amdgpu_kernel void @k(ptr addrspace(1) %p) {
              %index = load i32, ptr addrspace(1) %p
              %entry = getelementptr ptr, ptr addrspace(4) @labels, i32 %index
              %label = load ptr, ptr addrspace(4) %entry
              indirectbr ptr %label, [label %wrong, label %right]
            wrong:
              ret void
            right:
              %quad = load fp128, ptr addrspace(4) @quad
              %negated = fneg fp128 %quad
              store fp128 %negated, ptr addrspace(1) %p, align 4
              %bytes = load <4 x i32>, ptr addrspace(4) @bytes, align 4
              atomicrmw elementwise add ptr addrspace(1) %p, <4 x i32> %bytes monotonic, align 4
              ret void
            }
            """;
        int[] expected = {-7, 0, 1, 0x40004000};
        assertThat(run(compile(ir.getBytes(UTF_8)), 1, 0, 0, 0)).isEqualTo(expected);
        assertThat(run(compile(assemble(ir)), 1, 0, 0, 0)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"returns_twice", "\"amdgpu-unheard-of\"", "[ \"deopt\"() ]"})
    void bitcodeIsRefusedForWhatTextIs(String trailer) {
        byte[] bitcode = assemble("define void @f(ptr %p) {\n call void %p() " + trailer + "\n ret void\n}");
        assertThatExceptionOfType(CompileException.class)
                .isThrownBy(() -> compile(bitcode))
                .withMessageContaining(trailer.replaceAll("[\\[\\]() ]", ""));
    }

    @Test
    void aTripleNamesTheProcessor() {
        for (String pair : new String[] {"9.0a gfx90a", "11.00 gfx1100", "9.4 gfx9-4-generic", "12 gfx12-generic"}) {
            String[] words = pair.split(" ", -1);
            String ir = "target triple = \"amdgpu" + words[0] + "-amd-amdhsa\"\ndefine void @f() {\n ret void\n}";
            assertThat(Compiler.targetOf(Source.of("input", ir))).contains(words[1]);
        }
    }

    @Test
    void damageIsToldFromANewerVersion() {
        byte[] whole = assemble("define void @f() {\n ret void\n}");
        byte[] damaged = Arrays.copyOf(whole, whole.length / 2);
        assertThatExceptionOfType(CompileException.class)
                .isThrownBy(() -> compile(damaged))
                .withMessageContaining("malformed");
        setMajorVersion(damaged);
        assertThatExceptionOfType(CompileException.class)
                .isThrownBy(() -> compile(damaged))
                .withMessageContaining("this IR comes from LLVM 24")
                .withMessageNotContaining("malformed");
    }

    /** Turns "LLVM23" into "LLVM24", in the characters of six bits that the file starts with. */
    private static void setMajorVersion(byte[] bitcode) {
        BitSet bits = BitSet.valueOf(bitcode);
        BitSet old = BitSet.valueOf(new long[] {38 | 54 << 6 | 55 << 12});
        int at = 0;
        while (!bits.get(at, at + 18).equals(old)) {
            at++;
        }
        for (int bit = at + 12; bit < at + 16; bit++) { // From 55 to 56.
            bitcode[bit / 8] ^= (byte) (1 << (bit % 8));
        }
    }
}
