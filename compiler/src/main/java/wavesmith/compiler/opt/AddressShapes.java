package wavesmith.compiler.opt;

import wavesmith.compiler.analysis.Addresses;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;

/**
 * Brings pairs into the shape that memory instructions take: a uniform base apart from a divergent offset, and last a constant
 * that fits the offset field. A swizzled dword gives up to that field what it can.
 */
final class AddressShapes {

    private static final int MAX_TERMS = 6;
    private static final int MAX_STRIDES = 8;
    private final Rewriter builder;
    private final Node[] terms = new Node[MAX_TERMS];
    private int termCount;
    private boolean isFinal;

    AddressShapes(Rewriter builder) {
        this.builder = builder;
    }

    /** From now on, addresses may take shapes that hide their terms from the passes that compare them. */
    void allowFinalShapes() {
        isFinal = true;
    }

    /** The same address in a better shape, built at the builder's position. */
    Node normalize(Node address) {
        Node base = Addresses.baseOf(address);
        long offset = Addresses.offsetOf(address);
        Node rest = base;
        if (rest.is(Op.ADD64)) {
            rest = separateUniformBase(rest);
            rest = isFinal && !hasSignedOffsets() ? withUnsignedOffset(rest, 0) : rest;
        } else if (addedBits(rest) != 0) {
            offset += addedBits(rest);
            rest = builder.op(Op.XOR32, rest.arg(0), builder.i32(rest.arg(1).immediate() ^ addedBits(rest)));
        }
        if (address.type().dwords() == 2
                && builder.isDivergent(rest)
                && !builder.target().offsetFits(builder.target().globalFormat(), offset)) {
            long near = offset & builder.target().maxOffset(builder.target().globalFormat());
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

    /** The bits that a swizzle flips where they are known to be clear. That adds them, which the offset field does for nothing. */
    private long addedBits(Node address) {
        return address.is(Op.XOR32) && address.arg(1).isConstant()
                ? address.arg(1).immediate()
                        & ~builder.possible(address.arg(0))
                        & builder.target().maxOffset(Format.DS)
                : 0;
    }

    /** Adds what the offset field has no room for, to a uniform base if there is one. Neighbours share the sum. */
    private Node addFar(Node address, Node far) {
        if (isBaseAndOffset(address)) {
            return builder.op(Op.ADD64, builder.op(Op.ADD64, address.arg(0), far), address.arg(1));
        }
        return builder.op(Op.ADD64, address, far);
    }

    /**
     * The offset beside a scalar base is unsigned. A signed one becomes so by gaining 2^31, which the base then loses. That also
     * serves the addresses that lie uniform strides further on.
     */
    private Node withUnsignedOffset(Node sum, int depth) {
        if (depth == MAX_STRIDES
                || !sum.is(Op.ADD64)
                || builder.isDivergent(sum.arg(0)) == builder.isDivergent(sum.arg(1))) {
            return sum;
        }
        int side = builder.isDivergent(sum.arg(0)) ? 0 : 1;
        Node divergent = sum.arg(side);
        Node uniform = sum.arg(1 - side);
        if (divergent.is(Op.ADD64)) {
            Node near = withUnsignedOffset(divergent, depth + 1);
            return near != divergent && isBaseAndOffset(near) ? addFar(near, uniform) : sum;
        }
        boolean isShifted = divergent.is(Op.SHL64)
                && divergent.arg(1).isConstant()
                && divergent.arg(1).immediate() < Integer.SIZE;
        if (!(isShifted || divergent.is(Op.TUPLE))
                || builder.fitsUnsigned(divergent, 32)
                || !builder.fitsSigned(divergent, 32)) {
            return sum;
        }
        Node signed = isShifted
                ? builder.op(Op.SHL32, builder.low(divergent.arg(0)), divergent.arg(1))
                : builder.low(divergent);
        Node offset = builder.zeroExtend(builder.op(Op.ADD32, signed, builder.i32(Integer.MIN_VALUE)));
        return builder.op(Op.ADD64, builder.op(Op.ADD64, uniform, builder.i64(Integer.MIN_VALUE)), offset);
    }

    private boolean isBaseAndOffset(Node address) {
        return address.is(Op.ADD64)
                && !builder.isDivergent(address.arg(0))
                && (hasSignedOffsets()
                        ? builder.fitsSigned(address.arg(1), 32)
                        : builder.fitsUnsigned(address.arg(1), 32));
    }

    private boolean hasSignedOffsets() {
        return builder.target().has(Feature.SIGNED_VECTOR_OFFSETS);
    }

    /** Adds the uniform terms of a sum first, on the scalar unit. */
    private Node separateUniformBase(Node sum) {
        if (!builder.isDivergent(sum) || (!isLocalSum(sum.arg(0), sum) && !isLocalSum(sum.arg(1), sum))) {
            return sum;
        }
        termCount = 0;
        if (!collect(sum.arg(0), sum, 0) || !collect(sum.arg(1), sum, 0)) {
            return sum;
        }
        int uniformTerms = 0;
        long greatest = 0;
        for (int i = 0; i < termCount; i++) {
            if (!builder.isDivergent(terms[i])) {
                uniformTerms++;
            } else {
                greatest += builder.fitsUnsigned(terms[i], 32) ? builder.possible(terms[i]) : 1L << 32;
            }
        }
        // With one uniform term, only an offset that fits a dword saves an addition.
        if (uniformTerms < 2 && greatest >>> 32 != 0) {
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
