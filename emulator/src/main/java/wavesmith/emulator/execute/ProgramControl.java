package wavesmith.emulator.execute;

import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.number.FloatMode;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.GlobalMemory;
import wavesmith.emulator.state.Wave;
import wavesmith.isa.Feature;
import wavesmith.isa.Instruction;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;
import wavesmith.isa.VgprBanks;

/** Branches, calls, barriers, messages and the hardware registers. */
final class ProgramControl {
    private static final int MODE_REGISTER = 1;
    private static final int SCRATCH_BASE_LOW = 20;
    private static final int SCRATCH_BASE_HIGH = 21;
    private static final int DEALLOCATE_VGPRS_MESSAGE = 3;
    private static final int REAL_TIME_MESSAGE = 0x83;
    private static final int DEBUG_TRAP = 3;

    private ProgramControl() {}

    /** Returns whether an instruction affects speed only, and so is not counted. */
    static boolean isHint(Instruction instruction) {
        return instruction.opcode.has(Trait.HINT)
                || (instruction.opcode.name().equals("s_sendmsg") && instruction.offset == DEALLOCATE_VGPRS_MESSAGE);
    }

    static @Nullable Operation of(Instruction instruction, OpcodeName mnemonic, Target target) {
        if (isHint(instruction) || instruction.opcode.has(Trait.WAIT)) {
            return Operation.NOTHING;
        }
        Operation transfer = transfer(instruction, mnemonic.stem());
        transfer = transfer != null ? transfer : BarrierOperations.of(instruction, mnemonic.stem());
        return transfer != null ? transfer : waveState(instruction, mnemonic.stem(), target);
    }

    private static @Nullable Operation transfer(Instruction instruction, String stem) {
        long distance = 4L * (short) instruction.offset;
        return switch (stem) {
            case "branch" -> branch(distance, _ -> true);
            case "cbranch_scc0" -> branch(distance, wave -> !wave.scc);
            case "cbranch_scc1" -> branch(distance, wave -> wave.scc);
            case "cbranch_vccz" -> branch(distance, wave -> wave.vcc() == 0);
            case "cbranch_vccnz" -> branch(distance, wave -> wave.vcc() != 0);
            case "cbranch_execz" -> branch(distance, wave -> wave.exec() == 0);
            case "cbranch_execnz" -> branch(distance, wave -> wave.exec() != 0);
            case "getpc" -> call(instruction.defs[0], wave -> wave.pc);
            case "setpc" -> call(Operand.NONE, new ScalarSource(instruction, 0)::read);
            case "swappc" -> call(instruction.defs[0], new ScalarSource(instruction, 0)::read);
            case "call" -> call(instruction.defs[0], wave -> wave.pc + distance);
            case "endpgm" ->
                wave -> {
                    wave.status = Wave.Status.ENDED;
                    wave.workgroup.barriers().remove();
                };
            case "barrier" -> wave -> wave.status = Wave.Status.AT_BARRIER;
            case "sleep", "sleep_var", "monitor_sleep" -> wave -> wave.status = Wave.Status.SLEEPING;
            case "trap" ->
                instruction.offset == DEBUG_TRAP ? Operation.NOTHING : Operation.failing("the kernel trapped");
            case "sethalt", "sendmsghalt" -> Operation.failing("the wave halts, and nothing will resume it");
            case "code_end" -> Operation.failing("execution ran past the end of the code");
            default -> null;
        };
    }

    private static @Nullable Operation waveState(Instruction instruction, String stem, Target target) {
        int immediate = instruction.offset & 0xffff;
        return switch (stem) {
            case "nop", "wakeup", "icache_inv", "incperflevel", "decperflevel", "version" -> Operation.NOTHING;

            case "sendmsg_rtn" ->
                immediate == REAL_TIME_MESSAGE ? wave -> wave.setScalar(instruction.defs[0], wave.executed) : null;
            case "setprio_inc_wg" -> Operation.NOTHING;
            case "get_shader_cycles" -> wave -> wave.setScalar(instruction.defs[0], wave.executed);
            case "set_vgpr_msb" -> wave -> wave.vgprBanks = immediate & VgprBanks.MODE_BITS;
            case "round_mode" -> wave -> setMode(wave, 0, 4, immediate);
            case "denorm_mode" -> wave -> setMode(wave, 4, 4, immediate);
            case "getreg", "setreg", "setreg_imm32" -> hardwareRegister(instruction, stem, target);
            case "set_gpr_idx_off" -> wave -> wave.mode = new FloatMode(wave.mode.bits() & ~Wave.GPR_INDEXING);
            case "set_gpr_idx_mode" -> wave -> setM0(wave, 12, 4, immediate);
            case "set_gpr_idx_idx", "set_gpr_idx_on" -> setIndex(instruction, stem.endsWith("on"));
            default -> null;
        };
    }

    private static Operation branch(long distance, Predicate<Wave> taken) {
        return wave -> wave.pc += taken.test(wave) ? distance : 0;
    }

    private static Operation call(int link, ToLongFunction<Wave> destination) {
        return wave -> {
            long next = destination.applyAsLong(wave);
            wave.setScalar(link, wave.pc);
            wave.pc = next;
        };
    }

    private static Operation hardwareRegister(Instruction instruction, String stem, Target target) {
        int register = instruction.offset & 63;
        int offset = instruction.offset >> 6 & 31;
        int width = (instruction.offset >> 11 & 31) + 1;
        if (stem.equals("getreg")) {
            return wave -> wave.setScalar(
                    instruction.defs[0], Bits.field(hardwareValue(wave, register), offset, width, false));
        } else if (register == SCRATCH_BASE_LOW || register == SCRATCH_BASE_HIGH) {
            ScalarSource half = new ScalarSource(instruction, 0);
            return wave -> wave.scratchBase[register - SCRATCH_BASE_LOW] = (int) half.read(wave);
        } else if (register != MODE_REGISTER) {
            return Operation.failing("the emulator can set no hardware register other than MODE");
        }
        ScalarSource value = new ScalarSource(instruction, 0);
        boolean setsBanks = target.has(Feature.MODE_WRITE_HAZARD);
        return wave -> {
            long bits = value.read(wave);
            setMode(wave, offset, width, bits);
            if (setsBanks) {
                // Whatever the field, these bits of the data choose the banks, that of the result first.
                wave.vgprBanks = (int) (Bits.field(bits, 14, 6, false) | Bits.field(bits, 12, 2, false) << 6);
            }
        };
    }

    private static long hardwareValue(Wave wave, int register) {
        return switch (register) {
            case MODE_REGISTER -> Integer.toUnsignedLong(wave.mode.bits());
            // HW_ID, HW_ID1 and HW_ID2: every wave runs in the first slot of the first unit.
            case 4, 23, 24 -> 0;
            // Zero where software does not set it, which also suits XCC_ID, as CDNA 3 calls the first.
            case SCRATCH_BASE_LOW, SCRATCH_BASE_HIGH ->
                Integer.toUnsignedLong(wave.scratchBase[register - SCRATCH_BASE_LOW]);
            // SH_MEM_BASES: the top 16 bits of each aperture.
            case 15 -> Bits.halves(GlobalMemory.PRIVATE_APERTURE >> 16, GlobalMemory.SHARED_APERTURE >> 16);
            // IB_STS2.
            case 28 -> wave.workgroup.barriers().clusterStatus();
            // SHADER_CYCLES.
            case 29 -> wave.executed & 0xf_ffff;
            default -> throw new Fault("the emulator does not model hardware register " + register);
        };
    }

    private static Operation setIndex(Instruction instruction, boolean enables) {
        ScalarSource index = new ScalarSource(instruction, 0);
        return wave -> {
            setM0(wave, 0, 8, index.read(wave));
            if (enables) {
                setM0(wave, 12, 4, instruction.offset);
                wave.mode = new FloatMode(wave.mode.bits() | Wave.GPR_INDEXING);
            }
        };
    }

    private static void setMode(Wave wave, int offset, int width, long value) {
        wave.mode = new FloatMode(insert(wave.mode.bits(), offset, width, value));
    }

    private static void setM0(Wave wave, int offset, int width, long value) {
        wave.sgprs[Operand.M0] = insert(wave.m0(), offset, width, value);
    }

    private static int insert(int word, int offset, int width, long value) {
        long mask = Bits.mask(width) << offset;
        return (int) ((word & ~mask) | (value << offset & mask));
    }
}
