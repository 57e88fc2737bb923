package wavesmith.compiler.machine.finish;

import static wavesmith.isa.Opcodes.DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64;
import static wavesmith.isa.Opcodes.S_GETREG_B32;
import static wavesmith.isa.Opcodes.S_MONITOR_SLEEP;
import static wavesmith.isa.Opcodes.S_SETREG_B32;
import static wavesmith.isa.Opcodes.S_SETREG_IMM32_B32;
import static wavesmith.isa.Opcodes.S_SLEEP;
import static wavesmith.isa.Opcodes.S_WAITCNT_DEPCTR;
import static wavesmith.isa.Opcodes.S_WAIT_TENSORCNT;
import static wavesmith.isa.Opcodes.S_WAIT_XCNT;
import static wavesmith.isa.Opcodes.TENSOR_LOAD_TO_LDS;
import static wavesmith.isa.Opcodes.TENSOR_STORE_FROM_LDS;
import static wavesmith.isa.Opcodes.V_NOP;
import static wavesmith.isa.Opcodes.V_PERM_PK16_B4_U4;
import static wavesmith.isa.Opcodes.V_PERM_PK16_B6_U4;
import static wavesmith.isa.Opcodes.V_PERM_PK16_B8_U4;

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
 *   <li>A wave may have only so many tensor copies under way.
 *   <li>A wave must not go to sleep for ever while addresses are being translated, and not at all on a monitor.
 *   <li>A table lookup, v_perm_pk16, must be followed at once by a quick VALU instruction.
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

    private static final int MOST_EARLIER_TENSOR_COPIES = 10;
    private static final int SLEEP_FOR_EVER = 0x8000;
    private static final int LONGEST_SLEEP = 127;

    private StateHazards() {}

    public static void run(CodeFunction function) {
        boolean mayWriteAliases = !function.isKernel() || function.registers(Operand.SGPR) > FIRST_ALIAS;
        for (CodeBlock block : function.layout()) {
            BlockEdit edit = new BlockEdit(block);
            for (int i = 0; i < block.size(); i++) {
                if (mayWriteAliases && readsScratchBase(block.get(i))) {
                    edit.at(i).add(waitFor(WAIT_FOR_SGPRS));
                }
                cure(block.get(i), i, edit);
            }
            edit.apply();
        }
    }

    private static void cure(Instruction instruction, int index, BlockEdit edit) {
        switch (instruction.opcode.id()) {
            case S_SETREG_B32, S_SETREG_IMM32_B32 -> {
                if (writesMode(instruction)) {
                    edit.at(index).add(vectorNop());
                    edit.add(vectorNop());
                }
            }
            case S_GETREG_B32 -> {
                if ((STATUS_REGISTERS >> instruction.offset & 1) != 0) {
                    edit.at(index).add(waitFor(WAIT_FOR_ALL));
                }
            }
            case DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64 -> {
                edit.at(index).add(waitFor(WAIT_FOR_MEMORY_SOURCES));
                edit.at(index + 1).add(waitFor(WAIT_FOR_MEMORY_SOURCES));
            }
            case TENSOR_LOAD_TO_LDS, TENSOR_STORE_FROM_LDS ->
                edit.at(index).add(Instruction.of(S_WAIT_TENSORCNT).withOffset(MOST_EARLIER_TENSOR_COPIES));
            case S_SLEEP -> {
                if ((instruction.offset & SLEEP_FOR_EVER) != 0) {
                    edit.at(index).add(Instruction.of(S_WAIT_XCNT));
                }
            }
            // It may end early anyway, so its caller looks again.
            case S_MONITOR_SLEEP -> {
                if ((instruction.offset & SLEEP_FOR_EVER) != 0) {
                    instruction.offset = LONGEST_SLEEP;
                }
            }
            default -> {
                if (isTableLookup(instruction)) {
                    edit.at(index + 1).add(vectorNop());
                }
            }
        }
    }

    /** The instruction after it clears the hazard only if some lane is active. */
    static boolean isTableLookup(Instruction instruction) {
        int id = instruction.opcode.id();
        return id == V_PERM_PK16_B4_U4 || id == V_PERM_PK16_B6_U4 || id == V_PERM_PK16_B8_U4;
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

    private static Instruction vectorNop() {
        return Instruction.of(V_NOP).withEncoding(Encoding.E32);
    }

    private static Instruction waitFor(int counters) {
        return Instruction.of(S_WAITCNT_DEPCTR).withOffset(counters);
    }
}
