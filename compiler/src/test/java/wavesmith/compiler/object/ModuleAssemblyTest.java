package wavesmith.compiler.object;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;
import wavesmith.testing.LlvmTool;

/** Code and data in {@code module asm} and in the IR use each other. */
class ModuleAssemblyTest {
    private static final Source MODULE = Source.of("k.ll", """
        module asm ".macro scale r"
        module asm "  v_mul_u32_u24 \\5Cr, 10, \\5Cr"
        module asm ".endm"
        module asm ".p2align 6"
        module asm ".type tenfold,@function"
        module asm "tenfold: s_waitcnt 0"
        module asm "  scale v0"
        module asm "  v_mov_b32 v55, 0"
        module asm "  s_setpc_b64 s[30:31]"
        module asm ".size tenfold, . - tenfold"
        module asm ".data"
        module asm ".globl table"
        module asm ".p2align 3"
        module asm "table: .quad three"
        module asm ".long 400"
        @three = internal addrspace(1) global i32 3
        @table = external addrspace(1) global { ptr addrspace(1), i32 }
        declare hidden i32 @tenfold(i32)
        define amdgpu_kernel void @k(ptr addrspace(1) %out) {
          %entry = load { ptr addrspace(1), i32 }, ptr addrspace(1) @table
          %address = extractvalue { ptr addrspace(1), i32 } %entry, 0
          %hundreds = extractvalue { ptr addrspace(1), i32 } %entry, 1
          %x = load i32, ptr addrspace(1) %address
          %y = call i32 @tenfold(i32 %x)
          %sum = add i32 %y, %hundreds
          %r = call i32 asm "scale $0", "=v,0"(i32 %sum)
          store i32 %r, ptr addrspace(1) %out
          ret void
        }
        """);

    @ParameterizedTest
    @ValueSource(strings = {"gfx900", "gfx1100"})
    void runsAsAnObjectAndThroughText(String target) {
        Compiler compiler = Compiler.forTarget(target).verifying();
        byte[] assembled = LlvmTool.MC.bytes(
                compiler.compileToAssembly(MODULE).getBytes(UTF_8),
                "-triple=amdgcn-amd-amdhsa",
                "-mcpu=" + target,
                "-filetype=obj");
        for (byte[] object : List.of(
                compiler.compile(MODULE).codeObject(),
                LlvmTool.link(assembled),
                LlvmTool.link(compiler.relocatable().compile(MODULE).codeObject()))) {
            int[] out = {0};
            Emulator.load(object).run(Launch.of("k").global(1).arguments(Argument.buffer(out)));
            assertThat(out).containsExactly(4300);
        }
    }
}
