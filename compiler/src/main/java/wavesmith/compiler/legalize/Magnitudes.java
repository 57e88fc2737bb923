package wavesmith.compiler.legalize;

import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/** Bounds on sized integers, from a short look at how they were made, by which an expansion can choose a cheaper form. */
final class Magnitudes {
    private static final int DEPTH = 4;

    private Magnitudes() {}

    /** The value is below two to this power, as an unsigned number. */
    static int unsignedBits(Node value) {
        return unsignedBits(value, DEPTH);
    }

    private static int unsignedBits(Node value, int depth) {
        int width = value.type().bits();
        if (value.isConstant()) {
            return 64 - Long.numberOfLeadingZeros(value.immediate());
        }
        if (depth == 0) {
            return width;
        }
        int rest = depth - 1;
        int bits = switch (value.op()) {
            case AND32, UMIN32 -> Math.min(unsignedBits(value.arg(0), rest), unsignedBits(value.arg(1), rest));
            case OR32, XOR32, UMAX32 -> wider(value, 0, rest);
            case SELECT32 -> wider(value, 1, rest);
            case ADD32, ADD64 -> wider(value, 0, rest) + 1;
            case MUL32, MUL64, UMULWIDE -> unsignedBits(value.arg(0), rest) + unsignedBits(value.arg(1), rest);
            case LSHR32, LSHR64 -> Math.max(0, unsignedBits(value.arg(0), rest) - distance(value, 0));
            case SHL32, SHL64 -> unsignedBits(value.arg(0), rest) + distance(value, width);
            case LOAD ->
                value.has(Flags.SIGN_EXTENDS) ? width : 8 * value.access().bytes();
            case INPUT -> value.detail(Input.class).isWorkitemId() ? 10 : width;
            case TUPLE -> tupleBits(value, depth);
            default -> width;
        };
        return Math.min(bits, width);
    }

    private static int wider(Node value, int first, int depth) {
        return Math.max(unsignedBits(value.arg(first), depth), unsignedBits(value.arg(first + 1), depth));
    }

    private static int distance(Node shift, int ifUnknown) {
        return shift.arg(1).isConstant()
                ? (int) shift.arg(1).immediate() & (shift.type().bits() - 1)
                : ifUnknown;
    }

    private static int tupleBits(Node tuple, int depth) {
        int below = tuple.type().bits();
        for (int i = tuple.argCount() - 1; i >= 0; i--) {
            below -= tuple.arg(i).type().bits();
            int bits = unsignedBits(tuple.arg(i), depth - 1);
            if (bits > 0) {
                return below + bits;
            }
        }
        return 0;
    }

    /** As a signed number, the value lies no further from zero than two to this power. */
    static int signedBits(Node value) {
        int width = value.type().bits();
        int bits = switch (value.op()) {
            case CONST -> 64 - Long.numberOfLeadingZeros(value.signedValue() ^ (value.signedValue() >> 63));
            case SBFE32 ->
                value.arg(2).isConstant() ? Math.max(0, ((int) value.arg(2).immediate() & 31) - 1) : width;
            case ASHR32, ASHR64 -> width - 1 - distance(value, 0);
            case TUPLE -> isSignExtension(value) ? signedBits(value.arg(0)) : unsignedBits(value);
            default -> unsignedBits(value);
        };
        return Math.min(bits, width - 1);
    }

    private static boolean isSignExtension(Node tuple) {
        Node high = tuple.arg(1);
        return tuple.type().dwords() == 2
                && high.is(Op.ASHR32)
                && high.arg(0) == tuple.arg(0)
                && high.arg(1).isConstant(31);
    }
}
