package wavesmith.compiler.opt.address;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Extension;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/** Multiplies the arithmetic behind a value out into a {@link LinearSum}. */
final class Expansion {
    private static final int MAX_OPERATIONS = 24;

    private final Linearity linearity;
    private LinearSum sum = new LinearSum(Type.I32);
    private @Nullable Loop scope;
    private int operations;

    /** What everything below the product that is being expanded is multiplied by. */
    private @Nullable Node factor;

    private Extension factorExtension = Extension.NONE;

    Expansion(Linearity linearity) {
        this.linearity = linearity;
    }

    /** @param within if not null, values from outside this loop stay whole */
    LinearSum of(Node value, @Nullable Loop within) {
        sum = new LinearSum(value.type().dwords() == 1 ? Type.I32 : Type.I64);
        scope = within;
        operations = 0;
        expand(value, Extension.NONE, 1);
        return sum;
    }

    private void expand(Node value, Extension extension, long scale) {
        if (operations == MAX_OPERATIONS || (scope != null && !scope.defines(value))) {
            addLeaf(value, extension, scale);
            return;
        }
        if (Extension.of(value) != Extension.NONE) {
            expand(value.arg(0), Extension.of(value), scale);
            return;
        }
        Extension inner = linearity.ofArguments(value, extension);
        if (inner == null || (factor != null && isProductOfValues(value))) {
            addLeaf(value, extension, scale);
            return;
        }
        operations++;
        Node first = value.arg(0);
        Node second = value.arg(1);
        switch (value.op()) {
            case SHL32, SHL64 -> expand(first, inner, scale << second.immediate());
            case MUL32, MUL64, UMULWIDE, SMULWIDE -> expandProduct(first, second, inner, scale);
            default -> {
                expand(first, inner, scale);
                expand(second, inner, value.does(Op.SUB) ? -scale : scale);
            }
        }
    }

    private static boolean isProductOfValues(Node node) {
        return (node.does(Op.MUL) || node.is(Op.UMULWIDE) || node.is(Op.SMULWIDE))
                && !node.arg(1).isConstant();
    }

    private void expandProduct(Node first, Node second, Extension extension, long scale) {
        if (second.isConstant()) {
            expand(first, extension, scale * Linearity.valueOf(second, extension));
            return;
        }
        boolean isFirstStride = variability(first) < variability(second);
        Node stride = isFirstStride ? first : second;
        boolean isExtended = Extension.of(stride) != Extension.NONE;
        factor = isExtended ? stride.arg(0) : stride;
        factorExtension = linearity.canonical(factor, isExtended ? Extension.of(stride) : extension);
        expand(isFirstStride ? second : first, extension, scale);
        factor = null;
    }

    /** Ranks a factor by how likely it is to be the one that differs between neighbouring accesses. */
    private static int variability(Node value) {
        Node plain = Extension.of(value) == Extension.NONE ? value : value.arg(0);
        Loop loop = plain.isPlaced() ? plain.block().loop() : null;
        boolean isSum = plain.does(Op.ADD) || plain.does(Op.OR);
        return 4 * (loop == null ? 0 : loop.depth())
                + (!isSum ? 0 : plain.arg(1).isConstant() ? 2 : 1);
    }

    private void addLeaf(Node value, Extension extension, long scale) {
        if (value.isConstant()) {
            long number = scale * Linearity.valueOf(value, extension);
            if (factor == null) {
                sum.add(number);
            } else {
                sum.add(Summand.of(factor, factorExtension, number));
            }
        } else if (factor == null) {
            sum.add(Summand.of(value, linearity.canonical(value, extension), scale));
        } else {
            Summand product = new Summand(value, linearity.canonical(value, extension), factor, factorExtension, scale);
            sum.add(value.id() <= factor.id() ? product : product.swapped());
        }
    }
}
