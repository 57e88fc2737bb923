package wavesmith.compiler.legalize.operations;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Opcodes;

/**
 * Reads and writes the element of a vector that a uniform index names, with a move whose register number M0 displaces. The
 * instructions take the whole vector as their operand, until finishing cuts that down to its first register.
 */
final class IndexedMoves {
    /** Below this a chain of selects is as short, and does not need the elements side by side. */
    private static final int FEWEST_ELEMENTS = 8;

    private static final int MOST_ELEMENTS = 32;
    private static final int MOST_INSPECTED = 24;

    private final SizedBuilder code;
    private final List<Node> inspected = new ArrayList<>();

    IndexedMoves(SizedBuilder code) {
        this.code = code;
    }

    /** Whether a source operation with a variable index, on a vector of these elements, is better done so. */
    boolean suit(Node access, Node[] elements) {
        Node vector = access.arg(0);
        if (vector.type().scalar().bits() != 32
                || elements.length < FEWEST_ELEMENTS
                || elements.length > MOST_ELEMENTS) {
            return false;
        }
        int computed = 0;
        for (Node element : elements) {
            computed += element.isPlaced() ? 1 : 0;
        }
        // The scalar unit chooses among uniform elements.
        return 2 * computed > elements.length
                && !code.mayRunInWholeWave()
                && looksUniform(access.arg(access.argCount() - 1))
                && !looksUniform(vector);
    }

    Node read(Node[] elements, Node index) {
        return move(Opcodes.V_MOVRELS_B32, Type.I32, code.tuple(elements), within(index, elements));
    }

    Node write(Node[] elements, Node index, Node element) {
        Node vector = code.tuple(elements);
        return move(Opcodes.V_MOVRELD_B32, vector.type(), element, within(index, elements), vector);
    }

    private Node move(int opcodeId, Type type, Node... arguments) {
        Node move = code.machine(opcodeId, type, arguments);
        // With the whole vector among its operands, it has no effect that they do not show.
        move.clearFlags(Flags.EFFECTS);
        return move;
    }

    /** An index past the end gives poison, but must not reach another value's register. */
    private Node within(Node index, Node[] elements) {
        return code.op(Op.UMIN32, index, code.i32(elements.length - 1));
    }

    /** A wrong guess costs a loop over the values that the lanes have, and nothing worse. */
    private boolean looksUniform(Node source) {
        inspected.clear();
        inspected.add(source);
        for (int next = 0; next < inspected.size(); next++) {
            Node node = inspected.get(next);
            if (!followsArguments(node) || inspected.size() > MOST_INSPECTED) {
                return false;
            }
            for (int i = 0; i < node.argCount() && !node.intrinsic().equals("amdgcn.readfirstlane"); i++) {
                if (node.arg(i).isPlaced() && !inspected.contains(node.arg(i))) {
                    inspected.add(node.arg(i));
                }
            }
        }
        return true;
    }

    /** Whether a source node is uniform if its arguments are. */
    private boolean followsArguments(Node node) {
        return switch (node.op()) {
            case PARAM -> code.function().isKernel();
            case INPUT -> !node.detail(Input.class).isWorkitemId();
            case PHI -> node.block().isLoopHeader();
            case LOAD ->
                node.access().space() != AddressSpace.PRIVATE && node.access().space() != AddressSpace.FLAT;
            case INTRINSIC ->
                !node.intrinsic().startsWith("amdgcn.")
                        || node.intrinsic().startsWith("amdgcn.workgroup.id")
                        || node.intrinsic().equals("amdgcn.readfirstlane");
            default -> !node.has(Flags.EFFECTS);
        };
    }
}
