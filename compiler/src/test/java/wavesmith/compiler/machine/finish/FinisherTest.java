package wavesmith.compiler.machine.finish;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static wavesmith.isa.Opcodes.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.FinishedFunction;
import wavesmith.compiler.object.code.Fixup;
import wavesmith.compiler.object.code.SymbolReference;
import wavesmith.compiler.object.code.SymbolReference.Kind;
import wavesmith.isa.Decoder;
import wavesmith.isa.Instruction;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;
import wavesmith.isa.object.SymbolNames;
import wavesmith.isa.text.Assembler;

class FinisherTest {
    private static final Target GFX1100 = Target.named("gfx1100");
    private static final int STAGES = 40;
    private static final int FIRST_MARK = 1000;

    /** The stages lie in a random order over 800 KB, and each marks its start and jumps to the next. */
    @ParameterizedTest
    @ValueSource(strings = {"gfx1100", "gfx942"})
    void branchesReachAcrossAnyDistance(String name) {
        Target target = Target.named(name);
        CodeFunction function = new CodeFunction("far", true, target);
        List<CodeBlock> stages = new ArrayList<>();
        List<Integer> unplaced = new ArrayList<>();
        for (int i = 0; i < STAGES; i++) {
            stages.add(function.newBlock());
            unplaced.add(i);
        }
        function.branch(S_BRANCH, stages.getFirst());
        for (Random random = new Random(1); !unplaced.isEmpty(); ) {
            int stage = unplaced.remove(random.nextInt(unplaced.size()));
            function.place(stages.get(stage));
            for (int i = 0; i < 2500; i++) {
                function.add(Instruction.of(V_NOT_B32, Operand.vgpr(0, 1), Operand.LITERAL_MARKER)
                        .withLiteral(FIRST_MARK + stage));
            }
            if (stage + 1 < STAGES) {
                function.branch(S_CBRANCH_SCC1, stages.get(stage + 1));
            }
            function.add(Instruction.of(S_ENDPGM));
        }
        List<Integer> marks = marksOnTakenPath(target, Snippet.finish(function).code());
        assertThat(marks).hasSize(STAGES * 2500).isSorted().endsWith(FIRST_MARK + STAGES - 1);
    }

    private static List<Integer> marksOnTakenPath(Target target, byte[] code) {
        Decoder decoder = new Decoder(target);
        List<Integer> marks = new ArrayList<>();
        for (int at = 0; ; ) {
            Instruction instruction = decoder.decode(code, at);
            at += decoder.size();
            if (instruction.opcode.id() == S_ENDPGM) {
                return marks;
            } else if (instruction.opcode.has(Trait.BRANCH)) {
                at += 4 * instruction.offset;
            } else if (instruction.hasLiteral()) {
                marks.add(instruction.literal);
            }
        }
    }

    /** The longer loop has too many blocks for its back edge to be followed at once. */
    @ParameterizedTest
    @ValueSource(ints = {2, 500})
    void aLoadAtTheEndOfALoopIsAwaitedAtItsStart(int blocks) {
        String text = "head:\nv_not_b32 v3, v2\n" + "s_cbranch_scc0 out\n".repeat(blocks)
                + "global_load_b32 v2, v[0:1], off\ns_cbranch_scc1 head\nout:\ns_endpgm";
        assertThat(text(Snippet.finish(Snippet.parse(GFX1100, true, text)))
                        .lines()
                        .map(String::strip))
                .containsSequence("s_waitcnt vmcnt(0)", "v_not_b32_e32 v3, v2");
    }

    @Test
    void aRelativeAddressCountsFromItsGetpcWhateverComesBetween() {
        CodeFunction function = new CodeFunction("caller", true, GFX1100);
        int pair = Operand.sgpr(0, 2);
        function.add(Instruction.of(S_GETPC_B64, pair));
        for (int half = 0; half < 2; half++) {
            int register = Operand.part(pair, half, 1);
            function.addSymbolic(
                    Instruction.of(half == 0 ? S_ADD_U32 : S_ADDC_U32, register, register, Operand.LITERAL_MARKER),
                    new SymbolReference("table", half == 0 ? Kind.REL32_LO : Kind.REL32_HI, 100));
        }
        function.add(Instruction.of(S_SETPC_B64, pair));
        FinishedFunction finished = Snippet.finish(function);
        // A delay hint stands after the getpc, whose result is the address 4.
        assertThat(finished.fixups())
                .containsExactly(
                        new Fixup(12, "table", Kind.REL32_LO, 108), new Fixup(20, "table", Kind.REL32_HI, 116));
        assertThat(text(finished)).contains("table@rel32@lo+108", "table@rel32@hi+116");
    }

    @Test
    void inlineAssemblyGetsItsWaitsAndIsOtherwiseLeftAlone() {
        CodeFunction function = new CodeFunction("kernel", true, GFX1100);
        function.addInlineAssembly(new Assembler(GFX1100).assembleInline("""
            again:
            global_load_b32 v2, v[0:1], off
            v_mov_b32_e64 v2, v2
            s_cbranch_scc1 again
            """));
        function.add(Instruction.of(S_ENDPGM));
        assertThat(text(Snippet.finish(function)).lines().map(String::strip))
                .containsExactly(
                        ".L1:",
                        "global_load_b32 v2, v[0:1], off",
                        "s_waitcnt vmcnt(0)",
                        "v_mov_b32_e64 v2, v2",
                        "s_cbranch_scc1 .L1",
                        "s_endpgm");
    }

    @Test
    void aBranchOutOfInlineAssemblyIsRefused() {
        CodeFunction function = new CodeFunction("kernel", true, GFX1100);
        List<Instruction> escape = new Assembler(GFX1100).assembleInline("s_branch 7");
        assertThatIllegalArgumentException().isThrownBy(() -> function.addInlineAssembly(escape));
    }

    private static String text(FinishedFunction finished) {
        StringBuilder out = new StringBuilder();
        finished.appendAssembly(out, ".L", SymbolNames::quote, _ -> {});
        return out.toString();
    }
}
