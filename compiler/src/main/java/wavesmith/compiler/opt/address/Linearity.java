package wavesmith.compiler.opt.address;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Extension;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/** Tells which sized operations are linear in their arguments, also after their dword has been extended to a pair. */
final class Linearity {
    private final KnownBits known;

    Linearity(KnownBits known) {
        this.known = known;
    }

    /**
     * How to extend the arguments of a sum, a difference, a product or a shift by a constant, so that the same operation on them
     * gives the extended value. Null if the node is none of these, or may overflow.
     */
    @Nullable
    Extension ofArguments(Node node, Extension outside) {
        return switch (node.op()) {
            case ADD64, SUB64, MUL64 -> Extension.NONE;
            case SHL64 -> node.arg(1).isConstant() ? Extension.NONE : null;
            case UMULWIDE -> Extension.ZERO;
            case SMULWIDE -> Extension.SIGN;
            case OR32, XOR32 -> known.hasDisjointArguments(node) ? canonical(node, outside) : null;
            case SHL32 -> node.arg(1).isConstant() ? exactFor(node, outside) : null;
            case ADD32, SUB32, MUL32 -> node.arg(0).is(Op.REGISTER) ? null : exactFor(node, outside);
            default -> null;
        };
    }

    /** Of a value that is not negative, either extension is right. */
    private @Nullable Extension exactFor(Node node, Extension outside) {
        if (outside == Extension.NONE) {
            return outside;
        }
        if ((outside == Extension.ZERO || known.isNonNegative(node)) && staysUnsigned(node)) {
            return Extension.ZERO;
        }
        return (outside == Extension.SIGN || known.isNonNegative(node)) && staysSigned(node) ? Extension.SIGN : null;
    }

    private boolean staysUnsigned(Node node) {
        if (node.has(Flags.NO_UNSIGNED_WRAP)) {
            return true;
        }
        long a = known.possible(node.arg(0));
        long b = known.possible(node.arg(1));
        return switch (node.op()) {
            case ADD32 -> (a + b) >>> 32 == 0 || (a & b) == 0;
            case SUB32 -> known.ones(node.arg(0)) >= b;
            case MUL32 -> (a * b) >>> 32 == 0;
            default -> a << b >>> 32 == 0;
        };
    }

    private boolean staysSigned(Node node) {
        if (node.has(Flags.NO_SIGNED_WRAP)) {
            return true;
        }
        int a = known.signBits(node.arg(0));
        int b = known.signBits(node.arg(1));
        return switch (node.op()) {
            case ADD32 -> Math.min(a, b) > 1 || known.hasDisjointArguments(node);
            case SUB32 -> Math.min(a, b) > 1;
            case MUL32 -> a + b > 33;
            default -> a > node.arg(1).immediate();
        };
    }

    /** The one name for an extension of this value. */
    Extension canonical(Node value, Extension extension) {
        return extension == Extension.SIGN && known.isNonNegative(value) ? Extension.ZERO : extension;
    }

    /** What a constant is worth once it is extended. */
    static long valueOf(Node constant, Extension extension) {
        return extension == Extension.ZERO ? constant.immediate() : constant.signedValue();
    }
}
