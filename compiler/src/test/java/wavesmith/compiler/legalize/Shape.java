package wavesmith.compiler.legalize;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Random;

/** A scalar or vector type of a test, whose values are unsigned bit patterns. Scalars have no lanes. */
record Shape(String element, int bits, int fractionBits, int lanes) {
    static final Shape BOOL = integer(1);
    static final Shape HALF = new Shape("half", 16, 10, 0);
    static final Shape BFLOAT = new Shape("bfloat", 16, 7, 0);
    static final Shape FLOAT = new Shape("float", 32, 23, 0);
    static final Shape DOUBLE = new Shape("double", 64, 52, 0);

    private static final double[] NOTABLE = {
        0,
        1,
        0.5,
        1.5,
        2.5,
        3,
        255.5,
        65504,
        65520,
        0x1p31,
        0x1p32,
        0x1p63,
        0x1p64,
        88.7,
        103.5,
        127,
        140,
        Double.NaN,
        Double.POSITIVE_INFINITY,
        0x1.002p0,
        0x1.01p0,
        0x1p-25
    };

    static Shape integer(int bits) {
        return new Shape("i" + bits, bits, 0, 0);
    }

    Shape times(int count) {
        return new Shape(element, bits, fractionBits, count);
    }

    int count() {
        return Math.max(1, lanes);
    }

    int totalBits() {
        return bits * count();
    }

    boolean isFloat() {
        return fractionBits > 0;
    }

    @Override
    public String toString() {
        return lanes == 0 ? element : "<" + lanes + " x " + element + ">";
    }

    /** A constant with this element in every lane. */
    String splat(Object value) {
        return lanes == 0 ? value.toString() : "splat (" + element + " " + value + ")";
    }

    static BigInteger power(int exponent) {
        return BigInteger.ONE.shiftLeft(exponent);
    }

    BigInteger wrap(BigInteger value) {
        return value.mod(power(bits));
    }

    BigInteger signed(BigInteger value) {
        return value.testBit(bits - 1) ? value.subtract(power(bits)) : value;
    }

    BigInteger lane(BigInteger vector, int index) {
        return wrap(vector.shiftRight(index * bits));
    }

    BigInteger clamp(BigInteger value, boolean isSigned) {
        BigInteger limit = power(isSigned ? bits - 1 : bits);
        return value.min(limit.subtract(BigInteger.ONE)).max(isSigned ? limit.negate() : BigInteger.ZERO);
    }

    private int bias() {
        return (1 << (bits - fractionBits - 2)) - 1;
    }

    double decode(BigInteger value) {
        long fraction = value.longValue() & ((1L << fractionBits) - 1);
        int exponent = value.clearBit(bits - 1).shiftRight(fractionBits).intValue();
        double magnitude = exponent > 2 * bias()
                ? (fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN)
                : Math.scalb(
                        (double) (fraction | (exponent > 0 ? 1L << fractionBits : 0)),
                        Math.max(1, exponent) - bias() - fractionBits);
        return value.testBit(bits - 1) ? -magnitude : magnitude;
    }

    /** Rounds to nearest, ties to even. */
    BigInteger encode(double value) {
        if (Double.isNaN(value)) {
            return infinity().setBit(fractionBits - 1);
        }
        BigInteger magnitude = Double.isInfinite(value) ? infinity() : encode(new BigDecimal(Math.abs(value)));
        return Math.copySign(1, value) < 0 ? magnitude.setBit(bits - 1) : magnitude;
    }

    BigInteger encode(BigDecimal exact) {
        int exponent = Math.max(1 - bias(), Math.getExponent(exact.doubleValue()));
        int shift = fractionBits - exponent;
        BigDecimal scale = new BigDecimal(power(Math.abs(shift)));
        BigDecimal scaled =
                shift >= 0 ? exact.abs().multiply(scale) : exact.abs().divide(scale);
        BigInteger field = BigInteger.valueOf(exponent + bias() - 1L).shiftLeft(fractionBits);
        BigInteger magnitude = field.add(
                        scaled.setScale(0, RoundingMode.HALF_EVEN).toBigInteger())
                .min(infinity());
        return exact.signum() < 0 ? magnitude.setBit(bits - 1) : magnitude;
    }

    private BigInteger infinity() {
        return BigInteger.valueOf(2L * bias() + 1).shiftLeft(fractionBits);
    }

    /** An element that is likely to lie at an edge of some operation. */
    BigInteger sample(Random random) {
        BigInteger nudge = BigInteger.valueOf(random.nextBoolean() ? 0 : random.nextInt(3) - 1);
        if (!isFloat()) {
            BigInteger magnitude = switch (random.nextInt(5)) {
                case 0 ->
                    power(random.nextBoolean() ? bits - random.nextInt(2) : random.nextInt(bits))
                            .add(nudge);
                case 1 -> new BigInteger(bits, random);
                case 2 -> BigInteger.valueOf(random.nextInt(bits + 1));
                default -> new BigInteger(random.nextInt(bits + 1), random);
            };
            return wrap(random.nextInt(4) == 0 ? magnitude.negate() : magnitude);
        }
        BigInteger value = wrap(
                switch (random.nextInt(6)) {
                    case 0 -> encode(NOTABLE[random.nextInt(NOTABLE.length)]).add(nudge);
                    case 1 -> new BigInteger(random.nextInt(fractionBits + 3), random);
                    case 2, 3 -> new BigInteger(bits, random);
                    case 4 -> encode(Math.scalb(random.nextDouble(), random.nextInt(70)));
                    default -> encode(Math.scalb(random.nextDouble(), random.nextInt(8)));
                });
        return random.nextInt(3) == 0 ? value.flipBit(bits - 1) : value;
    }
}
