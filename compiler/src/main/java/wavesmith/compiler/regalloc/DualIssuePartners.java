package wavesmith.compiler.regalloc;

import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;

/**
 * Foresees which instructions can later be paired into one VOPD instruction, so that their results get registers of
 * opposite parity, as a pair demands. It follows the planner through the steps.
 */
final class DualIssuePartners {
    private static final int MOST_SINGLES = 8;
    private static final int MOST_DISTANCE = 24;
    private static final int BANKS = 4;
    private static final int NO_BANK = -1;

    private final Steps steps;
    private final Liveness liveness;
    private final Wishes wishes;
    private final Plan plan;

    /** The steps that can be half of a pair and have no partner yet, oldest first. */
    private final int[] singles = new int[MOST_SINGLES];

    private int singleCount;
    private int nextStep;

    DualIssuePartners(Steps steps, Liveness liveness, Wishes wishes, Plan plan) {
        this.steps = steps;
        this.liveness = liveness;
        this.wishes = wishes;
        this.plan = plan;
    }

    /** An earlier step that a step could pair with if its result had the right parity, or -1. Steps never fall. */
    int partnerOf(int step) {
        for (; nextStep < step; nextStep++) {
            pass(nextStep);
        }
        int index = isCandidate(step) ? find(step, RegisterFile.NONE) : -1;
        return index < 0 ? -1 : singles[index];
    }

    /** The home of the result of a step that can be paired. */
    int result(int step) {
        return plan.home(steps.firstValue(steps.lastOperand(step)));
    }

    private void pass(int step) {
        if (steps.node(step).op().isTerminator()) {
            singleCount = 0;
        } else if (isCandidate(step) && result(step) != RegisterFile.NONE && fitsShortForm(step)) {
            int index = find(step, result(step));
            if (index >= 0 || singleCount == MOST_SINGLES) {
                int removed = Math.max(index, 0);
                System.arraycopy(singles, removed + 1, singles, removed, --singleCount - removed);
            }
            if (index < 0) {
                singles[singleCount++] = step;
            }
        }
    }

    private boolean isCandidate(int step) {
        Node node = steps.node(step);
        if (steps.kind(step) == Steps.COPY) {
            return !liveness.isDead(steps.firstValue(steps.lastOperand(step)));
        }
        if (steps.kind(step) != Steps.INSTRUCTION || !node.is(Op.MACHINE)) {
            return false;
        }
        Opcode opcode = node.opcode();
        return (opcode.canBeDualY() || opcode.id() == Opcodes.V_FMA_F32)
                && node.modifiers() == opcode.defaultModifiers()
                && steps.is(steps.lastOperand(step), Steps.DEF);
    }

    /** A multiply-add must add to its own result, unless it has a constant. */
    private boolean fitsShortForm(int step) {
        Node node = steps.node(step);
        if (!node.isMachine(Opcodes.V_FMA_F32)
                || node.arg(0).isConstant()
                || node.arg(1).isConstant()
                || node.arg(2).isConstant()) {
            return true;
        }
        int addend = steps.lastOperand(step) - 1;
        return addend >= steps.firstOperand(step)
                && steps.is(addend, Steps.HINTS_DEF)
                && plan.home(steps.value(addend, 0)) == result(step);
    }

    private int find(int step, int register) {
        int latestSource = -1;
        for (int use = steps.firstOperand(step); use < steps.lastOperand(step); use++) {
            latestSource = Math.max(latestSource, steps.values.definition(steps.value(use, 0)));
        }
        for (int index = 0; index < singleCount; index++) {
            int other = singles[index];
            int firstUse = wishes.firstUse(steps.firstValue(steps.lastOperand(other)));
            boolean canMeet = latestSource < other || firstUse == 0 || firstUse > step;
            if (canMeet
                    && step - other <= MOST_DISTANCE
                    && (register == RegisterFile.NONE || ((register ^ result(other)) & 1) != 0)
                    && (canLead(step) || canLead(other))
                    && banksAgree(step, other)) {
                return index;
            }
        }
        return -1;
    }

    private boolean canLead(int step) {
        Node node = steps.node(step);
        return steps.kind(step) == Steps.COPY || node.opcode().canBeDualX() || node.isMachine(Opcodes.V_FMA_F32);
    }

    /** The first sources of a pair must lie in different banks, and so must the second ones. */
    private boolean banksAgree(int step, int other) {
        int first = bank(step, 0);
        int second = bank(step, 1);
        int otherFirst = bank(other, 0);
        int otherSecond = bank(other, 1);
        boolean canCommute =
                (first != NO_BANK && second != NO_BANK) || (otherFirst != NO_BANK && otherSecond != NO_BANK);
        return (differ(first, otherFirst) && differ(second, otherSecond))
                || (canCommute && differ(first, otherSecond) && differ(second, otherFirst));
    }

    private static boolean differ(int bank, int other) {
        return bank == NO_BANK || bank != other;
    }

    /** The bank of a source in the short encoding, whose second source is always a VGPR. */
    private int bank(int step, int source) {
        int first = steps.firstOperand(step);
        int count = 0;
        while (first + count < steps.lastOperand(step) && steps.index(first + count) < 2) {
            count++;
        }
        int use = steps.kind(step) == Steps.COPY ? source : source + count - 2;
        int home = use >= 0 && use < count ? plan.home(steps.value(first + use, 0)) : RegisterFile.NONE;
        return home == RegisterFile.NONE ? NO_BANK : home % BANKS;
    }
}
