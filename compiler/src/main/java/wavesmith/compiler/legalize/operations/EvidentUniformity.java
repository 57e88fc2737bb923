package wavesmith.compiler.legalize.operations;

import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/** Tells from a short look that a sized value is the same in all lanes, before there is an analysis to ask. */
public final class EvidentUniformity {
    private static final int DEPTH = 6;

    private EvidentUniformity() {}

    public static boolean holds(Node value) {
        return holds(value, DEPTH);
    }

    private static boolean holds(Node value, int depth) {
        if (value.is(Op.READFIRSTLANE)) {
            return true;
        }
        boolean followsArguments = switch (value.op()) {
            case TUPLE, EXTRACT -> true;
            case LOAD -> value.access().space() == AddressSpace.CONSTANT;
            default -> value.op().hasSignature();
        };
        if (!followsArguments) {
            return value.isConstant()
                    || value.is(Op.ADDRESS)
                    || (value.detail() instanceof Input input && !input.isWorkitemId());
        }
        for (int i = 0; i < value.argCount(); i++) {
            if (depth == 0 || !holds(value.arg(i), depth - 1)) {
                return false;
            }
        }
        return true;
    }
}
