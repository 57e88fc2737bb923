package wavesmith.compiler.legalize;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static wavesmith.compiler.legalize.Shape.integer;
import static wavesmith.compiler.legalize.Trials.call;

import java.math.BigInteger;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class IntegerTest {
    private static final List<Shape> SHAPES = List.of(
            integer(1),
            integer(3),
            integer(8),
            integer(16),
            integer(24),
            integer(32),
            integer(41),
            integer(64),
            integer(96),
            integer(128),
            integer(131),
            integer(8).times(3),
            integer(16).times(3));

    private final Trials trials = new Trials();

    private static BigInteger number(Shape shape, BigInteger bits, String sign) {
        return sign.equals("s") ? shape.signed(bits) : bits;
    }

    private static BigInteger truth(boolean value) {
        return value ? ONE : ZERO;
    }

    private void binary(String op, Shape shape, BinaryOperator<BigInteger> reference) {
        trials.addLanewise(
                op + " " + shape + " %a, %b", shape, List.of(shape, shape), x -> reference.apply(x[0], x[1]));
    }

    private void intrinsic(String name, Shape shape, BinaryOperator<BigInteger> reference) {
        trials.addLanewise(
                call(name, shape, List.of(shape, shape)),
                shape,
                List.of(shape, shape),
                x -> reference.apply(x[0], x[1]));
    }

    private void intrinsic(String name, Shape shape, UnaryOperator<BigInteger> reference, String... constants) {
        trials.addLanewise(
                call(name, shape, List.of(shape), constants), shape, List.of(shape), x -> reference.apply(x[0]));
    }

    private static BigInteger shifted(Shape shape, BigInteger value, BigInteger amount, int direction) {
        return amount.compareTo(BigInteger.valueOf(shape.bits())) < 0
                ? value.shiftLeft(direction * amount.intValue())
                : null;
    }

    private static BigInteger divided(Shape shape, BigInteger a, BigInteger b, String op) {
        String sign = op.substring(0, 1);
        if (b.signum() == 0) {
            return null;
        }
        BigInteger[] both = number(shape, a, sign).divideAndRemainder(number(shape, b, sign));
        return shape.clamp(both[0], sign.equals("s")).equals(both[0]) ? both[op.endsWith("div") ? 0 : 1] : null;
    }

    @Test
    void operators() {
        for (Shape shape : SHAPES) {
            binary("add", shape, BigInteger::add);
            binary("sub", shape, BigInteger::subtract);
            binary("mul", shape, BigInteger::multiply);
            binary("xor", shape, BigInteger::xor);
            binary("shl", shape, (a, b) -> shifted(shape, a, b, 1));
            binary("lshr", shape, (a, b) -> shifted(shape, a, b, -1));
            binary("ashr", shape, (a, b) -> shifted(shape, shape.signed(a), b, -1));
            compare("ne", shape, order -> order != 0);
            compare("ult", shape, order -> order < 0);
            compare("sge", shape, order -> order >= 0);
            for (String op : List.of("udiv", "urem", "sdiv", "srem")) {
                binary(op, shape, (a, b) -> divided(shape, a, b, op));
            }
        }
        trials.run();
    }

    private void compare(String predicate, Shape shape, IntPredicate holds) {
        String sign = predicate.substring(0, 1);
        trials.addLanewise(
                "icmp " + predicate + " " + shape + " %a, %b",
                Shape.BOOL.times(shape.lanes()),
                List.of(shape, shape),
                x -> truth(holds.test(number(shape, x[0], sign).compareTo(number(shape, x[1], sign)))));
    }

    @Test
    void divisionByConstants() {
        for (Shape shape : List.of(integer(8), integer(16), integer(32), integer(64), integer(128))) {
            for (long constant : new long[] {2, 3, 7, 14, 64, -5, -128, 1_000_000_007}) {
                BigInteger divisor = shape.wrap(BigInteger.valueOf(constant));
                String operands = " " + shape + " %a, " + shape.signed(divisor);
                for (String op : constant % 2 == 0 ? List.of("udiv", "urem", "sdiv") : List.of("udiv", "sdiv")) {
                    trials.addLanewise(op + operands, shape, List.of(shape), x -> divided(shape, x[0], divisor, op));
                }
            }
            trials.addLanewise(
                    "%n = sdiv " + shape + " %a, 16\n%p = mul " + shape + " %n, -12\n%r = sdiv exact " + shape
                            + " %p, -12",
                    shape,
                    List.of(shape),
                    x -> shape.signed(x[0]).divide(BigInteger.valueOf(16)));
        }
        trials.runInTurn();
    }

    @Test
    void productsOfExtendedOperands() {
        Shape narrow = integer(64);
        for (String sign : List.of("z", "s")) {
            String text =
                    "%x = " + sign + "ext i64 %a to i128\n%y = " + sign + "ext i64 %b to i128\n%r = mul i128 %x, %y";
            trials.addLanewise(
                    text,
                    integer(128),
                    List.of(narrow, narrow),
                    x -> number(narrow, x[0], sign).multiply(number(narrow, x[1], sign)));
        }
        trials.run();
    }

    @Test
    void divisionOfANarrowDividend() {
        Shape wide = integer(64);
        for (int bits : new int[] {16, 32}) {
            for (int shift : new int[] {0, 20, 32}) {
                for (String op : List.of("udiv", "urem")) {
                    trials.addLanewise(
                            "%%x = zext i%d %%a to i64\n%%y = shl i64 %%b, %d\n%%r = %s i64 %%x, %%y"
                                    .formatted(bits, shift, op),
                            wide,
                            List.of(integer(bits), wide),
                            x -> divided(wide, x[0], wide.wrap(x[1].shiftLeft(shift)), op));
                }
            }
        }
        trials.runInTurn();
    }

    @Test
    void divisionOfExtendedOperands() {
        Shape wide = integer(64);
        for (int bits : new int[] {20, 21, 24, 31, 32}) {
            Shape narrow = integer(bits);
            for (String op : List.of("udiv", "sdiv", "srem")) {
                String sign = op.substring(0, 1);
                String extend = op.equals("udiv") ? "zext " : "sext ";
                String text = "%x = " + extend + narrow + " %a to i64\n%y = " + extend + narrow + " %b to i64\n%r = "
                        + op + " i64 %x, ";
                trials.addLanewise(
                        text + "%y",
                        wide,
                        List.of(narrow, narrow),
                        x -> divided(
                                wide,
                                wide.wrap(number(narrow, x[0], sign)),
                                wide.wrap(number(narrow, x[1], sign)),
                                op));
                trials.addLanewise(
                        text + "7",
                        wide,
                        List.of(narrow, narrow),
                        x -> divided(wide, wide.wrap(number(narrow, x[0], sign)), BigInteger.valueOf(7), op));
            }
        }
        trials.run();
    }

    @Test
    void saturationAndOverflow() {
        for (Shape shape : SHAPES) {
            for (String sign : List.of("u", "s")) {
                boolean isSigned = sign.equals("s");
                intrinsic(
                        sign + "add.sat",
                        shape,
                        (a, b) -> shape.clamp(number(shape, a, sign).add(number(shape, b, sign)), isSigned));
                intrinsic(
                        sign + "sub.sat",
                        shape,
                        (a, b) -> shape.clamp(number(shape, a, sign).subtract(number(shape, b, sign)), isSigned));
                intrinsic(
                        sign + "shl.sat",
                        shape,
                        (a, b) -> shifted(shape, a, b, 1) == null
                                ? null
                                : shape.clamp(shifted(shape, number(shape, a, sign), b, 1), isSigned));
                intrinsic(
                        sign + (isSigned ? "min" : "max"),
                        shape,
                        (a, b) -> isSigned ? shape.signed(a).min(shape.signed(b)) : a.max(b));
                overflow(sign, "add", shape, BigInteger::add);
                overflow(sign, "sub", shape, BigInteger::subtract);
                overflow(sign, "mul", shape, BigInteger::multiply);
            }
        }
        trials.runInTurn();
    }

    /** Complements the result where it overflows, so that both fields are checked. */
    private void overflow(String sign, String op, Shape shape, BinaryOperator<BigInteger> reference) {
        Shape flags = Shape.BOOL.times(shape.lanes());
        String pair = "{" + shape + ", " + flags + "}";
        String text = "%p = " + call(sign + op + ".with.overflow", pair, List.of(shape, shape)) + "\n%v = extractvalue "
                + pair + " %p, 0"
                + "\n%o = extractvalue " + pair + " %p, 1\n%n = xor " + shape + " %v, " + shape.splat(-1)
                + "\n%r = select " + flags + " %o, " + shape + " %n, " + shape + " %v";
        trials.addLanewise(text, shape, List.of(shape, shape), x -> {
            BigInteger exact = reference.apply(number(shape, x[0], sign), number(shape, x[1], sign));
            return shape.clamp(exact, sign.equals("s")).equals(exact) ? exact : exact.not();
        });
    }

    @Test
    void bitFunctions() {
        for (Shape shape : SHAPES) {
            int bits = shape.bits();
            intrinsic("ctpop", shape, a -> BigInteger.valueOf(a.bitCount()));
            intrinsic("ctlz", shape, a -> BigInteger.valueOf(bits - a.bitLength()), "i1 false");
            intrinsic("cttz", shape, a -> BigInteger.valueOf(a.setBit(bits).getLowestSetBit()), "i1 false");
            intrinsic("abs", shape, a -> shape.signed(a).abs(), "i1 false");
            intrinsic("bitreverse", shape, a -> reversed(a, bits, 1));
            if (bits % 16 == 0) {
                intrinsic("bswap", shape, a -> reversed(a, bits, 8));
            }
            List<Shape> three = List.of(shape, shape, shape);
            trials.addLanewise(call("fshl", shape, three), shape, three, x -> funnel(x[0], x[1], x[2], bits, true));
            trials.addLanewise(call("fshr", shape, three), shape, three, x -> funnel(x[0], x[1], x[2], bits, false));
            trials.addLanewise(
                    call("fshl", shape, List.of(shape), shape + " %a", shape + " %b"),
                    shape,
                    three,
                    x -> funnel(x[0], x[0], x[1], bits, true));
            BigInteger amount = shape.wrap(BigInteger.valueOf(45));
            trials.addLanewise(
                    call("fshl", shape, List.of(shape, shape), shape + " " + shape.splat(amount)),
                    shape,
                    three,
                    x -> funnel(x[0], x[1], amount, bits, true));
            Shape order = integer(8).times(shape.lanes());
            trials.addLanewise(
                    call("scmp", order, List.of(shape, shape)),
                    order,
                    List.of(shape, shape),
                    x -> BigInteger.valueOf(shape.signed(x[0]).compareTo(shape.signed(x[1]))));
        }
        trials.runInTurn();
    }

    private static BigInteger reversed(BigInteger value, int bits, int unit) {
        BigInteger result = ZERO;
        for (int i = 0; i < bits / unit; i++) {
            result = result.shiftLeft(unit).or(integer(unit).lane(value, i));
        }
        return result;
    }

    private static BigInteger funnel(BigInteger high, BigInteger low, BigInteger amount, int bits, boolean isLeft) {
        int distance = amount.mod(BigInteger.valueOf(bits)).intValue();
        return high.shiftLeft(bits).or(low).shiftRight(isLeft ? bits - distance : distance);
    }
}
