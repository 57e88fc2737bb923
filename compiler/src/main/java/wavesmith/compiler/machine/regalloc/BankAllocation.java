package wavesmith.compiler.machine.regalloc;

import java.util.List;
import java.util.function.IntFunction;
import wavesmith.compiler.ir.AllocationLog;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Function;

/** The allocation of one bank. Making it analyses the function, so that its pressure is known before it is carried out. */
final class BankAllocation {
    /** How many constants an instruction is taken to need in registers at once. */
    private static final int CONSTANT_OPERANDS = 2;

    /** Keeping a share of the waves is worth moves that add this fraction of that share to the code, and a few besides. */
    private static final double WORTH_OF_WAVES = 0.25;

    private static final int FREE_MOVES = 16;

    /** The operands have the registers of the latest attempt. */
    private record Attempt(AssignmentState state, Assignment assignment, List<EdgeMoves.Edge> edges) {}

    private final RegisterFile file;
    private final Steps steps;
    private final Liveness liveness;
    private final Groups groups;
    private final int[] pressure;
    private final int peak;

    /** {@code dwords} is how many values to expect. */
    BankAllocation(Function function, RegisterFile file, int dwords) {
        this.file = file;
        steps = StepBuilder.build(function, file.bank, dwords);
        liveness = new Liveness(steps);
        groups = Coalescer.run(steps, liveness, file);
        pressure = liveness.pressure(value -> true);
        peak = highest(pressure);
    }

    /** The most registers that values need at once. */
    int peakPressure() {
        return peak;
    }

    /** {@code areas} makes a spill area with a given number of cells. */
    void carryOut(IntFunction<SpillArea> areas) {
        Function function = steps.function;
        RegisterHints hints = new RegisterHints(steps, liveness, groups, file.bank);
        // The occupancy of a function that calls or is called is not its own affair.
        if (function.isKernel() && !function.frame().hasCalls()) {
            file.fit(Math.max(file.occupied() + demand(), fixedRegisters(hints)));
        } else {
            file.expect(file.occupied() + peak);
        }
        Attempt attempt = cheapestAttempt(hints);
        AssignmentState state = attempt.state;
        RedundantMoves.drop(state, attempt.assignment, attempt.edges);
        SpillArea area = areas.apply(state.slots.pack(peak));
        AllocationLog log = function.frame().allocationLog();
        SpillWitness witness = log == null ? null : new SpillWitness(log, state, pressure);
        RegisterRewriter.run(state, attempt.assignment, attempt.edges, new MoveWriter(state, area, witness));
        if (witness != null) {
            witness.close();
        }
    }

    /** Values are moved rather than occupancy lost, but not at any price. */
    private Attempt cheapestAttempt(RegisterHints hints) {
        Attempt tight = attempt(hints);
        boolean isRelaxed = tight.state.plan.homeless == 0 && peak <= file.limit();
        if (isRelaxed || !file.canGrow()) {
            return tight;
        }
        int instructions = 0;
        for (int step = 0; step < steps.count(); step++) {
            instructions += steps.kind(step) == Steps.INSTRUCTION ? 1 : 0;
        }
        int affordable = (int) (instructions * WORTH_OF_WAVES * wavesAtStake()) + FREE_MOVES;
        if (tight.state.moves.count() <= affordable) {
            return tight;
        }
        int limit = file.limit();
        file.grow();
        Attempt loose = attempt(hints);
        if (tight.state.moves.count() - loose.state.moves.count() > affordable) {
            return loose;
        }
        file.fit(limit);
        return attempt(hints);
    }

    /** The share of the resident waves that would go if the file grew. */
    private double wavesAtStake() {
        Function function = steps.function;
        int now = Budget.residentWaves(function, file.occupancyFor(file.limit()));
        return 1 - (double) Budget.residentWaves(function, file.occupancyFor(file.limit() + 1)) / now;
    }

    private Attempt attempt(RegisterHints hints) {
        AssignmentState state =
                new AssignmentState(steps, liveness, groups, hints, file, !file.canGrow() && peak > file.capacity());
        Assignment assignment = HomeAssigner.run(state);
        if (assignment == null) {
            assignment = Assigner.run(state, pressure);
        }
        return new Attempt(state, assignment, EdgeMoves.find(state, assignment));
    }

    /** The pressure, less the constants if making those again where they are needed would gain occupancy. */
    private int demand() {
        if (file.bank != Bank.VECTOR || file.isWithinBestOccupancy(peak)) {
            return peak;
        }
        return Math.min(peak, highest(liveness.pressure(value -> !groups.isLoneConstant(value))) + CONSTANT_OPERANDS);
    }

    private static int highest(int[] pressure) {
        int highest = 0;
        for (int live : pressure) {
            highest = Math.max(highest, live);
        }
        return highest;
    }

    /** One more than the highest ordinary register that an operand is bound to. */
    private int fixedRegisters(RegisterHints hints) {
        int count = 0;
        for (RegisterHints.Fixed fixed : hints.fixedOperands) {
            int operand = fixed.operand();
            if (file.isOrdinary(steps.fixed(operand))) {
                count = Math.max(count, steps.fixed(operand) + steps.width(operand));
            }
        }
        return count;
    }
}
