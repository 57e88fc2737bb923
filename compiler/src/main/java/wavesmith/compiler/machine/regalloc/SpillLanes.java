package wavesmith.compiler.machine.regalloc;

import wavesmith.compiler.abi.Convention;
import wavesmith.compiler.ir.Frame;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Refusal;
import wavesmith.isa.Operand;

/**
 * Hands out single lanes of VGPRs that no vector value uses, to keep scalars in. The frame records them.
 *
 * <p>A function that calls others takes callee-saved VGPRs: a callee restores the active lanes of those and leaves the
 * inactive ones alone, whereas it may overwrite the active lanes of any other.
 */
public final class SpillLanes {
    private final Function function;
    private final Frame frame;
    private final int waveSize;

    public SpillLanes(Function function) {
        this.function = function;
        this.frame = function.frame();
        this.waveSize = function.target().waveSize();
    }

    static boolean canHoldLanes(Function function, int vgpr) {
        return !function.frame().hasCalls() || Convention.isCalleeSaved(function.target(), Operand.VGPR, vgpr);
    }

    /** Reserves consecutive cells, and gives the first. */
    public int allocate(int cells) {
        int first = frame.allocateLanes(cells);
        int missing =
                Math.ceilDiv(first + cells, waveSize) - frame.laneRegisters().size();
        if (missing == 0) {
            return first;
        }
        UsedRegisters used = new UsedRegisters(function);
        int end = Budget.launchableVgprs(function);
        for (int number = 0; missing > 0; number++) {
            if (number == end && !frame.isShortOfLanes()) {
                throw new LaneShortage(function);
            }
            if (number == end) {
                throw new Refusal(
                        function.location(),
                        function + " needs " + (end + missing) + " VGPRs, but can have " + end,
                        "no vector register is left to spill scalar registers to");
            }
            int vgpr = Operand.vgpr(number, 1);
            if (!used.isNamed(Operand.VGPR, number)
                    && canHoldLanes(function, number)
                    && !frame.laneRegisters().contains(vgpr)) {
                frame.laneRegisters().add(vgpr);
                missing--;
            }
        }
        return first;
    }

    /** The VGPR operand that holds a cell. */
    public int register(int cell) {
        return frame.laneRegisters().get(cell / waveSize);
    }

    public int lane(int cell) {
        return cell % waveSize;
    }
}
