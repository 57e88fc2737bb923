package wavesmith.compiler.machine.regalloc;

import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Function;

/** Allocates SGPRs along the edges that the wave takes. Nothing that it inserts depends on EXEC or changes SCC. */
public final class ScalarAllocation {
    private ScalarAllocation() {}

    public static void run(Function function) {
        ControlFlow.analyse(function);
        int dwords = OperandCopies.insert(function).scalars();
        RegisterFile file = new RegisterFile(function, Bank.SCALAR, Budget.scalarRegisters(function));
        new BankAllocation(function, file, dwords).carryOut(cells -> new LaneArea(function, cells));
        function.setStage(Function.Stage.ALLOCATED);
    }
}
