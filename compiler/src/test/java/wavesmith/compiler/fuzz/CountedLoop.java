package wavesmith.compiler.fuzz;

import java.math.BigInteger;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import wavesmith.compiler.ir.Type;

/**
 * The plan of a loop whose counter starts at {@code origin + lead}, and goes on while it passes a test against
 * {@code origin + count * step + excess}. The lead and the count are numbers from zero up to a limit, which the run decides.
 */
record CountedLoop(
        Type type,
        BigInteger origin,
        int mostLead,
        int step,
        int mostCount,
        int excess,
        String predicate,
        boolean isGuarded) {

    /** One that takes about as many turns as its count. A loop that is not guarded takes its first turn untested. */
    static CountedLoop random(Choices choose, Type type, int mostCount) {
        while (true) {
            int step = choose.among(List.of(1, 1, 1, 1, 2, 3, 4, -1, -1, -2));
            CountedLoop loop = new CountedLoop(
                    type,
                    origin(choose, type, step * mostCount),
                    choose.oneIn(4) ? 3 : 0,
                    step,
                    mostCount,
                    choose.oneIn(2) ? 0 : choose.below(5) - 2,
                    choose.word(step > 0 ? "ne ult ule slt slt sle" : "ne ugt uge sgt sgt sge"),
                    !choose.oneIn(5));
            if (loop.turns(0, mostCount) >= 2 && loop.longest() <= loop.allowedTurns()) {
                return loop;
            }
        }
    }

    /** Often the counter comes close to where it would wrap, or passes that. */
    private static BigInteger origin(Choices choose, Type type, int distance) {
        BigInteger edge = choose.oneIn(2)
                ? BigInteger.ZERO
                : BigInteger.ONE.shiftLeft(Math.min(type.bits(), 32) - choose.below(2));
        return switch (choose.below(6)) {
            case 0 -> edge.subtract(BigInteger.valueOf(distance + choose.below(3) - 1L));
            case 1 -> edge.subtract(BigInteger.valueOf(distance / 2));
            case 2 -> choose.bits(type);
            default -> BigInteger.valueOf(Math.max(0, -distance));
        };
    }

    private int allowedTurns() {
        return mostCount + 3;
    }

    /** The most turns that it takes, or more than are allowed. */
    int longest() {
        return IntStream.rangeClosed(0, mostLead)
                .flatMap(lead -> IntStream.rangeClosed(0, mostCount).map(count -> turns(lead, count)))
                .max()
                .orElseThrow();
    }

    private int turns(int lead, int count) {
        Induction counter = new Induction(
                type,
                origin.add(BigInteger.valueOf(lead)),
                BigInteger.valueOf(step),
                predicate,
                Integers.wrap(origin.add(BigInteger.valueOf((long) count * step + excess)), type.bits()));
        int turns = isGuarded ? 0 : 1;
        while (turns <= allowedTurns() && counter.passesAfter(turns)) {
            turns++;
        }
        return turns;
    }

    /** What the counter may be during a turn. */
    Enumerated counter(String name) {
        SortedSet<BigInteger> values = new TreeSet<>();
        for (int lead = 0; lead <= mostLead; lead++) {
            for (int count = 0; count <= mostCount; count++) {
                for (int turn = turns(lead, count) - 1; turn >= 0; turn--) {
                    values.add(origin.add(BigInteger.valueOf(lead + (long) turn * step)));
                }
            }
        }
        return Enumerated.of(type, name, values.stream());
    }

    String start(Scope scope, Enumerated lead) {
        return mostLead == 0
                ? Enumerated.constant(type, origin).name()
                : lead.to(scope, type).plus(scope, origin).name();
    }

    String bound(Scope scope, Enumerated count) {
        BigInteger rest = origin.add(BigInteger.valueOf(excess));
        return count.values().size() == 1
                ? Enumerated.constant(type, rest.add(count.least().multiply(BigInteger.valueOf(step))))
                        .name()
                : count.to(scope, type).times(scope, step).plus(scope, rest).name();
    }
}
