package wavesmith.isa;

/** Translates between operands and the 9-bit codes of source fields. Narrower fields hold the low bits of the code. */
final class OperandCodes {
    static final int FIRST_VGPR = 256;
    static final int WIDE_LITERAL = 254;

    private static final int VECTOR_KINDS = 1 << Operand.VGPR | 1 << Operand.AGPR;

    private OperandCodes() {}

    static int encode(Target target, int operand) {
        int number = Operand.number(operand);
        if ((number | 1) == Operand.M0 && Operand.isSgpr(operand)) {
            return exchangeNullAndM0(target, number);
        }
        return number % VgprBanks.SIZE + FIRST_VGPR * (VECTOR_KINDS >> Operand.kind(operand) & 1);
    }

    static int nullCode(Target target) {
        return exchangeNullAndM0(target, Operand.NULL);
    }

    /** The operand with a code. A code that means nothing gives a special operand that {@link #exists} denies. */
    static int decode(Target target, int code, int width) {
        if (code >= FIRST_VGPR) {
            return Operand.vgpr(code - FIRST_VGPR, width);
        }
        if (code < Operand.SGPR_NUMBERS) {
            return Operand.sgpr(exchangeNullAndM0(target, code), width);
        }
        if (code == Operand.number(Operand.LITERAL_MARKER)) {
            return Operand.LITERAL_MARKER;
        }
        return InlineConstants.isCode(code) ? Operand.inlineCode(code) : Operand.special(code);
    }

    /** Whether the target has this register tuple or special value. Alignment is not considered. */
    static boolean exists(Target target, int operand) {
        int first = Operand.number(operand);
        int end = first + Operand.width(operand);
        return switch (Operand.kind(operand)) {
            case Operand.VGPR -> end <= target.addressableVgprs();
            case Operand.AGPR -> end <= target.addressableAgprs();
            case Operand.SGPR -> end <= target.addressableSgprs() || namedSgprExists(target, first, end);
            case Operand.INLINE ->
                InlineConstants.isCode(first) && InlineConstants.existsOn(target, SlotType.B32, operand);
            case Operand.SPECIAL -> specialExists(target, first);
            default -> true;
        };
    }

    private static boolean namedSgprExists(Target target, int first, int end) {
        if (first == Operand.NULL) {
            return target.has(Feature.NULL_REGISTER) && end - first <= 2;
        }
        if (first >= target.firstTrapTemporary() && first < Operand.NULL) {
            return end <= Operand.NULL;
        }
        if (first < Operand.VCC_LO && !hasPairAt(target, first & ~1)) {
            return false;
        }
        return first >= target.addressableSgprs() && end <= (first | 1) + 1 && end <= Operand.SGPR_NUMBERS;
    }

    private static boolean hasPairAt(Target target, int number) {
        return number == target.addressableSgprs()
                ? target.has(Feature.FLAT_SCRATCH_IN_SGPRS)
                : target.has(Feature.XNACK) || target.generation().atLeast(Generation.GFX9);
    }

    private static boolean specialExists(Target target, int code) {
        if (code < Operand.VCCZ && target.has(Feature.QUEUE_FACTS_IN_MEMORY)) {
            return false;
        }
        boolean early = !target.generation().atLeast(Generation.GFX11);
        return switch (code) {
            case Operand.SHARED_BASE, Operand.SHARED_LIMIT, Operand.PRIVATE_BASE, Operand.PRIVATE_LIMIT, Operand.SCC ->
                true;
            case Operand.FLAT_SCRATCH_BASE_LO, Operand.FLAT_SCRATCH_BASE_HI ->
                target.has(Feature.GLOBAL_SCRATCH_ADDRESSES);
            case Operand.POPS_EXITING_WAVE_ID, Operand.VCCZ, Operand.EXECZ -> early;
            default -> false;
        };
    }

    private static int exchangeNullAndM0(Target target, int number) {
        return (number | 1) == Operand.M0 && !target.generation().atLeast(Generation.GFX11) ? number ^ 1 : number;
    }
}
