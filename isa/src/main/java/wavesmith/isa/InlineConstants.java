package wavesmith.isa;

/** The constants that fit in an operand field, and what they and literals mean in a slot of each type. */
public final class InlineConstants {
    /** The code of 0.5, the first of the constants that are not integers. */
    public static final int FIRST_FLOAT = 240;

    static final int LAST_FLOAT = 248;

    // 0.5, -0.5, 1, -1, 2, -2, 4, -4 and 1/(2 pi).
    private static final long[] HALVES = {0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118};
    private static final long[] BFLOATS = {0x3f00, 0xbf00, 0x3f80, 0xbf80, 0x4000, 0xc000, 0x4080, 0xc080, 0x3e22};
    private static final long[] FLOATS = {
        0x3f000000L,
        0xbf000000L,
        0x3f800000L,
        0xbf800000L,
        0x40000000L,
        0xc0000000L,
        0x40800000L,
        0xc0800000L,
        0x3e22f983L
    };
    private static final long[] DOUBLES = {
        0x3fe0000000000000L,
        0xbfe0000000000000L,
        0x3ff0000000000000L,
        0xbff0000000000000L,
        0x4000000000000000L,
        0xc000000000000000L,
        0x4010000000000000L,
        0xc010000000000000L,
        0x3fc45f306dc9c882L
    };

    private InlineConstants() {}

    /**
     * The inline operand that gives these bits in a slot of this type, or {@link Operand#NONE}. Bits beyond the type's
     * size are ignored. A lane mask counts as 64 bits, so sign-extend a wave32 mask.
     */
    public static int find(SlotType type, long bits) {
        int unused = unusedBits(type);
        long signed = bits << unused >> unused;
        if (signed >= -16 && signed <= 64) {
            return Operand.inlineInteger((int) signed);
        }
        if (type == SlotType.B16 || type == SlotType.LANE_MASK) {
            return Operand.NONE;
        }
        long unsigned = bits << unused >>> unused;
        long[] floats = floats(type);
        for (int i = 0; i < floats.length; i++) {
            if (floats[i] == unsigned) {
                return Operand.inlineCode(FIRST_FLOAT + i);
            }
        }
        return Operand.NONE;
    }

    /** As {@link #find(SlotType, long)}, among the constants that a target has. */
    public static int find(Target target, SlotType type, long bits) {
        int inline = find(type, bits);
        return existsOn(target, type, inline) ? inline : Operand.NONE;
    }

    /** Whether an operand is one of the inline constants from 0.5 to -4, which halves and floats both hold exactly. */
    public static boolean isPowerOfTwo(int operand) {
        return Operand.isInline(operand)
                && Operand.number(operand) >= FIRST_FLOAT
                && Operand.number(operand) < LAST_FLOAT;
    }

    /** False only for an inline constant that the target lacks in a slot of this type. */
    public static boolean existsOn(Target target, SlotType type, int operand) {
        return !target.has(Feature.FEWER_INLINE_CONSTANTS)
                || !Operand.isInline(operand)
                || Operand.number(operand) < (type.isHalf() ? FIRST_FLOAT : LAST_FLOAT);
    }

    /** The bits that an inline operand gives in a slot of this type, zero-extended from the type's size. */
    public static long value(SlotType type, int operand) {
        int code = Operand.number(operand);
        long bits = code >= FIRST_FLOAT ? floats(type)[code - FIRST_FLOAT] : code <= 192 ? code - 128 : 192 - code;
        int unused = unusedBits(type);
        return bits << unused >>> unused;
    }

    /** The bits that a literal word gives in a slot of this type. */
    public static long literalValue(SlotType type, int literal) {
        return switch (type) {
            case F64 -> (long) literal << 32;
            case I64 -> literal;
            case B16, F16, BF16 -> literal & 0xffff;
            default -> Integer.toUnsignedLong(literal);
        };
    }

    static boolean isCode(int code) {
        return (code >= 128 && code <= 208) || (code >= FIRST_FLOAT && code <= LAST_FLOAT);
    }

    private static int unusedBits(SlotType type) {
        return -type.constantBits() & 63;
    }

    private static long[] floats(SlotType type) {
        return switch (type) {
            case F16, PACKED_F16 -> HALVES;
            case BF16, PACKED_BF16 -> BFLOATS;
            case B64, I64, F64 -> DOUBLES;
            default -> FLOATS;
        };
    }
}
