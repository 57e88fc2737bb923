package wavesmith.compiler.fuzz;

import java.math.BigInteger;
import wavesmith.compiler.ir.Type;

/** A variable that goes up or down by a step while it passes a test against a bound. It may wrap on the way. */
record Induction(Type type, BigInteger start, BigInteger step, String predicate, BigInteger bound) {
    /** One whose loop ends before its variable has taken more than this many steps. */
    static Induction random(Choices choose, Type type, int mostSteps) {
        while (true) {
            BigInteger start = choose.bits(type);
            BigInteger step = choose.oneIn(4) ? choose.bits(type) : BigInteger.valueOf(choose.below(7) - 3L);
            BigInteger bound = start.add(step.multiply(BigInteger.valueOf(1L + choose.below(mostSteps))))
                    .add(BigInteger.valueOf(choose.below(3) - 1L));
            Induction induction = new Induction(
                    type,
                    start,
                    Integers.wrap(step, type.bits()),
                    choose.word("ne ne ult ule ugt uge slt sle sgt sge"),
                    Integers.wrap(bound, type.bits()));
            for (int steps = 1; steps <= mostSteps && induction.passesAfter(steps); steps++) {
                if (steps < mostSteps && !induction.passesAfter(steps + 1)) {
                    return induction;
                }
            }
        }
    }

    boolean passesAfter(int steps) {
        BigInteger value = Integers.wrap(start.add(step.multiply(BigInteger.valueOf(steps))), type.bits());
        int order = predicate.startsWith("s")
                ? Integers.signed(value, type.bits()).compareTo(Integers.signed(bound, type.bits()))
                : value.compareTo(bound);
        return switch (predicate.substring(1)) {
            case "lt" -> order < 0;
            case "le" -> order <= 0;
            case "gt" -> order > 0;
            case "ge" -> order >= 0;
            default -> order != 0;
        };
    }
}
