package wavesmith.emulator.check;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.Registers;
import wavesmith.isa.Operand;

/**
 * gfx12's VALU keeps a copy of the SGPR pairs that it has read. A later write to such a pair must be
 * waited for with {@code s_wait_alu} before it is read (RDNA4 instruction set manual, section 5.7).
 */
final class ScalarReadHazards {
    private static final int SCALAR_WRITES = 0x1;
    private static final int VECTOR_WRITES_OF_VCC = 0x2;
    private static final int VECTOR_WRITES = 0xe00;

    private final BitSet copiedPairs = new BitSet();

    /** The writes that have not been waited for, by register. */
    private final Map<Integer, Step> unsettled = new HashMap<>();

    void check(Step step) {
        if (step.isMemory) {
            unsettled.clear();
        } else if (step.stem.equals("waitcnt_depctr")) {
            settle(~step.instruction.offset);
        } else {
            for (int register : step.reads) {
                read(step, register);
            }
            // LLVM's callees read the return address without a wait: the jump takes longer than the write.
            boolean isCall = step.stem.equals("swappc");
            for (int register : step.writes) {
                if (register <= Operand.VCC_HI && copiedPairs.get(register / 2) && !isCall) {
                    unsettled.put(register, step);
                }
            }
        }
    }

    private void read(Step step, int register) {
        if (register > Operand.VCC_HI) {
            return;
        }
        Step writer = unsettled.get(register);
        if (writer != null && (step.isVectorAlu || !writer.isVectorAlu)) {
            throw new Fault("hazard: reads %s, which the VALU had read before %s wrote it; that needs s_wait_alu"
                    .formatted(Registers.name(register), writer.get()));
        } else if (step.isVectorAlu) {
            copiedPairs.set(register / 2);
        } else {
            // The scalar unit waits for all of the VALU's writes of one kind before it reads a register of that kind.
            settle(register >= Operand.VCC_LO ? VECTOR_WRITES_OF_VCC : VECTOR_WRITES);
        }
    }

    private void settle(int fields) {
        unsettled.entrySet().removeIf(write -> (field(write.getKey(), write.getValue()) & ~fields) == 0);
    }

    /** Returns the field of {@code s_wait_alu} that counts a write. */
    private static int field(int register, Step writer) {
        return !writer.isVectorAlu ? SCALAR_WRITES : register >= Operand.VCC_LO ? VECTOR_WRITES_OF_VCC : VECTOR_WRITES;
    }
}
