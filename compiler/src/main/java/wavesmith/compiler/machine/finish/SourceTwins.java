package wavesmith.compiler.machine.finish;

import java.util.BitSet;
import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.isa.Encoding;
import wavesmith.isa.Format;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/**
 * Copies a source that a run of instructions shares into a register of the other parity. Where the halves of a pair must
 * read different parities, a tuple that is scaled by one factor could otherwise form no pair at all. With the twin, each
 * instruction reads one even and one odd register, and any two of those go together.
 */
public final class SourceTwins {
    /** Fewer readers than this find their partners in the next run, as the rows of an outer product do. */
    private static final int FEWEST_READERS = 6;
    /** How far behind a run a free register is looked for. */
    private static final int LOOK_AHEAD = 256;

    private SourceTwins() {}

    public static void run(CodeFunction function) {
        Target target = function.target();
        for (CodeBlock block : function.layout()) {
            BlockEdit edit = new BlockEdit(block);
            int start = 0;
            while (start + FEWEST_READERS < block.size()) {
                start = hasTwoVectorSources(block.get(start), target)
                        ? serveRun(block, start, edit, target)
                        : start + 1;
            }
            edit.apply();
        }
    }

    private static boolean hasTwoVectorSources(Instruction instruction, Target target) {
        Opcode swapped = instruction.opcode.swapped();
        return DualIssue.isCandidate(instruction, target)
                && swapped != null
                && swapped.canBeDualY(target, Encoding.DUAL)
                && Operand.isVgpr(instruction.sources[0])
                && Operand.isVgpr(instruction.sources[1]);
    }

    /** Takes the longer of the two runs that start here, and returns its end. */
    private static int serveRun(CodeBlock block, int start, BlockEdit edit, Target target) {
        int[] sources = block.get(start).sources;
        int shared = sources[
                endOfRun(block, start, sources[0], target) > endOfRun(block, start, sources[1], target) ? 0 : 1];
        int end = endOfRun(block, start, shared, target);
        int readers = 0;
        for (int i = start; i < end; i++) {
            readers += readsOneParity(block.get(i)) ? 1 : 0;
        }
        int twin =
                readers < FEWEST_READERS ? Operand.NONE : freeRegister(block, start, end, ~Operand.number(shared) & 1);
        if (twin != Operand.NONE) {
            Instruction copy = Instruction.of(Opcodes.V_MOV_B32, twin, shared).withEncoding(Encoding.E32);
            copy.location = block.get(start).location;
            edit.at(start).add(copy);
            for (int i = start; i < end; i++) {
                Instruction reader = block.get(i);
                if (readsOneParity(reader)) {
                    reader.sources[reader.sources[0] == shared ? 0 : 1] = twin;
                }
            }
        }
        return Math.max(end, start + 1);
    }

    private static int endOfRun(CodeBlock block, int start, int shared, Target target) {
        for (int end = start; end < block.size(); end++) {
            Instruction reader = block.get(end);
            if (!hasTwoVectorSources(reader, target) || (reader.sources[0] != shared && reader.sources[1] != shared)) {
                return end;
            }
            if (reader.defs[0] == shared) {
                return end + 1;
            }
        }
        return block.size();
    }

    private static boolean readsOneParity(Instruction instruction) {
        return ((Operand.number(instruction.sources[0]) ^ Operand.number(instruction.sources[1])) & 1) == 0;
    }

    /** A VGPR that the run does not touch, and that is overwritten in the same lanes before anything reads it; or none. */
    private static int freeRegister(CodeBlock block, int start, int end, int parity) {
        BitSet touched = new BitSet();
        for (int i = start; i < Math.min(block.size(), end + LOOK_AHEAD); i++) {
            Instruction instruction = block.get(i);
            if (RegisterEffects.isOpaque(instruction) || RegisterEffects.writes(instruction, RegisterEffects.EXEC)) {
                break;
            }
            touch(instruction.sources, touched);
            if (i >= end && overwritesAllLanes(instruction)) {
                int first = Operand.number(instruction.defs[0]);
                for (int vgpr = first; vgpr < first + Operand.width(instruction.defs[0]); vgpr++) {
                    if ((vgpr & 1) == parity && !touched.get(vgpr)) {
                        return Operand.vgpr(vgpr, 1);
                    }
                }
            }
            touch(instruction.defs, touched);
        }
        return Operand.NONE;
    }

    private static void touch(int[] operands, BitSet touched) {
        for (int operand : operands) {
            if (Operand.isVgpr(operand)) {
                touched.set(Operand.number(operand), Operand.number(operand) + Operand.width(operand));
            }
        }
    }

    /** An instruction that keeps a part of its result mostly names it as a source, but not with DPP or 16 bits. */
    private static boolean overwritesAllLanes(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        return instruction.defs.length > 0
                && Operand.isVgpr(instruction.defs[0])
                && (opcode.isVectorAlu() || opcode.format() == Format.DS || opcode.format() == Format.GLOBAL)
                && !RegisterEffects.crossesLanes(instruction)
                && !opcode.has(Trait.MATRIX)
                && !opcode.def(0).type().isHalf();
    }
}
