package wavesmith.compiler.read;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Type;

/** How to make the nodes of one instruction again, from other operands and in any function of the module. */
final class Recipe {
    /** The most operands and steps together. */
    private static final int MAX_VALUES = 32;

    /** One node, whose arguments are positions among the operands and then the steps. */
    private record Step(
            Op op,
            Type type,
            long immediate,
            int flags,
            @Nullable Detail detail,
            int[] arguments) {}

    private final Type[] operandTypes;
    private final Step[] steps;

    private Recipe(Type[] operandTypes, Step[] steps) {
        this.operandTypes = operandTypes;
        this.steps = steps;
    }

    /** Writes down recipes, one at a time. */
    static final class Writer {
        private final Node[] values = new Node[MAX_VALUES];
        private final Step[] steps = new Step[MAX_VALUES];
        private int count;
        private boolean hasGlobal;

        /** The recipe for the nodes from {@code first} to the end of its block, or null if they can have none. */
        @Nullable
        Recipe write(Wording wording, Node first) {
            Type[] types = new Type[wording.operandCount()];
            count = 0;
            hasGlobal = false;
            for (int i = 0; i < types.length; i++) {
                // Where two operands are the same, it does not show which of them an argument stands for.
                if (count == MAX_VALUES || find(wording.operands()[i]) >= 0) {
                    return null;
                }
                types[i] = wording.operands()[i].type();
                values[count++] = wording.operands()[i];
            }
            for (Node node = first; node != null; node = node.next()) {
                if (add(node) < 0) {
                    return null;
                }
            }
            Step[] written = new Step[count - types.length];
            System.arraycopy(steps, types.length, written, 0, written.length);
            return new Recipe(types, written);
        }

        private int find(Node value) {
            int position = count - 1;
            while (position >= 0 && values[position] != value) {
                position--;
            }
            return position;
        }

        /** Adds a step after those of its constants, and gives its position or -1. */
        private int add(Node node) {
            int[] arguments = new int[node.argCount()];
            for (int i = 0; i < arguments.length; i++) {
                Node argument = node.arg(i);
                int known = find(argument);
                arguments[i] = known < 0 && argument.op().isFloating() ? add(argument) : known;
                if (arguments[i] < 0) {
                    return -1;
                }
            }
            // Variables are laid out in the order in which the text names them, not in that of the arguments.
            if (count == MAX_VALUES || node.is(Op.NONE) || (node.is(Op.GLOBAL) && hasGlobal)) {
                return -1;
            }
            hasGlobal |= node.is(Op.GLOBAL);
            steps[count] = new Step(node.op(), node.type(), node.immediate(), node.flags(), node.detail(), arguments);
            values[count] = node;
            return count++;
        }
    }

    boolean takesOperandsOf(Wording wording) {
        for (int i = 0; i < operandTypes.length; i++) {
            if (!operandTypes[i].equals(wording.operands()[i].type())) {
                return false;
            }
        }
        return true;
    }

    /** Puts each node after the operands in their array, and gives the last. */
    Node follow(Node[] values, Builder builder) {
        int count = operandTypes.length;
        for (Step step : steps) {
            values[count++] = step.op == Op.CONST
                    ? builder.function().constant(step.type, step.immediate)
                    : make(step, values, builder);
        }
        return values[count - 1];
    }

    private static Node make(Step step, Node[] values, Builder builder) {
        Node[] arguments = new Node[step.arguments.length];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = values[step.arguments[i]];
        }
        return step.op.isFloating() ? floating(step, builder.function(), arguments) : placed(step, builder, arguments);
    }

    private static Node placed(Step step, Builder builder, Node[] arguments) {
        Node node = builder.add(step.op, step.type, step.immediate, arguments);
        // Masks are equal only to themselves, and the code must not depend on how an instruction was read.
        node.setDetail(
                step.detail instanceof Detail.Indices mask
                        ? new Detail.Indices(mask.values().clone())
                        : step.detail);
        node.setFlags(step.flags);
        return node;
    }

    private static Node floating(Step step, Function function, Node[] arguments) {
        if (step.detail instanceof Symbol symbol) {
            return function.global(step.type, symbol, step.immediate);
        }
        return step.op == Op.UNDEF ? function.undef(step.type) : function.aggregate(step.type, arguments);
    }
}
