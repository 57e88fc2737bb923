package wavesmith.compiler.opt.address;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Extension;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/** Takes the constants out of the arithmetic behind an address, as far as what remains cannot overflow without them. */
final class ConstantOffsets {
    private static final int MAX_DEPTH = 7;

    private final SumBuilder builder;
    private final Linearity linearity;

    ConstantOffsets(SumBuilder builder, Linearity linearity) {
        this.builder = builder;
        this.linearity = linearity;
    }

    /** The constant that {@link #without} takes out. */
    long in(Node address) {
        return in(address, Extension.NONE, 0);
    }

    Node without(Node address) {
        return without(address, Extension.NONE, 0);
    }

    private long in(Node value, Extension extension, int depth) {
        if (value.isConstant()) {
            return Linearity.valueOf(value, extension);
        }
        if (depth == MAX_DEPTH) {
            return 0;
        }
        if (Extension.of(value) != Extension.NONE) {
            return in(value.arg(0), Extension.of(value), depth + 1);
        }
        Extension inner = inside(value, extension);
        if (inner == null) {
            return 0;
        }
        long first = in(value.arg(0), inner, depth + 1);
        Node second = value.arg(1);
        return switch (value.op()) {
            case SHL32, SHL64 -> first << second.immediate();
            case MUL32, MUL64, UMULWIDE, SMULWIDE -> second.isConstant() ? first * Linearity.valueOf(second, inner) : 0;
            case SUB32, SUB64 -> first - in(second, inner, depth + 1);
            default -> first + in(second, inner, depth + 1);
        };
    }

    /**
     * An unsigned sum or product only shrinks as constants leave it. A signed one may not, so there it must be a constant
     * that is added last.
     */
    private @Nullable Extension inside(Node value, Extension outside) {
        Extension inner = linearity.ofArguments(value, outside);
        if (inner == null || outside == Extension.NONE) {
            return inner;
        }
        if (inner == Extension.ZERO) {
            return value.is(Op.SUB32) ? null : inner;
        }
        boolean isSum = value.is(Op.ADD32) || value.is(Op.OR32) || value.is(Op.XOR32);
        return outside == Extension.SIGN && isSum && value.arg(1).isConstant() ? inner : null;
    }

    private Node without(Node value, Extension extension, int depth) {
        if (value.isConstant()) {
            return builder.function().constant(value.type(), 0);
        }
        if (in(value, extension, depth) == 0) {
            return value;
        }
        if (value.is(Op.TUPLE)) {
            return Extension.of(value).apply(builder, without(value.arg(0), Extension.of(value), depth + 1));
        }
        Extension inner = Objects.requireNonNull(inside(value, extension));
        Node first = without(value.arg(0), inner, depth + 1);
        return switch (value.op()) {
            case SHL32, SHL64, MUL32, MUL64, UMULWIDE, SMULWIDE -> builder.op(value.op(), first, value.arg(1));
            case SUB32, SUB64 -> builder.op(value.op(), first, without(value.arg(1), inner, depth + 1));
            default -> builder.plus(first, without(value.arg(1), inner, depth + 1));
        };
    }
}
