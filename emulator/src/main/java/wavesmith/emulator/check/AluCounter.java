package wavesmith.emulator.check;

import wavesmith.emulator.execute.Step;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;

/** The counters of unfinished ALU writes, as fields of {@code s_waitcnt_depctr}, which gfx12 calls {@code s_wait_alu}. */
enum AluCounter {
    SCALAR_WRITES("sa_sdst", 0x0001),
    VECTOR_WRITES_OF_VCC("va_vcc", 0x0002),
    /** Not of writes, but of vector accesses that have yet to read their sources. */
    MEMORY_READS("vm_vsrc", 0x001c),
    VECTOR_WRITES_OF_SGPRS("va_sdst", 0x0e00),
    VECTOR_WRITES_OF_VGPRS("va_vdst", 0xf000);

    final String text;
    private final int field;

    AluCounter(String text, int field) {
        this.text = text;
        this.field = field;
    }

    /** Returns the counter of an ALU instruction's write to a scalar register. */
    static AluCounter of(Step writer, int register) {
        if (!writer.isVectorAlu) {
            return SCALAR_WRITES;
        }
        return register >= Operand.VCC_LO ? VECTOR_WRITES_OF_VCC : VECTOR_WRITES_OF_SGPRS;
    }

    static boolean isWait(Step step) {
        return step.opcode.id() == Opcodes.S_WAITCNT_DEPCTR;
    }

    /** Returns whether an instruction waits until this counter is zero. */
    boolean isDrainedBy(Step step) {
        return isWait(step) && (step.instruction.offset & field) == 0;
    }
}
