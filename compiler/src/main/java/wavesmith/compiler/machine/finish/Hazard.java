package wavesmith.compiler.machine.finish;

import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/**
 * A dependency that gfx9 hardware does not check. Its trigger is an instruction with one of the first roles, followed
 * by one with a second role and linked to it; its cure is a number of wait states between them, one for each other
 * instruction.
 *
 * @param plusPasses whether the passes of the first instruction, a matrix one, add to the wait states
 */
record Hazard(int first, int second, Link link, int waitStates, boolean plusPasses) {
    private static final int HARDWARE_REGISTER_BITS = 63;
    private static final int MODE = 1;
    private static final int VECTOR_SKIP_BIT = 28;

    /** What the second instruction has to do with the first. */
    enum Link {
        ALWAYS,
        SAME_HARDWARE_REGISTER,
        SET_VECTOR_SKIP,
        WROTE_VCC,
        WROTE_EXEC,
        READS_SCALAR,
        READS_SCALAR_OR_EXEC,
        SELECTS_LANE,
        READS_RESULT,
        /** Reads or writes it. */
        TOUCHES_RESULT,
        READS_LANE_OF_RESULT,
        USES_DOT_RESULT,
        OVERWRITES_DATA,
        READS_AS_FACTOR,
        READS_AS_ACCUMULATOR,
        OVERLAPS_ACCUMULATOR,
        CONTINUES_TWO_PASSES,
        OVERWRITES_ACCUMULATOR
    }

    int waitStatesAfter(Instruction earlier, Target target) {
        return plusPasses ? waitStates + earlier.opcode.passes(target, earlier.modifiers) : waitStates;
    }

    boolean links(Instruction earlier, Instruction later, Target target) {
        int result = earlier.defs.length > 0 && RegisterEffects.isVectorRegister(earlier.defs[0])
                ? earlier.defs[0]
                : Operand.NONE;
        int[] sources = later.sources;
        return switch (link) {
            case ALWAYS -> true;
            case SAME_HARDWARE_REGISTER -> ((earlier.offset ^ later.offset) & HARDWARE_REGISTER_BITS) == 0;
            case SET_VECTOR_SKIP -> coversVectorSkip(earlier.offset);
            case WROTE_VCC -> RegisterEffects.writes(earlier, RegisterEffects.VCC);
            case WROTE_EXEC -> RegisterEffects.writes(earlier, RegisterEffects.EXEC);
            case READS_SCALAR -> readsScalarResult(earlier, later);
            case READS_SCALAR_OR_EXEC ->
                readsScalarResult(earlier, later) || RegisterEffects.writes(earlier, RegisterEffects.EXEC);
            case SELECTS_LANE ->
                sources.length > 1 && Operand.isSgpr(sources[1]) && RegisterEffects.writes(earlier, sources[1]);
            case READS_RESULT -> RegisterEffects.overlapsAny(sources, result) || readsSecondResult(earlier, later);
            case TOUCHES_RESULT ->
                RegisterEffects.overlapsAny(sources, result)
                        || readsSecondResult(earlier, later)
                        || RegisterEffects.overlapsAny(later.defs, result);
            case READS_LANE_OF_RESULT ->
                later.opcode.id() != Opcodes.V_WRITELANE_B32
                        && (Operand.overlap(sources[0], result) || readsSecondResult(earlier, later));
            case USES_DOT_RESULT ->
                earlier.opcode == later.opcode
                        ? Operand.overlap(sources[0], result) || Operand.overlap(sources[1], result)
                        : RegisterEffects.overlapsAny(sources, result)
                                || RegisterEffects.overlapsAny(later.defs, result);
            case OVERWRITES_DATA -> RegisterEffects.overlapsAny(later.defs, HazardRole.storedData(earlier));
            case READS_AS_FACTOR -> readsAsFactor(later, result);
            case READS_AS_ACCUMULATOR -> Operand.overlap(accumulator(later), result);
            case OVERLAPS_ACCUMULATOR -> Operand.overlap(accumulator(later), result) && !continues(earlier, later);
            case CONTINUES_TWO_PASSES ->
                accumulator(later) == result && earlier.opcode.passes(target, earlier.modifiers) == 2;
            case OVERWRITES_ACCUMULATOR -> RegisterEffects.overlapsAny(later.defs, accumulator(earlier));
        };
    }

    /** Whether the field of an s_setreg includes the bit of MODE that makes the wave skip vector instructions. */
    private static boolean coversVectorSkip(int field) {
        int first = field >> 6 & 31;
        int last = first + (field >> 11 & 31);
        return (field & HARDWARE_REGISTER_BITS) == MODE && first <= VECTOR_SKIP_BIT && VECTOR_SKIP_BIT <= last;
    }

    private static boolean readsSecondResult(Instruction earlier, Instruction later) {
        return earlier.opcode.has(Trait.EXCHANGES)
                && (RegisterEffects.reads(later, earlier.defs[1]) || RegisterEffects.writes(later, earlier.defs[1]));
    }

    private static boolean readsScalarResult(Instruction earlier, Instruction later) {
        for (int source : later.sources) {
            if (Operand.isSgpr(source) && RegisterEffects.writes(earlier, source)) {
                return true;
            }
        }
        return false;
    }

    /** C, or the tied result of a sparse instruction, whose third source is an index. */
    private static int accumulator(Instruction matrix) {
        return matrix.sources[matrix.opcode.accumulatorSource()];
    }

    private static boolean readsAsFactor(Instruction matrix, int register) {
        for (int i = 0; i < matrix.sources.length; i++) {
            if (i != matrix.opcode.accumulatorSource() && Operand.overlap(matrix.sources[i], register)) {
                return true;
            }
        }
        return false;
    }

    /** An accumulator is forwarded only from one product to another of the very same kind. */
    private static boolean continues(Instruction earlier, Instruction later) {
        return accumulator(later) == earlier.defs[0]
                && earlier.opcode == later.opcode
                && !(earlier.opcode.has(Trait.CHOSEN_FORMATS)
                        && Modifiers.has(earlier.modifiers ^ later.modifiers, Modifiers.CBSZ | Modifiers.BLGP));
    }
}
