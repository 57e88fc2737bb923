package wavesmith.isa.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.isa.AssemblyException;
import wavesmith.isa.Target;
import wavesmith.isa.object.CodeObject;
import wavesmith.testing.LlvmTool;

class PreprocessorTest {
    private static final Target TARGET = Target.named("gfx1100");

    private static final String SOURCE = """
        .macro add to:req, a, b=7 ; a comment
          v_or_b32 v[\\to], \\b, v\\a
        .endm
        .macro words first rest:vararg
          .long \\first
          .ifnb \\rest
            words \\rest
          .endif
        .endmacro
        .macro count n
          .if \\n == 0
            .exitm
          .endif
        skip\\@: s_movk_i32 s0, \\n * 16 + \\+
          s_cbranch_scc0 skip\\@
          count (\\n - 1)
        .endm
        .macro maker name, op
          .macro \\name x
            s_\\op\\()_b32 \\x, \\x
          .endm
        .endm
        .macro kernel name, more
          .rodata
          .p2align 6
          .amdhsa_kernel \\name
            .amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
            .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
            \\more
          .end_amdhsa_kernel
        .endm

        .text
        .globl k
        .type k,@function
        k: add 1, 2
        add 1 + 2 3 4 - 9
        add b=s9, to=20, a=3
        add 4, 5,
        add "2 + 2", 5, "s1"
        words 0xbf800001, 0xbf800002, 0xbf800003
        count 3
        maker flip, not
        flip s12
        .purgem flip
        maker flip, brev
        flip s3
        i = 0
        .rept 3
          .irp r, v1, v2 v3
            v_mov_b32 \\r, i
            .set i, i + 1
          .endr
          1: s_cbranch_execz 1b
          s_nop \\+
        .endr
        .rept 0
          not even an instruction
        .endr
        .irpc c, 159
          s_mov_b32 s\\c, \\c
        .endr
        .irp n, -1, 0, 1
          .ifgt \\n
            s_sleep 1
          .elseif \\n < 0
            .ifle \\n
              s_sleep 2
            .else
              .error "never"
            .endif
          .else
            s_sleep 3
          .endif
          .ifeq \\n
            s_sleep 4
          .endif
          .ifge \\n
            s_sleep 5
          .endif
          .iflt \\n
            s_sleep 6
          .endif
          .ifc \\n, 1
            s_sleep 7
          .endif
          .ifnes "\\n", "0"
            s_sleep 8
          .endif
        .endr
        .if 0
          unused:
          .if undefined
          .endif
          .rept
        .endif
        .ifdef i
          .ifndef unused
            .equiv j, .amdgcn.gfx_generation_number * 256 + .amdgcn.gfx_generation_stepping
            s_movk_i32 s0, j
          .endif
        .endif
        .p2align 8,,4
        s_endpgm
        """;

    @ParameterizedTest
    @ValueSource(strings = {"gfx90a", "gfx1201"})
    void directivesMeanWhatTheyMeanToLlvm(String target) {
        String text = SOURCE + (target.equals("gfx90a") ? "kernel k, \".amdhsa_accum_offset 4\"\n" : "kernel k\n");
        assertThat(Disassembler.disassemble(CodeObject.read(new Assembler(Target.named(target)).assemble(text))))
                .isEqualTo(Disassembler.disassemble(CodeObject.read(LlvmTool.assemble(target, text))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
        s_nop 0~.rept 2~s_nop 0                   # 2:1 the block has no .endr
        .macro m                                  # 1:1 the block has no .endm
        .endr                                     # 1:1 .endr closes nothing
        .if 1~.if 0~.endif                        # 1:1 the conditional has no .endif
        .if 1~.else~.else                         # 3:1 .else cannot follow .else
        .endif                                    # 1:1 .endif has no .if
        .if later~.endif~later = 1                # 1:5 'later' is not defined
        .exitm                                    # 1:1 .exitm stands outside of any macro
        .purgem m                                 # 1:1 the macro 'm' is not defined
        .macro m~.endm~.macro m x~.endm           # 3:1 the macro 'm' is already defined
        .macro m a, a                             # 1:13 the macro has two parameters named 'a'
        .macro m a:req~.endm~m                    # 3:2 the macro 'm' needs a value for 'a'
        .macro m a~.endm~m 1, 2                   # 3:6 there are too many arguments for the macro 'm'
        .macro m a~.endm~m b=1                    # 3:3 the macro 'm' has no parameter 'b'
        .macro m a~.endm~m (1                     # 3:3 the argument has '(' without ')'
        .macro m~s_nop 0~v_what~.endm~m           # 3:1 unknown instruction 'v_what'
        x = 1~.equiv x, 1                         # 2:8 'x' is already defined
        .error "too wide"                         # 1:1 too wide
        .macro m~m~.endm~m                        # 2:1 macros and repetitions are nested more than 256 deep
        .rept 2000000000~s_nop 0~.endr            # 1:1 macros and repetitions expand to more than 1048576 lines
        .macro m x~m \\x\\x\\x\\x~.endm~m 1       # 2:1 macros and repetitions expand to more than 33554432 characters
        """)
    void aFaultIsReportedWhereItStands(String lines, String report) {
        AssemblyException fault = catchThrowableOfType(
                AssemblyException.class, () -> new Assembler(TARGET).assemble(lines.replace('~', '\n')));
        assertThat(fault.line() + ":" + fault.column() + " " + fault.getMessage())
                .isEqualTo(report);
    }

    @Test
    void aFunctionBorrowsOnlyWhatAllStatementsAgreeOn() {
        Assembler assembler = new Assembler(TARGET);
        AssemblyScope outside = new AssemblyScope();
        assembler.assembleOutside("a = 1", outside, _ -> false);
        AssemblyScope scope = assembler.moduleScope(outside, List.of("b = a + 1", "c = 1", "c = 2", "d = 1", "d = $0"));
        assertThat(assembler.assembleInline("s_nop a + b", scope.copy()).getFirst().offset)
                .isEqualTo(3);
        assertThat(assembler.assembleInline(".ifdef b\ns_nop 0\n.endif", scope.copy()))
                .isEmpty();
        for (String name : List.of("c", "d")) {
            assertThat(catchThrowableOfType(
                            AssemblyException.class, () -> assembler.assembleInline("s_nop " + name, scope.copy())))
                    .hasMessage("'" + name + "' is not defined");
        }
    }
}
