package wavesmith.isa;

/**
 * Operands packed into an {@code int}: a kind, a width in dwords and a number. Equal operands are equal ints.
 *
 * <p>VCC, EXEC, M0, null and the trap temporaries are SGPRs with the numbers below on every target.
 */
public final class Operand {
    /** The absent operand, and its kind. */
    public static final int NONE = 0;

    public static final int SGPR = 1;
    public static final int VGPR = 2;
    public static final int AGPR = 3;
    /** The kind of an inline constant. Its number is the hardware's code, which {@link InlineConstants} explains. */
    public static final int INLINE = 4;
    /** The kind of {@link #LITERAL_MARKER}. */
    public static final int LITERAL = 5;
    /** The kind of a read-only hardware value, such as an aperture base. */
    public static final int SPECIAL = 6;

    /** On gfx8 and gfx9 only; other generations have ordinary SGPRs here. */
    public static final int XNACK_MASK_LO = 104;

    public static final int VCC_LO = 106;
    public static final int VCC_HI = 107;
    public static final int TTMP0 = 108;
    public static final int NULL = 124;
    public static final int M0 = 125;
    public static final int EXEC_LO = 126;
    public static final int EXEC_HI = 127;
    /** One more than the highest SGPR number. */
    public static final int SGPR_NUMBERS = 128;

    // Numbers of kind SPECIAL.
    public static final int FLAT_SCRATCH_BASE_LO = 230;
    public static final int FLAT_SCRATCH_BASE_HI = 231;
    public static final int SHARED_BASE = 235;
    public static final int SHARED_LIMIT = 236;
    public static final int PRIVATE_BASE = 237;
    public static final int PRIVATE_LIMIT = 238;
    public static final int POPS_EXITING_WAVE_ID = 239;
    public static final int VCCZ = 251;
    public static final int EXECZ = 252;
    public static final int SCC = 253;

    private static final int KIND_SHIFT = 16;
    private static final int WIDTH_SHIFT = 10;

    /** Stands for the value in {@link Instruction#literal}. */
    public static final int LITERAL_MARKER = LITERAL << KIND_SHIFT | 255;

    private Operand() {}

    /** A register of kind {@link #SGPR}, {@link #VGPR} or {@link #AGPR}. */
    public static int register(int kind, int number, int width) {
        return kind << KIND_SHIFT | width << WIDTH_SHIFT | number;
    }

    public static int sgpr(int number, int width) {
        return register(SGPR, number, width);
    }

    public static int vgpr(int number, int width) {
        return register(VGPR, number, width);
    }

    public static int agpr(int number, int width) {
        return register(AGPR, number, width);
    }

    public static int special(int number) {
        return SPECIAL << KIND_SHIFT | number;
    }

    /** The inline constant with a hardware code. */
    public static int inlineCode(int code) {
        return INLINE << KIND_SHIFT | code;
    }

    /** The inline constant for an integer from -16 to 64. */
    public static int inlineInteger(int value) {
        if (value < -16 || value > 64) {
            throw new IllegalArgumentException(value + " is not an inline constant");
        }
        return inlineCode(value >= 0 ? 128 + value : 192 - value);
    }

    public static int kind(int operand) {
        return operand >>> KIND_SHIFT;
    }

    /** The first register's number, or the hardware's code for a constant or special value. */
    public static int number(int operand) {
        return operand & ((1 << WIDTH_SHIFT) - 1);
    }

    /** The number of registers; 0 for anything that is not a register. */
    public static int width(int operand) {
        return operand >>> WIDTH_SHIFT & 63;
    }

    public static boolean isSgpr(int operand) {
        return kind(operand) == SGPR;
    }

    public static boolean isVgpr(int operand) {
        return kind(operand) == VGPR;
    }

    public static boolean isAgpr(int operand) {
        return kind(operand) == AGPR;
    }

    public static boolean isRegister(int operand) {
        return width(operand) != 0;
    }

    public static boolean isInline(int operand) {
        return kind(operand) == INLINE;
    }

    public static boolean isLiteral(int operand) {
        return operand == LITERAL_MARKER;
    }

    public static boolean isConstant(int operand) {
        return isInline(operand) || isLiteral(operand);
    }

    /** Whether this is the null register, of any width. */
    public static boolean isNull(int operand) {
        return (operand & ~(63 << WIDTH_SHIFT)) == sgpr(NULL, 0);
    }

    /** {@code width} registers of a tuple, starting at its register {@code first}. */
    public static int part(int tuple, int first, int width) {
        return register(kind(tuple), number(tuple) + first, width);
    }

    /** Whether two operands share a register. The null register overlaps nothing. */
    public static boolean overlap(int a, int b) {
        return kind(a) == kind(b)
                && number(a) < number(b) + width(b)
                && number(b) < number(a) + width(a)
                && !isNull(a)
                && !isNull(b);
    }
}
