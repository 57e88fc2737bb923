package wavesmith.compiler.machine.regalloc;

import java.util.Arrays;

/**
 * A list of one-dword moves between <em>locations</em>. A location is a register's number, a spill slot, or the source
 * from outside the bank that a value is a copy of.
 */
final class MoveList {
    private static final int SLOT = 1 << 29;
    private static final int SOURCE = 1 << 30;

    private int[] locations = new int[32];
    private int count;

    static int slot(int number) {
        return SLOT | number;
    }

    static int sourceOf(int value) {
        return SOURCE | value;
    }

    static boolean isRegister(int location) {
        return location < SLOT;
    }

    static boolean isSlot(int location) {
        return (location & SLOT) != 0;
    }

    static boolean isSource(int location) {
        return (location & SOURCE) != 0;
    }

    /** The number of a slot, or the value of a source. */
    static int number(int location) {
        return location & (SLOT - 1);
    }

    /** The pair of a move that exchanges two registers has this as its origin. */
    static int exchangeWith(int register) {
        return ~register;
    }

    static boolean isExchange(int from) {
        return from < 0;
    }

    /** Leaves out a move onto itself. */
    void add(int to, int from) {
        if (to == from) {
            return;
        }
        if (2 * count == locations.length) {
            locations = Arrays.copyOf(locations, 4 * count);
        }
        locations[2 * count] = to;
        locations[2 * count++ + 1] = from;
    }

    int count() {
        return count;
    }

    int to(int move) {
        return locations[2 * move];
    }

    int from(int move) {
        return locations[2 * move + 1];
    }

    /** Turns a move into one onto itself. */
    void drop(int move) {
        locations[2 * move + 1] = to(move);
    }

    void clear() {
        count = 0;
    }
}
