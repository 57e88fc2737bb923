package wavesmith.compiler.opt;

import wavesmith.compiler.analysis.Addresses;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Format;

/**
 * Brings pairs into the shape that memory instructions take: a uniform base apart from a divergent offset, and last a constant
 * that fits the offset field. A swizzled dword gives up to that field what it can.
 */
final class AddressShapes {

    private static final int MAX_TERMS = 6;
    private final Rewriter builder;
    private final Node[] terms = new Node[MAX_TERMS];
    private int termCount;

    AddressShapes(Rewriter builder) {
        this.builder = builder;
    }

    /** The same address in a better shape, built at the builder's position. */
    Node normalize(Node address) {
        Node base = Addresses.baseOf(address);
        long offset = Addresses.offsetOf(address);
        Node rest = base;
        if (rest.is(Op.ADD64)) {
            rest = separateUniformBase(rest);
        } else if (addedBits(rest) != 0) {
            offset += addedBits(rest);
            rest = builder.op(Op.XOR32, rest.arg(0), builder.i32(rest.arg(1).immediate() ^ addedBits(rest)));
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
        if (address.is(Op.ADD64) && !builder.isDivergent(address.arg(0)) && builder.fitsUnsigned(address.arg(1), 32)) {
            return builder.op(Op.ADD64, builder.op(Op.ADD64, address.arg(0), far), address.arg(1));
        }
        return builder.op(Op.ADD64, address, far);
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
