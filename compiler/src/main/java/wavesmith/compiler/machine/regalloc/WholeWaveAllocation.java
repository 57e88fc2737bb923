package wavesmith.compiler.machine.regalloc;

import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Frame;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Operand;

/**
 * Allocates the VGPRs of whole-wave code. Its values are written whatever lanes are active, so like scalars they live
 * along the edges that the wave takes. They get registers that no other vector value has anywhere in the function.
 */
public final class WholeWaveAllocation {
    /** For tuples that must be aligned, and constants. */
    private static final int SLACK = 3;

    private WholeWaveAllocation() {}

    /** How many of the VGPRs under a ceiling the vector round should leave free. Any more that are needed are spilled. */
    static int demand(Function function, int dwords, int ceiling) {
        RegisterFile file = new RegisterFile(function, Bank.WHOLE_WAVE, ceiling);
        return Math.min(new BankAllocation(function, file, dwords).peakPressure() + SLACK, ceiling / 2);
    }

    public static void run(Function function) {
        Frame frame = function.frame();
        if (!frame.hasWholeWaveCode()) {
            return;
        }
        ControlFlow.analyse(function);
        int dwords = OperandCopies.insert(function).wholeWave();
        RegisterFile file = new RegisterFile(function, Bank.WHOLE_WAVE, frame.wholeWaveCeiling());
        UsedRegisters before = new UsedRegisters(function);
        for (int vgpr = 0; vgpr < file.size; vgpr++) {
            if (before.isNamed(Operand.VGPR, vgpr)) {
                file.occupy(vgpr);
            }
        }
        int firstMove = function.nodeCount();
        new BankAllocation(function, file, dwords).carryOut(cells -> new ScratchArea(function, cells, 0, 0));
        markMoves(function, firstMove);

        // The caller may have values in their inactive lanes.
        UsedRegisters after = new UsedRegisters(function);
        for (int vgpr = 0; vgpr < file.size; vgpr++) {
            if (after.isNamed(Operand.VGPR, vgpr) && !before.isNamed(Operand.VGPR, vgpr)) {
                frame.laneRegisters().add(Operand.vgpr(vgpr, 1));
                frame.allocateLanes(function.target().waveSize());
            }
        }
    }

    private static void markMoves(Function function, int firstMove) {
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (node.id() >= firstMove && node.is(Op.MACHINE)) {
                    node.addFlags(Flags.WHOLE_WAVE);
                }
            }
        }
    }
}
