package wavesmith.emulator.execute;

/**
 * What a vector instruction computes in one lane. Integers arrive extended as their type says, and
 * leave exact, so that clamping can see an overflow. Floats are bit patterns.
 */
@FunctionalInterface
interface LaneFunction {
    long apply(Lane lane, long a, long b, long c);
}
