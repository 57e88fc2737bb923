package wavesmith.compiler.object.emit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.OperandRules;
import wavesmith.isa.Trait;
import wavesmith.isa.VgprBanks;

/**
 * Text can name only the first {@linkplain VgprBanks bank} of VGPRs, so registers there stand in for a statement's operands in
 * the others. Mostly the instructions can then be given the real ones. Otherwise the two change contents around the statement.
 */
final class StandIns {
    /** A stand-in keeps its register's alignment, and its place in the register file's ports. */
    private static final int ALIGNMENT = 4;

    /** Past those that a text might name without saying so, such as the work item's ids. */
    private static final int FIRST_STAND_IN = 32;

    /** Operands that touch or overlap move together. */
    private record Run(int real, int standIn, int width) {}

    private final Node statement;
    private final List<Run> runs = new ArrayList<>();

    /** {@code registers} are those of the statement's operands. */
    StandIns(Node statement, int[] registers) {
        this.statement = statement;
        BitSet operands = new BitSet();
        Arrays.stream(registers).forEach(register -> mark(operands, register));
        BitSet taken = (BitSet) operands.clone();
        statement.detail(Bindings.class).clobbers().forEach(clobber -> mark(taken, clobber));
        for (int first = operands.nextSetBit(0), end; first >= 0; first = operands.nextSetBit(end)) {
            end = operands.nextClearBit(first);
            if (end > VgprBanks.SIZE) {
                runs.add(new Run(first, claim(taken, first % ALIGNMENT, end - first), end - first));
            }
        }
    }

    static boolean areNeededFor(int register) {
        return Operand.isVgpr(register) && Operand.number(register) + Operand.width(register) > VgprBanks.SIZE;
    }

    private static void mark(BitSet vgprs, int register) {
        if (Operand.isVgpr(register)) {
            vgprs.set(Operand.number(register), Operand.number(register) + Operand.width(register));
        }
    }

    private int claim(BitSet taken, int residue, int width) {
        for (int first = FIRST_STAND_IN + residue; first + width <= VgprBanks.SIZE; first += ALIGNMENT) {
            if (taken.get(first, first + width).isEmpty()) {
                taken.set(first, first + width);
                return first;
            }
        }
        throw new Refusal(statement.location(), "inline assembly has more operands above v255 than its text can name");
    }

    /** The register that the text is to name for an operand. */
    int of(int register) {
        for (Run run : runs) {
            if (liesIn(register, run.real, run.width)) {
                return Operand.part(register, run.standIn - run.real, Operand.width(register));
            }
        }
        return register;
    }

    private static boolean liesIn(int operand, int first, int width) {
        return Operand.isVgpr(operand) && Operand.number(operand) >= first && Operand.number(operand) < first + width;
    }

    /** Adds the instructions of the text to the code, so that they work on the real registers. */
    void addTo(CodeFunction code, List<Instruction> written, OperandRules rules) {
        List<Instruction> renamed = written.stream().map(this::renamed).toList();
        if (renamed.stream().allMatch(instruction -> isReachable(instruction, rules))) {
            code.addInlineAssembly(renamed);
        } else if (written.stream().anyMatch(StandIns::writesExec)) {
            throw new Refusal(
                    statement.location(),
                    "inline assembly needs its operands below v256, and changes EXEC, so they cannot be moved there and back",
                    "name their registers, as in {v4}");
        } else {
            exchange(code);
            code.addInlineAssembly(written);
            exchange(code);
        }
    }

    private Instruction renamed(Instruction written) {
        Instruction instruction = written.copy();
        for (Instruction half = instruction; half != null; half = half.partner) {
            rename(half.defs);
            rename(half.sources);
        }
        return instruction;
    }

    private void rename(int[] operands) {
        for (int i = 0; i < operands.length; i++) {
            int operand = operands[i];
            for (Run run : runs) {
                if (liesIn(operand, run.standIn, run.width)) {
                    operands[i] = Operand.part(operand, run.real - run.standIn, Operand.width(operand));
                }
            }
        }
    }

    private static boolean isReachable(Instruction instruction, OperandRules rules) {
        return instruction.opcode.id() != Opcodes.S_SET_VGPR_MSB
                && VgprBanks.mode(instruction) != VgprBanks.NO_MODE
                && rules.isLegal(instruction);
    }

    private static boolean writesExec(Instruction instruction) {
        return instruction.opcode.has(Trait.WRITES_EXEC)
                || Arrays.stream(instruction.defs)
                        .anyMatch(def -> Operand.overlap(def, Operand.sgpr(Operand.EXEC_LO, 1)));
    }

    private void exchange(CodeFunction code) {
        for (Run run : runs) {
            for (int i = 0; i < run.width; i++) {
                int real = Operand.vgpr(run.real + i, 1);
                int standIn = Operand.vgpr(run.standIn + i, 1);
                code.add(Instruction.of(Opcodes.V_SWAP_B32, real, standIn, standIn, real));
            }
        }
    }
}
