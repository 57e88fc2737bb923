package wavesmith.compiler.machine.finish;

import static wavesmith.isa.Opcodes.DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64;
import static wavesmith.isa.Opcodes.S_GETREG_B32;
import static wavesmith.isa.Opcodes.S_SETREG_B32;
import static wavesmith.isa.Opcodes.S_SETREG_IMM32_B32;
import static wavesmith.isa.Opcodes.S_WAITCNT_DEPCTR;
import static wavesmith.isa.Opcodes.V_NOP;

import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.isa.Encoding;
import wavesmith.isa.Instruction;
import wavesmith.isa.Operand;

/**
 * Cures the hazards of gfx125x that concern the wave's own state. All are rare, so each cure goes in whatever came before.
 *
 * <ul>
 *   <li>A write of the mode register reaches the two VALU instructions before it.
 *   <li>s_getreg reads a status without waiting for the instructions that change it.
 *   <li>A read of the base of scratch memory may be given a recent result for s102 or s103.
 *   <li>An asynchronous arrival at a barrier in LDS must not meet another instruction that has yet to read its VGPRs.
 * </ul>
 */
public final class StateHazards {
    private static final int MODE = 1;
    private static final int FIRST_ALIAS = 102;
    /** As a set of their numbers: STATUS, STATE_PRIV, the two with exception flags, and the halves of SCRATCH_BASE. */
    private static final long STATUS_REGISTERS = 1L << 2 | 1L << 4 | 1L << 17 | 1L << 18 | 1L << 20 | 1L << 21;

    private static final int WAIT_FOR_ALL = 0;
    private static final int WAIT_FOR_SGPRS = 0xf1fe;
    private static final int WAIT_FOR_MEMORY_SOURCES = 0xffe3;

    private StateHazards() {}

    public static void run(CodeFunction function) {
        boolean mayWriteAliases = !function.isKernel() || function.registers(Operand.SGPR) > FIRST_ALIAS;
        for (CodeBlock block : function.layout()) {
            BlockEdit edit = new BlockEdit(block);
            for (int i = 0; i < block.size(); i++) {
                Instruction instruction = block.get(i);
                if (writesMode(instruction)) {
                    edit.at(i).add(Instruction.of(V_NOP).withEncoding(Encoding.E32));
                    edit.add(Instruction.of(V_NOP).withEncoding(Encoding.E32));
                } else if (instruction.opcode.id() == S_GETREG_B32
                        && (STATUS_REGISTERS >> instruction.offset & 1) != 0) {
                    edit.at(i).add(waitFor(WAIT_FOR_ALL));
                } else if (instruction.opcode.id() == DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64) {
                    edit.at(i).add(waitFor(WAIT_FOR_MEMORY_SOURCES));
                    edit.at(i + 1).add(waitFor(WAIT_FOR_MEMORY_SOURCES));
                } else if (mayWriteAliases && readsScratchBase(instruction)) {
                    edit.at(i).add(waitFor(WAIT_FOR_SGPRS));
                }
            }
            edit.apply();
        }
    }

    static boolean writesMode(Instruction instruction) {
        int id = instruction.opcode.id();
        return (id == S_SETREG_B32 || id == S_SETREG_IMM32_B32) && (instruction.offset & 63) == MODE;
    }

    private static boolean readsScratchBase(Instruction instruction) {
        for (int source : instruction.sources) {
            if (source == Operand.special(Operand.FLAT_SCRATCH_BASE_LO)
                    || source == Operand.special(Operand.FLAT_SCRATCH_BASE_HI)) {
                return true;
            }
        }
        return instruction.partner != null && readsScratchBase(instruction.partner);
    }

    private static Instruction waitFor(int counters) {
        return Instruction.of(S_WAITCNT_DEPCTR).withOffset(counters);
    }
}
