package wavesmith.compiler.analysis;

import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/** How a dword is made into a pair, which decides the kind of overflow that must be ruled out in it. */
public enum Extension {
    NONE,
    ZERO,
    SIGN;

    /** How a node extends its first argument. */
    public static Extension of(Node node) {
        if (!node.is(Op.TUPLE) || node.argCount() != 2 || node.type().dwords() != 2) {
            return NONE;
        }
        Node high = node.arg(1);
        if (high.is(Op.ASHR32) && high.arg(0) == node.arg(0) && high.arg(1).isConstant(31)) {
            return SIGN;
        }
        return high.isConstant(0) ? ZERO : NONE;
    }

    public Node apply(Builder builder, Node value) {
        return switch (this) {
            case NONE -> value;
            case ZERO -> builder.tuple(value, builder.i32(0));
            case SIGN -> builder.tuple(value, builder.op(Op.ASHR32, value, builder.i32(31)));
        };
    }
}
