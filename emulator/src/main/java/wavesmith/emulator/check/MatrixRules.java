package wavesmith.emulator.check;

import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Registers;
import wavesmith.isa.Trait;

/** The wait states that one kind of matrix unit needs. */
interface MatrixRules {
    /** Returns the wait states between a VALU instruction's write of a vector register and a read. */
    int beforeRead(Step writer, Step reader, int register);

    /** Returns the wait states between two VALU instructions that write the same vector register. */
    int beforeOverwrite(Step writer, Step next);

    /** Returns the wait states between a matrix instruction and a VALU instruction that writes a part of its C. */
    int beforeOverwritingAccumulator(Step reader, Step next);

    /** Returns whether an instruction goes to the matrix unit, to which nothing is forwarded. */
    default boolean isIssuedToUnit(Step step) {
        return step.opcode.has(Trait.MATRIX);
    }

    /** Returns the operand that holds matrix C. */
    static int accumulator(Step step) {
        int[] sources = step.instruction.sources;
        return sources[accumulatorSource(step)];
    }

    /** Returns whether a register is read as anything but the accumulator. */
    static boolean isFactor(Step step, int register) {
        int[] sources = step.instruction.sources;
        for (int i = 0; i < sources.length; i++) {
            if (i != accumulatorSource(step) && Registers.contains(sources[i], register)) {
                return true;
            }
        }
        return false;
    }

    /** A dot product adds to its last source. */
    private static int accumulatorSource(Step step) {
        return step.opcode.has(Trait.MATRIX) ? step.opcode.accumulatorSource() : step.instruction.sources.length - 1;
    }
}
