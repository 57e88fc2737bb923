package wavesmith.compiler.machine.schedule;

/** A number of vector registers and one of scalar registers in one {@code long}, so that both add and subtract at once. */
final class Pressure {
    private Pressure() {}

    static long of(int vector, int scalar) {
        return ((long) scalar << 32) + vector;
    }

    static int vector(long pressure) {
        return (int) pressure;
    }

    static int scalar(long pressure) {
        return (int) ((pressure - vector(pressure)) >> 32);
    }

    static long max(long a, long b) {
        return of(Math.max(vector(a), vector(b)), Math.max(scalar(a), scalar(b)));
    }

    static long min(long a, long b) {
        return a + b - max(a, b);
    }

    /** Whether a change keeps each file within its limit, or at least takes no more of it. */
    static boolean allows(long limit, long pressure, long change) {
        long room = limit - pressure - change;
        return (vector(change) <= 0 || vector(room) >= 0) && (scalar(change) <= 0 || scalar(room) >= 0);
    }

    /** The registers beyond a limit. A vector register counts for more, since it spills to memory. */
    static int excess(long pressure, long limit) {
        return 4 * Math.max(0, vector(pressure - limit)) + Math.max(0, scalar(pressure - limit));
    }
}
