package wavesmith.emulator.check;

import org.jspecify.annotations.Nullable;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.Registers;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Generation;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/**
 * The cases that RDNA's interlocks miss. AMD's manuals give the permlane and WMMA rules; the others are
 * described in Mesa's notes on the instruction set.
 */
final class RdnaHazards implements TimedHazards {

    /** No rule that counts VALU instructions spans more. */
    private static final int LONGEST = 9;

    private static final int BEFORE_DENORMAL_MODE = 3;
    private static final int RELEASE_VGPRS_MESSAGE = 3;

    private final boolean missesTransResults;
    private final boolean misreadsWideFactors;
    private final boolean checksNeighbours;
    private final boolean permutesByOldExec;
    private final boolean seesLaterDenormalMode;

    private final RdnaErrata errata;
    private final Clause clause;
    private final @Nullable Coexecution coexecution;
    private final @Nullable PartialForwarding wave64;
    /** LLVM keeps only the runs of scalar accesses safe here, so vector ones are not held against it. */
    private final @Nullable ReplayClause scalarRun;

    private final History transResults = new History();
    private @Nullable Step previous;
    private @Nullable Step lastVectorAlu;

    /** Time counts VALU instructions. All that were issued up to {@code drainedAt} have written their results. */
    private long now;

    private long drainedAt;
    private long previousTransAt;
    private long lastTransAt;
    private @Nullable Step floatAtomic;
    private int sinceFloatAtomic;

    RdnaHazards(Target target, Errata errata) {
        this.errata = new RdnaErrata(errata);
        this.clause = new Clause(errata);
        this.coexecution = target.has(Feature.COEXECUTION_HAZARDS) ? new Coexecution(errata) : null;
        this.scalarRun = target.has(Feature.XNACK) ? new ReplayClause() : null;
        this.seesLaterDenormalMode = target.has(Feature.ATOMIC_DENORMAL_MODE_BUG);
        this.permutesByOldExec = target.has(Feature.OVERWRITE_HAZARDS);
        this.missesTransResults = target.has(Feature.TRANS_USE_HAZARD);
        this.misreadsWideFactors = target.has(Feature.MAD64_OVERLAP_BUG);
        this.checksNeighbours = target.generation().atLeast(Generation.GFX11);
        this.wave64 = target.has(Feature.WAVE64_FORWARDING_HAZARDS) && target.waveSize() == 64
                ? new PartialForwarding()
                : null;
    }

    @Override
    public void check(Step step) {
        clause.add(step);
        if (scalarRun != null && step.opcode.format() == Format.SMEM) {
            scalarRun.add(step);
        } else if (scalarRun != null) {
            scalarRun.end();
        }
        errata.check(step, now, drainedAt);
        if (checksNeighbours && coexecution == null) {
            checkRelease(step);
        }
        if (seesLaterDenormalMode) {
            checkDenormalMode(step);
        }
        if (wave64 != null) {
            wave64.check(step, now, drainedAt);
        }
        if (step.isVectorAlu) {
            checkVectorAlu(step);
        } else if (drainsVectorAlu(step)) {
            drainedAt = now;
        }
    }

    @Override
    public long now() {
        return now;
    }

    @Override
    public int horizon() {
        if (coexecution != null) {
            return Coexecution.LONGEST;
        }
        return missesTransResults || wave64 != null ? LONGEST : Math.max(2, errata.horizon());
    }

    @Override
    public void reset() {
        now += Math.max(LONGEST, Coexecution.LONGEST);
        drainedAt = now;
        previous = null;
        lastVectorAlu = null;
        floatAtomic = null;
        errata.reset();
        clause.end();
        if (scalarRun != null) {
            scalarRun.end();
        }
    }

    /** The manual does not say so, but LLVM and Mesa both keep the release apart from earlier work, except on gfx125x. */
    private void checkRelease(Step step) {
        boolean releases = step.opcode.id() == Opcodes.S_SENDMSG && step.instruction.offset == RELEASE_VGPRS_MESSAGE;
        if (releases && previous != null && previous.opcode.id() != Opcodes.S_NOP) {
            throw new Fault("hazard: needs s_nop before the VGPRs are released");
        }
        previous = step;
    }

    /** On gfx10 a floating-point atomic reads the mode late, unless a VALU instruction or a wait holds the wave back. */
    private void checkDenormalMode(Step step) {
        if (floatAtomic != null && step.opcode.id() == Opcodes.S_DENORM_MODE) {
            throw new Fault("hazard: needs %d wait states after %s, which may see the new mode, but has %d"
                    .formatted(BEFORE_DENORMAL_MODE, floatAtomic.get(), sinceFloatAtomic));
        }
        sinceFloatAtomic += step.waitStates;
        if (step.opcode.has(Trait.ATOMIC)
                && step.opcode.format().isVectorMemory()
                && step.opcode.name().matches(".*_f(32|64)")) {
            floatAtomic = step;
            sinceFloatAtomic = 0;
        } else if (sinceFloatAtomic >= BEFORE_DENORMAL_MODE || step.isVectorAlu || step.opcode.has(Trait.WAIT)) {
            floatAtomic = null;
        }
    }

    private void checkVectorAlu(Step step) {
        if (coexecution != null) {
            coexecution.check(step, now);
        }
        if (lastVectorAlu != null && (checksNeighbours || permutesByOldExec)) {
            checkNeighbours(lastVectorAlu, step);
        }
        if (missesTransResults) {
            checkTransResults(step);
        }
        if (misreadsWideFactors) {
            checkWideMultiply(step);
        }
        now++;
        // A v_nop is dropped too early to separate a compare from a permute.
        if (!step.stem.equals("nop") || (lastVectorAlu != null && lastVectorAlu.opcode.has(Trait.MATRIX))) {
            lastVectorAlu = step;
        }
        if (step.opcode.has(Trait.TRANS)) {
            transResults.record(step.writes, step, now);
            previousTransAt = lastTransAt;
            lastTransAt = now;
        }
    }

    private static void checkNeighbours(Step first, Step second) {
        if (first.opcode.has(Trait.WRITES_EXEC) && second.stem.startsWith("permlane")) {
            throw new Fault(
                    "hazard: needs a VALU instruction other than v_nop after " + first.get() + ", which writes exec");
        } else if (first.opcode.has(Trait.MATRIX) && second.opcode.has(Trait.MATRIX)) {
            int result = first.instruction.defs[0];
            if (Operand.overlap(result, second.instruction.sources[0])
                    || Operand.overlap(result, second.instruction.sources[1])) {
                throw new Fault("hazard: needs a VALU instruction after " + first.get()
                        + ", whose result is one of its factors");
            } else if (second.stem.startsWith("swmmac") && Operand.overlap(result, second.instruction.sources[2])) {
                throw new Fault(
                        "hazard: needs a VALU instruction after " + first.get() + ", whose result is its index");
            }
        }
    }

    private void checkTransResults(Step step) {
        for (int register : step.reads) {
            Step writer = transResults.step(register);
            long time = transResults.time(register);
            if (writer != null
                    && time > drainedAt
                    && now - time <= 5
                    && time >= previousTransAt
                    && !readsOtherHalf(step, register, writer)) {
                throw new Fault(
                        "hazard: reads %s too soon after the transcendental %s; that needs s_waitcnt_depctr with va_vdst(0)"
                                .formatted(Registers.name(register), writer.get()));
            }
        }
    }

    private static boolean readsOtherHalf(Step reader, int register, Step writer) {
        Instruction instruction = reader.instruction;
        boolean wroteHigh = Modifiers.has(writer.instruction.modifiers, Modifiers.OP_SEL_DEF);
        for (int i = 0; i < instruction.sources.length; i++) {
            long select = i == reader.opcode.tiedSource() ? Modifiers.OP_SEL_DEF : Modifiers.opSel(i);
            boolean isOther = reader.opcode.source(i).type().isHalf()
                    && Modifiers.has(instruction.modifiers, select) != wroteHigh;
            if (Registers.contains(instruction.sources[i], register) && !isOther) {
                return false;
            }
        }
        return writer.opcode.def(0).type().isHalf() && instruction.partner == null;
    }

    private static void checkWideMultiply(Step step) {
        Instruction instruction = step.instruction;
        if (instruction.defs.length == 2 && step.stem.equals("mad")) {
            int result = instruction.defs[0];
            if (Operand.overlap(result, instruction.sources[0]) || Operand.overlap(result, instruction.sources[1])) {
                throw new Fault("hazard: on this processor the result must not overlap a factor");
            }
        }
    }

    /** Memory instructions that read VGPRs wait for the VALU by themselves. */
    private static boolean drainsVectorAlu(Step step) {
        return AluCounter.VECTOR_WRITES_OF_VGPRS.isDrainedBy(step)
                || (step.isMemory && step.opcode.format() != Format.SMEM);
    }
}
