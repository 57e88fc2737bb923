package wavesmith.compiler.machine.pair;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.SlotType;
import wavesmith.isa.Trait;

/**
 * The operations that have a packed form, and which of them may be done as one.
 *
 * <p>Each has a level, which is higher than that of any candidate that it depends on, and than all before the last write
 * or pinned node. So any number of pairs, each within a level, can be put in order by moving only loads and pure nodes, and none
 * across a write.
 */
final class Candidates {
    private final Function function;
    private final boolean pairsFloats;
    private final boolean pairsHalves;
    private final List<Node> operations = new ArrayList<>();
    private final List<Node> joins = new ArrayList<>();
    private int[] levels = {};
    private boolean[] isReadWhole = {};
    /** Whether an operation is better done by the instruction that narrows its result. */
    private boolean[] isMixed = {};
    /**
     * By block id, how many more vector instructions could run while the matrix unit is busy. Packed ones never do (LLVM pull
     * request 157968), so with slots to spare they only add time. Dependences are taken to leave half of the slots empty.
     */
    private int[] spareSlots = {};

    Candidates(Function function) {
        this.function = function;
        this.pairsFloats = function.target().has(Opcode.of(Opcodes.V_PK_FMA_F32));
        this.pairsHalves = function.target().has(Opcode.of(Opcodes.V_PK_FMA_F16));
        boolean hasHalves = false;
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (includes(node)) {
                    operations.add(node);
                    hasHalves |= Element.of(node) == Element.HALF;
                }
            }
        }
        if (operations.size() > 1) {
            findLevels();
        }
        if (operations.size() > 1 && hasHalves) {
            findWholePhis();
        }
    }

    /** In the order of the code. */
    List<Node> operations() {
        return operations;
    }

    /** The nodes that put values side by side, in the order of the code. */
    List<Node> joins() {
        return joins;
    }

    boolean includes(Node node) {
        return Element.packedForm(node.op()) != null
                && node.bank() == Bank.VECTOR
                && (Element.of(node) == Element.HALF ? pairsHalves : pairsFloats);
    }

    static boolean narrows(Node node) {
        return node.is(Op.F32_TO_F16) || node.isMachine(Opcodes.V_CVT_PK_BF16_F32);
    }

    int level(Node node) {
        return levels[node.id()];
    }

    /** Whether one node can stand for two. */
    boolean areAlike(Node a, Node b, Element element) {
        if (a == b || a.op() != b.op() || a.bank() != Bank.VECTOR || b.bank() != Bank.VECTOR) {
            return false;
        }
        if (a.is(Op.PHI)) {
            return a.block() == b.block() && (element == Element.FLOAT || (holdsHalf(a) && holdsHalf(b)));
        }
        return includes(a)
                && Element.of(a) == element
                && level(a) == level(b)
                && (element == Element.HALF || !areBetterApart(a, b));
    }

    private boolean areBetterApart(Node a, Node b) {
        return (isMixed[a.id()] && isMixed[b.id()]) || spareSlots[a.block().id()] > 0;
    }

    private boolean holdsHalf(Node phi) {
        return isReadWhole.length > 0 && !isReadWhole[phi.id()];
    }

    private void findLevels() {
        levels = new int[function.nodeCount()];
        isMixed = new boolean[function.nodeCount()];
        spareSlots = new int[function.blockCount()];
        int floor = 0;
        int highest = 0;
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                int level = floor;
                for (int i = 0; i < node.argCount() && !node.is(Op.PHI); i++) {
                    level = Math.max(level, levels[node.arg(i).id()]);
                }
                levels[node.id()] = includes(node) ? ++level : level;
                highest = Math.max(highest, level);
                spareSlots[block.id()] += slotsGained(node);
                // A terminator is pinned too, so no level spans two blocks.
                if (node.has(Flags.WRITES | Flags.PINNED)) {
                    floor = highest;
                } else if (node.is(Op.PACK16) || (pairsFloats && node.is(Op.TUPLE))) {
                    joins.add(node);
                } else if (node.is(Op.F32_TO_F16) && node.arg(0).uses() == 1) {
                    isMixed[node.arg(0).id()] = !function.target().has(Opcode.of(Opcodes.V_CVT_PK_F16_F32));
                }
            }
        }
    }

    private int slotsGained(Node node) {
        if (node.is(Op.MACHINE) && node.opcode().has(Trait.MATRIX)) {
            SlotType factor = node.opcode().source(0).type();
            // Products of floats and doubles take the vector unit itself.
            return factor == SlotType.F32 || factor == SlotType.F64
                    ? 0
                    : node.opcode().passes(function.target()) / 2;
        }
        boolean isArithmetic = node.op().hasSignature()
                || (node.is(Op.MACHINE) && node.opcode().isVectorAlu());
        return isArithmetic && node.bank() == Bank.VECTOR ? -1 : 0;
    }

    /** Finds the phis whose high half may matter. */
    private void findWholePhis() {
        isReadWhole = new boolean[function.nodeCount()];
        List<Node> readers = new ArrayList<>();
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (!node.is(Op.PHI)) {
                    noteReads(node, readers);
                }
            }
        }
        while (!readers.isEmpty()) {
            noteReads(readers.removeLast(), readers);
        }
    }

    private void noteReads(Node reader, List<Node> wholePhis) {
        for (int i = 0; i < reader.argCount(); i++) {
            Node value = reader.arg(i);
            if (value.is(Op.PHI) && !isReadWhole[value.id()] && !readsHalf(reader, i)) {
                isReadWhole[value.id()] = true;
                wholePhis.add(value);
            }
        }
    }

    private static boolean readsHalf(Node reader, int index) {
        return switch (reader.op()) {
            case PACK16, F16_TO_F32 -> true;
            case STORE -> index == 1 && reader.access().bytes() <= 2;
            default -> reader.op().isBetween(Op.FADD16, Op.FCMP16);
        };
    }
}
