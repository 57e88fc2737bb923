package wavesmith.compiler.analysis;

import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;

/** What the sized integer operations give for constant arguments, which are zero-extended. */
public final class Arithmetic {
    /** The selector of {@link Op#PERM32} for a byte of zeros. Those above it give a byte of ones. */
    public static final int ZERO_BYTE = 12;

    private static final long WORD = 0xffff_ffffL;

    private Arithmetic() {}

    /** Whether {@link #evaluate} knows the operation. */
    public static boolean covers(Op op) {
        return op.isBetween(Op.ADD32, Op.XORB) && op != Op.ADDC32 && op != Op.SUBB32;
    }

    /** The result, in which bits beyond its width mean nothing. */
    public static long evaluate(Op op, long immediate, long a, long b, long c) {
        return switch (op) {
            case ADD32, ADD64 -> a + b;
            case SUB32, SUB64 -> a - b;
            case MUL32, MUL64, UMULWIDE -> a * b;
            case SMULWIDE -> signed(a) * signed(b);
            case UMULHI32 -> (a * b) >>> 32;
            case SMULHI32 -> (signed(a) * signed(b)) >> 32;
            case AND32, ANDB -> a & b;
            case OR32, ORB -> a | b;
            case XOR32, XORB -> a ^ b;
            case SHL32 -> a << (b & 31);
            case LSHR32 -> a >>> (b & 31);
            case ASHR32 -> signed(a) >> (b & 31);
            case SHL64 -> a << b;
            case LSHR64 -> a >>> b;
            case ASHR64 -> a >> b;
            case FSHR32, PERM32, PACK16 -> rearrange(op, a, b, c);
            case UBFE32 -> a >>> (b & 31) & ((1L << (c & 31)) - 1);
            case SBFE32 -> (c & 31) == 0 ? 0 : signed(a) >> (b & 31) << -(c & 31) >> -(c & 31);
            case SMIN32 -> Math.min(signed(a), signed(b));
            case SMAX32 -> Math.max(signed(a), signed(b));
            case UMIN32 -> Math.min(a, b);
            case UMAX32 -> Math.max(a, b);
            case ABS32 -> Math.abs(signed(a));
            case UADDSAT32 -> Math.min(a + b, WORD);
            case USUBSAT32 -> Math.max(a - b, 0);
            case SADDSAT32 -> Math.clamp(signed(a) + signed(b), Integer.MIN_VALUE, Integer.MAX_VALUE);
            case SSUBSAT32 -> Math.clamp(signed(a) - signed(b), Integer.MIN_VALUE, Integer.MAX_VALUE);
            case CTPOP32 -> Long.bitCount(a);
            case CTLZ32 -> a == 0 ? -1 : Integer.numberOfLeadingZeros((int) a);
            case CTTZ32 -> a == 0 ? -1 : Long.numberOfTrailingZeros(a);
            case BITREVERSE32 -> Integer.reverse((int) a);
            case ICMP32 -> compares(immediate, signed(a), signed(b)) ? 1 : 0;
            case ICMP64 -> compares(immediate, a, b) ? 1 : 0;
            case SELECT32 -> a != 0 ? b : c;
            default -> throw new IllegalArgumentException(op.toString());
        };
    }

    /** Whether an integer predicate holds between two values whose signs are extended. */
    public static boolean compares(long predicate, long a, long b) {
        int order = Predicate.isSigned(predicate) ? Long.compare(a, b) : Long.compareUnsigned(a, b);
        return (predicate & (order == 0 ? Predicate.EQUAL : order < 0 ? Predicate.LESS : Predicate.GREATER)) != 0;
    }

    /** The result of {@link Op#FSHR32}, {@link Op#PERM32} or {@link Op#PACK16}. */
    static long rearrange(Op op, long a, long b, long control) {
        return switch (op) {
            case FSHR32 -> (a << 32 | b) >>> (control & 31) & WORD;
            case PACK16 -> (a & 0xffff) | (b & 0xffff) << 16;
            default -> permute(a << 32 | b, control);
        };
    }

    private static long permute(long bytes, long selectors) {
        long result = 0;
        for (int shift = 0; shift < 32; shift += 8) {
            int selector = (int) (selectors >>> shift) & 0xff;
            long chosen;
            if (selector < 8) {
                chosen = bytes >>> (8 * selector);
            } else if (selector < ZERO_BYTE) {
                chosen = -(bytes >>> (16 * (selector - 8) + 15) & 1);
            } else {
                chosen = selector == ZERO_BYTE ? 0 : -1;
            }
            result |= (chosen & 0xff) << shift;
        }
        return result;
    }

    private static long signed(long word) {
        return (int) word;
    }
}
