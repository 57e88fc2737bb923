package wavesmith.compiler.machine.finish;

import static wavesmith.isa.Opcodes.*;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.isa.Format;
import wavesmith.isa.Instruction;
import wavesmith.isa.Operand;
import wavesmith.isa.Trait;

/** Removes a write of SCC or M0 that leaves there what it already holds. */
public final class ScalarRepeats {
    static final int ZERO = Operand.inlineInteger(0);

    /** The compare whose result is in SCC, while its operands stay unchanged. */
    private @Nullable Instruction compare;
    /** A register that is nonzero exactly if SCC is set. */
    private int mirror = Operand.NONE;
    /** The move whose result is in M0, while its source stays unchanged. */
    private @Nullable Instruction m0Move;

    public static void run(CodeFunction function) {
        boolean[] branchedTo = new boolean[function.blockIds()];
        for (CodeBlock block : function.layout()) {
            if (block.branchTarget() != CodeBlock.NONE) {
                branchedTo[block.branchTarget()] = true;
            }
        }
        ScalarRepeats repeats = new ScalarRepeats();
        for (CodeBlock block : function.layout()) {
            if (branchedTo[block.id()]) {
                repeats.forget();
            }
            repeats.sweep(block);
        }
    }

    private void sweep(CodeBlock block) {
        BlockEdit edit = new BlockEdit(block);
        for (int i = 0; i < block.size(); i++) {
            Instruction instruction = block.get(i);
            if (RegisterEffects.isPlainValu(instruction)) {
                continue;
            }
            if (instruction.marks == 0 && isRepeat(instruction)) {
                edit.at(i).drop();
            } else {
                note(instruction);
            }
        }
        edit.apply();
    }

    private boolean isRepeat(Instruction instruction) {
        return switch (instruction.opcode.id()) {
            case S_MOV_B32 -> same(instruction, m0Move);
            case S_CMP_LG_U32, S_CMP_LG_I32, S_CMP_LG_U64 ->
                (instruction.sources[0] == mirror && instruction.sources[1] == ZERO) || same(instruction, compare);
            default -> same(instruction, compare);
        };
    }

    private void note(Instruction instruction) {
        if (RegisterEffects.isOpaque(instruction)) {
            forget();
            return;
        }
        if (compare != null && RegisterEffects.changesSourceOf(instruction, compare)) {
            compare = null;
        }
        if (m0Move != null
                && (RegisterEffects.changesSourceOf(instruction, m0Move)
                        || RegisterEffects.writes(instruction, RegisterEffects.M0))) {
            m0Move = null;
        }
        if (mirror != Operand.NONE && RegisterEffects.writes(instruction, mirror)) {
            mirror = Operand.NONE;
        }
        if (instruction.opcode.isScalarAlu()) {
            learn(instruction);
        }
    }

    private void learn(Instruction instruction) {
        int opcode = instruction.opcode.id();
        if (instruction.opcode.has(Trait.WRITES_SCC)) {
            compare = instruction.opcode.format() == Format.SOPC && isPure(instruction) ? instruction : null;
            mirror = setsSccIfNonzero(opcode) ? instruction.defs[0] : Operand.NONE;
        } else if (opcode == S_CSELECT_B32 || opcode == S_CSELECT_B64) {
            int chosen = instruction.sources[0];
            if (Operand.isInline(chosen) && chosen != ZERO && instruction.sources[1] == ZERO) {
                mirror = instruction.defs[0];
            }
        } else if (opcode == S_MOV_B32 && instruction.defs[0] == RegisterEffects.M0 && isPure(instruction)) {
            m0Move = instruction;
        }
    }

    private void forget() {
        compare = null;
        mirror = Operand.NONE;
        m0Move = null;
    }

    private static boolean isPure(Instruction instruction) {
        for (int source : instruction.sources) {
            if (Operand.kind(source) == Operand.SPECIAL) {
                return false;
            }
        }
        return instruction.marks == 0;
    }

    private static boolean same(Instruction instruction, @Nullable Instruction earlier) {
        return earlier != null
                && instruction.opcode == earlier.opcode
                && instruction.literal == earlier.literal
                && Arrays.equals(instruction.defs, earlier.defs)
                && Arrays.equals(instruction.sources, earlier.sources);
    }

    static boolean setsSccIfNonzero(int opcode) {
        return switch (opcode) {
            case S_AND_B32, S_AND_B64, S_OR_B32, S_OR_B64, S_XOR_B32, S_XOR_B64, S_NOT_B32, S_NOT_B64 -> true;
            case S_AND_NOT1_B32, S_AND_NOT1_B64, S_OR_NOT1_B32, S_OR_NOT1_B64 -> true;
            case S_NAND_B32, S_NAND_B64, S_NOR_B32, S_NOR_B64, S_XNOR_B32, S_XNOR_B64 -> true;
            case S_LSHL_B32, S_LSHL_B64, S_LSHR_B32, S_LSHR_B64, S_ASHR_I32, S_ASHR_I64 -> true;
            case S_BFE_U32, S_BFE_I32, S_BFE_U64, S_BFE_I64, S_ABS_I32, S_BCNT1_I32_B32, S_BCNT1_I32_B64 -> true;
            default -> false;
        };
    }
}
