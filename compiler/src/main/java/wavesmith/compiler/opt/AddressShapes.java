package wavesmith.compiler.opt;

import wavesmith.compiler.analysis.Addresses;
import wavesmith.compiler.analysis.Extension;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Format;

/**
 * Brings addresses into the shape that memory instructions take: a constant added last, and a uniform base apart from
 * a divergent offset. Neighbouring accesses then share everything but the constant.
 */
final class AddressShapes {
    private static final int MAX_DEPTH = 6;
    private static final int MAX_TERMS = 6;
    /** Constants beyond this are seldom offsets. */
    private static final long MAX_OFFSET = 1 << 20;

    private final Rewriter builder;
    private final Node[] terms = new Node[MAX_TERMS];
    private int termCount;

    AddressShapes(Rewriter builder) {
        this.builder = builder;
    }

    /** The same address in a better shape, built at the builder's position. */
    Node normalize(Node address) {
        Node base = Addresses.baseOf(address);
        long inner = constantIn(base, Extension.NONE, 0);
        long offset = (inner + Addresses.offsetOf(address))
                << -address.type().bits()
                >> -address.type().bits();
        if (Math.abs(offset) > MAX_OFFSET || offset == Long.MIN_VALUE) {
            inner = 0;
            offset = Addresses.offsetOf(address);
        }
        Node rest = inner == 0 ? base : withoutConstant(base, Extension.NONE, 0);
        if (rest.is(Op.ADD64)) {
            rest = separateUniformBase(rest);
        }
        if (address.type().dwords() == 2
                && builder.isDivergent(rest)
                && !builder.target().offsetFits(Format.GLOBAL, offset)) {
            long near = offset & builder.target().maxOffset(Format.GLOBAL);
            rest = addFar(rest, builder.i64(offset - near));
            offset = near;
        }
        return rest == base && offset == Addresses.offsetOf(address)
                ? address
                : builder.op(
                        address.type().dwords() == 1 ? Op.ADD32 : Op.ADD64,
                        rest,
                        builder.constant(address.type(), offset));
    }

    /** Adds what the offset field has no room for, to a uniform base if there is one. Neighbours share the sum. */
    private Node addFar(Node address, Node far) {
        if (address.is(Op.ADD64) && !builder.isDivergent(address.arg(0)) && builder.fitsUnsigned(address.arg(1), 32)) {
            return builder.op(Op.ADD64, builder.op(Op.ADD64, address.arg(0), far), address.arg(1));
        }
        return builder.op(Op.ADD64, address, far);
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
            case TUPLE -> constantIn(first, Extension.of(value), depth + 1);
            case SHL32, SHL64 ->
                constantIn(first, extension, depth + 1) << value.arg(1).immediate();
            case MUL32, MUL64 ->
                constantIn(first, extension, depth + 1) * value.arg(1).signedValue();
            case UMULWIDE ->
                constantIn(first, Extension.ZERO, depth + 1) * value.arg(1).immediate();
            case SMULWIDE ->
                constantIn(first, Extension.SIGN, depth + 1) * value.arg(1).signedValue();
            default -> constantIn(first, extension, depth + 1) + constantIn(value.arg(1), extension, depth + 1);
        };
    }

    /** Whether the operation is linear in its arguments, also after the extension. */
    private boolean distributes(Node value, Extension extension) {
        return switch (value.op()) {
            case ADD64 -> true;
            case SHL64, MUL64, UMULWIDE, SMULWIDE -> value.arg(1).isConstant();
            case TUPLE -> Extension.of(value) != Extension.NONE;
            case ADD32 -> isExact(value, extension);
            case SHL32, MUL32 -> value.arg(1).isConstant() && isExact(value, extension);
            case OR32, XOR32 ->
                builder.known().hasDisjointArguments(value)
                        && (extension != Extension.SIGN || value.arg(1).isConstant());
            default -> false;
        };
    }

    /** Whether a dword's arithmetic cannot overflow, even once a constant is taken out of an argument. */
    private boolean isExact(Node value, Extension extension) {
        if (extension == Extension.NONE) {
            return true;
        }
        long a = builder.possible(value.arg(0));
        long b = builder.possible(value.arg(1));
        if (extension == Extension.SIGN) {
            return value.is(Op.ADD32)
                    && value.has(Flags.NO_SIGNED_WRAP)
                    && value.arg(1).isConstant();
        }
        long greatest = value.is(Op.ADD32) ? a + b : value.is(Op.MUL32) ? a * b : a << (b & 31);
        return (value.has(Flags.NO_UNSIGNED_WRAP) || greatest >>> 32 == 0) && !(value.is(Op.MUL32) && b >>> 31 != 0);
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
            case TUPLE -> Extension.of(value).apply(builder, withoutConstant(first, Extension.of(value), depth + 1));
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
        return term.is(Op.ADD64)
                && term.uses() == 1
                && builder.isDivergent(term)
                && term.block().loop() == sum.block().loop();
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
