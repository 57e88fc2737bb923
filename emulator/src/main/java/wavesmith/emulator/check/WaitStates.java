package wavesmith.emulator.check;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.Registers;
import wavesmith.isa.Encoding;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Generation;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/**
 * The wait states that GCN and CDNA leave to software, from the tables "Required Software-inserted Wait
 * States" in AMD's manuals. Any instruction is one wait state, and {@code s_nop N} is N + 1.
 */
final class WaitStates implements TimedHazards {
    /** No rule asks for more. */
    private static final int LONGEST = 20;

    private final MatrixRules matrix;
    private final @Nullable ReplayClause clause;

    /** CDNA 3 dropped several interlocks between VALU instructions. */
    private final boolean forwardsLate;

    private final Target target;
    private final History writes = new History();

    /** Registers that an instruction goes on reading after it has issued. */
    private final History lateReads = new History();

    private final WaitStateErrata errata;
    private @Nullable Step lastSetreg;
    private long lastSetregTime;
    private @Nullable Step lastDoubleMatrix;
    private long lastDoubleMatrixTime;
    private long now;

    WaitStates(Target target, Errata errata) {
        this.matrix = target.has(Feature.UNIFIED_REGISTER_FILE)
                ? new MatrixWaitStates(target)
                : new AccumulatorWaitStates(target);
        this.clause = target.has(Feature.XNACK) ? new ReplayClause() : null;
        this.target = target;
        this.forwardsLate = target.has(Feature.FORWARDING_HAZARDS);
        this.errata = new WaitStateErrata(errata, matrix, writes);
    }

    @Override
    public void check(Step step) {
        for (int register : step.reads) {
            checkRead(step, register);
        }
        if (step.isVectorAlu) {
            checkVectorAlu(step);
        } else if (step.isMemory) {
            checkMemory(step);
        } else if (step.stem.startsWith("setreg") || step.stem.equals("getreg")) {
            checkHardwareRegister(step);
        }
        if (clause != null) {
            clause.add(step);
        }
        errata.check(step, now);
        now += step.waitStates;
        writes.record(step.writes, step, now);
        if (step.opcode.has(Trait.MATRIX)) {
            lateReads.record(Registers.of(MatrixRules.accumulator(step)), step, now);
            if (step.isDouble) {
                lastDoubleMatrix = step;
                lastDoubleMatrixTime = now;
            }
        } else if (step.opcode.has(Trait.STORE) && !target.has(Feature.STORES_COUNT_AS_EXPORTS)) {
            lateReads.record(Registers.of(wideStoreData(step)), step, now);
        }
    }

    @Override
    public long now() {
        return now;
    }

    @Override
    public int horizon() {
        return LONGEST;
    }

    @Override
    public void reset() {
        now += LONGEST;
        if (clause != null) {
            clause.end();
        }
    }

    private void checkRead(Step step, int register) {
        Step writer = recent(writes, register);
        if (writer != null) {
            int needed = Registers.isVector(register)
                    ? afterVectorWrite(writer, step, register)
                    : afterScalarWrite(writer, step, register);
            require(needed, writes, register, "reads", "writes");
        }
    }

    private void checkVectorAlu(Step step) {
        Step execWriter = recent(writes, Operand.EXEC_LO);
        if (execWriter != null && execWriter.isVectorAlu) {
            boolean late = matrix.isIssuedToUnit(step) || swapsLanes(step) || (forwardsLate && isLaneAccess(step));
            require(
                    step.instruction.encoding.isDpp() ? 5 : late ? 4 : 0,
                    writes,
                    Operand.EXEC_LO,
                    "depends on",
                    "writes");
        }
        boolean isDoubleFma = step.isDouble && (step.stem.equals("fma") || step.stem.equals("fmac"));
        if (isDoubleFma && lastDoubleMatrix != null && now - lastDoubleMatrixTime < 2) {
            throw new Fault("hazard: needs 2 wait states after %s, which uses the same unit, but has %d"
                    .formatted(lastDoubleMatrix.get(), now - lastDoubleMatrixTime));
        }
        checkOverwrites(step);
    }

    private void checkMemory(Step step) {
        if (Modifiers.has(step.instruction.modifiers, Modifiers.LDS)) {
            checkRead(step, Operand.M0);
        }
        checkOverwrites(step);
    }

    private void checkOverwrites(Step step) {
        for (int register : step.writes) {
            Step writer = recent(writes, register);
            if (writer != null && Registers.isVector(register)) {
                boolean merges = forwardsLate && shiftsResult(writer) && mergesResult(step);
                require(
                        Math.max(merges ? 1 : 0, matrix.beforeOverwrite(writer, step)),
                        writes,
                        register,
                        "overwrites",
                        "writes");
            }
            Step reader = recent(lateReads, register);
            if (reader != null && !(reader.isMemory && step.isMemory)) {
                int needed =
                        reader.isMemory ? (forwardsLate ? 2 : 1) : matrix.beforeOverwritingAccumulator(reader, step);
                require(needed, lateReads, register, "overwrites", "reads");
            }
        }
    }

    private int afterScalarWrite(Step writer, Step reader, int register) {
        if (reader.opcode.format() == Format.SMEM && target.has(Feature.SCALAR_LOAD_HAZARDS)) {
            return writer.isVectorAlu || (!writer.isMemory && reader.stem.equals("buffer_load")) ? 4 : 0;
        } else if (!writer.isVectorAlu && register != Operand.M0) {
            return 0;
        } else if (!writer.isVectorAlu) {
            boolean counts = reader.stem.equals("append") || reader.stem.equals("consume");
            boolean needsM0Early = (reader.isMemory && !counts)
                    || reader.stem.startsWith("sendmsg")
                    || (reader.isRelative && !reader.isVectorAlu);
            boolean implicit =
                    Arrays.stream(reader.instruction.sources).noneMatch(source -> Registers.contains(source, register));
            // LLVM leaves no wait state here before gfx8, and on gfx8 only for messages and GDS.
            boolean isGlobal =
                    reader.stem.startsWith("sendmsg") || Modifiers.has(reader.instruction.modifiers, Modifiers.GDS);
            return needsM0Early && implicit && target.generation().atLeast(isGlobal ? Generation.GFX8 : Generation.GFX9)
                    ? 1
                    : 0;
        } else if (!reader.isVectorAlu) {
            return reader.opcode.format().isVectorMemory()
                            && target.generation().atLeast(Generation.GFX8)
                    ? 5
                    : 0;
        }
        int[] sources = reader.instruction.sources;
        boolean selectsLane = isLaneAccess(reader) && sources.length > 1 && Registers.contains(sources[1], register);
        boolean isVcc = register == Operand.VCC_LO || register == Operand.VCC_HI;
        if (selectsLane || (isVcc && reader.opcode.has(Trait.READS_VCC))) {
            return 4;
        }
        boolean isCarryIn = reader.stem.endsWith("co_ci") && Registers.contains(sources[2], register);
        return forwardsLate && !isCarryIn ? 2 : 0;
    }

    private int afterVectorWrite(Step writer, Step reader, int register) {
        if (!writer.isVectorAlu) {
            return 0;
        }
        int needed = matrix.beforeRead(writer, reader, register);
        if (reader.instruction.encoding.isDpp() || swapsLanes(reader)) {
            return Math.max(needed, 2);
        }
        boolean afterTrans = writer.opcode.has(Trait.TRANS) && !reader.opcode.has(Trait.TRANS);
        boolean late = afterTrans || shiftsResult(writer) || (isLaneAccess(reader) && !reader.stem.equals("writelane"));
        return Math.max(needed, forwardsLate && reader.isVectorAlu && late ? 1 : 0);
    }

    private void checkHardwareRegister(Step step) {
        int needed = target.generation().atLeast(Generation.GFX8) || !step.stem.startsWith("setreg") ? 2 : 1;
        if (lastSetreg != null
                && ((lastSetreg.instruction.offset ^ step.instruction.offset) & 63) == 0
                && now - lastSetregTime < needed) {
            throw new Fault("hazard: needs %d wait states after %s, which sets the same hardware register, but has %d"
                    .formatted(needed, lastSetreg.get(), now - lastSetregTime));
        } else if (step.stem.startsWith("setreg")) {
            lastSetreg = step;
            lastSetregTime = now + 1;
        }
    }

    private @Nullable Step recent(History history, int register) {
        return now - history.time(register) < LONGEST ? history.step(register) : null;
    }

    private void require(int needed, History history, int register, String verb, String earlierVerb) {
        long elapsed = now - history.time(register);
        if (elapsed < needed) {
            throw new Fault("hazard: %s %s, which %s %s; that needs %d wait states in between, but has %d"
                    .formatted(
                            verb,
                            Registers.name(register),
                            Objects.requireNonNull(history.step(register)).get(),
                            earlierVerb,
                            needed,
                            elapsed));
        }
    }

    private static boolean isLaneAccess(Step step) {
        return step.opcode.has(Trait.CROSS_LANE) && step.stem.endsWith("lane");
    }

    private static boolean swapsLanes(Step step) {
        return step.opcode.has(Trait.EXCHANGES) && step.stem.startsWith("permlane");
    }

    /** Whether SDWA or op_sel puts the result anywhere but at the bottom of a whole register. */
    private static boolean shiftsResult(Step step) {
        long modifiers = step.instruction.modifiers;
        if (step.instruction.encoding == Encoding.SDWA) {
            return step.opcode.format() != Format.VOPC
                    && Modifiers.get(modifiers, Modifiers.DST_SEL) != Modifiers.SELECT_DWORD;
        }
        // A conversion to a byte takes the byte's number from two bits.
        boolean choosesByte = step.opcode.has(Trait.BYTE_SELECT) && step.opcode.tiedSource() >= 0;
        return step.isVectorAlu
                && step.opcode.format() != Format.VOP3P
                && Modifiers.has(modifiers, Modifiers.OP_SEL_DEF | (choosesByte ? Modifiers.opSel(2) : 0));
    }

    /** Whether the instruction keeps a part of its destination, and so reads it. */
    private static boolean mergesResult(Step step) {
        boolean pads = step.instruction.encoding == Encoding.SDWA
                && Modifiers.get(step.instruction.modifiers, Modifiers.DST_UNUSED) != 2;
        return shiftsResult(step) && !pads;
    }

    /** Data of more than 64 bits is read over several cycles, except by a buffer store that waits for its SGPR offset. */
    private static int wideStoreData(Step step) {
        Format format = step.opcode.format();
        int[] sources = step.instruction.sources;
        int data = format.isFlatFamily()
                ? sources[2]
                : format.isBuffer() && !Operand.isSgpr(sources[2]) ? sources[3] : Operand.NONE;
        return Operand.width(data) > 2 ? data : Operand.NONE;
    }
}
