package wavesmith.compiler.legalize.operations;

import java.util.Arrays;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;

/**
 * Integer arithmetic on any number of dwords. Operands have the same width, and all their bits count: a caller with a
 * narrower type first extends those for which that matters.
 */
public final class Integers {
    private final SizedBuilder code;

    public Integers(SizedBuilder code) {
        this.code = code;
    }

    /** The low bits of a value, or a bool, as a number of this many dwords. */
    public Node extend(Node value, int bits, int dwords, boolean isSigned) {
        int valid = Math.ceilDiv(bits, 32);
        if (bits >= 32 * dwords) {
            return code.extract(value, 0, dwords);
        }
        int topBits = bits - 32 * (valid - 1);
        Node top;
        if (value.type().isBool()) {
            top = code.select(value, isSigned ? -1 : 1, 0);
        } else {
            top = code.word(value, valid - 1);
            top = isSigned ? code.signExtend(top, topBits) : code.zeroExtend(top, topBits);
        }
        if (dwords == 1) {
            return top;
        }
        Node[] words = new Node[dwords];
        for (int i = 0; i < valid - 1; i++) {
            words[i] = code.word(value, i);
        }
        words[valid - 1] = top;
        if (valid < dwords) {
            Node above = !isSigned ? code.i32(0) : bits == 1 ? top : code.ashr(top, 31);
            Arrays.fill(words, valid, dwords, above);
        }
        return code.tuple(words);
    }

    /** Gives the unspecified bits of a value their meaning. */
    public Node extend(Node value, int bits, boolean isSigned) {
        return extend(value, bits, Math.ceilDiv(bits, 32), isSigned);
    }

    /** Truncates or extends a scalar of one source width to another. */
    public Node resize(Node value, int bits, int newBits, boolean isSigned) {
        if (newBits == 1) {
            return value.type().isBool() ? value : code.testBits(code.low(value), 1);
        }
        int dwords = Math.ceilDiv(newBits, 32);
        return newBits <= bits ? code.extract(value, 0, dwords) : extend(value, bits, dwords, isSigned);
    }

    public Node constantLike(Node value, long number) {
        return code.constant(number, value.type().dwords());
    }

    public Node add(Node a, Node b) {
        return switch (a.type().dwords()) {
            case 1 -> code.plus(a, b);
            case 2 -> a.isConstant(0) ? b : b.isConstant(0) ? a : code.op(Op.ADD64, a, b);
            default -> ripple(Op.ADDC32, a, b).value();
        };
    }

    public Node subtract(Node a, Node b) {
        return switch (a.type().dwords()) {
            case 1 -> code.minus(a, b);
            case 2 -> code.op(Op.SUB64, a, b);
            default -> ripple(Op.SUBB32, a, b).value();
        };
    }

    Node negate(Node a) {
        return subtract(constantLike(a, 0), a);
    }

    /** A result, and whether it did not fit. */
    record Checked(Node value, Node overflow) {}

    /** Chains {@link Op#ADDC32} or {@link Op#SUBB32}. */
    Checked ripple(Op op, Node a, Node b) {
        Node[] words = new Node[a.type().dwords()];
        Node carry = code.bool(false);
        for (int i = 0; i < words.length; i++) {
            words[i] = code.op(op, code.word(a, i), code.word(b, i), carry);
            carry = code.result(words[i], 1, Type.I1);
        }
        return new Checked(code.tuple(words), carry);
    }

    /** Adds one where the condition holds. */
    Node increment(Node a, Node condition) {
        if (a.type().dwords() == 1) {
            return code.op(Op.ADDC32, a, code.i32(0), condition);
        }
        return add(a, extend(condition, 1, a.type().dwords(), false));
    }

    public Node multiply(Node a, Node b) {
        return switch (a.type().dwords()) {
            case 1 -> code.times(a, b);
            case 2 -> code.op(Op.MUL64, a, b);
            default -> multiplyWide(code.words(a), code.words(b));
        };
    }

    private Node multiplyWide(Node[] a, Node[] b) {
        if (!isSignExtendedPair(a) || !isSignExtendedPair(b)) {
            return code.tuple(product(a, b, a.length));
        }
        Node[] unsigned = productOfPairs(a, b);
        Node high = signedHigh(code.join(unsigned, 2, 2), code.join(a, 0, 2), code.join(b, 0, 2));
        return code.tuple(unsigned[0], unsigned[1], high);
    }

    private static boolean isSignExtendedPair(Node[] words) {
        Node signs = words[2];
        return words.length == 4
                && words[3] == signs
                && signs.is(Op.ASHR32)
                && signs.arg(0) == words[1]
                && signs.arg(1).isConstant(31);
    }

    /** Taken as unsigned, a negative factor adds the other one to the upper half of the product. */
    private Node signedHigh(Node unsignedHigh, Node a, Node b) {
        return subtract(subtract(unsignedHigh, bitwise(Op.AND, signs(a), b)), bitwise(Op.AND, signs(b), a));
    }

    /** The upper half of the product. */
    Node multiplyHigh(Node a, Node b, boolean isSigned) {
        int dwords = a.type().dwords();
        if (dwords == 1) {
            return code.op(isSigned ? Op.SMULHI32 : Op.UMULHI32, a, b);
        }
        Node high = code.join(product(code.words(a), code.words(b), 2 * dwords), dwords, dwords);
        return isSigned ? signedHigh(high, a, b) : high;
    }

    /** Long multiplication, row by row: a product and two dwords always fit 64 bits. */
    private Node[] product(Node[] a, Node[] b, int dwords) {
        Node zero = code.i32(0);
        Node[] sum = new Node[dwords];
        Arrays.fill(sum, zero);
        int length = significantWords(b);
        if (length == 2 && significantWords(a) == 2 && dwords >= 4) {
            System.arraycopy(productOfPairs(a, b), 0, sum, 0, 4);
            return sum;
        }
        for (int i = 0; i < a.length; i++) {
            Node carry = zero;
            for (int j = 0; j < length && i + j < dwords && a[i] != zero; j++) {
                if (i + j == dwords - 1) {
                    sum[i + j] = code.plus(code.plus(code.times(a[i], b[j]), sum[i + j]), carry);
                    continue;
                }
                Node column = b[j] == zero ? code.i64(0) : code.op(Op.UMULWIDE, a[i], b[j]);
                column = add(add(column, code.tuple(sum[i + j], zero)), code.tuple(carry, zero));
                sum[i + j] = code.low(column);
                carry = code.high(column);
            }
            if (i + length < dwords) {
                sum[i + length] = carry;
            }
        }
        return sum;
    }

    private static int significantWords(Node[] words) {
        int count = words.length;
        while (count > 0 && words[count - 1].isConstant(0)) {
            count--;
        }
        return count;
    }

    /** Adding the two middle products with a carry saves the copies that putting each dword into a pair would take. */
    private Node[] productOfPairs(Node[] a, Node[] b) {
        Node lowest = code.op(Op.UMULWIDE, a[0], b[0]);
        Node first = add(code.op(Op.UMULWIDE, a[1], b[0]), code.tuple(code.high(lowest), code.i32(0)));
        Checked middle = ripple(Op.ADDC32, first, code.op(Op.UMULWIDE, a[0], b[1]));
        Node carried = code.tuple(code.high(middle.value()), code.select(middle.overflow(), 1, 0));
        Node highest = add(code.op(Op.UMULWIDE, a[1], b[1]), carried);
        return new Node[] {code.low(lowest), code.low(middle.value()), code.low(highest), code.high(highest)};
    }

    /** {@link Op#AND}, {@link Op#OR} or {@link Op#XOR}, of bools too. */
    public Node bitwise(Op op, Node a, Node b) {
        if (a.type().isBool()) {
            return code.op(op == Op.AND ? Op.ANDB : op == Op.OR ? Op.ORB : Op.XORB, a, b);
        }
        if (a.type().dwords() == 1) {
            return op == Op.AND ? code.and(a, b) : op == Op.OR ? code.or(a, b) : code.xor(a, b);
        }
        Node[] words = new Node[a.type().dwords()];
        for (int i = 0; i < words.length; i++) {
            words[i] = bitwise(op, code.word(a, i), code.word(b, i));
        }
        return code.tuple(words);
    }

    Node complement(Node a) {
        return bitwise(Op.XOR, a, constantLike(a, -1));
    }

    /** All ones for a negative number, else zero. */
    Node signs(Node a) {
        Node[] words = new Node[a.type().dwords()];
        Arrays.fill(words, code.ashr(code.topWord(a), 31));
        return code.tuple(words);
    }

    Node isNegative(Node a) {
        return code.test(Predicate.SLT, code.topWord(a), 0);
    }

    /** Negates where {@code signs} is all ones. */
    Node applySigns(Node a, Node signs) {
        return subtract(bitwise(Op.XOR, a, signs), signs);
    }

    public Node absolute(Node a) {
        int dwords = a.type().dwords();
        if (dwords == 1) {
            return code.op(Op.ABS32, a);
        }
        return code.known().fitsSigned(a, 32)
                ? extend(code.op(Op.ABS32, code.low(a)), 32, dwords, false)
                : applySigns(a, signs(a));
    }

    public Node shift(Op op, Node a, int amount) {
        return amount == 0 ? a : shift(op, a, code.i32(amount));
    }

    /** {@link Op#SHL}, {@link Op#LSHR} or {@link Op#ASHR}, by a dword that is less than the width. */
    public Node shift(Op op, Node a, Node amount) {
        int dwords = a.type().dwords();
        if (dwords == 1) {
            return switch (op) {
                case SHL -> code.shl(a, amount);
                case LSHR -> code.lshr(a, amount);
                default -> code.op(Op.ASHR32, a, amount);
            };
        }
        if (dwords == 2) {
            return code.op(op == Op.SHL ? Op.SHL64 : op == Op.LSHR ? Op.LSHR64 : Op.ASHR64, a, amount);
        }
        Node zero = constantLike(a, 0);
        return op == Op.SHL ? funnelLeft(a, zero, amount) : funnelRight(op == Op.LSHR ? zero : signs(a), a, amount);
    }

    /** The lower half of a pair that is shifted right. The amount counts modulo the next power of two of the width. */
    Node funnelRight(Node high, Node low, Node amount) {
        int dwords = low.type().dwords();
        Node[] words = new Node[2 * dwords];
        for (int i = 0; i < dwords; i++) {
            words[i] = code.word(low, i);
            words[dwords + i] = code.word(high, i);
        }
        for (int step = Integer.highestOneBit(dwords - 1); step > 0; step /= 2) {
            Node moves = code.testBits(amount, 32L * step);
            for (int i = 0; i < dwords + step && i + step < words.length; i++) {
                words[i] = code.select(moves, words[i + step], words[i]);
            }
        }
        for (int i = 0; i < dwords; i++) {
            words[i] = code.funnel(words[i + 1], words[i], amount);
        }
        return code.join(words, 0, dwords);
    }

    /** The upper half of a pair that is shifted left, with an amount as for {@link #funnelRight}. */
    Node funnelLeft(Node high, Node low, Node amount) {
        int bits = low.type().bits();
        if (amount.isConstant()) {
            int distance = (int) (amount.immediate() % bits);
            return distance == 0 ? high : funnelRight(high, low, code.i32(bits - distance));
        }
        // Shifting right by the whole width is out of range, so one bit of the way is taken first.
        Node one = code.i32(1);
        Node rest = Integer.bitCount(bits) == 1 ? code.xor(amount, -1) : code.minus(code.i32(bits - 1), amount);
        return funnelRight(funnelRight(constantLike(high, 0), high, one), funnelRight(high, low, one), rest);
    }

    public Node compare(int predicate, Node a, Node b) {
        int dwords = a.type().dwords();
        if (dwords <= 2) {
            return code.add(dwords == 1 ? Op.ICMP32 : Op.ICMP64, Type.I1, predicate, a, b);
        }
        if (Predicate.isEquality(predicate)) {
            return code.test(predicate, anyBits(bitwise(Op.XOR, a, b)), 0);
        }
        Node result = compare(Predicate.unsigned(predicate), code.extract(a, 0, 2), code.extract(b, 0, 2));
        for (int i = 2; i < dwords; i += 2) {
            Node left = code.extract(a, i, Math.min(2, dwords - i));
            Node right = code.extract(b, i, Math.min(2, dwords - i));
            int strict = (i + 2 < dwords ? Predicate.unsigned(predicate) : predicate) & ~Predicate.EQUAL;
            Node tied = code.op(Op.ANDB, compare(Predicate.EQ, left, right), result);
            result = code.op(Op.ORB, compare(strict, left, right), tied);
        }
        return result;
    }

    /** Compares scalars of a source width. */
    public Node compare(int predicate, Node a, Node b, int bits) {
        if (bits == 1 && Predicate.isEquality(predicate)) {
            Node differs = code.op(Op.XORB, a, b);
            return predicate == Predicate.NE ? differs : code.not(differs);
        }
        boolean isSigned = Predicate.isSigned(predicate);
        return compare(predicate, extend(a, bits, isSigned), extend(b, bits, isSigned));
    }

    /** A dword that is zero only if the value is. */
    Node anyBits(Node a) {
        Node any = code.low(a);
        for (int i = 1; i < a.type().dwords(); i++) {
            any = code.or(any, code.word(a, i));
        }
        return any;
    }

    /** The operand that a strict predicate prefers: the minimum for less, the maximum for greater. */
    public Node extremum(int predicate, Node a, Node b) {
        if (a.type().dwords() > 1) {
            return code.select(compare(predicate, a, b), a, b);
        }
        Op op = switch (predicate) {
            case Predicate.SLT -> Op.SMIN32;
            case Predicate.SGT -> Op.SMAX32;
            case Predicate.ULT -> Op.UMIN32;
            default -> Op.UMAX32;
        };
        return code.op(op, a, b);
    }

    /** A dword with the number of zeros above the highest set bit, or below the lowest; all ones for zero. */
    Node zeros(Node a, boolean isLeading) {
        int dwords = a.type().dwords();
        Node least = code.none();
        for (int i = 0; i < dwords; i++) {
            Node word = code.word(a, isLeading ? dwords - 1 - i : i);
            Node count = code.or(code.op(isLeading ? Op.CTLZ32 : Op.CTTZ32, word), 32L * i);
            least = i == 0 ? count : code.op(Op.UMIN32, least, count);
        }
        return least;
    }
}
