package wavesmith.emulator.check;

import java.util.BitSet;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.Registers;
import wavesmith.isa.Operand;
import wavesmith.isa.Trait;

/**
 * On gfx11 a VALU instruction for 64 lanes reads its lane mask in two passes. A write to the mask in that time
 * may be missed by later readers.
 */
final class MaskWriteHazards implements FlowRule<MaskWriteHazards> {
    /** The lane mask of the latest VALU instruction that read anything scalar. */
    private final BitSet masks = new BitSet();

    /** The same, once a later VALU instruction has written it or a call lies between. Then only scalar writes count. */
    private final BitSet rewrittenMasks = new BitSet();

    private final UnsettledWrites unsettled = new UnsettledWrites();

    @Override
    public void check(Step step) {
        for (int register : step.reads) {
            UnsettledWrites.Write write = unsettled.find(register);
            if (write != null && !step.isMemory) {
                throw new Fault(
                        "hazard: reads %s, which %s wrote while it was in use as a lane mask; that needs s_waitcnt_depctr with %s(0)"
                                .formatted(
                                        Registers.name(register), write.step().get(), write.counter().text));
            }
        }
    }

    @Override
    public void advance(Step step) {
        if (AluCounter.isWait(step)) {
            settle(step);
        } else if (!step.isMemory) {
            for (int register : step.writes) {
                if (masks.get(register) || (rewrittenMasks.get(register) && !step.isVectorAlu)) {
                    unsettled.add(register, step);
                }
            }
        }
        if (step.isVectorAlu) {
            noteScalarSources(step);
            noteVectorWrites(step);
        } else if (step.isCall() || Counting.returns(step)) {
            // LLVM guards no vector write against a read on the other side of a call.
            rewrittenMasks.or(masks);
            masks.clear();
        }
    }

    /** Once a vector write of a mask is waited for, the earlier read is over. */
    private void settle(Step wait) {
        unsettled.settleBy(wait);
        if (AluCounter.SCALAR_WRITES.isDrainedBy(wait)) {
            readAsMask(Operand.NONE);
        }
        if (AluCounter.VECTOR_WRITES_OF_SGPRS.isDrainedBy(wait)) {
            rewrittenMasks.clear(0, Operand.VCC_LO);
        }
        if (AluCounter.VECTOR_WRITES_OF_VCC.isDrainedBy(wait)) {
            rewrittenMasks.clear(Operand.VCC_LO, Operand.VCC_HI + 1);
        }
    }

    private void noteScalarSources(Step step) {
        int[] sources = step.instruction.sources;
        for (int i = 0; i < sources.length; i++) {
            if (Operand.isSgpr(sources[i]) || Operand.isLiteral(sources[i])) {
                readAsMask(step.opcode.source(i).isLaneMask() ? sources[i] : Operand.NONE);
            }
        }
        if (step.opcode.has(Trait.READS_VCC)) {
            readAsMask(Operand.sgpr(Operand.VCC_LO, 2));
        }
    }

    private void noteVectorWrites(Step step) {
        for (int register : step.writes) {
            if (masks.get(register)) {
                masks.clear(register);
                rewrittenMasks.set(register);
            }
        }
    }

    private void readAsMask(int operand) {
        masks.clear();
        rewrittenMasks.clear();
        for (int register : Registers.of(operand)) {
            masks.set(register, register < Operand.EXEC_LO);
        }
    }

    @Override
    public void followUnseenCode() {
        readAsMask(Operand.NONE);
        unsettled.clear();
    }

    @Override
    public MaskWriteHazards copy() {
        MaskWriteHazards copy = new MaskWriteHazards();
        copy.merge(this);
        return copy;
    }

    @Override
    public boolean merge(MaskWriteHazards other) {
        int before = masks.cardinality() + rewrittenMasks.cardinality();
        masks.or(other.masks);
        rewrittenMasks.or(other.rewrittenMasks);
        return unsettled.addAll(other.unsettled) || masks.cardinality() + rewrittenMasks.cardinality() > before;
    }
}
