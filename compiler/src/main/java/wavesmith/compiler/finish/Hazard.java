package wavesmith.compiler.finish;

import static wavesmith.compiler.finish.Hazard.Link.*;
import static wavesmith.compiler.finish.HazardRole.*;

import java.util.List;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;

/**
 * A dependency that gfx9 hardware does not check. Its trigger is an instruction with one of the first roles, followed
 * by one with a second role and linked to it; its cure is a number of wait states between them, one for each other
 * instruction. The source is the CDNA3 instruction set manual, sections 4.5 and 7.5.
 *
 * @param plusPasses whether the passes of the first instruction, a matrix one, add to the wait states
 */
record Hazard(int first, int second, Link link, int waitStates, boolean plusPasses) {
    static final List<Hazard> TABLE = List.of(
            hazard(SETREG, SETREG | GETREG, SAME_HARDWARE_REGISTER, 2),
            hazard(WRITES_M0, READS_M0, ALWAYS, 1),
            hazard(SCALAR_RESULT, VMEM, READS_SCALAR_OR_EXEC, 5),
            hazard(SCALAR_RESULT, READS_ZERO_FLAG, ALWAYS, 5),
            hazard(SCALAR_RESULT, LANE, SELECTS_LANE, 4),
            hazard(SCALAR_RESULT, DIV_FMAS, WROTE_VCC, 4),
            hazard(SCALAR_RESULT, DPP, WROTE_EXEC, 5),
            hazard(VALU, DPP, TOUCHES_RESULT, 2),
            hazard(WIDE_STORE, VALU | MFMA, OVERWRITES_DATA, 2),
            // Results that CDNA3 does not forward.
            hazard(SCALAR_RESULT, VALU | MFMA, READS_SCALAR, 2),
            hazard(SCALAR_RESULT, LANE | MFMA, WROTE_EXEC, 4),
            hazard(VALU, LANE, READS_LANE_OF_RESULT, 1),
            hazard(TRANS, NOT_TRANS, READS_RESULT, 1),
            hazard(PARTIAL_RESULT, VALU, TOUCHES_RESULT, 1),
            // Dot products forward only to the accumulator of their own opcode.
            hazard(DOT, VALU | MFMA | MEMORY, USES_DOT_RESULT, 3),
            hazard(VALU, MFMA, READS_RESULT, 2),
            // A matrix result as the next accumulator: exactly the same registers are forwarded, others are not.
            afterPasses(XDL, MFMA, OVERLAPS_ACCUMULATOR, 1),
            afterPasses(SGEMM, MFMA, OVERLAPS_ACCUMULATOR, 0),
            hazard(XDL | SGEMM, MFMA, CONTINUES_TWO_PASSES, 2),
            hazard(DGEMM_4X4, SGEMM | DGEMM, READS_AS_ACCUMULATOR, 4),
            hazard(DGEMM_16X16, SGEMM | DGEMM, OVERLAPS_ACCUMULATOR, 9),
            // Any other use has to wait until the result is in the registers.
            afterPasses(XDL, MFMA, READS_AS_FACTOR, 3),
            afterPasses(XDL, VALU | MEMORY, TOUCHES_RESULT, 3),
            afterPasses(SGEMM, MFMA, READS_AS_FACTOR, 2),
            afterPasses(SGEMM, VALU | MEMORY, TOUCHES_RESULT, 2),
            hazard(DGEMM_4X4, MFMA, READS_AS_FACTOR, 6),
            hazard(DGEMM_4X4, VALU | MEMORY, TOUCHES_RESULT, 6),
            hazard(DGEMM_4X4, MEMORY, READS_RESULT, 9),
            hazard(DGEMM_16X16, MFMA, READS_AS_FACTOR, 11),
            hazard(DGEMM_16X16, VALU | MEMORY, TOUCHES_RESULT, 11),
            hazard(DGEMM_16X16, MEMORY, READS_RESULT, 18),
            hazard(DGEMM, FMA64, ALWAYS, 2),
            // The accumulator is read pass by pass.
            afterPasses(XDL, VALU | MEMORY, OVERWRITES_ACCUMULATOR, -1));

    private static final int HARDWARE_REGISTER_BITS = 63;

    /** What the second instruction has to do with the first. */
    enum Link {
        ALWAYS,
        SAME_HARDWARE_REGISTER,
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

    private static Hazard hazard(int first, int second, Link link, int waitStates) {
        return new Hazard(first, second, link, waitStates, false);
    }

    private static Hazard afterPasses(int first, int second, Link link, int waitStates) {
        return new Hazard(first, second, link, waitStates, true);
    }

    int waitStatesAfter(Instruction earlier, Target target) {
        return plusPasses ? waitStates + earlier.opcode.passes(target) : waitStates;
    }

    boolean links(Instruction earlier, Instruction later, Target target) {
        int result =
                earlier.defs.length > 0 && Effects.isVectorRegister(earlier.defs[0]) ? earlier.defs[0] : Operand.NONE;
        int[] sources = later.sources;
        return switch (link) {
            case ALWAYS -> true;
            case SAME_HARDWARE_REGISTER -> ((earlier.offset ^ later.offset) & HARDWARE_REGISTER_BITS) == 0;
            case WROTE_VCC -> Effects.writes(earlier, Effects.VCC);
            case WROTE_EXEC -> Effects.writes(earlier, Effects.EXEC);
            case READS_SCALAR -> readsScalarResult(earlier, later);
            case READS_SCALAR_OR_EXEC -> readsScalarResult(earlier, later) || Effects.writes(earlier, Effects.EXEC);
            case SELECTS_LANE ->
                sources.length > 1 && Operand.isSgpr(sources[1]) && Effects.writes(earlier, sources[1]);
            case READS_RESULT -> Effects.overlapsAny(sources, result);
            case TOUCHES_RESULT -> Effects.overlapsAny(sources, result) || Effects.overlapsAny(later.defs, result);
            case READS_LANE_OF_RESULT ->
                later.opcode.id() != Opcodes.V_WRITELANE_B32 && Operand.overlap(sources[0], result);
            case USES_DOT_RESULT ->
                earlier.opcode == later.opcode
                        ? Operand.overlap(sources[0], result) || Operand.overlap(sources[1], result)
                        : Effects.overlapsAny(sources, result) || Effects.overlapsAny(later.defs, result);
            case OVERWRITES_DATA -> Effects.overlapsAny(later.defs, lateData(earlier));
            case READS_AS_FACTOR -> readsAsFactor(later, result);
            case READS_AS_ACCUMULATOR -> Operand.overlap(accumulator(later), result);
            case OVERLAPS_ACCUMULATOR ->
                Operand.overlap(accumulator(later), result) && !continues(earlier, later, target);
            case CONTINUES_TWO_PASSES -> accumulator(later) == result && earlier.opcode.passes(target) == 2;
            case OVERWRITES_ACCUMULATOR -> Effects.overlapsAny(later.defs, accumulator(earlier));
        };
    }

    private static boolean readsScalarResult(Instruction earlier, Instruction later) {
        for (int source : later.sources) {
            if (Operand.isSgpr(source) && Effects.writes(earlier, source)) {
                return true;
            }
        }
        return false;
    }

    /** The last source: C, or the tied result of a sparse instruction, whose third source is an index. */
    private static int accumulator(Instruction matrix) {
        return matrix.sources[matrix.sources.length - 1];
    }

    private static boolean readsAsFactor(Instruction matrix, int register) {
        for (int i = 0; i < matrix.sources.length - 1; i++) {
            if (Operand.overlap(matrix.sources[i], register)) {
                return true;
            }
        }
        return false;
    }

    private static boolean continues(Instruction earlier, Instruction later, Target target) {
        return accumulator(later) == earlier.defs[0]
                && earlier.opcode.passes(target) == later.opcode.passes(target)
                && HazardRole.of(earlier) == HazardRole.of(later);
    }
}
