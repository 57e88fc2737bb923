package wavesmith.compiler.regalloc;

import java.util.List;
import java.util.function.IntFunction;
import wavesmith.compiler.ir.Function;

/** The allocation of one bank. Making it analyses the function, so that its pressure is known before it is carried out. */
final class BankAllocation {
    private final RegisterFile file;
    private final Steps steps;
    private final Liveness liveness;
    private final Groups groups;
    private final int[] pressure;
    private int peak;

    BankAllocation(Function function, RegisterFile file) {
        this.file = file;
        steps = StepBuilder.build(function, file.bank);
        liveness = new Liveness(steps);
        groups = Coalescer.run(steps, liveness, file);
        pressure = liveness.pressure();
        for (int live : pressure) {
            peak = Math.max(peak, live);
        }
    }

    /** The most registers that values need at once. */
    int peakPressure() {
        return peak;
    }

    /** {@code areas} makes a spill area with a given number of cells. */
    void carryOut(IntFunction<SpillArea> areas) {
        Function function = steps.function;
        // The occupancy of a function that calls or is called is not its own affair.
        if (function.isKernel() && !function.frame().hasCalls()) {
            file.fit(Math.max(peak, fixedRegisters()));
        }
        Walk walk = new Walk(steps, liveness, groups, file);
        Assignment assignment = Assigner.run(walk, pressure);
        List<EdgeMoves.Edge> edges = EdgeMoves.find(walk, assignment);
        RedundantMoves.drop(walk, assignment, edges);
        SpillArea area = areas.apply(walk.slots.pack(peak));
        Rewriter.run(walk, assignment, edges, new MoveWriter(walk, area));
    }

    /** One more than the highest ordinary register that an operand is bound to. */
    private int fixedRegisters() {
        int count = 0;
        for (int operand = 0; operand < steps.operandCount(); operand++) {
            if (steps.fixed(operand) != RegisterFile.NONE && file.isOrdinary(steps.fixed(operand))) {
                count = Math.max(count, steps.fixed(operand) + steps.width(operand));
            }
        }
        return count;
    }
}
