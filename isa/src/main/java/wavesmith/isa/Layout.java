package wavesmith.isa;

import java.util.Arrays;

/**
 * Where the fields of one instruction format lie in its words. The encoder and the decoder share it, so each bit
 * position is stated once; what a field's value means is left to them.
 */
final class Layout {
    // Fields: indices into the array of values that is packed or unpacked.
    static final int MODIFIERS = 0;
    static final int OPCODE = 1;
    static final int DEF = 2;
    /** The lane mask that a VALU instruction writes beside, or in SDWA instead of, its vector result. */
    static final int MASK = 3;

    static final int SOURCE0 = 4;
    static final int SOURCE1 = 5;
    static final int SOURCE2 = 6;
    static final int SOURCE3 = 7;
    static final int SOURCE4 = 8;
    static final int OFFSET = 9;
    /** Flags that say how other fields are read, such as that a register is an AGPR. */
    static final int MODE = 10;

    static final int SAMPLER = 11;
    /** The first of an image instruction's separate addresses; the others follow it. */
    static final int ADDRESS = 12;

    static final int FIELDS = ADDRESS + 13;

    // The names that memory formats give to the source fields.
    static final int BASE = SOURCE0;
    static final int SCALAR_OFFSET = SOURCE1;
    static final int DATA = SOURCE2;
    static final int SECOND_DATA = SOURCE1;

    // Bits of MODE.
    static final int ACCUMULATOR_DATA = 1;
    static final int ACCUMULATOR_SOURCE0 = 2;
    static final int ACCUMULATOR_SOURCE1 = 4;
    static final int HAS_IMMEDIATE = 2;
    static final int HAS_SCALAR_OFFSET = 4;
    static final int HAS_VECTOR_ADDRESS = 2;
    /** The words of separate image addresses start at this bit. */
    static final int ADDRESS_WORDS_SHIFT = 1;

    private static final int PIECE_SIZE = 4;

    /** The words that every instruction of this format has. */
    final int words;

    private final int prefix;
    private final int prefixMask;
    /** For each run of bits: its field, its lowest bit in the field's value, its width, and its position. */
    private int[] pieces = {};

    // The pieces that nearly every format has come first, and are packed without a loop. Modifiers, mostly zero, come
    // last.
    private final long[] commonMasks = new long[SOURCE2 + 1];
    private final int[] commonTurns = new int[SOURCE2 + 1];
    private int firstUncommon;
    private int firstModifier;

    private long modifierMask;
    private long constants;

    /** A layout whose first word starts, at its high end, with the given bits. */
    Layout(int words, int prefix, int prefixBits) {
        this.words = words;
        this.prefix = (int) ((long) prefix << (32 - prefixBits));
        this.prefixMask = (int) (-1L << (32 - prefixBits));
    }

    Layout field(int field, int position, int width) {
        return part(field, 0, position, width);
    }

    /** Places the bits of a field from {@code lowBit} up. */
    Layout part(int field, int lowBit, int position, int width) {
        boolean isCommon = field != MODIFIERS
                && field != MASK
                && field <= SOURCE2
                && commonMasks[field] == 0
                && position + width <= Long.SIZE;
        int at = isCommon ? firstUncommon : field == MODIFIERS ? pieces.length : firstModifier;
        if (isCommon) {
            commonTurns[field] = position - lowBit;
            commonMasks[field] = ((1L << width) - 1) << position;
            firstUncommon += PIECE_SIZE;
        }
        firstModifier += field == MODIFIERS ? 0 : PIECE_SIZE;
        pieces = Arrays.copyOf(pieces, pieces.length + PIECE_SIZE);
        System.arraycopy(pieces, at, pieces, at + PIECE_SIZE, pieces.length - at - PIECE_SIZE);
        pieces[at] = field;
        pieces[at + 1] = lowBit;
        pieces[at + 2] = width;
        pieces[at + 3] = position;
        return this;
    }

    /** Places a run of adjacent modifier bits. */
    Layout modifier(long mask, int position) {
        modifierMask |= mask;
        return part(MODIFIERS, Long.numberOfTrailingZeros(mask), position, Long.bitCount(mask));
    }

    Layout mode(int flag, int position) {
        return part(MODE, Integer.numberOfTrailingZeros(flag), position, Integer.bitCount(flag));
    }

    /** Bits of the first two words that are written as given, and never read. */
    Layout constant(long value, int position) {
        constants |= value << position;
        return this;
    }

    /** The modifiers that have a place here. */
    long modifierMask() {
        return modifierMask;
    }

    boolean matches(int firstWord) {
        return (firstWord & prefixMask) == prefix;
    }

    private long placed(long[] values, int field) {
        return Long.rotateLeft(values[field], commonTurns[field]) & commonMasks[field];
    }

    private long piece(int at, long value) {
        return value >>> pieces[at + 1] & ((1L << pieces[at + 2]) - 1);
    }

    /** Sets this layout's bits in the words from {@code at} on, which start as zeros. */
    void pack(long[] values, int[] out, int at) {
        long low = Integer.toUnsignedLong(prefix)
                | constants
                | placed(values, OPCODE)
                | placed(values, DEF)
                | placed(values, SOURCE0)
                | placed(values, SOURCE1)
                | placed(values, SOURCE2);
        int end = values[MODIFIERS] == 0 ? firstModifier : pieces.length;
        for (int i = firstUncommon; i < end; i += PIECE_SIZE) {
            long bits = piece(i, values[pieces[i]]);
            int position = pieces[i + 3];
            if (position < Long.SIZE) {
                low |= bits << position;
            } else {
                out[at + (position >> 5)] |= (int) bits << position;
            }
        }
        out[at] |= (int) low;
        if (words > 1) {
            out[at + 1] |= (int) (low >>> Integer.SIZE);
        }
    }

    /** Adds the bits of this layout's fields to their values. */
    void unpack(int[] in, int at, long[] values) {
        for (int i = 0; i < pieces.length; i += PIECE_SIZE) {
            long bits = (in[at + (pieces[i + 3] >> 5)] >>> pieces[i + 3]) & ((1L << pieces[i + 2]) - 1);
            values[pieces[i]] |= bits << pieces[i + 1];
        }
    }
}
