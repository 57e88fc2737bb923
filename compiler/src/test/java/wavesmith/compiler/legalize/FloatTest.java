package wavesmith.compiler.legalize;

import static wavesmith.compiler.legalize.Shape.BFLOAT;
import static wavesmith.compiler.legalize.Shape.DOUBLE;
import static wavesmith.compiler.legalize.Shape.FLOAT;
import static wavesmith.compiler.legalize.Shape.HALF;
import static wavesmith.compiler.legalize.Shape.integer;
import static wavesmith.compiler.legalize.Trials.call;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;

/** Java's doubles have more than twice the precision of the other formats, so rounding their results again is exact. */
class FloatTest {
    private static final List<Shape> FORMATS = List.of(HALF, BFLOAT, FLOAT, DOUBLE);
    private static final List<Shape> SHAPES = List.of(HALF, BFLOAT, FLOAT, DOUBLE, HALF.times(3), FLOAT.times(3));

    private final Trials trials = new Trials();

    private void unary(String text, Shape shape, DoubleUnaryOperator reference) {
        trials.addLanewise(text, shape, List.of(shape), x -> shape.encode(reference.applyAsDouble(shape.decode(x[0]))));
    }

    private void function(String name, Shape shape, DoubleUnaryOperator reference) {
        unary(call(name, shape, List.of(shape)), shape, reference);
    }

    private void binary(String text, Shape shape, DoubleBinaryOperator reference) {
        trials.addLanewise(
                text,
                shape,
                List.of(shape, shape),
                x -> shape.encode(reference.applyAsDouble(shape.decode(x[0]), shape.decode(x[1]))));
    }

    private static double truncated(double x) {
        return x < 0 ? Math.ceil(x) : Math.floor(x);
    }

    @Test
    void exactArithmetic() {
        for (Shape shape : SHAPES) {
            String operands = " " + shape + " %a, %b";
            List<Shape> two = List.of(shape, shape);
            binary("fsub" + operands, shape, (a, b) -> a - b);
            binary("fmul" + operands, shape, (a, b) -> a * b);
            binary("fdiv" + operands, shape, (a, b) -> a / b);
            binary("frem" + operands, shape, (a, b) -> a % b);
            binary(call("minimum", shape, two), shape, Math::min);
            binary(
                    call("maximumnum", shape, two),
                    shape,
                    (a, b) -> Double.isNaN(a) ? b : Double.isNaN(b) ? a : Math.max(a, b));
            trials.addLanewise(
                    call("copysign", shape, two),
                    shape,
                    two,
                    x -> x[1].testBit(shape.bits() - 1)
                            ? x[0].setBit(shape.bits() - 1)
                            : x[0].clearBit(shape.bits() - 1));
            unary("fneg " + shape + " %a", shape, a -> -a);
            unary("fdiv " + shape + " %a, " + shape.splat("4.0"), shape, a -> a / 4);
            function("sqrt", shape, Math::sqrt);
            function("fabs", shape, Math::abs);
            function("floor", shape, Math::floor);
            function("rint", shape, Math::rint);
            function(
                    "round",
                    shape,
                    a -> Math.abs(a - truncated(a)) >= 0.5 ? truncated(a) + Math.signum(a) : truncated(a));
            Shape flags = Shape.BOOL.times(shape.lanes());
            trials.addLanewise(
                    "fcmp ule" + operands,
                    flags,
                    two,
                    x -> shape.decode(x[0]) > shape.decode(x[1]) ? BigInteger.ZERO : BigInteger.ONE);
            trials.addLanewise(
                    call("is.fpclass", flags, List.of(shape), "i32 519"),
                    flags,
                    List.of(shape),
                    x -> Double.isFinite(shape.decode(x[0])) ? BigInteger.ZERO : BigInteger.ONE);
            Shape exponent = integer(32).times(shape.lanes());
            trials.addLanewise(
                    call("ldexp", shape, List.of(shape, exponent)),
                    shape,
                    List.of(shape, exponent),
                    x -> shape.encode(Math.scalb(shape.decode(x[0]), x[1].intValue())));
            String pair = "{" + shape + ", " + exponent + "}";
            unary(
                    "%p = " + call("frexp", pair, List.of(shape)) + "\n%m = extractvalue " + pair
                            + " %p, 0\n%e = extractvalue " + pair + " %p, 1\n%r = "
                            + call("ldexp", shape, List.of(), shape + " %m", exponent + " %e"),
                    shape,
                    a -> a);
        }
        trials.run();
    }

    @Test
    void fraction() {
        for (Shape shape : List.of(FLOAT, DOUBLE)) {
            double limit = shape.decode(shape.encode(1).subtract(BigInteger.ONE));
            String text = """
                %%w = call %1$s @llvm.floor(%1$s %%a)
                %%d = fsub %1$s %%a, %%w
                %%m = call %1$s @llvm.minnum(%1$s %%d, %1$s 0x%2$X)
                %%n = fcmp uno %1$s %%a, 0.0
                %%r = select i1 %%n, %1$s %%a, %1$s %%m
                """.formatted(shape, Double.doubleToLongBits(limit));
            unary(text, shape, a -> Double.isInfinite(a) ? limit : Math.min(a - Math.floor(a), limit));
        }
        trials.run();
    }

    @Test
    void flushedDenormals() {
        DoubleUnaryOperator flush = x -> Math.abs((float) x) < Float.MIN_NORMAL ? Math.copySign(0, x) : x;
        trials.setAttributes("\"denormal-fp-math-f32\"=\"preserve-sign,preserve-sign\"");
        DoubleBinaryOperator quotient = (a, b) -> flush.applyAsDouble(flush.applyAsDouble(a) / flush.applyAsDouble(b));
        binary("fdiv float %a, %b", FLOAT, quotient);
        function("sqrt", FLOAT, a -> Math.sqrt(flush.applyAsDouble(a)));
        trials.run();
    }

    @Test
    void estimates() {
        trials.setTolerance(2);
        binary("fdiv float %a, %b, !fpmath !0", FLOAT, (a, b) -> a / b);
        unary("fdiv float -1.0, %a, !fpmath !0", FLOAT, a -> -1 / a);
        unary("fdiv float %a, 7.0, !fpmath !0", FLOAT, a -> a / 7);
        unary("call float @llvm.sqrt(float %a), !fpmath !0", FLOAT, Math::sqrt);
        unary(
                "%s = call contract float @llvm.sqrt(float %a), !fpmath !0\n"
                        + "%r = fdiv contract float 1.0, %s, !fpmath !0",
                FLOAT, a -> 1 / Math.sqrt(a));
        for (Shape shape : List.of(HALF, BFLOAT, FLOAT)) {
            function("exp", shape, Math::exp);
            function("exp2", shape, a -> Math.pow(2, a));
            function("exp10", shape, a -> Math.pow(10, a));
            function("log", shape, Math::log);
            function("log2", shape, a -> Math.log(a) / Math.log(2));
            function("log10", shape, Math::log10);
        }
        unary(call("powi", DOUBLE, List.of(DOUBLE), "i32 3"), DOUBLE, a -> a * a * a);
        trials.run();
    }

    @Test
    void conversionsBetweenFormats() {
        for (Shape from : FORMATS) {
            for (Shape to : FORMATS) {
                if (from.bits() != to.bits()) {
                    String op = from.bits() < to.bits() ? "fpext " : "fptrunc ";
                    trials.addLanewise(
                            op + from.times(3) + " %a to " + to.times(3),
                            to.times(3),
                            List.of(from.times(3)),
                            x -> to.encode(from.decode(x[0])));
                    trials.addLanewise(
                            op + from + " %a to " + to, to, List.of(from), x -> to.encode(from.decode(x[0])));
                }
            }
        }
        trials.run();
    }

    @Test
    void directedRounding() {
        for (Shape from : List.of(FLOAT, DOUBLE)) {
            for (String direction : List.of("towardzero", "upward", "downward")) {
                Shape to = from.equals(DOUBLE) && direction.equals("upward") ? FLOAT : HALF;
                trials.addLanewise(
                        call("fptrunc.round", to, List.of(from), "metadata !\"round." + direction + "\""),
                        to,
                        List.of(from),
                        x -> {
                            double exact = from.decode(x[0]);
                            BigInteger nearest = to.encode(exact);
                            double excess = Math.abs(to.decode(nearest)) - Math.abs(exact);
                            boolean isOutward = direction.equals(exact < 0 ? "downward" : "upward");
                            return nearest.add(
                                    BigInteger.valueOf(isOutward ? (excess < 0 ? 1 : 0) : (excess > 0 ? -1 : 0)));
                        });
            }
        }
        trials.run();
    }

    @Test
    void conversionsWithIntegers() {
        for (Shape format : FORMATS) {
            for (Shape whole :
                    List.of(integer(1), integer(8), integer(16), integer(32), integer(41), integer(64), integer(128))) {
                for (boolean isSigned : new boolean[] {false, true}) {
                    String sign = isSigned ? "s" : "u";
                    trials.addLanewise(
                            sign + "itofp " + whole + " %a to " + format,
                            format,
                            List.of(whole),
                            x -> format.encode(new BigDecimal(isSigned ? whole.signed(x[0]) : x[0])));
                    trials.addLanewise("fpto" + sign + "i " + format + " %a to " + whole, whole, List.of(format), x -> {
                        BigInteger exact = toInteger(format.decode(x[0]));
                        return Double.isFinite(format.decode(x[0]))
                                        && whole.clamp(exact, isSigned).equals(exact)
                                ? exact
                                : null;
                    });
                    trials.addLanewise(
                            call("fpto" + sign + "i.sat", whole, List.of(format)),
                            whole,
                            List.of(format),
                            x -> whole.clamp(toInteger(format.decode(x[0])), isSigned));
                }
            }
        }
        trials.runInTurn();
    }

    private static BigInteger toInteger(double value) {
        double finite = Double.isNaN(value) ? 0 : Math.clamp(value, -Double.MAX_VALUE, Double.MAX_VALUE);
        return new BigDecimal(finite).setScale(0, RoundingMode.DOWN).toBigInteger();
    }
}
