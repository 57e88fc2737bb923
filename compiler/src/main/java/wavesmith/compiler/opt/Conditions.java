package wavesmith.compiler.opt;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Arithmetic;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;

/**
 * Keeps truth values as bools. C and OpenCL pass them around as integers that are 0, 1 or -1, lane by lane in vectors, and
 * write the lesser or greater of two numbers as a choice.
 */
final class Conditions {
    private final Builder builder;
    private final Function function;

    Conditions(Builder builder) {
        this.builder = builder;
        this.function = builder.function();
    }

    /** A constant, or the one that fills all lanes of a vector; else null. */
    static @Nullable Node splatted(Node value) {
        if (!value.is(Op.AGGREGATE) || !value.type().isVector()) {
            return value.isConstant() ? value : null;
        }
        for (int i = 1; i < value.argCount(); i++) {
            if (value.arg(i) != value.arg(0)) {
                return null;
            }
        }
        return value.arg(0).isConstant() ? value.arg(0) : null;
    }

    private Node splat(Type type, boolean value) {
        Node[] lanes = new Node[type.lanes()];
        Arrays.fill(lanes, builder.bool(value));
        return type.isVector() ? function.aggregate(type, lanes) : lanes[0];
    }

    private static boolean isExtendedBool(Node value) {
        return (value.is(Op.ZEXT) || value.is(Op.SEXT))
                && value.arg(0).type().scalar().isBool();
    }

    Node comparison(Node node) {
        Node extended = node.arg(0);
        Node bound = splatted(node.arg(1));
        if (bound == null || !isExtendedBool(extended)) {
            return node;
        }
        boolean ifTrue = Arithmetic.compares(node.immediate(), extended.is(Op.SEXT) ? -1 : 1, bound.signedValue());
        boolean ifFalse = Arithmetic.compares(node.immediate(), 0, bound.signedValue());
        if (ifTrue == ifFalse) {
            return splat(node.type(), ifTrue);
        }
        return ifTrue
                ? extended.arg(0)
                : builder.add(Op.XOR, node.type(), 0, extended.arg(0), splat(node.type(), true));
    }

    Node arithmetic(Node node) {
        Node left = node.arg(0);
        Node right = node.arg(1);
        Node constant = splatted(left);
        if (node.is(Op.SUB) && constant != null && constant.isConstant(0) && isExtendedBool(right)) {
            return builder.add(right.is(Op.ZEXT) ? Op.SEXT : Op.ZEXT, node.type(), 0, right.arg(0));
        }
        if (!isExtendedBool(left)) {
            return node.is(Op.XOR) ? blend(node) : node;
        }
        if ((node.is(Op.AND) || node.is(Op.OR) || node.is(Op.XOR)) && isExtendedBool(right) && left.is(right.op())) {
            Node both = builder.add(node.op(), left.arg(0).type(), 0, left.arg(0), right.arg(0));
            return builder.add(left.op(), node.type(), 0, both);
        }
        return node.is(Op.ASHR) && left.is(Op.SEXT) ? left : node;
    }

    /** (a ^ b) & mask ^ a takes b where the mask is set. */
    private Node blend(Node node) {
        for (int order = 0; order < 8; order++) {
            Node masked = node.arg(order & 1);
            Node kept = node.arg(~order & 1);
            if (masked.is(Op.AND)) {
                Node mask = masked.arg(order >> 1 & 1);
                Node both = masked.arg(~order >> 1 & 1);
                if (mask.is(Op.SEXT) && isExtendedBool(mask) && both.is(Op.XOR) && isSame(both.arg(order >> 2), kept)) {
                    return builder.add(Op.SELECT, node.type(), 0, mask.arg(0), both.arg(1 - (order >> 2)), kept);
                }
            }
        }
        return node;
    }

    Node select(Node node) {
        Node condition = node.arg(0);
        Node ifTrue = node.arg(1);
        Node ifFalse = node.arg(2);
        Node known = splatted(condition);
        if (known != null || ifTrue == ifFalse) {
            return known != null && known.isConstant(0) ? ifFalse : ifTrue;
        }
        Node mask = condition.is(Op.XOR) ? splatted(condition.arg(1)) : null;
        if (mask != null && mask.isConstant(1)) {
            Node swapped = builder.add(Op.SELECT, node.type(), 0, condition.arg(0), ifFalse, ifTrue);
            swapped.addFlags(node.flags());
            return swapped;
        }
        return condition.is(Op.ICMP) && node.type().scalar().isInteger() ? extreme(node, condition) : node;
    }

    private static boolean isSame(Node first, Node second) {
        return first == second || (splatted(first) != null && splatted(first) == splatted(second));
    }

    private Node extreme(Node node, Node test) {
        boolean isStraight = test.arg(0) == node.arg(1) && isSame(test.arg(1), node.arg(2));
        boolean isCrossed = test.arg(0) == node.arg(2) && isSame(test.arg(1), node.arg(1));
        if (!(isStraight || isCrossed)
                || Predicate.isEquality(test.immediate())
                || node.type().scalar().isBool()) {
            return node;
        }
        boolean isLesser = ((test.immediate() & Predicate.LESS) != 0) == isStraight;
        String name = (Predicate.isSigned(test.immediate()) ? "llvm.s" : "llvm.u") + (isLesser ? "min" : "max");
        Function intrinsic = new Function(name, node.location(), function.target());
        return builder.withDetail(Op.INTRINSIC, node.type(), intrinsic, node.arg(1), node.arg(2));
    }
}
