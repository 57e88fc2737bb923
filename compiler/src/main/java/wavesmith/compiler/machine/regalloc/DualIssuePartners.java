package wavesmith.compiler.machine.regalloc;

import org.jspecify.annotations.Nullable;
import wavesmith.isa.Feature;

/**
 * Foresees which instructions can later be paired into one VOPD instruction, so that their results get registers of
 * opposite parity, as a pair demands. It follows the planner through the steps.
 */
final class DualIssuePartners {
    private static final int MOST_SINGLES = 8;
    private static final int MOST_DISTANCE = 24;
    private static final int NO_BANK = -1;

    /**
     * A step that can be half of a pair.
     *
     * @param firstUse the first step that reads the result, or 0
     * @param latestSource the last step that defines one of its sources
     */
    private record Half(int step, int firstUse, int latestSource, boolean canLead, int firstBank, int secondBank) {}

    private final Steps steps;
    private final Liveness liveness;
    private final RegisterHints hints;
    private final Plan plan;
    /** How many banks the sources of a pair can choose from. */
    private final int banks;

    /** The steps that can be half of a pair and have no partner yet, oldest first. */
    private final Half[] singles = new Half[MOST_SINGLES];

    /** The homes of their results. */
    private final int[] singleResults = new int[MOST_SINGLES];
    /** The step that was last asked about. */
    private @Nullable Half asked;

    private int singleCount;
    private int nextStep;
    private int nextBlock = 1;

    DualIssuePartners(Steps steps, Liveness liveness, RegisterHints hints, Plan plan) {
        this.steps = steps;
        this.liveness = liveness;
        this.hints = hints;
        this.plan = plan;
        this.banks = steps.function.target().has(Feature.DUAL_SOURCE_PARITY_BUG) ? 2 : 4;
    }

    /** An earlier step that a step could pair with if its result had the right parity, or -1. Steps never fall. */
    int partnerOf(int step) {
        for (; nextStep < step; nextStep++) {
            pass(nextStep);
        }
        if (singleCount == 0 || !isCandidate(step)) {
            return -1;
        }
        asked = half(step);
        int index = find(asked, RegisterFile.NONE);
        return index < 0 ? -1 : singles[index].step;
    }

    /**
     * The parity with which a value's first reader would pair best, or none. Where sources have only two banks, an
     * instruction with one source in each goes with most others, since it can exchange them.
     */
    int parityAsSource(int value) {
        int reader = hints.firstUse(value);
        if (banks != 2 || reader == 0 || !isCandidate(reader)) {
            return RegisterFile.NONE;
        }
        for (int use = steps.firstOperand(reader); use < steps.lastOperand(reader) && steps.index(use) < 2; use++) {
            int bank = bank(use);
            if (bank != NO_BANK) {
                return 1 - bank;
            }
        }
        return RegisterFile.NONE;
    }

    /**
     * The parity for a running sum: that of a factor, or none if no factor has a home yet. Products of two even registers then
     * go to even sums and those of two odd ones to odd sums, so that each finds a partner among the others.
     */
    int parityAsSum(int value) {
        int step = steps.values.definition(value);
        int addend = steps.lastOperand(step) - 1;
        if (addend <= steps.firstOperand(step) || !steps.is(addend, Steps.CONTINUES_SUM)) {
            return RegisterFile.NONE;
        }
        int bank = bank(steps.firstOperand(step));
        return bank == NO_BANK ? RegisterFile.NONE : bank & 1;
    }

    /** The home of the result of a step that can be paired. */
    int result(int step) {
        return plan.home(steps.firstValue(steps.lastOperand(step)));
    }

    private void pass(int step) {
        if (Steps.start(step + 1) == steps.blockStart(nextBlock)) {
            nextBlock++;
            singleCount = 0;
        } else if (asked != null && asked.step == step) {
            meet(step, asked);
        } else if (isCandidate(step)) {
            meet(step, null);
        }
    }

    /** Pairs a step off, or lets it wait among the singles. */
    private void meet(int step, @Nullable Half known) {
        int result = result(step);
        if (result == RegisterFile.NONE || !fitsShortForm(step, result)) {
            return;
        }
        Half half = known != null ? known : half(step);
        int index = find(half, result);
        if (index >= 0 || singleCount == MOST_SINGLES) {
            singleCount--;
            for (int i = Math.max(index, 0); i < singleCount; i++) {
                singles[i] = singles[i + 1];
                singleResults[i] = singleResults[i + 1];
            }
        }
        if (index < 0) {
            singles[singleCount] = half;
            singleResults[singleCount++] = result;
        }
    }

    private boolean isCandidate(int step) {
        int def = steps.lastOperand(step);
        return steps.kind(step) == Steps.COPY
                ? !liveness.isDead(steps.firstValue(def))
                : def >= steps.firstOperand(step) && steps.is(def, Steps.PAIRS);
    }

    private boolean fitsShortForm(int step, int result) {
        if (!steps.is(steps.lastOperand(step), Steps.PAIRS_IN_PLACE)) {
            return true;
        }
        int addend = steps.lastOperand(step) - 1;
        return addend >= steps.firstOperand(step)
                && steps.is(addend, Steps.HINTS_DEF)
                && plan.home(steps.value(addend, 0)) == result;
    }

    private Half half(int step) {
        int first = steps.firstOperand(step);
        int def = steps.lastOperand(step);
        int latestSource = -1;
        int banked = 0;
        for (int use = first; use < def; use++) {
            latestSource = Math.max(latestSource, steps.values.definition(steps.value(use, 0)));
            banked += steps.index(use) < 2 ? 1 : 0;
        }
        // The second source of the short encoding is always a VGPR.
        boolean isCopy = steps.kind(step) == Steps.COPY;
        int firstBank = banked == (isCopy ? 1 : 2) ? bank(first) : NO_BANK;
        int secondBank = banked > 0 && !isCopy ? bank(first + banked - 1) : NO_BANK;
        boolean canLead = isCopy || steps.is(def, Steps.LEADS_PAIR);
        return new Half(step, hints.firstUse(steps.firstValue(def)), latestSource, canLead, firstBank, secondBank);
    }

    private int find(Half half, int result) {
        for (int index = 0; index < singleCount; index++) {
            Half other = singles[index];
            boolean canMeet = half.latestSource < other.step || other.firstUse == 0 || other.firstUse > half.step;
            if (canMeet
                    && half.step - other.step <= MOST_DISTANCE
                    && (result == RegisterFile.NONE || ((result ^ singleResults[index]) & 1) != 0)
                    && (half.canLead || other.canLead)
                    && banksAgree(half, other)) {
                return index;
            }
        }
        return -1;
    }

    /** The first sources of a pair must lie in different banks, and so must the second ones. */
    private static boolean banksAgree(Half a, Half b) {
        boolean canCommute = (a.firstBank != NO_BANK && a.secondBank != NO_BANK)
                || (b.firstBank != NO_BANK && b.secondBank != NO_BANK);
        return (differ(a.firstBank, b.firstBank) && differ(a.secondBank, b.secondBank))
                || (canCommute && differ(a.firstBank, b.secondBank) && differ(a.secondBank, b.firstBank));
    }

    private static boolean differ(int bank, int other) {
        return bank == NO_BANK || bank != other;
    }

    private int bank(int use) {
        int home = plan.home(steps.value(use, 0));
        return home == RegisterFile.NONE ? NO_BANK : home & (banks - 1);
    }
}
