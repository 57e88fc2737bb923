package wavesmith.compiler.opt;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Evaluator;
import wavesmith.compiler.analysis.FloatEvaluator;
import wavesmith.compiler.analysis.Place;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Attributes;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.opt.address.IndexedAddress;

/** What the rules for source operations say beyond the {@link Rewriter}'s words. Their operands may be vectors. */
abstract class SourceRewriter extends Rewriter {
    /** Through how many sums and products a sign is followed. */
    private static final int SIGN_DEPTH = 3;

    private final VectorLanes lanes = new VectorLanes(this);

    private final BranchFacts facts;

    SourceRewriter(Function function) {
        super(function);
        facts = new BranchFacts(function, known());
    }

    final BranchFacts facts() {
        return facts;
    }

    @Override
    final @Nullable Node rewriteOther(Node node) {
        Node better = node.is(Op.INTRINSIC) ? intrinsic(node) : lanes.simplify(node);
        return better == node ? null : better;
    }

    /** A simpler value that follows from what comes before a node, which no pattern can see; or else the node itself. */
    final Node inContext(Node node) {
        Node better = switch (node.op()) {
            case ICMP -> facts.outcome(node.immediate(), node.arg(0), node.arg(1), node.block());
            case SELECT -> facts.asPhi(node.arg(0), node.arg(1), node.arg(2));
            case UREM -> fromQuotient(Op.UDIV, node);
            case SREM -> fromQuotient(Op.SDIV, node);
            default -> null;
        };
        return better == null ? node : better;
    }

    /** A long division is not done again for its remainder. A short one shares its steps by itself. */
    private @Nullable Node fromQuotient(Op division, Node remainder) {
        Node quotient = values().find(division, remainder.arg(0), remainder.arg(1), remainder.block());
        if (quotient == null
                || quotient.has(Flags.EXACT)
                || width(remainder) <= Integer.SIZE
                || !remainder.arg(1).isPlaced()) {
            return null;
        }
        before(remainder);
        return add(
                Op.SUB,
                remainder.type(),
                0,
                remainder.arg(0),
                add(Op.MUL, remainder.type(), 0, quotient, remainder.arg(1)));
    }

    final Node intrinsic(Node call) {
        Node first = call.argCount() == 1 ? call.arg(0) : call;
        return switch (call.intrinsic()) {
            case "amdgcn.wavefrontsize" -> call.type().equals(Type.I32) ? i32(target().waveSize()) : call;
            case "is.constant" -> call.type().isBool() && first.isConstant() ? bool(true) : call;
            case "floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven" ->
                (first.is(Op.SITOFP) || first.is(Op.UITOFP)) && first.type().equals(call.type()) ? first : call;
            default -> call;
        };
    }

    // Types and constants.

    /** The constant that fills all lanes of a vector; any other value is itself. */
    static Node splatted(Node value) {
        if (!value.is(Op.AGGREGATE) || !value.type().isVector()) {
            return value;
        }
        for (int i = 1; i < value.argCount(); i++) {
            if (value.arg(i) != value.arg(0)) {
                return value;
            }
        }
        return value.arg(0);
    }

    final Node undefined(Node like) {
        return function().undef(like.type());
    }

    static boolean isSame(Node a, Node b) {
        return splatted(a) == splatted(b);
    }

    static int width(Node value) {
        return value.type().scalar().bits();
    }

    static long signed(Node constant) {
        return splatted(constant).signedValue();
    }

    static long leastOf(Node like) {
        return -1L << (width(like) - 1);
    }

    static long greatestOf(Node like) {
        return ~leastOf(like);
    }

    static boolean isBool(Node value) {
        return value.type().scalar().isBool();
    }

    static boolean isScalar(Node value) {
        return !value.type().isVector();
    }

    static boolean haveOneType(Node a, Node b) {
        return a.type().equals(b.type());
    }

    static int spaceOf(Node pointer) {
        return pointer.type().scalar().addressSpace();
    }

    // Integers.

    /** A node with a constant, which keeps those of some promises that the node it replaces made. */
    final Node keeping(Node old, int promises, Op op, Node value, long constant) {
        return promising(old.flags() & promises, op, value, constant(value.type(), constant));
    }

    final boolean isNonNegativeHere(Node value) {
        return isScalar(value) && isNonNegativeHere(value, SIGN_DEPTH);
    }

    private boolean isNonNegativeHere(Node value, int depth) {
        if (isNonNegative(value) || facts.isNonNegative(value, block())) {
            return true;
        }
        return depth > 0
                && (value.is(Op.ADD) || value.is(Op.MUL))
                && value.has(Flags.NO_SIGNED_WRAP)
                && isNonNegativeHere(value.arg(0), depth - 1)
                && isNonNegativeHere(value.arg(1), depth - 1);
    }

    /** A compare that gives these outcomes where a bool holds and where it does not. */
    final Node byOutcomes(Node bool, boolean ifTrue, boolean ifFalse) {
        return ifTrue == ifFalse
                ? constant(bool.type(), ifTrue ? 1 : 0)
                : ifTrue ? bool : add(Op.XOR, bool.type(), 0, bool, constant(bool.type(), 1));
    }

    /** The one of two integers that is chosen where a compare of the first with the second holds. */
    final @Nullable Node extreme(long predicate, Node a, Node b) {
        if (Predicate.isEquality(predicate) || !a.type().scalar().isInteger() || isBool(a)) {
            return null;
        }
        String name = (Predicate.isSigned(predicate) ? "llvm.s" : "llvm.u")
                + ((predicate & Predicate.LESS) != 0 ? "min" : "max");
        return withDetail(Op.INTRINSIC, a.type(), new Function(name, location(), target()), a, b);
    }

    // Pointers.

    /** A slot whose address is compared could not be promoted. */
    final @Nullable Node comparedSlot(long predicate, Node left, Node right) {
        Place a = Place.of(left);
        Place b = Place.of(right);
        if (!a.isInsideSlot() || Predicate.isSigned(predicate)) {
            return null;
        }
        if (right.isConstant(0) && spaceOf(right) == AddressSpace.FLAT) {
            return bool(Evaluator.compares(predicate, 1, 0));
        }
        return b.isInsideSlot() && a.base() == b.base()
                ? bool(Evaluator.compares(predicate, a.offset(), b.offset()))
                : null;
    }

    final @Nullable Node constantLast(Node address) {
        IndexedAddress indexed = IndexedAddress.of(address);
        return indexed != null && indexed.sum().arg(1).isConstant() ? indexed.separate(1, this) : null;
    }

    final Node stepTwice(Node base, long bytes, Node inner, Node outer) {
        return promising(
                inner.flags() & outer.flags() & Flags.PROMISES,
                Op.PTRADD,
                base,
                constant(inner.arg(1).type(), bytes));
    }

    // Floating point.

    final boolean keepsDenormals() {
        Attributes.FloatMode mode = function().attributes().floatMode();
        return mode.keepsDenormals(32) && mode.keepsDenormals(64);
    }

    /**
     * An operation in a narrower type, if both its operands have one. The narrow result may overflow where the wide one
     * did not, and must not be less exact than it.
     */
    final @Nullable Node narrowed(Node wide, Type type) {
        Node left = inType(wide.arg(0), type);
        Node right = inType(wide.arg(1), type);
        if (left == null || right == null) {
            return null;
        }
        if (wide.is(Op.FCMP)) {
            return compare(Op.FCMP, wide.immediate(), left, right);
        }
        return exactlyPromising(
                wide.flags() & (Flags.NO_NANS | Flags.NO_SIGNED_ZEROS | Flags.CONTRACT), wide.op(), left, right);
    }

    /** The same number in a narrower type, if it has one. */
    private @Nullable Node inType(Node value, Type type) {
        if (type.scalar().kind() == Type.Kind.BFLOAT) {
            return null;
        }
        if (value.is(Op.FPEXT)) {
            return value.arg(0).type().equals(type) ? value.arg(0) : null;
        }
        if (!value.isConstant()) {
            return null;
        }
        double number = FloatEvaluator.valueOf(value);
        Node narrow = FloatEvaluator.constant(function(), type, number);
        return narrow != null && FloatEvaluator.valueOf(narrow) == number ? narrow : null;
    }

    final @Nullable Node timesReciprocal(Node division, Node dividend, Node divisor) {
        Node[] factors = divisor.is(Op.AGGREGATE) ? divisor.args() : new Node[] {divisor};
        for (int i = 0; i < factors.length; i++) {
            Node factor = reciprocal(factors[i], division.has(Flags.ALLOW_RECIPROCAL));
            if (factor == null) {
                return null;
            }
            factors[i] = factor;
        }
        return add(
                Op.FMUL,
                division.type(),
                0,
                dividend,
                isScalar(divisor) ? factors[0] : function().aggregate(divisor.type(), factors));
    }

    /** Only a power of two has an exact one. */
    private @Nullable Node reciprocal(Node divisor, boolean mayRound) {
        if (!divisor.isConstant() || !FloatEvaluator.isPlain(divisor)) {
            return null;
        }
        double value = FloatEvaluator.valueOf(divisor);
        boolean isExact = Math.abs(value) == Math.scalb(1.0, Math.getExponent(value));
        return value != 0 && Double.isFinite(value) && (isExact || mayRound)
                ? FloatEvaluator.constant(function(), divisor.type(), 1 / value)
                : null;
    }
}
