package wavesmith.compiler.legalize.operations;

import static wavesmith.isa.Opcodes.*;

import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.isa.Modifiers;

/** LLVM's integer intrinsics for scalars of any width. */
final class IntegerFunctions {
    private static final long REVERSED_BYTES = 0x00010203;
    private static final long REVERSED_LOW_BYTES = 0x0c0c0001;

    private final SizedBuilder code;
    private final Integers integers;
    private final IntegerDivision division;

    IntegerFunctions(SizedBuilder code, Integers integers, IntegerDivision division) {
        this.code = code;
        this.integers = integers;
        this.division = division;
    }

    /** The unspecified bits above a scalar of this width. */
    private static int padding(int bits) {
        return -bits & 31;
    }

    /** Moves a scalar to the top of its dwords, where carries and signs are those of the whole. */
    private Node raise(Node a, int bits) {
        return integers.shift(Op.SHL, a, padding(bits));
    }

    private Node lower(Node a, int bits) {
        return integers.shift(Op.LSHR, a, padding(bits));
    }

    private Node count(Node dword, int bits) {
        return integers.extend(dword, 32, Math.ceilDiv(bits, 32), false);
    }

    Node extremum(int predicate, Node a, Node b, int bits) {
        boolean isSigned = Predicate.isSigned(predicate);
        return integers.extremum(predicate, integers.extend(a, bits, isSigned), integers.extend(b, bits, isSigned));
    }

    /** Gives -1, 0 or 1 in a dword. */
    Node order(Node a, Node b, int bits, boolean isSigned) {
        Node left = integers.extend(a, bits, isSigned);
        Node right = integers.extend(b, bits, isSigned);
        Node isGreater = integers.compare(isSigned ? Predicate.SGT : Predicate.UGT, left, right);
        Node isLess = integers.compare(isSigned ? Predicate.SLT : Predicate.ULT, left, right);
        return code.select(isLess, code.i32(-1), code.select(isGreater, 1, 0));
    }

    Node populationCount(Node a, int bits) {
        Node sum = code.i32(0);
        for (Node word : code.words(integers.extend(a, bits, false))) {
            sum = code.plus(code.op(Op.CTPOP32, word), sum);
        }
        return count(sum, bits);
    }

    Node countZeros(Node a, int bits, boolean isLeading, boolean mayBeZero) {
        Node value = isLeading ? raise(a, bits) : a;
        if (bits < 32 && mayBeZero) {
            return integers.zeros(code.or(value, 1L << (isLeading ? 31 - bits : bits)), isLeading);
        }
        Node zeros = integers.zeros(value, isLeading);
        return count(mayBeZero ? code.op(Op.UMIN32, zeros, code.i32(bits)) : zeros, bits);
    }

    Node reverse(Node a, int bits, boolean bytewise) {
        if (bits == 16 && bytewise) {
            return code.op(Op.PERM32, a, a, code.i32(REVERSED_LOW_BYTES));
        }
        Node[] words = new Node[a.type().dwords()];
        for (int i = 0; i < words.length; i++) {
            Node word = code.word(a, words.length - 1 - i);
            words[i] = bytewise
                    ? code.op(Op.PERM32, word, word, code.i32(REVERSED_BYTES))
                    : code.op(Op.BITREVERSE32, word);
        }
        return lower(code.tuple(words), bits);
    }

    Node funnel(Node high, Node low, Node amount, int bits, boolean isLeft) {
        boolean isPowerOfTwo = Integer.bitCount(bits) == 1;
        if (isPowerOfTwo && bits >= 32) {
            Node distance = code.low(amount);
            if (bits == 64 && !distance.isConstant()) {
                return funnelByShifts(high, low, distance, isLeft);
            }
            if (isLeft && high != low) {
                return integers.funnelLeft(high, low, distance);
            }
            return integers.funnelRight(high, low, isLeft ? code.negate(distance) : distance);
        }
        Node distance = isPowerOfTwo
                ? code.and(amount, bits - 1)
                : code.low(division.divide(amount, integers.constantLike(amount, bits), bits, false, true));
        if (bits <= 16) {
            Node pair = bits == 16
                    ? Packing.halves(code, low, high)
                    : code.or(code.shl(high, bits), code.zeroExtend(low, bits));
            return code.lshr(pair, isLeft ? code.minus(code.i32(bits), distance) : distance);
        }
        if (isLeft) {
            return integers.funnelLeft(high, raise(low, bits), distance);
        }
        return lower(integers.funnelRight(high, raise(low, bits), distance), bits);
    }

    /** Shifts take their amount modulo the width, so unless both operands are one, the other first moves by one bit. */
    private Node funnelByShifts(Node high, Node low, Node distance, boolean isLeft) {
        Op away = isLeft ? Op.LSHR : Op.SHL;
        Node kept = integers.shift(isLeft ? Op.SHL : Op.LSHR, isLeft ? high : low, distance);
        Node other = high == low
                ? integers.shift(away, low, code.negate(distance))
                : integers.shift(away, integers.shift(away, isLeft ? low : high, 1), code.xor(distance, -1));
        return integers.bitwise(Op.OR, kept, other);
    }

    /** {@link Op#ADD}, {@link Op#SUB} or {@link Op#MUL}. */
    Integers.Checked withOverflow(Op op, Node a, Node b, int bits, boolean isSigned) {
        if (op == Op.MUL) {
            return multiplyWithOverflow(
                    integers.extend(a, bits, isSigned), integers.extend(b, bits, isSigned), bits, isSigned);
        }
        if (padding(bits) != 0) {
            Node overflow = withOverflow(op, raise(a, bits), raise(b, bits), bits + padding(bits), isSigned)
                    .overflow();
            return new Integers.Checked(op == Op.ADD ? integers.add(a, b) : integers.subtract(a, b), overflow);
        }
        if (!isSigned) {
            return integers.ripple(op == Op.ADD ? Op.ADDC32 : Op.SUBB32, a, b);
        }
        Node value = op == Op.ADD ? integers.add(a, b) : integers.subtract(a, b);
        Node wentAgainst = integers.compare(op == Op.ADD ? Predicate.SLT : Predicate.SGT, value, a);
        return new Integers.Checked(value, code.op(Op.XORB, wentAgainst, integers.isNegative(b)));
    }

    private Integers.Checked multiplyWithOverflow(Node a, Node b, int bits, boolean isSigned) {
        Node low = integers.multiply(a, b);
        Node overflow = code.bool(false);
        if (bits > 16) {
            Node expected = isSigned ? integers.signs(low) : integers.constantLike(low, 0);
            overflow = integers.compare(Predicate.NE, integers.multiplyHigh(a, b, isSigned), expected);
        }
        if (padding(bits) != 0) {
            overflow = code.op(
                    Op.ORB, integers.compare(Predicate.NE, integers.extend(low, bits, isSigned), low), overflow);
        }
        return new Integers.Checked(low, overflow);
    }

    /** {@link Op#ADD} or {@link Op#SUB}. */
    Node saturating(Op op, Node a, Node b, int bits, boolean isSigned) {
        boolean adds = op == Op.ADD;
        int opcode = isSigned ? (adds ? V_ADD_NC_I16 : V_SUB_NC_I16) : (adds ? V_ADD_NC_U16 : V_SUB_NC_U16);
        if (bits == 16 && code.has(opcode)) {
            return code.modified(opcode, Modifiers.CLAMP, a, b);
        }
        if (bits < 32) {
            return saturatingNarrow(
                    adds, integers.extend(a, bits, isSigned), integers.extend(b, bits, isSigned), bits, isSigned);
        }
        if (bits == 32) {
            return code.op(
                    isSigned ? (adds ? Op.SADDSAT32 : Op.SSUBSAT32) : (adds ? Op.UADDSAT32 : Op.USUBSAT32), a, b);
        }
        Integers.Checked result = withOverflow(op, raise(a, bits), raise(b, bits), bits + padding(bits), isSigned);
        Node limit = isSigned ? signedLimit(result.value(), true) : integers.constantLike(a, adds ? -1 : 0);
        return lower(code.select(result.overflow(), limit, result.value()), bits);
    }

    private Node saturatingNarrow(boolean adds, Node a, Node b, int bits, boolean isSigned) {
        if (isSigned) {
            return clamp(adds ? code.plus(a, b) : code.minus(a, b), bits, true);
        }
        return adds ? clamp(code.plus(a, b), bits, false) : code.op(Op.USUBSAT32, a, b);
    }

    /** The number of this many bits that is nearest to a dword. */
    Node clamp(Node value, int bits, boolean isSigned) {
        if (!isSigned) {
            return code.op(Op.UMIN32, value, code.i32((1L << bits) - 1));
        }
        long limit = 1L << (bits - 1);
        return code.op(Op.SMIN32, code.op(Op.SMAX32, value, code.i32(-limit)), code.i32(limit - 1));
    }

    /** The number of greatest magnitude that has the sign of a value, or the opposite one. */
    private Node signedLimit(Node value, boolean isOpposite) {
        Node signs = integers.signs(value);
        Node[] words = code.words(isOpposite ? signs : integers.complement(signs));
        words[words.length - 1] = code.xor(words[words.length - 1], 1L << 31);
        return code.tuple(words);
    }

    Node saturatingShift(Node a, Node amount, int bits, boolean isSigned) {
        Node value = raise(a, bits);
        Node distance = code.zeroExtend(code.low(amount), bits);
        Node shifted = integers.shift(Op.SHL, value, distance);
        Node restored = integers.shift(isSigned ? Op.ASHR : Op.LSHR, shifted, distance);
        Node limit = isSigned ? signedLimit(value, false) : integers.constantLike(a, -1);
        return lower(code.select(integers.compare(Predicate.NE, restored, value), limit, shifted), bits);
    }
}
