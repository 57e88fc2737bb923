package wavesmith.compiler.machine.finish;

import static wavesmith.compiler.machine.finish.Hazard.Link.*;
import static wavesmith.compiler.machine.finish.HazardRole.*;

import java.util.ArrayList;
import java.util.List;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;

/** The hazards of each design of GCN and CDNA, from the tables of required wait states in its instruction set manual. */
final class HazardTables {
    private static final List<Hazard> EVERYWHERE = List.of(
            hazard(SETREG, SETREG | GETREG, SAME_HARDWARE_REGISTER, 2),
            hazard(SETREG, VALU | MFMA | MEMORY, SET_VECTOR_SKIP, 2),
            hazard(WRITES_M0, READS_M0, ALWAYS, 1),
            hazard(SCALAR_RESULT, VMEM, READS_SCALAR_OR_EXEC, 5),
            hazard(SCALAR_RESULT, READS_ZERO_FLAG, ALWAYS, 5),
            hazard(SCALAR_RESULT, LANE, SELECTS_LANE, 4),
            hazard(SCALAR_RESULT, DIV_FMAS, WROTE_VCC, 4),
            hazard(SCALAR_RESULT, DPP, WROTE_EXEC, 5),
            hazard(VALU, DPP, TOUCHES_RESULT, 2),
            hazard(WIDE_STORE, VALU | MFMA, OVERWRITES_DATA, 1));

    private static final List<Hazard> BEFORE_MATRIX_UNIT =
            List.of(hazard(SCALAR_RESULT, MFMA, WROTE_EXEC, 4), hazard(VALU, MFMA, READS_RESULT, 2));

    /** Here the accumulators are a file of their own, and the moves in and out of it go through the matrix unit. */
    private static final List<Hazard> CDNA1 = List.of(
            hazard(SCALAR_RESULT, ACCUMULATOR_WRITE, WROTE_EXEC, 4),
            hazard(VALU, ACCUMULATOR_WRITE, READS_RESULT, 2),
            hazard(MFMA, MFMA, OVERLAPS_ACCUMULATOR, 2),
            hazard(MFMA, MFMA, READS_AS_FACTOR, 4),
            afterPasses(MFMA, ACCUMULATOR_READ, READS_RESULT, 2),
            afterPasses(MFMA, ACCUMULATOR_WRITE, TOUCHES_RESULT, -1),
            afterPasses(MFMA, ACCUMULATOR_WRITE, OVERWRITES_ACCUMULATOR, -3),
            hazard(ACCUMULATOR_WRITE, MFMA, READS_AS_FACTOR, 3),
            hazard(ACCUMULATOR_WRITE, ACCUMULATOR_READ | ACCUMULATOR_WRITE, TOUCHES_RESULT, 3),
            hazard(ACCUMULATOR_READ, MEMORY, READS_RESULT, 2),
            hazard(ACCUMULATOR_READ | ACCUMULATOR_WRITE, MEMORY, ALWAYS, 1));

    private static final List<Hazard> SINCE_CDNA2 = List.of(
            // Dot products forward only to the accumulator of their own opcode.
            hazard(DOT, VALU | MFMA | MEMORY, USES_DOT_RESULT, 3),
            hazard(DGEMM_4X4, SGEMM | DGEMM, READS_AS_ACCUMULATOR, 4),
            hazard(DGEMM_4X4, MFMA, READS_AS_FACTOR, 6),
            hazard(DGEMM_4X4, VALU | MEMORY, TOUCHES_RESULT, 6),
            hazard(DGEMM_4X4, MEMORY, READS_RESULT, 9),
            hazard(DGEMM_16X16, MEMORY, READS_RESULT, 18),
            hazard(DGEMM, FMA64, ALWAYS, 2),
            // The accumulator is read pass by pass.
            afterPasses(XDL, VALU | MEMORY, OVERWRITES_ACCUMULATOR, -1));

    private static final List<Hazard> CDNA2 = List.of(
            afterPasses(XDL | SGEMM, XDL | SGEMM, OVERLAPS_ACCUMULATOR, 0),
            afterPasses(XDL | SGEMM, DGEMM, OVERLAPS_ACCUMULATOR, 1),
            afterPasses(SGEMM, VALU | MEMORY, OVERWRITES_ACCUMULATOR, -1),
            // A double-precision product between a VALU result and the memory instruction that reads it hides the two
            // from each other.
            hazard(DGEMM, MEMORY, ALWAYS, 1));

    private static final List<Hazard> SINCE_CDNA3 = List.of(
            hazard(WIDE_STORE, VALU | MFMA, OVERWRITES_DATA, 2),
            hazard(SCALAR_RESULT, VALU | MFMA, READS_SCALAR, 2),
            hazard(SCALAR_RESULT, LANE | SWAPS_LANES, WROTE_EXEC, 4),
            hazard(VALU, LANE, READS_LANE_OF_RESULT, 1),
            hazard(VALU, SWAPS_LANES, READS_RESULT, 2),
            hazard(TRANS, NOT_TRANS, READS_RESULT, 1),
            hazard(PARTIAL_RESULT, VALU | MFMA, TOUCHES_RESULT, 1),
            afterPasses(SGEMM, MFMA, OVERLAPS_ACCUMULATOR, 0),
            hazard(XDL | SGEMM, MFMA, CONTINUES_TWO_PASSES, 2));

    private HazardTables() {}

    /** At most 64 rows. */
    static List<Hazard> of(Target target) {
        List<Hazard> table = new ArrayList<>(EVERYWHERE);
        if (target.has(Feature.LATE_STORE_DATA_BUG)) {
            table.add(hazard(WIDE_STORE_AT_SGPR, VALU | MFMA, OVERWRITES_DATA, 2));
        }
        if (target.has(Feature.SCALAR_LOAD_HAZARDS)) {
            table.add(hazard(SCALAR_RESULT, SCALAR_LOAD, READS_SCALAR, 4));
            table.add(hazard(SALU, SCALAR_BUFFER_LOAD, READS_SCALAR, 4));
        }
        if (!target.has(Feature.AGPRS)) {
            return table;
        }
        table.addAll(BEFORE_MATRIX_UNIT);
        if (!target.has(Feature.UNIFIED_REGISTER_FILE)) {
            table.addAll(CDNA1);
            return table;
        }
        table.addAll(SINCE_CDNA2);
        if (!target.has(Feature.FORWARDING_HAZARDS)) {
            table.addAll(CDNA2);
            table.addAll(untilWritten(XDL | SGEMM, 3));
        } else {
            int later = target.has(Feature.LATE_MATRIX_RESULTS) ? 1 : 0;
            table.addAll(SINCE_CDNA3);
            table.add(afterPasses(XDL, MFMA, OVERLAPS_ACCUMULATOR, 1 + later));
            table.addAll(untilWritten(XDL, 3 + later));
            table.addAll(untilWritten(SGEMM, 2));
        }
        table.add(afterPasses(DGEMM_16X16, SGEMM | DGEMM, OVERLAPS_ACCUMULATOR, 1));
        table.addAll(untilWritten(DGEMM_16X16, 3));
        return table;
    }

    /** A matrix result is forwarded only to an accumulator. Any other use waits until it is in the registers. */
    private static List<Hazard> untilWritten(int matrix, int waitStates) {
        return List.of(
                afterPasses(matrix, MFMA, READS_AS_FACTOR, waitStates),
                afterPasses(matrix, VALU | MEMORY, TOUCHES_RESULT, waitStates));
    }

    private static Hazard hazard(int first, int second, Hazard.Link link, int waitStates) {
        return new Hazard(first, second, link, waitStates, false);
    }

    private static Hazard afterPasses(int first, int second, Hazard.Link link, int waitStates) {
        return new Hazard(first, second, link, waitStates, true);
    }
}
