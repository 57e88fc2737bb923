package wavesmith.isa.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.isa.AssemblyException;
import wavesmith.isa.Instruction;
import wavesmith.isa.Target;
import wavesmith.isa.object.CodeObject;
import wavesmith.testing.LlvmTool;

class AssemblerTest {
    private static final String PROGRAM = """
        @table = protected addrspace(4) constant [3 x i16] [i16 1, i16 -2, i16 3]
        @text = protected addrspace(1) global [4 x i8] c"a\\22\\FF\\00"
        @pointer = protected addrspace(1) global ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @text, i64 2)
        @counter = internal addrspace(1) global i32 0
        @outside = external addrspace(1) global i32

        define internal i32 @entry(i32 %i) noinline {
          %p = getelementptr i16, ptr addrspace(4) @table, i32 %i
          %v = load i16, ptr addrspace(4) %p
          %w = sext i16 %v to i32
          ret i32 %w
        }

        define amdgpu_kernel void @sum(i32 %n) {
          br label %loop
        loop:
          %i = phi i32 [ 0, %0 ], [ %next, %loop ]
          %v = call i32 @entry(i32 %i)
          %old = atomicrmw add ptr addrspace(1) @counter, i32 %v monotonic
          store i32 %old, ptr addrspace(1) @outside
          %next = add i32 %i, 1
          %more = icmp ult i32 %next, %n
          br i1 %more, label %loop, label %done
        done:
          ret void
        }
        """;

    private static final String HANDWRITTEN = """
        # A comment, and /* one more
        count = 2
        .set later, end - start /* forward
           reference */
        .text
        .globl start
        start: 1: V_ADD_F32 v[count + 1], -|v1|, 1e0 ; upper case
          v_cmp_eq_u32 v0, v1
          v_cndmask_b32 v0, v1, v2
          v_mul_f32 v0, -1.5, v1
          v_mul_f64 v[0:1], 4.0, [v2, v3]
          v_add_f16 v0, 0.1, v1
          s_load_dwordx2 s[2:3], s[0:1], 8 * count
          s_mov_b32 s0, 1 + 2 << 3 | 0b101 ^ ~017
          s_mov_b32 s1, end - start
          s_load_dword s2, s[0:1] glc
          global_load_dword v0 v[0:1] off
          v_mul_f32 v0, - .5, v1,
          v_fma_f32 v0, v1, v2, v3 noclamp
          s_waitcnt vmcnt_sat(100)
          s_cbranch_scc0 1f
          s_waitcnt vmcnt(1) & lgkmcnt(0)
          s_branch 1b
        count = count + 1
        1: v_mov_b32 v[count], v0 row_shl:1 bound_ctrl:0
          s_branch .
        .p2align 7
        end: s_endpgm
        .rodata
        .type data,@object
        .size data, 58
        data: .byte later, -1, end - start > 3
        .balign 8
        .ascii "\\x41\\101\\n;"
        .fill 3, 2, 0x1234
        .quad -7 / 2, -7 % 2
        .long end - data, 'a' ! 0xf0ULL, 1 <> 2, !'\\n'
        .quad end + 8 - . - 3
        """;

    @ParameterizedTest
    @ValueSource(strings = {"gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201"})
    void llvmsOutputGivesTheObjectThatLlvmGives(String target) {
        assertSameAsLlvm(target, LlvmTool.compileToAssembly(target, PROGRAM));
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx942", "gfx1100"})
    void labelsExpressionsAndShorthandsMeanWhatTheyMeanToLlvm(String target) {
        assertSameAsLlvm(target, HANDWRITTEN);
    }

    private static void assertSameAsLlvm(String target, String text) {
        CodeObject ours = CodeObject.read(new Assembler(Target.named(target)).assemble(text));
        CodeObject theirs = CodeObject.read(LlvmTool.assemble(target, text));
        assertThat(Disassembler.disassemble(ours)).isEqualTo(Disassembler.disassemble(theirs));
        assertThat(ours.relocations()).containsExactlyInAnyOrderElementsOf(theirs.relocations());
        for (CodeObject.Symbol symbol : theirs.symbols()) {
            if (symbol.origin() == CodeObject.Origin.IMAGE && symbol.size() > 0) {
                assertThat(ours.symbol(symbol.name())).isEqualTo(symbol);
                assertThat(ours.bytes(symbol.address(), symbol.size()))
                        .isEqualTo(theirs.bytes(symbol.address(), symbol.size()));
            }
        }
    }

    @Test
    void aListingAssemblesToTheSameCodeEvenWhereThatIsNoInstruction() {
        Assembler assembler = new Assembler(Target.named("gfx1100"));
        CodeObject first = CodeObject.read(
                assembler.assemble(HANDWRITTEN + ".text\n.long 0xffffffff, 0xbfb00000, 0xd5800000\n.byte 7"));
        String listing = Disassembler.disassemble(first);
        assertThat(listing).contains("s_branch .L", ".long 0xFFFFFFFF", ".byte 0x07");
        assertThat(Assembler.declaredTarget(listing)).isEqualTo(Target.named("gfx1100"));
        assertThat(code(CodeObject.read(assembler.assemble(listing)))).isEqualTo(code(first));
    }

    private static byte[] code(CodeObject object) {
        return object.bytes(
                object.codeRanges().getFirst().address(),
                object.codeRanges().getFirst().size());
    }

    @Test
    void inlineAssemblyResolvesItsOwnLabels() {
        List<Instruction> instructions = new Assembler(Target.named("gfx942"))
                .assembleInline("again: s_add_u32 s0, s0, 100\n\ts_cbranch_scc1 done ; out\n s_branch again\ndone:");
        assertThat(instructions).extracting(instruction -> instruction.offset).containsExactly(0, 1, -4);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
        gfx1100 # v_frobnicate v0                         # 1:1 unknown instruction 'v_frobnicate'
        gfx942  # image_load v0, v1, s[0:7]               # 1:1 gfx942 does not have image_load
        gfx1100 # v_add_f32 v0, v1                        # 1:17 there are too few operands
        gfx1100 # v_add_f32 v0, v1, v2, v3                # 1:23 there are too many operands
        gfx1100 # v_add_f32 v0, v1, v256                  # 1:19 the target has no such register
        gfx1100 # v_add_f64 v[0:1], v2, v[4:5]            # 1:19 expected a tuple of 2 registers
        gfx1100 # v_add_f32 v0, v1, v2 glc                # 1:22 'glc' is not a modifier of this instruction
        gfx1100 # v_fma_f32 v0, 100, 200, v0              # 1:20 an instruction can have only one literal
        gfx1100 # v_add_nc_u32 v0, -v1, v2                # 1:1 a modifier is not allowed here
        gfx1100 # v_add_f16 v0, 0x12345, v0               # 1:15 the value does not fit in this operand
        gfx1100 # v_add_f64 v[0:1], 0.1, v[0:1]           # 1:19 a literal cannot hold this 64-bit value
        gfx942  # v_add_f32 v0, s1, s2                    # 1:1 it reads more SGPRs and literals than the constant bus carries
        gfx942  # global_load_dwordx2 v[1:2], v[2:3], off # 1:1 a register tuple is not aligned
        gfx1100 # global_atomic_add_u32 v0, v[2:3], v1, off # 1:1 an atomic has a result exactly when its return bit (glc, sc0) is set
        gfx1100 # v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v5 # 1:1 the two halves read the same source from the same register bank
        gfx1100 # s_waitcnt vmcnt(64)                     # 1:17 expected a value from 0 to 63
        gfx1100 # s_nop 0~s_branch nowhere                # 2:10 'nowhere' is not defined
        gfx1100 # s_branch far~.zero 0x20000~far:         # 1:10 the branch target is too far away
        gfx1100 # s_add_u32 s0, s0, f@rel32@lo+4          # 1:19 'f' is not defined
        gfx1100 # f: s_mov_b32 s0, f                      # 1:18 the address of 'f' is not known before loading; use @rel32@lo and @rel32@hi
        gfx1100 # a:~a:                                   # 2:1 'a' is already defined
        gfx1100 # a = b~b = a~.long a                     # 3:7 'a' is defined in terms of itself
        gfx1100 # .long 1 / 0                             # 1:7 division by zero
        gfx1100 # .byte 256                               # 1:7 the value does not fit in 8 bits
        gfx1100 # .zero 1 << 50                           # 1:7 the section grows too large: the most is 268435456 bytes
        gfx1100 # .bss~.long 1                            # 2:7 .bss can hold only zeros
        gfx1100 # .ascii "open                            # 1:8 the string does not end
        gfx1100 # .incbin "x"                             # 1:1 the directive .incbin is not supported
        gfx1100 # .amdgcn_target "amdgcn-amd-amdhsa--gfx942" # 1:1 the file is for gfx942, not for gfx1100
        gfx1100 # .amdhsa_kernel k                        # 1:16 the block has no .end_amdhsa_kernel
        gfx1100 # k:~.amdhsa_kernel k~.amdhsa_next_free_vgpr n~.end_amdhsa_kernel # 3:24 'n' is not defined
        """)
    void aFaultIsReportedWhereItStands(String target, String lines, String report) {
        AssemblyException fault = catchThrowableOfType(
                AssemblyException.class, () -> new Assembler(Target.named(target)).assemble(lines.replace('~', '\n')));
        assertThat(fault.line() + ":" + fault.column() + " " + fault.getMessage())
                .isEqualTo(report);
    }

    @Test
    void deepInputNeedsNoDeepStack() {
        Assembler assembler = new Assembler(Target.named("gfx1100"));
        assertThat(catchThrowableOfType(
                        AssemblyException.class, () -> assembler.assemble(".long " + "(".repeat(100_000))))
                .hasMessageContaining("operators");
        StringBuilder chain = new StringBuilder(".long x0\n");
        for (int i = 0; i < 20_000; i++) {
            chain.append("x").append(i).append(" = x").append(i + 1).append(" + 1\n");
        }
        assertThat(code(CodeObject.read(assembler.assemble(chain + "x20000 = 0"))))
                .containsExactly(0x20, 0x4e, 0, 0);
    }
}
