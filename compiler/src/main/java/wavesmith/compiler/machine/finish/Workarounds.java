package wavesmith.compiler.machine.finish;

import static wavesmith.isa.Opcodes.*;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.isa.Encoding;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Instruction;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;
import wavesmith.isa.WaitCounter;

/**
 * Works around the faults of the hardware that no wait cures.
 *
 * <ul>
 *   <li>gfx9 does not update vccz when half of VCC is written, so VCC is moved onto itself before a branch on it.
 *   <li>On gfx6 and gfx7 a scalar load may corrupt vccz, so the same move follows a wait for all of them. Only inline
 *       assembly branches on vccz there.
 *   <li>From gfx90a to gfx950 a 64-bit shift misreads an amount in the last register that the wave has, so the amount
 *       lies elsewhere for the time of the shift.
 *   <li>On gfx10 a floating-point atomic can see a denormal mode that is set up to three instructions after it.
 *   <li>On gfx10 an image instruction with more than five separate addresses must not directly follow a scalar write of
 *       EXEC.
 *   <li>On gfx12 s_getreg must not directly follow s_setprio or s_sethalt.
 *   <li>The program must not end directly after its wait for a global barrier or an ordered count.
 * </ul>
 */
public final class Workarounds {
    private static final int ALLOCATION_BLOCK = 8;
    /** The resource, the sampler, the data, and the five addresses that three dwords of code have room for. */
    private static final int MOST_SHORT_IMAGE_SOURCES = 8;

    private final Target target;
    private final int lastVgpr;
    private boolean writesHalfOfVcc;
    private boolean testsCorruptFlag;
    private boolean hasAtomics;
    private boolean hasLongImages;
    private boolean setsWaveState;
    private boolean synchronizesGlobally;
    private boolean shiftsByLastVgpr;

    private Workarounds(CodeFunction function) {
        target = function.target();
        int vgprs =
                target.has(Feature.SHIFT64_LAST_VGPR_BUG) ? function.resources().vgprs() : 0;
        lastVgpr = vgprs > 0 && vgprs % ALLOCATION_BLOCK == 0 ? Operand.vgpr(vgprs - 1, 1) : Operand.NONE;
    }

    public static void run(CodeFunction function) {
        Workarounds errata = new Workarounds(function);
        for (CodeBlock block : function.layout()) {
            for (int i = 0; i < block.size(); i++) {
                errata.survey(block.get(i));
            }
        }
        if (errata.writesHalfOfVcc
                || errata.testsCorruptFlag
                || errata.hasAtomics
                || errata.hasLongImages
                || errata.setsWaveState
                || errata.synchronizesGlobally
                || errata.shiftsByLastVgpr) {
            function.layout().forEach(errata::cure);
        }
    }

    private void survey(Instruction instruction) {
        writesHalfOfVcc |= target.has(Feature.STALE_VCCZ_BUG) && writesHalfOfVcc(instruction);
        testsCorruptFlag |= target.has(Feature.SCALAR_LOAD_VCCZ_BUG) && branchesOnVcc(instruction);
        hasAtomics |= target.has(Feature.ATOMIC_DENORMAL_MODE_BUG) && instruction.opcode.has(Trait.ATOMIC);
        hasLongImages |= target.has(Feature.IMAGE_AFTER_EXEC_BUG) && isLongImage(instruction);
        setsWaveState |= target.has(Feature.WAVE_STATE_READ_HAZARD) && setsWaveState(instruction);
        synchronizesGlobally |= instruction.opcode.has(Trait.NEEDS_GDS);
        shiftsByLastVgpr |= shiftsByLastVgpr(instruction);
    }

    private static boolean writesHalfOfVcc(Instruction instruction) {
        return instruction.defs.length > 0
                && Operand.width(instruction.defs[0]) == 1
                && Operand.overlap(instruction.defs[0], RegisterEffects.VCC);
    }

    private static boolean branchesOnVcc(Instruction instruction) {
        return instruction.opcode.id() == S_CBRANCH_VCCZ || instruction.opcode.id() == S_CBRANCH_VCCNZ;
    }

    private static boolean isLongImage(Instruction instruction) {
        return instruction.opcode.format() == Format.MIMG && instruction.sources.length > MOST_SHORT_IMAGE_SOURCES;
    }

    /** Whether some other instruction must come between two. The first is null at the start of a block, where it may be any. */
    private boolean mustBeParted(@Nullable Instruction first, Instruction second) {
        if (hasLongImages && isLongImage(second)) {
            return first == null
                    || (RegisterEffects.isSalu(first) && RegisterEffects.writes(first, RegisterEffects.EXEC));
        }
        return switch (second.opcode.id()) {
            case S_GETREG_B32 -> setsWaveState && (first == null || setsWaveState(first));
            case S_ENDPGM -> synchronizesGlobally;
            default -> false;
        };
    }

    private static boolean setsWaveState(Instruction instruction) {
        return instruction.opcode.id() == S_SETPRIO || instruction.opcode.id() == S_SETHALT;
    }

    private boolean shiftsByLastVgpr(Instruction instruction) {
        return switch (instruction.opcode.id()) {
            case V_LSHLREV_B64, V_LSHRREV_B64, V_ASHRREV_I64 -> instruction.sources[0] == lastVgpr;
            default -> false;
        };
    }

    private void cure(CodeBlock block) {
        CodeBlock out = CodeBlock.buffer(block.size() + 2);
        boolean flagIsStale = writesHalfOfVcc;
        for (int i = 0; i < block.size(); i++) {
            Instruction instruction = block.get(i);
            int opcode = instruction.opcode.id();
            if ((flagIsStale || testsCorruptFlag) && branchesOnVcc(instruction)) {
                if (testsCorruptFlag) {
                    out.add(Instruction.of(S_WAITCNT)
                            .withOffset(WaitCounter.pack(target, Scoreboard.NO_WAIT, Scoreboard.NO_WAIT, 0)));
                }
                out.add(Instruction.of(S_MOV_B64, RegisterEffects.VCC, RegisterEffects.VCC));
            } else if (hasAtomics && opcode == S_DENORM_MODE) {
                out.add(Instruction.of(S_NOP).withOffset(2));
            } else if (mustBeParted(i == 0 ? null : block.get(i - 1), instruction)) {
                out.add(Instruction.of(S_NOP));
            } else if (writesHalfOfVcc && RegisterEffects.writes(instruction, RegisterEffects.VCC)) {
                flagIsStale = writesHalfOfVcc(instruction);
            }
            if (!shiftsByLastVgpr(instruction)) {
                out.add(instruction);
            } else if (instruction.defs[0] == instruction.sources[1]) {
                shiftElsewhere(instruction, out);
            } else {
                shiftByResult(instruction, out);
            }
        }
        block.adopt(out);
    }

    /** The low half of a result is an even register, and so never the last. */
    private void shiftByResult(Instruction shift, CodeBlock out) {
        shift.sources[0] = Operand.part(shift.defs[0], 0, 1);
        out.add(Instruction.of(V_MOV_B32, shift.sources[0], lastVgpr).withEncoding(Encoding.E32));
        out.add(shift);
    }

    /** Whole pairs change places, since the result or the shifted value may include the last register too. */
    private void shiftElsewhere(Instruction shift, CodeBlock out) {
        int last = Operand.vgpr(Operand.number(lastVgpr) - 1, 2);
        int spare = Operand.vgpr(0, 2);
        while (RegisterEffects.reads(shift, spare) || RegisterEffects.writes(shift, spare)) {
            spare = Operand.part(spare, 2, 2);
        }
        shift.sources[0] = Operand.part(spare, 1, 1);
        shift.sources[1] = shift.sources[1] == last ? spare : shift.sources[1];
        shift.defs[0] = shift.defs[0] == last ? spare : shift.defs[0];
        exchange(last, spare, out);
        out.add(shift);
        exchange(last, spare, out);
    }

    private static void exchange(int first, int second, CodeBlock out) {
        for (int half = 0; half < 2; half++) {
            int a = Operand.part(first, half, 1);
            int b = Operand.part(second, half, 1);
            out.add(Instruction.of(V_SWAP_B32, a, b, b, a));
        }
    }
}
