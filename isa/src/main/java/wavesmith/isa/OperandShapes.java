package wavesmith.isa;

/**
 * Remembers the operands that one target has been found to have, each with its <em>shape</em>: a small number for its
 * kind and width. A slot takes a set of shapes, so that checking an operand again needs no branch. Threads share the
 * table without locks, since all would write the same.
 */
final class OperandShapes {
    private static final int MOST_WIDTH = 8;
    private static final int NUMBERS = 256;

    /** By kind, width and number. The shape 0 is in no set. */
    private final byte[] shapes = new byte[(Operand.SPECIAL + 1) * 2 * MOST_WIDTH * NUMBERS];

    /** The shapes that a slot takes, given its set of kinds and its width, which is 0 if any will do. */
    static long taken(int kinds, int width) {
        long set = 0;
        for (int kind = 0; kind <= Operand.SPECIAL; kind++) {
            boolean isRegister = kind != Operand.NONE && kind <= Operand.AGPR;
            for (int each = 0; each <= MOST_WIDTH && (kinds >> kind & 1) != 0; each++) {
                boolean fits = isRegister ? each != 0 && (width == 0 || each == width) : each == 0;
                set |= fits ? 1L << shape(kind, each) : 0;
            }
        }
        return set;
    }

    private static int shape(int kind, int width) {
        return 1 + kind * (MOST_WIDTH + 1) + width;
    }

    /** Notes an operand that exists and is aligned. */
    void add(int operand) {
        if (hasEntry(operand) && Operand.width(operand) <= MOST_WIDTH) {
            shapes[index(operand)] = (byte) shape(Operand.kind(operand), Operand.width(operand));
        }
    }

    /** Whether an operand has been noted, and has one of a set of shapes. */
    boolean isAmong(int operand, long set) {
        return hasEntry(operand) && (set >>> shapes[index(operand)] & 1) != 0;
    }

    private static boolean hasEntry(int operand) {
        return Operand.kind(operand) <= Operand.SPECIAL
                && (Operand.width(operand) / (2 * MOST_WIDTH) | Operand.number(operand) / NUMBERS) == 0;
    }

    private static int index(int operand) {
        return (Operand.kind(operand) * 2 * MOST_WIDTH + Operand.width(operand)) * NUMBERS + Operand.number(operand);
    }
}
