package wavesmith.compiler.machine.regalloc;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Ints;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Bindings;
import wavesmith.isa.Operand;

/**
 * Makes a {@link Plan}. The groups that are hardest to place choose first, and each takes the lowest registers that
 * will do. What is hardest depends on the function, so while groups stay without a home other orders are tried.
 */
final class Planner {
    /** The order in which groups choose. Within a round it is the order of definition. */
    private enum Order {
        /** Like the next, and with room for what only makes the code faster. */
        GENEROUS,
        WIDEST_FIRST,
        LONGEST_FIRST,
        EARLIEST_FIRST
    }

    private static final int NONE = RegisterFile.NONE;
    private static final List<Order> ORDERS = List.of(Order.values());
    private static final int ROUNDS = 12;

    /** Lane masks get VCC in rounds, by how many steps they live. Longer ones would keep too many others out. */
    private static final int[] VCC_LIFETIMES = {3, 12, 64};

    /** A register that was read this many steps ago or less would keep a pair from forming across its next writer. */
    private static final int COOLING = 4;

    private final Steps steps;
    private final Liveness liveness;
    private final Groups groups;
    private final RegisterFile file;
    private final RegisterHints hints;
    private final Order order;
    private final Plan plan;
    private final Timetable timetable;
    private final @Nullable DualIssuePartners partners;

    private Planner(
            Steps steps, Liveness liveness, Groups groups, RegisterFile file, RegisterHints hints, Order order) {
        this.steps = steps;
        this.liveness = liveness;
        this.groups = groups;
        this.file = file;
        this.hints = hints;
        this.order = order;
        this.plan = new Plan(steps, liveness, groups, file, order == Order.GENEROUS ? hints : null);
        this.timetable = plan.timetable;
        boolean pairs = order == Order.GENEROUS
                && file.bank == Bank.VECTOR
                && steps.function.target().issuesPairs();
        this.partners = pairs ? new DualIssuePartners(steps, liveness, hints, plan) : null;
    }

    /** If the function {@code spills}, no order can house all groups, and only one is tried. */
    static Plan plan(
            Steps steps, Liveness liveness, Groups groups, RegisterHints hints, RegisterFile file, boolean spills) {
        Planner best = null;
        for (Order order : spills ? List.of(Order.WIDEST_FIRST) : ORDERS) {
            Planner attempt = new Planner(steps, liveness, groups, file, hints, order);
            attempt.placeAll(best == null ? Integer.MAX_VALUE : best.plan.homeless);
            if (best == null || attempt.plan.homeless < best.plan.homeless) {
                best = attempt;
            }
            if (best.plan.homeless == 0) {
                break;
            }
        }
        return Objects.requireNonNull(best).plan;
    }

    /** Gives up once as many values are homeless as in a rival plan. */
    private void placeAll(int rivalHomeless) {
        for (int step : hints.clobberingSteps) {
            bookClobbers(step);
        }
        placeFixed();
        if (file.bank == Bank.SCALAR) {
            placeMasksInVcc();
        }

        for (int leader : sortedLeaders()) {
            if (plan.homeless >= rivalHomeless) {
                return;
            }
            house(leader);
        }
    }

    private void house(int leader) {
        int group = groups.of(leader);
        if (plan.isPlaced(group) || place(leader)) {
            if (order == Order.GENEROUS && groups.width(group) > 1) {
                bookUnusedLoads(group);
            }
            return;
        }
        plan.homeless += hints.isDisposable(leader) ? 0 : groups.size(group);
        if (groups.width(group) == 1 && groups.size(group) > 1) {
            placeApart(group);
        }
    }

    /** Breaks up a web of phis that fits nowhere as a whole. Its members share as few registers as they can. */
    private void placeApart(int group) {
        int[] members = new int[groups.size(group)];
        for (int i = 0, member = group; i < members.length; i++, member = groups.nextMember(member)) {
            members[i] = member;
        }
        Arrays.sort(members);
        int next = 0;
        while (next < members.length) {
            int best = NONE;
            int farthest = next;
            for (int register = 0; register < file.limit() && farthest < members.length; register++) {
                int end = next;
                while (file.isOrdinary(register)
                        && end < members.length
                        && timetable.isFree(register, liveness, members[end])) {
                    end++;
                }
                if (end > farthest) {
                    best = register;
                    farthest = end;
                }
            }
            for (; next < farthest; next++) {
                plan.homeless -= plan.tryPlaceAlone(members[next], best) ? 1 : 0;
            }
            // What remains is the move from one run of members to the next.
            plan.homeless += best == NONE ? 0 : 1;
            next += best == NONE ? 1 : 0;
        }
    }

    private int[] sortedLeaders() {
        int[] leaders = hints.leaders;
        byte[] rounds = new byte[leaders.length];
        int[] starts = new int[ROUNDS + 1];
        for (int i = 0; i < leaders.length; i++) {
            rounds[i] = (byte) round(leaders[i]);
            starts[rounds[i] + 1]++;
        }
        for (int round = 1; round < ROUNDS; round++) {
            starts[round] += starts[round - 1];
        }
        int[] sorted = new int[leaders.length];
        for (int i = 0; i < leaders.length; i++) {
            sorted[starts[rounds[i]]++] = leaders[i];
        }
        return sorted;
    }

    private int round(int leader) {
        int group = groups.of(leader);
        int width = groups.width(group);
        if (order != Order.GENEROUS && hints.isDisposable(leader)) {
            return ROUNDS - 1;
        }
        int byWidth = width >= 16 ? 0 : width >= 8 ? 1 : width >= 3 ? 2 : width == 2 ? 3 : 4;
        return switch (order) {
            case GENEROUS, WIDEST_FIRST -> byWidth;
            case LONGEST_FIRST -> {
                int share = Steps.start(steps.count()) / Math.max(1, groups.lifetime(group) * width);
                yield Math.min(Integer.SIZE - Integer.numberOfLeadingZeros(share), ROUNDS - 2);
            }
            case EARLIEST_FIRST -> Math.min(byWidth, 2);
        };
    }

    private void bookClobbers(int step) {
        if (steps.kind(step) == Steps.CALL) {
            for (int register = 0; register < file.size; register++) {
                if (!file.survivesCalls(register)) {
                    timetable.book(register, Steps.afterReading(step), Steps.writing(step));
                }
            }
            return;
        }
        for (int clobber : steps.node(step).detail(Bindings.class).clobbers()) {
            for (int i = 0; Operand.kind(clobber) == file.kind && i < Operand.width(clobber); i++) {
                timetable.book(Operand.number(clobber) + i, Steps.afterReading(step), Steps.afterWriting(step));
            }
        }
    }

    /** An operand whose group must live elsewhere still needs its registers for one step. */
    private void placeFixed() {
        for (RegisterHints.Fixed fixed : hints.fixedOperands) {
            int operand = fixed.operand();
            plan.tryPlace(steps.value(operand, 0), steps.fixed(operand));
            int position = steps.is(operand, Steps.DEF) ? Steps.writing(fixed.step()) : Steps.start(fixed.step());
            for (int dword = 0; dword < steps.width(operand); dword++) {
                timetable.book(steps.fixed(operand) + dword, position, position + 1);
            }
        }
    }

    private void placeMasksInVcc() {
        Ints masks = new Ints(16);
        for (int leader : hints.leaders) {
            if (hints.likesVcc(groups.of(leader))) {
                masks.add(leader);
            }
        }
        for (int lifetime : VCC_LIFETIMES) {
            for (int i = 0; i < masks.size(); i++) {
                int leader = masks.get(i);
                if (groups.lifetime(groups.of(leader)) <= Steps.start(lifetime)) {
                    plan.tryPlace(leader, Operand.VCC_LO + groups.column(leader));
                }
            }
        }
    }

    private void bookUnusedLoads(int group) {
        for (int member = group; member != BankValues.NONE; member = groups.nextMember(member)) {
            int arrival = liveness.isDead(member) ? 0 : hints.arrival(member);
            int step = steps.values.definition(member);
            if (arrival > step) {
                timetable.book(plan.home(member), Steps.writing(step), Steps.afterReading(arrival));
            }
        }
    }

    private boolean place(int leader) {
        int group = groups.of(leader);
        int hinted = hints.hint(group) == BankValues.NONE ? NONE : plan.home(hints.hint(group));
        if (hinted != NONE && !file.isVcc(hinted) && plan.tryPlace(hints.hintedMember(group), hinted)) {
            return true;
        }
        int start = liveness.start(liveness.first(leader));
        if (partners != null && groups.width(group) == 1 && placeForPairs(partners, leader, start)) {
            return true;
        }
        return placeLowest(leader, start, NONE, file.limit(), false)
                || (!steps.function.isKernel() && placeLowest(leader, start, NONE, file.limit(), true));
    }

    private boolean placeForPairs(DualIssuePartners pairs, int value, int start) {
        int step = steps.values.definition(value);
        int ofSum = groups.size(groups.of(value)) > 2 ? parityOfSum(pairs, groups.of(value)) : NONE;
        if (ofSum != NONE && placeLowest(value, start, ofSum, file.roomy(), false)) {
            return true;
        }
        int partner = pairs.partnerOf(step);
        int parity = partner < 0 ? pairs.parityAsSource(value) : ~pairs.result(partner) & 1;
        int from = Math.min(
                Steps.afterReading(Math.max(0, step - COOLING)), Steps.afterReading(partner < 0 ? step : partner));
        return placeLowest(value, from, parity, file.roomy(), false)
                || (parity != NONE && placeLowest(value, start, parity, file.roomy(), false));
    }

    private int parityOfSum(DualIssuePartners pairs, int group) {
        int parity = NONE;
        for (int member = group; member != BankValues.NONE && parity == NONE; member = groups.nextMember(member)) {
            parity = pairs.parityAsSum(member);
        }
        return parity;
    }

    /** Puts a value in the lowest register that is free from a position on, and has a given parity unless that is none. */
    private boolean placeLowest(int value, int from, int parity, int limit, boolean maySave) {
        int group = groups.of(value);
        int width = groups.width(group);
        int column = groups.column(value);
        int start = liveness.start(liveness.first(value));
        int end = limit - width + column + 1;
        int early = Math.min(from, start);
        int until = liveness.end(liveness.first(value));
        // Only every so many registers have the right parity or alignment.
        int skipped = parity == NONE ? groups.alignment(group) - 1 : 1;
        int residue = parity == NONE ? groups.lowestBase(group) + column : parity;
        int register = column;
        while ((register = timetable.nextFree(register, end, early, start, until)) < end) {
            int misfit = (residue - register) & skipped;
            boolean saves = file.mustBeSaved(register - column) || file.mustBeSaved(register - column + width - 1);
            if (misfit == 0
                    && (maySave || !saves)
                    && (from >= start || timetable.isFree(register, from, start))
                    && plan.tryPlace(value, register)) {
                return true;
            }
            register += misfit == 0 ? skipped + 1 : misfit;
        }
        return false;
    }
}
