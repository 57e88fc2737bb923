package wavesmith.compiler.machine.regalloc.check;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Opcodes;

/** The data flow of a function as it was before an allocation. */
final class Original {
    private final Function function;
    private final Node[][] arguments;
    private final Map<Node, Block> blocksOfPhis = new HashMap<>();

    Original(Function function) {
        this.function = function;
        this.arguments = new Node[function.nodeCount()][];
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                arguments[node.id()] = node.args();
                if (node.is(Op.PHI)) {
                    blocksOfPhis.put(node, block);
                }
            }
        }
    }

    boolean has(Node node) {
        return node.id() < arguments.length && arguments[node.id()] != null;
    }

    /** For a node that the allocator made, this is the argument that it has now. */
    Node argument(Node node, int index) {
        return has(node) ? arguments[node.id()][index] : node.arg(index);
    }

    boolean isPhiOf(Node node, Block block) {
        return blocksOfPhis.get(node) == block;
    }

    /** Whether all that flows through phis into a meaning is one constant. */
    boolean isAlways(Meaning meaning, Meaning.Constant constant) {
        Set<Meaning> seen = new HashSet<>(List.of(constant, new Meaning.Undefined()));
        Deque<Meaning> work = new ArrayDeque<>(List.of(meaning));
        while (!work.isEmpty()) {
            Meaning next = work.pop();
            if (!seen.add(next)) {
                continue;
            }
            if (!(next instanceof Meaning.Defined(Node phi, int dword) && blocksOfPhis.containsKey(phi))) {
                return false;
            }
            for (Node incoming : arguments[phi.id()]) {
                work.push(meaning(incoming, dword));
            }
        }
        return true;
    }

    Meaning meaning(Node value, int index) {
        Node node = value;
        int dword = index;
        while (true) {
            if (node.is(Op.TUPLE)) {
                int part = 0;
                for (; dword >= function.width(argument(node, part)); part++) {
                    dword -= function.width(argument(node, part));
                }
                node = argument(node, part);
            } else if (node.is(Op.EXTRACT) || node.is(Op.COPY) || (!has(node) && node.isMachine(Opcodes.S_MOV_B64))) {
                dword += (int) node.immediate();
                node = argument(node, 0);
            } else {
                return leaf(node, dword);
            }
        }
    }

    private static Meaning leaf(Node node, int dword) {
        return switch (node.op()) {
            case CONST ->
                new Meaning.Constant(
                        (int) (node.type().isBool() ? -node.immediate() : node.immediate() >>> (32 * dword)));
            case UNDEF -> new Meaning.Undefined();
            case REGISTER -> new Meaning.Reserved(node.register(), dword);
            default -> new Meaning.Defined(node, dword);
        };
    }
}
