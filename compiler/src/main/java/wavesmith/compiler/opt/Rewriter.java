package wavesmith.compiler.opt;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;

/** The vocabulary of the combiner's rules: the tests in their conditions, and the results that take Java to build. */
abstract class Rewriter extends SimplifyingBuilder {
    private final BytePermutation bytes = new BytePermutation();

    Rewriter(Function function) {
        super(function);
    }

    final Node make(Op op, long immediate, Node... arguments) {
        return switch (op) {
            case TUPLE -> tuple(arguments);
            case EXTRACT -> extract(arguments[0], (int) immediate, 1);
            case FRAME -> add(op, Type.I32, immediate);
            default -> add(op, op.resultType(), immediate, arguments);
        };
    }

    /** A vector is filled with the bits. */
    final Node constant(Type type, long bits) {
        Node scalar = function().constant(type.scalar(), bits);
        if (!type.isVector()) {
            return scalar;
        }
        Node[] lanes = new Node[type.lanes()];
        Arrays.fill(lanes, scalar);
        return function().aggregate(type, lanes);
    }

    // Numbers.

    static boolean isPowerOfTwo(long value) {
        return Long.bitCount(value) == 1;
    }

    static boolean isLowMask(long value) {
        return value != 0 && (value & (value + 1)) == 0;
    }

    static long lowMask(long bits) {
        return (1L << bits) - 1;
    }

    /** The position of the lowest set bit. */
    static int log2(long value) {
        return Long.numberOfTrailingZeros(value);
    }

    // What is known of values.

    final long possible(Node value) {
        return known().possible(value);
    }

    final long ones(Node value) {
        return known().ones(value);
    }

    final int signBits(Node value) {
        return known().signBits(value);
    }

    final boolean isNonNegative(Node value) {
        return known().isNonNegative(value);
    }

    final boolean fitsUnsigned(Node value, long bits) {
        return known().fitsUnsigned(value, (int) bits);
    }

    final boolean fitsSigned(Node value, long bits) {
        return known().fitsSigned(value, (int) bits);
    }

    /** A lower bound of the signed value. */
    final long least(Node value) {
        return value.isConstant()
                ? value.signedValue()
                : isNonNegative(value) ? ones(value) : -1L << (value.type().bits() - signBits(value));
    }

    final long greatest(Node value) {
        return value.isConstant() ? value.signedValue() : isNonNegative(value) ? possible(value) : ~least(value);
    }

    final boolean isDivergent(Node value) {
        return divergence().holds(value);
    }

    // Integers.

    /** {@code x + constant} in place of a constant added to {@code inner}, which is {@code x} plus another. */
    final Node addWithin(Node x, long constant, Node inner, Node outer) {
        int promises = inner.flags() & outer.flags() & (Flags.NO_UNSIGNED_WRAP | Flags.IN_BOUNDS);
        Node sum = constant(x.type(), constant);
        if (sum.signedValue() == inner.arg(1).signedValue() + outer.arg(1).signedValue()) {
            promises |= inner.flags() & outer.flags() & Flags.NO_SIGNED_WRAP;
        }
        return promising(promises, inner.op(), x, sum);
    }

    /** Whether two constants are the parts into which {@link AddressShapes} splits an offset that is too large. */
    final boolean isFarAndNear(Node base, long far, long near) {
        long field = target().maxOffset(target().globalFormat());
        return base.type().dwords() == 2 && isDivergent(base) && (far & field) == 0 && (near & ~field) == 0;
    }

    final Node addWithoutWrap(Node a, Node b) {
        return promising(Flags.NO_UNSIGNED_WRAP, Op.ADD32, a, b);
    }

    final Node zeroExtend(Node value) {
        return tuple(value, i32(0));
    }

    final Node rotate(Node value, Node amount) {
        return op(Op.FSHR32, value, value, amount);
    }

    final @Nullable Node permutation(Node node) {
        return bytes.simplify(node, this);
    }

    /** Makes a short load extend its sign, if nothing else uses it. */
    final @Nullable Node signExtendingLoad(Node load, long bits) {
        if (load.uses() != 1 || bits > 16 || load.access().bytes() * 8L != bits || load.has(Flags.PINNED)) {
            return null;
        }
        Node signed = function().newNode(Op.LOAD, load.type(), load.location(), load.arg(0));
        signed.copyPayload(load);
        signed.addFlags(Flags.SIGN_EXTENDS);
        load.block().insertBefore(load, signed);
        divergence().visit(signed);
        return signed;
    }

    // Bools.

    /** The outcome of a comparison, if the ranges of its operands decide it. */
    final @Nullable Node decidedComparison(long predicate, Node a, Node b) {
        boolean isSigned = Predicate.isSigned(predicate);
        int fromBelow = isSigned ? Long.compare(least(a), greatest(b)) : Long.compareUnsigned(ones(a), possible(b));
        int fromAbove = isSigned ? Long.compare(greatest(a), least(b)) : Long.compareUnsigned(possible(a), ones(b));
        boolean differs = (ones(a) & ~possible(b)) != 0 || (ones(b) & ~possible(a)) != 0;
        int outcomes = (fromBelow < 0 ? Predicate.LESS : 0)
                | (fromAbove > 0 ? Predicate.GREATER : 0)
                | (fromBelow <= 0 && fromAbove >= 0 && !differs ? Predicate.EQUAL : 0);
        return (outcomes & predicate) == 0 ? bool(false) : (outcomes & ~predicate) == 0 ? bool(true) : null;
    }

    /** The comparison with these outcomes, in place of two of the same operands; null if they differ in sign. */
    final @Nullable Node joinedComparison(long outcomes, long first, long second, Node a, Node b) {
        long ordering = Predicate.isEquality(first) ? second : first;
        if (!Predicate.isEquality(second) && Predicate.isSigned(second) != Predicate.isSigned(ordering)) {
            return null;
        }
        long any = Predicate.LESS | Predicate.EQUAL | Predicate.GREATER;
        long predicate = (ordering & ~any) | (outcomes & any);
        if ((outcomes & any) == 0 || (outcomes & any) == any) {
            return bool((outcomes & any) != 0);
        }
        boolean isEquality = Predicate.isEquality(Predicate.unsigned(predicate));
        return compare(Op.ICMP32, isEquality ? Predicate.unsigned(predicate) : predicate, a, b);
    }

    /** A select between bools. */
    final Node choose(Node condition, Node ifTrue, Node ifFalse) {
        if (ifTrue == ifFalse || ifFalse.is(Op.UNDEF)) {
            return ifTrue;
        }
        if (ifTrue.is(Op.UNDEF)) {
            return ifFalse;
        }
        if (ifTrue.isConstant(1)) {
            return op(Op.ORB, condition, ifFalse);
        }
        Node otherwise = op(Op.XORB, condition, bool(true));
        return ifFalse.isConstant(1)
                ? op(Op.ORB, otherwise, ifTrue)
                : op(Op.ORB, op(Op.ANDB, condition, ifTrue), op(Op.ANDB, otherwise, ifFalse));
    }

    final boolean invertsFreely(Node bool) {
        return switch (bool.op()) {
            case ICMP32, ICMP64, FCMP16, FCMP32, FCMP64 ->
                bool.uses() == 1 && bool.block().loop() == block().loop();
            case XORB -> bool.arg(1).isConstant();
            default -> false;
        };
    }

    // Floating point.

    static boolean negatesFreely(Node value) {
        return value.isConstant() || value.is(Op.FNEG32) || value.is(Op.FNEG16) || value.is(Op.FNEG64);
    }

    /** A product with the fast-math flags of another, so that it can still be fused. */
    final Node productLike(Node product, Node x, Node y) {
        return exactlyPromising(product.flags() & Flags.FAST_MATH, product.op(), x, y);
    }

    /** Where the selector has an unfused instruction for a product with one use, that one is the shorter. */
    final boolean fuses(Node sum, Node product) {
        return mayContract(sum, product)
                && !(sum.is(Op.FADD32)
                        && (!function().hasQuickFma(32)
                                || (product.uses() == 1 && function().prefersUnfusedMad())));
    }

    /** Whether a product of halves may be done in the sum's precision, by an instruction that extends its sources. */
    final boolean fusesExtended(Node sum, Node product) {
        int mixed = function().prefersUnfusedMad() ? Opcodes.V_MAD_MIX_F32 : Opcodes.V_FMA_MIX_F32;
        return mayContract(sum, product) && target().has(Opcode.of(mixed));
    }

    private static boolean mayContract(Node sum, Node product) {
        return sum.has(Flags.CONTRACT)
                && product.has(Flags.CONTRACT)
                && product.block().loop() == sum.block().loop();
    }

    /** Whether a select on this comparison need care for neither NaN nor the sign of zero. */
    static boolean hasPlainOrder(Node select, Node comparison) {
        return select.has(Flags.NO_SIGNED_ZEROS) && comparison.has(Flags.NO_NANS);
    }

    final boolean isCanonical(Node user, Node value) {
        return CanonicalFloats.holds(function().attributes().floatMode(), user, value);
    }
}
