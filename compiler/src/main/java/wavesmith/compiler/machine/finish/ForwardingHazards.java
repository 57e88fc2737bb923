package wavesmith.compiler.machine.finish;

import static wavesmith.isa.Opcodes.*;

import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.isa.Encoding;
import wavesmith.isa.Feature;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;
import wavesmith.isa.OperandRules;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/**
 * Cures the hazards of gfx11 and gfx12, where distances count VALU instructions. The WMMA rule is in the RDNA3 instruction set
 * manual; the others are described in Mesa's README-ISA.md, but for mask writes by VALU, which LLVM 22's output shows.
 *
 * <table>
 *   <caption>Hazards</caption>
 *   <tr><th>Name<th>Trigger<th>Cure
 *   <tr><td>Trans use<td>VALU reads a transcendental result, with fewer than 6 VALU and fewer than 2 transcendental
 *       instructions between<td>Wait for va_vdst(0)
 *   <tr><td>Cross-lane use (gfx11.5)<td>A pair reads a cross-lane result, with fewer than 6 VALU instructions between
 *       <td>Wait for va_vdst(0)
 *   <tr><td>Source parity (gfx11)<td>Inline assembly has a pair whose halves read VGPRs of one parity<td>Wait for va_vdst(0)
 *   <tr><td>WMMA<td>WMMA reads as A or B the result of the VALU instruction before it, a WMMA<td>v_nop
 *   <tr><td>Permlane<td>A permlane is the first VALU instruction after v_cmpx<td>A move, as v_nop is discarded
 *   <tr><td>Partial forwarding (gfx11, wave64)<td>VALU reads two recent results, with a scalar write of EXEC between them
 *       <td>Wait for va_vdst(0)
 *   <tr><td>Mask write (gfx11, wave64)<td>An ALU instruction writes an SGPR that VALU has read as a lane
 *       mask<td>Wait for sa_sdst(0), va_vcc(0) or va_sdst(0) after it
 * </table>
 */
public final class ForwardingHazards extends ForwardFlow<ForwardingHazards.Recent> {
    /**
     * @param masks the registers that were read as lane masks since they were last written
     * @param latestMasks those that the last VALU instruction with a scalar source read, which a write does not clear
     */
    record Recent(Window valu, ScalarSet masks, ScalarSet latestMasks) {}

    private static final int WAIT_FOR_VALU = 0x0fff;
    private static final int WAIT_FOR_SALU = 0xfffe;
    private static final int WAIT_FOR_VCC = 0xfffd;
    private static final int WAIT_FOR_SGPR = 0xf1ff;

    private static final int TRANS_LIFETIME = 6;
    private static final int CROSS_LANE_LIFETIME = 6;
    private static final int LATER_RESULT_LIFETIME = 5;
    private static final int EARLIER_RESULT_LIFETIME = LATER_RESULT_LIFETIME + 3;

    // The facts in the window. An instruction has one entry for each hazard that it can start.
    private static final long TRANS = 1;
    private static final long TRANS_BEFORE_ANOTHER = 2;
    private static final long CROSS_LANE = 3;
    private static final long RESULT = 4;
    private static final long RESULT_BEFORE_EXEC_WRITE = 5;
    private static final long MATRIX = 6;
    private static final long EXEC_COMPARE = 7;

    private final boolean transUse;
    private final boolean crossLaneUse;
    private final boolean sourceParity;
    private final boolean wave64;
    private final OperandRules rules;
    private final Window window = new Window();
    private final ScalarSet masks = new ScalarSet();
    private final ScalarSet latestMasks = new ScalarSet();

    private ForwardingHazards(Target target) {
        transUse = target.has(Feature.TRANS_USE_HAZARD);
        crossLaneUse = target.has(Feature.DUAL_CROSS_LANE_HAZARD) && target.waveSize() == 32;
        sourceParity = target.has(Feature.DUAL_SOURCE_PARITY_BUG);
        rules = new OperandRules(target);
        wave64 = target.waveSize() == 64 && target.has(Feature.WAVE64_FORWARDING_HAZARDS);
    }

    public static void run(CodeFunction function) {
        ScalarSet masks = new ScalarSet();
        Window window = new Window();
        if (!function.isKernel()) {
            masks.add(RegisterEffects.VCC);
            assumeExecCompare(window);
        }
        new ForwardingHazards(function.target()).flow(function, new Recent(window, masks, masks));
    }

    /** The last VALU instruction of another function may have been one. */
    private static void assumeExecCompare(Window window) {
        window.add(Instruction.of(S_NOP), EXEC_COMPARE, Integer.MAX_VALUE);
    }

    /** Whether all earlier VALU results have been written once this instruction has issued. */
    static boolean drainsValu(Instruction instruction) {
        return RegisterEffects.isVectorMemoryOrLds(instruction)
                || (instruction.opcode.id() == S_WAITCNT_DEPCTR && (instruction.offset & 0xf000) == 0);
    }

    @Override
    Recent join(Recent known, Recent incoming) {

        Window valu = known.valu.join(incoming.valu);
        ScalarSet allMasks = known.masks.copy();
        ScalarSet allLatest = known.latestMasks.copy();
        boolean grows = allMasks.addAll(incoming.masks);
        grows |= allLatest.addAll(incoming.latestMasks);
        return grows || valu != known.valu ? new Recent(valu, allMasks, allLatest) : known;
    }

    @Override
    Recent rewrite(CodeBlock block, Recent entry, BlockEdit edit) {
        window.restore(entry.valu);
        masks.setTo(entry.masks);
        latestMasks.setTo(entry.latestMasks);
        for (int i = 0; i < block.size(); i++) {
            Instruction instruction = block.get(i);
            if (instruction.marks != 0 && hasSourcesOfOneParity(instruction)) {
                emit(Instruction.of(S_WAITCNT_DEPCTR).withOffset(WAIT_FOR_VALU), edit.at(i));
            }
            if (window.size() > 0 || wave64) {
                cureBefore(instruction, edit.at(i));
                issue(instruction);
            } else if (startsHazard(instruction.opcode)
                    || (crossLaneUse && RegisterEffects.crossesLanes(instruction))) {
                issue(instruction);
            }
            if (wave64 && RegisterEffects.isSalu(instruction)) {
                cureAfterScalar(instruction, edit.at(i + 1));
            } else if (wave64 && RegisterEffects.isValu(instruction)) {
                cureAfterVector(instruction, edit.at(i + 1));
            }
        }
        boolean isUnchanged = window.size() == 0
                && entry.valu.size() == 0
                && masks.sameAs(entry.masks)
                && latestMasks.sameAs(entry.latestMasks);
        return isUnchanged ? entry : new Recent(window.copy(), masks.copy(), latestMasks.copy());
    }

    private boolean hasSourcesOfOneParity(Instruction instruction) {
        return sourceParity && instruction.partner != null && rules.isFaultyPair(instruction, instruction.partner);
    }

    /** Whether, in wave32, an instruction may enter the window. */
    private static boolean startsHazard(Opcode opcode) {
        return opcode.has(Trait.TRANS)
                || opcode.has(Trait.MATRIX)
                || opcode.has(Trait.WRITES_EXEC)
                || opcode.id() == S_SWAPPC_B64;
    }

    private void cureBefore(Instruction instruction, BlockEdit out) {
        Opcode opcode = instruction.opcode;
        if (opcode.has(Trait.JUMP)) {
            // The code at the other end knows nothing of this window.
            if (holdsUnwrittenResult()) {
                emit(Instruction.of(S_WAITCNT_DEPCTR).withOffset(WAIT_FOR_VALU), out);
            }
            if (!latestMasks.isEmpty() && wave64) {
                emit(Instruction.of(S_WAITCNT_DEPCTR).withOffset(WAIT_FOR_SALU), out);
                latestMasks.clear();
            }
            if (holds(MATRIX)) {
                emit(Instruction.of(V_NOP).withEncoding(Encoding.E32), out);
            }
        } else if (RegisterEffects.isValu(instruction)) {
            if (isPermlane(opcode) && holds(EXEC_COMPARE)) {
                Instruction move = Instruction.of(V_MOV_B32, instruction.sources[0], instruction.sources[0]);
                waitForResults(move, out);
                emit(move, out);
            }
            waitForResults(instruction, out);
            if (opcode.has(Trait.MATRIX) && multipliesMatrixResult(instruction)) {
                emit(Instruction.of(V_NOP).withEncoding(Encoding.E32), out);
            }
        }
    }

    private void waitForResults(Instruction reader, BlockEdit out) {
        boolean tooSoon = false;
        boolean beforeExecWrite = false;
        boolean afterExecWrite = false;
        for (int i = 0; i < window.size(); i++) {
            long fact = window.facts(i);
            if (fact <= RESULT_BEFORE_EXEC_WRITE && readsVectorResult(reader, window.instruction(i))) {
                tooSoon |=
                        fact == TRANS || fact == TRANS_BEFORE_ANOTHER || (fact == CROSS_LANE && reader.partner != null);
                beforeExecWrite |= fact == RESULT_BEFORE_EXEC_WRITE;
                afterExecWrite |= fact == RESULT && window.age(i) < LATER_RESULT_LIFETIME;
            }
        }
        if (tooSoon || (beforeExecWrite && afterExecWrite)) {
            emit(Instruction.of(S_WAITCNT_DEPCTR).withOffset(WAIT_FOR_VALU), out);
        }
    }

    /** A swap has two. */
    private static boolean readsVectorResult(Instruction reader, Instruction writer) {
        return RegisterEffects.reads(reader, writer.defs[0])
                || (writer.defs.length > 1
                        && Operand.isVgpr(writer.defs[1])
                        && RegisterEffects.reads(reader, writer.defs[1]));
    }

    private boolean multipliesMatrixResult(Instruction matrix) {
        for (int i = 0; i < window.size(); i++) {
            int result = window.facts(i) == MATRIX ? window.instruction(i).defs[0] : Operand.NONE;
            boolean index = matrix.opcode.tiedSource() > 2 && Operand.overlap(result, matrix.sources[2]);
            if (index || Operand.overlap(result, matrix.sources[0]) || Operand.overlap(result, matrix.sources[1])) {
                return true;
            }
        }
        return false;
    }

    private void cureAfterScalar(Instruction instruction, BlockEdit out) {
        if (RegisterEffects.writes(instruction, RegisterEffects.EXEC)) {
            for (int i = 0; i < window.size(); i++) {
                window.setFacts(i, window.facts(i) == RESULT ? RESULT_BEFORE_EXEC_WRITE : window.facts(i));
            }
        }
        if (instruction.defs.length > 0
                && (masks.containsAny(instruction.defs[0]) || latestMasks.containsAny(instruction.defs[0]))
                && !instruction.opcode.has(Trait.JUMP)) {
            out.add(Instruction.of(S_WAITCNT_DEPCTR).withOffset(WAIT_FOR_SALU));
            masks.remove(instruction.defs[0]);
        }
    }

    private void cureAfterVector(Instruction instruction, BlockEdit out) {
        for (int def : instruction.defs) {
            if (masks.containsAny(def)) {
                out.add(Instruction.of(S_WAITCNT_DEPCTR)
                        .withOffset(Operand.overlap(def, RegisterEffects.VCC) ? WAIT_FOR_VCC : WAIT_FOR_SGPR));
                masks.remove(def);
            }
        }
    }

    private void emit(Instruction instruction, BlockEdit out) {
        out.add(instruction);
        issue(instruction);
    }

    private void issue(Instruction instruction) {
        if (RegisterEffects.isValu(instruction)) {
            issueValu(instruction);
        } else if (instruction.opcode.id() == S_SWAPPC_B64) {
            assumeExecCompare(window);
        } else if (window.size() > 0 && drainsValu(instruction)) {
            for (int i = 0; i < window.size(); i++) {
                if (window.facts(i) <= RESULT_BEFORE_EXEC_WRITE) {
                    window.expire(i);
                }
            }
            window.advance(0);
        }
    }

    private void issueValu(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        boolean trans = opcode.has(Trait.TRANS);
        for (int i = 0; i < window.size(); i++) {
            long fact = window.facts(i);
            if (trans && fact == TRANS) {
                window.setFacts(i, TRANS_BEFORE_ANOTHER);
            } else if ((trans && fact == TRANS_BEFORE_ANOTHER) || (fact == EXEC_COMPARE && opcode.id() != V_NOP)) {
                window.expire(i);
            }
        }
        window.advance(1);
        if (trans && transUse) {
            window.add(instruction, TRANS, TRANS_LIFETIME);
        } else if (opcode.has(Trait.MATRIX)) {
            window.add(instruction, MATRIX, 1);
        } else if (opcode.has(Trait.WRITES_EXEC)) {
            window.add(instruction, EXEC_COMPARE, Integer.MAX_VALUE);
        }
        if (crossLaneUse && RegisterEffects.crossesLanes(instruction)) {
            window.add(instruction, CROSS_LANE, CROSS_LANE_LIFETIME);
        }
        if (wave64) {
            noteWave64Hazards(instruction);
        }
    }

    private void noteWave64Hazards(Instruction instruction) {
        if (instruction.defs.length > 0 && Operand.isVgpr(instruction.defs[0])) {
            window.add(instruction, RESULT, EARLIER_RESULT_LIFETIME);
        }
        for (int source : instruction.sources) {
            // Reading any other scalar pushes the earlier mask out.
            if (Operand.isLiteral(source) || (Operand.isSgpr(source) && Operand.number(source) < Operand.NULL)) {
                latestMasks.clear();
            }
        }
        for (int i = 0; i < instruction.sources.length; i++) {
            if (instruction.opcode.source(i).isLaneMask()) {
                masks.add(instruction.sources[i]);
                latestMasks.add(instruction.sources[i]);
            }
        }
        if (instruction.opcode.has(Trait.READS_VCC)) {
            masks.add(RegisterEffects.VCC);
            latestMasks.add(RegisterEffects.VCC);
        }
    }

    private boolean holdsUnwrittenResult() {
        for (int i = 0; i < window.size(); i++) {
            if (window.facts(i) <= RESULT_BEFORE_EXEC_WRITE) {
                return true;
            }
        }
        return false;
    }

    private boolean holds(long fact) {
        for (int i = 0; i < window.size(); i++) {
            if (window.facts(i) == fact) {
                return true;
            }
        }
        return false;
    }

    static boolean isPermlane(Opcode opcode) {
        return switch (opcode.id()) {
            case V_PERMLANE16_B32,
                    V_PERMLANEX16_B32,
                    V_PERMLANE64_B32,
                    V_PERMLANE16_VAR_B32,
                    V_PERMLANEX16_VAR_B32,
                    V_PERMLANE16_SWAP_B32,
                    V_PERMLANE_BCAST_B32,
                    V_PERMLANE_UP_B32,
                    V_PERMLANE_DOWN_B32,
                    V_PERMLANE_XOR_B32,
                    V_PERMLANE_IDX_GEN_B32 -> true;
            default -> false;
        };
    }
}
