package wavesmith.compiler.machine.regalloc;

import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Function;
import wavesmith.isa.Feature;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;

/**
 * Allocates AGPRs and VGPRs along the edges that a lane takes. That is exact, since vector instructions, moves and
 * spills all touch the active lanes only.
 */
public final class VectorAllocation {
    /** With this many VGPRs to spare, scalar spills are taken to find room. */
    private static final int AMPLE_ROOM = 24;

    /** The most lane masks that linearizing is expected to keep live at once. */
    private static final int MOST_CONTROL_MASKS = 48;

    private static final int FIRST_CALLEE_SAVED = 40;

    private final Function function;
    private final Target target;
    private final int budget;
    private OperandCopies.Tally tally;
    private int agprs;

    private VectorAllocation(Function function) {
        this.function = function;
        this.target = function.target();
        this.budget = Budget.vectorRegisters(function);
        this.tally = OperandCopies.insert(function);
    }

    public static void run(Function function) {
        ControlFlow.analyse(function);
        Target target = function.target();
        if (target.has(Feature.AGPRS) && !target.has(Feature.UNIFIED_REGISTER_FILE)) {
            Accumulators.moveToAgprs(function, true);
        }
        VectorAllocation allocation = new VectorAllocation(function);
        allocation.allocateAccumulators();
        allocation.allocateVgprs();
        function.setStage(Function.Stage.VECTORS_ALLOCATED);
    }

    private void allocateAccumulators() {
        if (!target.has(Feature.AGPRS) || tally.accumulators() == 0) {
            return;
        }
        Accumulators.copyAtBorders(function);
        int ceiling = target.has(Feature.UNIFIED_REGISTER_FILE) ? budget / 2 : budget;
        new BankAllocation(function, new RegisterFile(function, Bank.ACCUMULATOR, ceiling), tally.accumulators())
                .carryOut(cells -> new ScratchArea(function, cells, 0, 0));
        agprs = new UsedRegisters(function).count(Operand.AGPR);
        ControlFlow.analyse(function);
    }

    private void allocateVgprs() {
        boolean isUnified = target.has(Feature.UNIFIED_REGISTER_FILE);
        int beside = (budget - agprs) & -4;
        // Inline assembly may name AGPRs beyond the budget, which then cannot be kept.
        int ceiling = Math.min(
                !isUnified || agprs == 0 ? budget : beside < Budget.FEWEST ? budget / 2 : beside,
                Budget.vgprs(function));
        RegisterFile file = new RegisterFile(function, Bank.VECTOR, ceiling);
        BankAllocation allocation = new BankAllocation(function, file, tally.vectors());
        boolean hasUnusedAgprs = agprs == 0 && Accumulators.haveRoom(function);
        if (allocation.peakPressure() > ceiling && hasUnusedAgprs && Accumulators.moveToAgprs(function, false)) {
            tally = OperandCopies.insert(function);
            allocateAccumulators();
            allocation = new BankAllocation(function, file, tally.vectors());
        }
        // Values that live across calls can fill the callee-saved half of the file, which is where the lanes must be.
        int room = function.frame().hasCalls() ? (ceiling - FIRST_CALLEE_SAVED) / 2 : ceiling;
        int wholeWave = tally.wholeWave() == 0 ? 0 : WholeWaveAllocation.demand(function, tally.wholeWave(), ceiling);
        boolean isTight =
                function.frame().isShortOfLanes() || allocation.peakPressure() + AMPLE_ROOM + wholeWave > room;
        int lowestKept = isTight ? reserveForScalars(file, ceiling) : ceiling;
        function.frame().setWholeWaveCeiling(lowestKept);
        for (int vgpr = Math.max(0, lowestKept - wholeWave); vgpr < lowestKept; vgpr++) {
            file.reserve(vgpr);
        }
        // Across calls AGPRs would have to be saved like any others, which is no better than spilling to the stack.
        boolean hasSpare = target.has(Feature.AGPRS)
                && function.isKernel()
                && !function.frame().hasCalls();
        int spare = hasSpare ? Math.max(0, budget - (isUnified ? target.addressableVgprs() : 0) - agprs) : 0;
        allocation.carryOut(cells -> new ScratchArea(function, cells, agprs, spare));
    }

    /** Keeps the highest VGPRs free if the scalar round is likely to spill, and gives the lowest of them. */
    private int reserveForScalars(RegisterFile file, int ceiling) {
        RegisterFile scalars = new RegisterFile(function, Bank.SCALAR, Budget.scalarRegisters(function));
        int masks = 0;
        for (Block block : function.blocks()) {
            masks += block.terminator().isDivergent() ? 2 : 0;
        }
        int demand = Math.min(masks, MOST_CONTROL_MASKS) * target.laneMaskWidth();

        demand += tally.scalars() <= AMPLE_ROOM
                ? tally.scalars()
                : new BankAllocation(function, scalars, tally.scalars()).peakPressure();
        boolean mustSave = function.frame().hasCalls() || !function.isKernel();
        int lanes = demand + 8 <= scalars.capacity() && !mustSave ? 0 : demand + (mustSave ? demand : 0) + 4;
        int wanted = function.frame().isShortOfLanes() ? ceiling : Math.ceilDiv(lanes, target.waveSize());
        int count = Math.min(wanted, ceiling / 4);
        int vgpr = ceiling;
        while (vgpr > 0 && count > 0) {
            if (SpillLanes.canHoldLanes(function, --vgpr)) {
                file.reserve(vgpr);
                count--;
            }
        }
        if (function.frame().isShortOfLanes()) {
            reserveUnclobbered(file, vgpr, ceiling);
        }
        return vgpr;
    }

    /** Inline assembly may overwrite all of the highest VGPRs. Then the highest that it spares is kept as well. */
    private void reserveUnclobbered(RegisterFile file, int lowestKept, int ceiling) {
        UsedRegisters used = new UsedRegisters(function);
        for (int vgpr = ceiling - 1; vgpr >= 0; vgpr--) {
            if (SpillLanes.canHoldLanes(function, vgpr) && !used.isNamed(Operand.VGPR, vgpr)) {
                if (vgpr < lowestKept) {
                    file.reserve(vgpr);
                }
                return;
            }
        }
    }
}
