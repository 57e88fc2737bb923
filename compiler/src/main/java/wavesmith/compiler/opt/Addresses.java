package wavesmith.compiler.opt;

import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * Brings addresses into the shape that memory instructions take: a constant added last, and a uniform base apart from
 * a divergent offset. Neighbouring accesses then share everything but the constant.
 */
final class Addresses {
    private static final int MAX_DEPTH = 6;
    private static final int MAX_TERMS = 6;
    /** Constants beyond this are seldom offsets. */
    private static final long MAX_OFFSET = 1 << 20;

    /** How a dword is made part of a pair, which decides the kind of overflow that must be ruled out in it. */
    private enum Extension {
        NONE,
        ZERO,
        SIGN
    }

    private final Rewriter builder;
    private final Node[] terms = new Node[MAX_TERMS];
    private int termCount;

    Addresses(Rewriter builder) {
        this.builder = builder;
    }

    /** An address without its constant offset. */
    static Node baseOf(Node address) {
        return hasOffset(address) ? address.arg(0) : address;
    }

    static long offsetOf(Node address) {
        return hasOffset(address) ? address.arg(1).signedValue() : 0;
    }

    private static boolean hasOffset(Node address) {
        return (address.is(Op.ADD32) || address.is(Op.ADD64)) && address.arg(1).isConstant();
    }

    /** The address of a later byte of the same object. */
    static Node displace(Builder builder, Node address, long bytes) {
        if (bytes == 0) {
            return address;
        }
        Node distance = builder.function().constant(address.type(), bytes);
        Node sum = builder.op(address.type().dwords() == 1 ? Op.ADD32 : Op.ADD64, address, distance);
        sum.addFlags(Flags.IN_BOUNDS | (bytes > 0 ? Flags.NO_UNSIGNED_WRAP : 0));
        return sum;
    }

    /** The same address in a better shape, built at the builder's position. */
    Node normalize(Node address) {
        Node base = baseOf(address);
        long inner = constantIn(base, Extension.NONE, 0);
        Node offset = builder.constant(address.type(), inner + offsetOf(address));
        if (inner == 0 || Math.abs(offset.signedValue()) > MAX_OFFSET) {
            inner = 0;
            offset = builder.constant(address.type(), offsetOf(address));
        }
        Node rest = inner == 0 ? base : withoutConstant(base, Extension.NONE, 0);
        if (rest.is(Op.ADD64)) {
            rest = separateUniformBase(rest);
        }
        return rest == base ? address : builder.op(address.type().dwords() == 1 ? Op.ADD32 : Op.ADD64, rest, offset);
    }

    // Constants.

    /** The constant that {@link #withoutConstant} takes out. */
    private long constantIn(Node value, Extension extension, int depth) {
        if (value.isConstant()) {
            return extension == Extension.ZERO ? value.immediate() : value.signedValue();
        }
        if (depth == MAX_DEPTH || !value.isPlaced() || !distributes(value, extension)) {
            return 0;
        }
        Node first = value.arg(0);
        return switch (value.op()) {
            case TUPLE -> constantIn(first, extensionOf(value), depth + 1);
            case SHL32, SHL64 -> constantIn(first, extension, depth + 1) << value.arg(1).immediate();
            case MUL32, MUL64 -> constantIn(first, extension, depth + 1) * value.arg(1).signedValue();
            case UMULWIDE -> constantIn(first, Extension.ZERO, depth + 1) * value.arg(1).immediate();
            case SMULWIDE -> constantIn(first, Extension.SIGN, depth + 1) * value.arg(1).signedValue();
            default -> constantIn(first, extension, depth + 1) + constantIn(value.arg(1), extension, depth + 1);
        };
    }

    /** Whether the operation is linear in its arguments, also after the extension. */
    private boolean distributes(Node value, Extension extension) {
        return switch (value.op()) {
            case ADD64 -> true;
            case SHL64, MUL64, UMULWIDE, SMULWIDE -> value.arg(1).isConstant();
            case TUPLE -> extensionOf(value) != Extension.NONE;
            case ADD32 -> isExact(value, extension);
            case SHL32, MUL32 -> value.arg(1).isConstant() && isExact(value, extension);
            case OR32, XOR32 ->                isDisjoint(value) && (extension != Extension.SIGN || value.arg(1).isConstant());
            default -> false;
        };
    }

    private boolean isDisjoint(Node value) {
        return value.has(Flags.DISJOINT) || (builder.possible(value.arg(0)) & builder.possible(value.arg(1))) == 0;
    }

    /** Whether a dword's arithmetic cannot overflow, even once a constant is taken out of an argument. */
    private boolean isExact(Node value, Extension extension) {
        if (extension == Extension.NONE) {
            return true;
        }
        long a = builder.possible(value.arg(0));
        long b = builder.possible(value.arg(1));
        if (extension == Extension.SIGN) {
            return value.is(Op.ADD32) && value.has(Flags.NO_SIGNED_WRAP) && value.arg(1).isConstant();
        }
        long greatest = value.is(Op.ADD32) ? a + b : value.is(Op.MUL32) ? a * b : a << (b & 31);
        return (value.has(Flags.NO_UNSIGNED_WRAP) || greatest >>> 32 == 0) && !(value.is(Op.MUL32) && b >>> 31 != 0);
    }

    private static Extension extensionOf(Node tuple) {
        if (tuple.argCount() != 2 || tuple.type().dwords() != 2) {
            return Extension.NONE;
        }
        Node high = tuple.arg(1);
        if (high.is(Op.ASHR32) && high.arg(0) == tuple.arg(0) && high.arg(1).isConstant(31)) {
            return Extension.SIGN;
        }
        return high.isConstant(0) ? Extension.ZERO : Extension.NONE;
    }

    private Node withoutConstant(Node value, Extension extension, int depth) {
        if (value.isConstant()) {
            return builder.constant(value.type(), 0);
        }
        if (constantIn(value, extension, depth) == 0) {
            return value;
        }
        Node first = value.arg(0);
        Node second = value.arg(1);
        return switch (value.op()) {
            case TUPLE -> {
                Node low = withoutConstant(first, extensionOf(value), depth + 1);
                yield builder.tuple(low, second.isConstant() ? second : builder.op(Op.ASHR32, low, builder.i32(31)));
            }
            case UMULWIDE -> builder.op(Op.UMULWIDE, withoutConstant(first, Extension.ZERO, depth + 1), second);
            case SMULWIDE -> builder.op(Op.SMULWIDE, withoutConstant(first, Extension.SIGN, depth + 1), second);
            case SHL32, SHL64, MUL32, MUL64 ->
                builder.op(value.op(), withoutConstant(first, extension, depth + 1), second);
            default ->
                builder.op(
                        value.is(Op.ADD64) ? Op.ADD64 : Op.ADD32,
                        withoutConstant(first, extension, depth + 1),
                        withoutConstant(second, extension, depth + 1));
        };
    }

    // Uniform bases.

    /** Adds the uniform terms of a sum first, on the scalar unit. */
    private Node separateUniformBase(Node sum) {
        if (!builder.isDivergent(sum) || (!isLocalSum(sum.arg(0), sum) && !isLocalSum(sum.arg(1), sum))) {
            return sum;
        }
        termCount = 0;
        if (!collect(sum.arg(0), sum, 0) || !collect(sum.arg(1), sum, 0)) {
            return sum;
        }
        Node uniform = sumOf(false, builder.i64(0));
        Node divergent = sumOf(true, builder.i64(0));
        return builder.op(Op.ADD64, uniform, divergent);
    }

    private boolean isLocalSum(Node term, Node sum) {
        return term.is(Op.ADD64) && term.uses() == 1 && builder.isDivergent(term) && term.block().loop() == sum.block().loop();
    }

    private boolean collect(Node term, Node sum, int depth) {
        if (depth < MAX_TERMS && isLocalSum(term, sum)) {
            return collect(term.arg(0), sum, depth + 1) && collect(term.arg(1), sum, depth + 1);
        }
        if (termCount == MAX_TERMS) {
            return false;
        }
        terms[termCount++] = term;
        return true;
    }

    private Node sumOf(boolean isDivergent, Node zero) {
        Node sum = zero;
        for (int i = 0; i < termCount; i++) {
            if (builder.isDivergent(terms[i]) == isDivergent) {
                sum = builder.op(Op.ADD64, sum, terms[i]);
            }
        }
        return sum;
    }
}
