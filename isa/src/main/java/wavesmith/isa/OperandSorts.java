package wavesmith.isa;

/**
 * Sorts the operands of ALU instructions, so that a slot takes either all operands of a sort or none. One target's
 * answers are worked out as they are first asked for. Threads share them without locks, as all would write the same.
 */
final class OperandSorts {
    /** The part of a {@link #describe description} that is the operand's code. The rest is one of the bits below. */
    static final int CODE = 0x1ff;

    /** An operand of none of the other sorts, which may or may not be legal. */
    static final int UNUSUAL = 1 << 9;

    static final int ABSENT = 1 << 10;
    static final int INLINE = 1 << 11;
    static final int LITERAL = 1 << 12;
    static final int NULL = 1 << 13;
    /** VCC, as wide as a lane mask. */
    static final int VCC = 1 << 14;

    static final int SGPR = 1 << 15;
    static final int SGPR_PAIR = 1 << 16;
    static final int LOW_VGPR = 1 << 17;
    /** A VGPR whose halves the 32-bit encodings cannot reach. */
    static final int HIGH_VGPR = 1 << 18;

    static final int VGPR_PAIR = 1 << 19;

    static final int ON_CONSTANT_BUS = LITERAL | VCC | SGPR | SGPR_PAIR;

    /** The bits that an operand in the table can have. */
    private static final int TABULATED = Operand.register(7, 255, 3);

    private final Target target;
    private final int[] descriptions = new int[index(TABULATED) + 1];

    OperandSorts(Target target) {
        this.target = target;
    }

    /** An operand's sort and its code. */
    int describe(int operand) {
        int known = (operand & ~TABULATED) == 0 ? descriptions[index(operand)] : UNUSUAL;
        return known != 0 ? known : learn(operand);
    }

    private static int index(int operand) {
        return Operand.kind(operand) << 10 | Operand.width(operand) << 8 | Operand.number(operand);
    }

    private int learn(int operand) {
        int description = sortOf(operand) | OperandCodes.encode(target, operand);
        descriptions[index(operand)] = description;
        return description;
    }

    private int sortOf(int operand) {
        int kind = Operand.kind(operand);
        int width = Operand.width(operand);
        if (width > 2 || InstructionCheck.operand(target, operand, 1 << kind, 0) != null) {
            return UNUSUAL;
        }
        return switch (kind) {
            case Operand.NONE -> operand == Operand.NONE ? ABSENT : UNUSUAL;
            case Operand.INLINE -> INLINE;
            case Operand.LITERAL -> Operand.isLiteral(operand) ? LITERAL : UNUSUAL;
            case Operand.SGPR ->
                Operand.isNull(operand) ? NULL : operand == target.vcc() ? VCC : width == 1 ? SGPR : SGPR_PAIR;
            case Operand.VGPR ->
                width == 2
                        ? VGPR_PAIR
                        : Operand.number(operand) < InstructionCheck.HALF_ADDRESSABLE_VGPRS ? LOW_VGPR : HIGH_VGPR;
            default -> UNUSUAL;
        };
    }

    /** The sorts that a slot takes, given its kinds as a set and its width, or 0 for any. */
    int takenBy(int kinds, int width) {
        int ofWidth = (width <= 1 ? SGPR | LOW_VGPR | HIGH_VGPR : 0)
                | (width == 0 || width == 2 ? SGPR_PAIR | VGPR_PAIR : 0)
                | (width == 0 || width == target.laneMaskWidth() ? VCC : 0);
        return ifKind(kinds, Operand.NONE, ABSENT)
                | ifKind(kinds, Operand.INLINE, INLINE)
                | ifKind(kinds, Operand.LITERAL, LITERAL)
                | ifKind(kinds, Operand.SGPR, NULL | (ofWidth & (VCC | SGPR | SGPR_PAIR)))
                | ifKind(kinds, Operand.VGPR, ofWidth & (LOW_VGPR | HIGH_VGPR | VGPR_PAIR));
    }

    private static int ifKind(int kinds, int kind, int sorts) {
        return (kinds >> kind & 1) != 0 ? sorts : 0;
    }
}
