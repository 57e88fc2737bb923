package wavesmith.emulator.number;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The arithmetic against Java's own and against exact decimal arithmetic, on seeded values of every size. */
class ArithmeticTest {
    private final SplittableRandom random = new SplittableRandom(7);

    @ParameterizedTest
    @EnumSource(names = {"F16", "F32", "F64"})
    void fusedMultiplyAddRoundsOnceInEveryDirection(FloatFormat format) {
        for (int i = 0; i < 3000; i++) {
            long a = finite(format);
            long b = finite(format);
            long c = finite(format);
            BigDecimal exact = exact(format, a).multiply(exact(format, b)).add(exact(format, c));
            FloatUnit unit = FloatMode.STANDARD.unit(format);
            long up = unit.rounding(Rounding.UP).fma(a, b, c);
            long down = unit.rounding(Rounding.DOWN).fma(a, b, c);
            assertThat(unit.rounding(Rounding.TOWARD_ZERO).fma(a, b, c))
                    .isEqualTo(exact.signum() < 0 || exact.signum() == 0 ? up : down);
            if (Double.isFinite(format.value(up)) && Double.isFinite(format.value(down))) {
                assertThat(exact).isBetween(exact(format, down), exact(format, up));
                assertThat(Math.abs(format.magnitude(up) - format.magnitude(down)))
                        .isLessThanOrEqualTo(1);
                int nearer = exact.multiply(BigDecimal.TWO)
                        .compareTo(exact(format, down).add(exact(format, up)));
                assertThat(unit.fma(a, b, c)).isEqualTo(nearer > 0 || (nearer == 0 && up % 2 == 0) ? up : down);
            }
        }
    }

    @Test
    void halvesRoundAsJavaRoundsThem() {
        for (int i = 0; i < 50_000; i++) {
            float value = Float.intBitsToFloat(random.nextInt(0x3200_0000, 0x4800_0000) & (i % 2 == 0 ? -1 : -0x1000));
            assertThat(FloatFormat.F16.nearest(value)).isEqualTo(Float.floatToFloat16(value));
        }
    }

    /** The sequence that compilers emit is correctly rounded only if the three helpers are right. */
    @ParameterizedTest
    @EnumSource(names = {"F32", "F64"})
    void divisionSequenceIsCorrectlyRounded(FloatFormat format) {
        FloatUnit unit = FloatMode.STANDARD.unit(format);
        for (int i = 0; i < 20_000; i++) {
            long ones = (1L << format.fractionBits) - 1;
            long numerator = finite(format) & (i % 8 == 0 ? ~ones : -1);
            long denominator = finite(format) | (i % 4 == 0 ? ones : 0);
            long d = Division.scale(unit, denominator, denominator, numerator).bits();
            Division.Scaled n = Division.scale(unit, numerator, denominator, numerator);
            long minusD = d ^ format.signBit();
            long r = Approximations.estimate(unit, d, x -> 1 / x);
            for (int step = format == FloatFormat.F64 ? 2 : 1; step > 0; step--) {
                r = unit.fma(unit.fma(minusD, r, format.one()), r, r);
            }
            long q = unit.multiply(n.bits(), r);
            if (format == FloatFormat.F32) {
                q = unit.fma(unit.fma(minusD, q, n.bits()), r, q);
            }
            long last = Division.fusedStep(unit, unit.fma(minusD, q, n.bits()), r, q, n.changesQuotient());
            assertThat(Division.fixUp(unit, last, denominator, numerator))
                    .as("%x / %x", numerator, denominator)
                    .isEqualTo(format.nearest(format.value(numerator) / format.value(denominator)));
        }
    }

    @ParameterizedTest
    @EnumSource
    void byteFloatsSurviveARoundTrip(ByteFloat format) {
        for (int bits = 0; bits < 256; bits++) {
            double value = format.value(bits);
            assertThat(Double.compare(format.value(format.nearest(value, false)), value))
                    .isZero();
        }
    }

    /** Returns a finite value, often near an end of the range or near one. */
    private long finite(FloatFormat format) {
        int exponent = switch (random.nextInt(5)) {
            case 0 -> random.nextInt(3);
            case 1 -> 2 * format.bias - random.nextInt(3);
            case 2 -> format.bias + random.nextInt(-3, 3);
            default -> random.nextInt(2 * format.bias);
        };
        long fraction = random.nextLong(1L << format.fractionBits)
                >>> (random.nextInt(4) == 0 ? random.nextInt(format.fractionBits) : 0);
        return (random.nextBoolean() ? format.signBit() : 0) | (long) exponent << format.fractionBits | fraction;
    }

    private static BigDecimal exact(FloatFormat format, long bits) {
        return new BigDecimal(format.value(bits));
    }
}
