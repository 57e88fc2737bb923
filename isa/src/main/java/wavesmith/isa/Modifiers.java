package wavesmith.isa;

/**
 * An instruction's modifiers, packed into a {@code long}. Each constant is the mask of one field: combine flags with
 * {@code |}, and use {@link #get} and {@link #with} for numbers. Fields hold what the hardware's fields hold, so start
 * from {@link Opcode#defaultModifiers()}. ALU, matrix and memory fields share bits, since no opcode has two of them.
 */
public final class Modifiers {
    public static final long NONE = 0;

    // One bit a source, source 0 lowest.
    /** For packed instructions this is neg_lo. */
    public static final long NEG = 7L;

    public static final long ABS = 7L << 3;
    public static final long NEG_HI = 7L << 6;
    /** Selects high halves; this is also how v0.h is held, in every encoding. Bit 3 is for the result. */
    public static final long OP_SEL = 15L << 9;

    public static final long OP_SEL_DEF = 8L << 9;
    public static final long OP_SEL_HI = 7L << 13;
    /** SDWA: sign-extend the selected part of an integer source. */
    public static final long SEXT = 3L << 16;

    public static final long CLAMP = 1L << 18;
    /** 1 doubles the result, 2 quadruples it, 3 halves it. */
    public static final long OMOD = 3L << 19;

    /** A value from {@link DppControl}. */
    public static final long DPP_CONTROL = 0x1ffL << 21;

    public static final long ROW_MASK = 15L << 30;
    public static final long BANK_MASK = 15L << 34;
    /** A lane whose source is out of range or inactive reads zero rather than being switched off. */
    public static final long BOUND_CONTROL = 1L << 38;
    /** DPP8: three bits for each of eight lanes, lane 0 lowest. */
    public static final long DPP8_LANES = 0xffffffL << 21;

    public static final long FETCH_INACTIVE = 1L << 45;

    // SDWA. A select is 0 to 3 for a byte, or one of the SELECT values.
    public static final long DST_SEL = 7L << 46;
    /** 0 pads with zeros, 1 extends the sign, 2 preserves the other bits. */
    public static final long DST_UNUSED = 3L << 49;

    public static final long SRC0_SEL = 7L << 51;
    public static final long SRC1_SEL = 7L << 54;
    public static final int SELECT_WORD_0 = 4;
    public static final int SELECT_WORD_1 = 5;
    public static final int SELECT_DWORD = 6;

    /** The truth table of v_bitop3. */
    public static final long TRUTH_TABLE = 0xffL << 46;

    // MFMA.
    public static final long CBSZ = 7L << 46;
    public static final long ABID = 15L << 49;
    /** For f64 on gfx942 and later these bits negate A, B and C. */
    public static final long BLGP = 7L << 53;

    /** WMMA: the next product has the same A. */
    public static final long REUSE_A = 4L << 9;

    public static final long REUSE_B = 4L << 13;

    /** The format of the scales of A in a scaled WMMA: 0 is E8M0, 1 E5M3 and 2 E4M3. */
    public static final long SCALE_FORMAT_A = 3L << 56;

    public static final long SCALE_FORMAT_B = 3L << 58;

    // Memory.
    public static final long GLC = 1L << 21;
    public static final long SLC = 1L << 22;
    public static final long DLC = 1L << 23;
    public static final long SC0 = GLC;
    public static final long NT = SLC;
    public static final long SC1 = DLC;
    /** gfx12's temporal hint. Its lowest bit makes an atomic return, as GLC does. */
    public static final long TEMPORAL_HINT = GLC | SLC | DLC;
    /** gfx12: 0 compute unit, 1 shader engine, 2 device, 3 system. */
    public static final long SCOPE = 3L << 24;

    public static final long OFFEN = 1L << 26;
    public static final long IDXEN = 1L << 27;
    /** A buffer load that writes LDS at M0, and has no def. */
    public static final long LDS = 1L << 28;

    public static final long GDS = 1L << 29;
    public static final long TFE = 1L << 30;
    /** See {@link Feature#BUFFER_ADDRESS64}. */
    public static final long ADDR64 = 1L << 53;

    /** Typed buffers: the unified format, or {@code dfmt | nfmt << 4} on gfx9. */
    public static final long BUFFER_FORMAT = 0x7fL << 31;

    /** The offset in a register counts units of the access's size. */
    public static final long SCALE_OFFSET = 1L << 51;

    /** The memory does not change while the kernel runs, so fences may leave it in the caches. */
    public static final long NON_VOLATILE = 1L << 52;

    // Images.
    public static final long DMASK = 15L << 38;
    /** 0 to 7: 1D, 2D, 3D, cube, 1D array, 2D array, 2D MSAA, 2D MSAA array. */
    public static final long DIM = 7L << 42;

    public static final long UNORM = 1L << 45;
    public static final long R128 = 1L << 46;
    public static final long A16 = 1L << 47;
    public static final long D16 = 1L << 48;
    public static final long LWE = 1L << 49;
    /** gfx9, which has no DIM: the image is an array. */
    public static final long DA = 1L << 50;

    private static final long SOURCE_0 = neg(0) | abs(0) | negHi(0) | opSel(0) | opSelHi(0) | sext(0);

    private Modifiers() {}

    /** Whether any bit of the mask is set. */
    public static boolean has(long modifiers, long mask) {
        return (modifiers & mask) != 0;
    }

    public static int get(long modifiers, long field) {
        return (int) ((modifiers & field) >>> Long.numberOfTrailingZeros(field));
    }

    public static long with(long modifiers, long field, int value) {
        return (modifiers & ~field) | of(field, value);
    }

    /** Modifiers in which only this field is set. */
    public static long of(long field, int value) {
        long bits = (long) value << Long.numberOfTrailingZeros(field);
        if ((bits & ~field) != 0) {
            throw new IllegalArgumentException(value + " does not fit a field of " + Long.bitCount(field) + " bits");
        }
        return bits;
    }

    /** The flag that negates a source; the next five functions are alike. */
    public static long neg(int source) {
        return 1L << source;
    }

    public static long abs(int source) {
        return 1L << (3 + source);
    }

    public static long negHi(int source) {
        return 1L << (6 + source);
    }

    public static long opSel(int source) {
        return 1L << (9 + source);
    }

    public static long opSelHi(int source) {
        return 1L << (13 + source);
    }

    public static long sext(int source) {
        return 1L << (16 + source);
    }

    /** The two bits that choose the byte of a scale, for A (0) or B (1) of a {@link Trait#SCALED} instruction. */
    public static long scaleByte(int factor) {
        return opSel(factor) | opSelHi(factor);
    }

    /** The modifiers of a DPP16 instruction. */
    public static long dpp(int control, int rowMask, int bankMask, boolean boundControl) {
        return of(DPP_CONTROL, control)
                | of(ROW_MASK, rowMask)
                | of(BANK_MASK, bankMask)
                | (boundControl ? BOUND_CONTROL : 0);
    }

    /** The modifiers after sources 0 and 1 of a VALU instruction have changed places. */
    public static long swapSources(long modifiers, Encoding encoding) {
        long swapped = (modifiers & ~(SOURCE_0 * 3)) | (modifiers & SOURCE_0) << 1 | (modifiers >>> 1 & SOURCE_0);
        if (encoding == Encoding.SDWA) {
            swapped = with(with(swapped, SRC0_SEL, get(modifiers, SRC1_SEL)), SRC1_SEL, get(modifiers, SRC0_SEL));
        }
        return swapped;
    }
}
