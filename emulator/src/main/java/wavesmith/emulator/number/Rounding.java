package wavesmith.emulator.number;

import java.util.function.DoubleUnaryOperator;

/** The rounding directions, in the order in which the MODE register numbers them. */
public enum Rounding {
    NEAREST_EVEN,
    UP,
    DOWN,
    TOWARD_ZERO;

    static Rounding ofModeField(int field) {
        return switch (field & 3) {
            case 0 -> NEAREST_EVEN;
            case 1 -> UP;
            case 2 -> DOWN;
            default -> TOWARD_ZERO;
        };
    }

    /** Returns whether every inexact value of this sign grows in magnitude. */
    boolean isAwayFromZero(boolean negative) {
        return this == (negative ? DOWN : UP);
    }

    /** Adds 32 random bits right below the last place of a magnitude in such units, and truncates. */
    public static DoubleUnaryOperator stochastic(long random) {
        double noise = Math.scalb((double) Integer.toUnsignedLong((int) random), -Integer.SIZE);
        return units -> Math.floor(units + noise);
    }
}
