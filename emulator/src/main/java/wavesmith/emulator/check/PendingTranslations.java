package wavesmith.emulator.check;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.Registers;
import wavesmith.isa.Format;
import wavesmith.isa.Operand;
import wavesmith.isa.Trait;

/**
 * The accesses of gfx125x whose addresses may not be translated yet. In the replay mode that compilers set, a page fault issues
 * them again, so nothing may overwrite their sources before a wait for xcnt.
 */
final class PendingTranslations implements FlowRule<PendingTranslations> {
    private static final int REPLAY_MODE = 1 | 25 << 6;

    /** Oldest first, and all scalar or all vector. */
    private final List<Step> pending = new ArrayList<>();

    private boolean isInReplayMode;

    @Override
    public void check(Step step) {
        // A vector access writes after all earlier ones are translated, and the hardware waits where the kind changes.
        boolean isSafe = drains(step) || (isReplayed(step) && !(isScalar(step) && holdsScalars()));
        for (int i = 0; i < pending.size() && !isSafe; i++) {
            Step access = pending.get(i);
            for (int register : step.writes) {
                if (reads(access, register) || (register == Operand.EXEC_LO && !isScalar(access))) {
                    throw new Fault("missing wait for xcnt: overwrites %s, which a replay of %s would read"
                            .formatted(Registers.name(register), access.get()));
                }
            }
        }
    }

    @Override
    public void advance(Step step) {
        int count = step.instruction.offset & 0xffff;
        if (drains(step)) {
            isInReplayMode |= step.stem.startsWith("setreg") && count == REPLAY_MODE;
            pending.clear();
        } else if (isReplayed(step) && isInReplayMode) {
            keepYoungest(isScalar(step) == holdsScalars() ? Counting.LIMIT : 0);
            forgetOverwritten(step);
            pending.add(step);
        } else if (step.opcode.has(Trait.WAIT) && holdsScalars()) {
            keepYoungest(
                    count == 0 && (step.stem.equals("wait_xcnt") || step.stem.equals("wait_kmcnt"))
                            ? 0
                            : pending.size());
        } else if (step.opcode.has(Trait.WAIT)) {
            switch (step.stem) {
                case "wait_xcnt" -> keepYoungest(count);
                case "wait_loadcnt" -> complete(true, count);
                case "wait_storecnt" -> complete(false, count);
                case "wait_loadcnt_dscnt", "wait_storecnt_dscnt" -> complete(step.stem.contains("load"), count >> 8);
                default -> {}
            }
        }
    }

    /** LLVM counts a load that overwrites the source of an earlier access as a wait for that access. */
    private void forgetOverwritten(Step load) {
        for (int i = pending.size() - 1; i >= 0; i--) {
            for (int register : load.writes) {
                if (reads(pending.get(i), register)) {
                    keepYoungest(pending.size() - 1 - i);
                    return;
                }
            }
        }
    }

    private static boolean reads(Step access, int register) {
        return Arrays.stream(access.reads).anyMatch(read -> read == register);
    }

    /** What is complete has been translated, and so has all that came before it. */
    private void complete(boolean loads, int count) {
        int seen = 0;
        for (int i = pending.size() - 1; i >= 0; i--) {
            Step access = pending.get(i);
            boolean isCounted = !access.opcode.has(Trait.ASYNC) && access.writes.length > 0 == loads;
            if (isCounted && seen++ == count) {
                keepYoungest(pending.size() - 1 - i);
                return;
            }
        }
    }

    private void keepYoungest(int count) {
        pending.subList(0, Math.max(0, pending.size() - count)).clear();
    }

    private boolean holdsScalars() {
        return !pending.isEmpty() && isScalar(pending.getFirst());
    }

    private static boolean isScalar(Step access) {
        return access.opcode.format() == Format.SMEM;
    }

    /** The fault of a prefetch never reaches the wave (CDNA 5, "Speculative Prefetch"), and LLVM does not wait for one. */
    private static boolean isReplayed(Step step) {
        return (isScalar(step) || step.opcode.format().isVectorMemory())
                && !step.opcode.has(Trait.CACHE_CONTROL)
                && !step.isHint;
    }

    private static boolean drains(Step step) {
        return step.opcode.has(Trait.BRANCH)
                || step.opcode.has(Trait.JUMP)
                || switch (step.stem) {
                    case "setreg", "setreg_imm32", "set_vgpr_msb", "wait_idle" -> true;
                    default -> false;
                };
    }

    @Override
    public PendingTranslations copy() {
        PendingTranslations copy = new PendingTranslations();
        copy.merge(this);
        return copy;
    }

    /** Every branch waits, so of the paths that meet, only one can bring accesses. */
    @Override
    public boolean merge(PendingTranslations other) {
        boolean changed = other.pending.size() > pending.size() || (other.isInReplayMode && !isInReplayMode);
        if (other.pending.size() > pending.size()) {
            pending.clear();
            pending.addAll(other.pending);
        }
        isInReplayMode |= other.isInReplayMode;
        return changed;
    }

    @Override
    public void followUnseenCode() {
        pending.clear();
        isInReplayMode = true;
    }
}
