package wavesmith.emulator.check;

import org.jspecify.annotations.Nullable;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.Registers;
import wavesmith.isa.Operand;

/**
 * gfx12's VALU keeps a copy of the SGPR pairs that it has read. A later write to such a pair must be
 * waited for with {@code s_wait_alu} before it is read (RDNA4 instruction set manual, section 5.7).
 */
final class ScalarReadHazards implements FlowRule<ScalarReadHazards> {
    /** VCC, and s0 to s35, where calls pass their arguments and pointers. Any caller or callee may have read these. */
    private static final long CONVENTIONAL_PAIRS = 1L << (Operand.VCC_LO / 2) | ((1L << 18) - 1);

    private final UnsettledWrites unsettled = new UnsettledWrites();

    /** A bit for each pair. */
    private long copiedPairs;

    @Override
    public void check(Step step) {
        if (step.isMemory || unsettled.any() == null) {
            return;
        }
        for (int register : step.reads) {
            requireSettled(unsettled.find(register, AluCounter.SCALAR_WRITES), "reads");
            if (step.isVectorAlu) {
                requireSettled(unsettled.find(register, AluCounter.of(step, register)), "reads");
            }
        }
    }

    @Override
    public void checkJump(Step jump) {
        requireSettled(unsettled.any(), "leaves other code to read");
    }

    private static void requireSettled(UnsettledWrites.@Nullable Write write, String verb) {
        if (write != null) {
            throw new Fault("hazard: %s %s, which the VALU may have read before %s wrote it; that needs s_wait_alu"
                    .formatted(
                            verb, Registers.name(write.register()), write.step().get()));
        }
    }

    @Override
    public void advance(Step step) {
        if (AluCounter.isWait(step)) {
            unsettled.settleBy(step);
        } else if (!step.isMemory) {
            noteReads(step);
            noteWrites(step);
        } else if (waitsForScalarWrites(step)) {
            unsettled.clear();
        }
    }

    /** The manual names no such instruction. These are the ones after which LLVM does not wait. */
    private static boolean waitsForScalarWrites(Step step) {
        return switch (step.opcode.format()) {
            case SMEM, MUBUF, MTBUF, MIMG -> true;
            default -> false;
        };
    }

    private void noteReads(Step step) {
        for (int register : step.reads) {
            if (register > Operand.VCC_HI) {
                continue;
            }
            if (step.isVectorAlu) {
                copiedPairs |= 1L << (register / 2);
            } else {
                // Before it reads any SGPR, the scalar unit waits for all the VALU's writes of SGPRs, and likewise for
                // VCC. The manual omits this interlock; Mesa's compiler lists it, and LLVM relies on it.
                unsettled.settle(
                        register >= Operand.VCC_LO
                                ? AluCounter.VECTOR_WRITES_OF_VCC
                                : AluCounter.VECTOR_WRITES_OF_SGPRS);
            }
        }
    }

    private void noteWrites(Step step) {
        for (int register : step.writes) {
            // LLVM's callees read the return address without a wait: the jump takes longer than the write.
            if (register <= Operand.VCC_HI && isCopied(register) && !step.isCall()) {
                if (!step.isVectorAlu || register >= Operand.VCC_LO) {
                    unsettled.forget(register);
                }
                unsettled.add(register, step);
            }
        }
    }

    private boolean isCopied(int register) {
        return (copiedPairs >> (register / 2) & 1) != 0;
    }

    @Override
    public void followUnseenCode() {
        copiedPairs |= CONVENTIONAL_PAIRS;
        unsettled.clear();
    }

    @Override
    public void forgive() {
        unsettled.clear();
    }

    @Override
    public ScalarReadHazards copy() {
        ScalarReadHazards copy = new ScalarReadHazards();
        copy.merge(this);
        return copy;
    }

    @Override
    public boolean merge(ScalarReadHazards other) {
        boolean copiesMore = (other.copiedPairs & ~copiedPairs) != 0;
        copiedPairs |= other.copiedPairs;
        return unsettled.addAll(other.unsettled) || copiesMore;
    }
}
