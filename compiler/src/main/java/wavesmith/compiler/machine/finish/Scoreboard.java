package wavesmith.compiler.machine.finish;

import java.util.Arrays;
import wavesmith.compiler.object.code.Marks;
import wavesmith.isa.Instruction;

/** Follows one hardware counter of memory operations through a block: which registers it has yet to fill, and when. */
final class Scoreboard {
    /** The count that waits for nothing. */
    static final int NO_WAIT = Integer.MAX_VALUE;

    /** The slots of loads that write LDS lie from here down: one for each of the {@link Marks#COPY_KINDS}, and one for the unmarked. */
    private static final int LDS_SLOT = RegisterEffects.SPARE_SLOT;

    private static final int UNMARKED = 1 << Marks.MAX_COPY_KINDS;

    // Kinds of pending operation, as bits of a set.
    /** Any operation has this bit. */
    static final int ANY = 1;
    /** May finish before or after its neighbours, so that only a count of zero tells anything. */
    static final int UNORDERED = 1 << 1;
    /** Samples, ray tests and other loads count in order, but may write their registers out of order with each other. */
    static final int SAMPLED = 1 << 2;

    static final int UNSAMPLED = 1 << 3;
    static final int STORE = 1 << 4;
    static final int SCRATCH = 1 << 5;
    /** A scalar load that a later store must not overtake. */
    static final int OVERTAKEABLE = 1 << 6;
    /** Fills a register. */
    static final int LOAD = 1 << 7;

    static final int RAY = 1 << 8;

    private static final int AGE_BITS = 8;
    private static final int AGE_MASK = (1 << AGE_BITS) - 1;
    private static final int[] NO_LOADS = {};

    /** The counter at the edge of a block. */
    static final class State {
        static final State IDLE = new State(0, NO_LOADS);

        private final int kinds;
        /** In rising order, each a register slot followed by the number of operations issued after its load. */
        private final int[] loads;

        private State(int kinds, int[] loads) {
            this.kinds = kinds;
            this.loads = loads;
        }

        /** This state itself if it covers the other. */
        State join(State other) {
            if (other.kinds == 0) {
                return this;
            }
            if (kinds == 0) {
                return other;
            }
            int[] all = new int[loads.length + other.loads.length];
            int count = 0;
            for (int i = 0, j = 0; i + j < all.length; ) {
                boolean mine = j == other.loads.length || (i < loads.length && loads[i] <= other.loads[j]);
                int load = mine ? loads[i++] : other.loads[j++];
                // Of two loads of a register the younger comes first, and waiting for it covers the older.
                if (count == 0 || all[count - 1] >> AGE_BITS != load >> AGE_BITS) {
                    all[count++] = load;
                }
            }
            boolean same = (other.kinds & ~kinds) == 0 && Arrays.equals(all, 0, count, loads, 0, loads.length);
            return same ? this : new State(kinds | other.kinds, Arrays.copyOf(all, count));
        }
    }

    private final int highestCount;
    /** For each slot, the serial number of the last operation that writes it. */
    private final int[] writer;
    /** A bit for each slot that may be pending. */
    private final long[] touched;

    /** Covers the {@link RegisterEffects#footprint} of each pending register. */
    private long footprint;

    private int issued;
    private int finished;
    private int required = NO_WAIT;
    private int kinds;

    /** The limit is the count that the hardware takes to mean no wait. */
    Scoreboard(int limit, int slots) {
        writer = new int[slots];
        touched = new long[Math.ceilDiv(slots, Long.SIZE)];
        highestCount = limit - 1;
    }

    void restore(State state) {
        finished = issued;
        issued += highestCount + 1;
        kinds = state.kinds;
        footprint = 0;
        for (int load : state.loads) {
            fill(load >> AGE_BITS, issued - (load & AGE_MASK));
        }
    }

    State save() {
        if (kinds == 0) {
            return State.IDLE;
        }
        int most = 0;
        for (long word : touched) {
            most += Long.bitCount(word);
        }
        int[] loads = new int[most];
        int count = 0;
        for (int word = 0; word < touched.length; word++) {
            for (long bits = touched[word]; bits != 0; bits &= bits - 1) {
                int slot = word * 64 + Long.numberOfTrailingZeros(bits);
                if (writer[slot] > finished) {
                    loads[count++] = slot << AGE_BITS | Math.min(issued - writer[slot], highestCount);
                }
            }
            touched[word] = 0;
        }
        return new State(kinds, count == most ? loads : Arrays.copyOf(loads, count));
    }

    long footprint() {
        return footprint;
    }

    boolean has(int anyOfKinds) {
        return (kinds & anyOfKinds) != 0;
    }

    /** Counts an operation that fills these operands. */
    void issue(int kind, int[] defs) {
        issued++;
        note(kind);
        for (int def : defs) {
            for (int slot = RegisterEffects.slot(def), end = slot + RegisterEffects.width(def); slot < end; slot++) {
                fill(slot, issued);
            }
        }
    }

    /** Notes an operation that a count of zero waits for, without relying on its having raised the counter. */
    void note(int kind) {
        kinds |= kind | ANY;
    }

    /** Says that the last operation writes LDS. */
    void fillLds(Instruction copy) {
        int kind = Integer.numberOfTrailingZeros(Marks.has(copy, Marks.COPY_KINDS) ? copy.tag : UNMARKED);
        fill(LDS_SLOT - kind, issued);
    }

    private void fill(int slot, int operation) {
        kinds |= LOAD;
        writer[slot] = operation;
        touched[slot >> 6] |= 1L << slot;
        footprint |= RegisterEffects.footprint(slot, 1);
    }

    /** The serial number of the last operation that fills a register of an operand. */
    int writerOf(int operand) {
        return RegisterEffects.highest(writer, operand);
    }

    /** Asks for a wait until the loads that write LDS are complete. */
    void requireLds() {
        requireLds(UNMARKED - 1);
    }

    /** The same for those that an access may meet. */
    void requireLds(Instruction access) {
        requireLds(Marks.has(access, Marks.COPY_KINDS) ? access.tag : UNMARKED - 1);
    }

    private void requireLds(int kinds) {
        for (int rest = kinds | UNMARKED; rest != 0; rest &= rest - 1) {
            require(writer[LDS_SLOT - Integer.numberOfTrailingZeros(rest)]);
        }
    }

    /** Asks for a wait until the operation with this serial number is complete. */
    void require(int youngest) {
        if (youngest > finished) {
            required = has(UNORDERED) ? 0 : Math.min(required, Math.min(issued - youngest, highestCount));
        }
    }

    /** Asks for a wait until everything is complete. */
    void requireAll() {
        required = kinds == 0 ? required : 0;
    }

    /** The count that has been asked for, or {@link #NO_WAIT}. */
    int required() {
        return required;
    }

    /** Returns that count, which the caller waits for. */
    int satisfy() {
        int count = required;
        required = NO_WAIT;
        waitFor(count);
        return count;
    }

    void waitFor(int count) {
        if (count == 0) {
            finished = issued;
            kinds = 0;
            footprint = 0;
        } else if (count <= highestCount && !has(UNORDERED)) {
            finished = Math.max(finished, issued - count);
        }
    }
}
