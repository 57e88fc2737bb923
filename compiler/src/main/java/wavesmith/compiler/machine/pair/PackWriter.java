package wavesmith.compiler.machine.pair;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.machine.operands.BankedBuilder;

/**
 * Replaces each pack's two nodes with one. Its operands are joined and its results parted in the plainest way, since selection
 * folds both into the instructions.
 */
final class PackWriter {
    private final BankedBuilder builder;
    /** By the id of a value, its last join with another. */
    private final @Nullable Node[] joins;

    private PackWriter(Function function) {

        this.builder = new BankedBuilder(function);
        this.joins = new Node[function.nodeCount()];
    }

    static void write(Function function, List<Pairs.Pack> packs) {
        PackWriter writer = new PackWriter(function);
        boolean[] isChanged = new boolean[function.blockCount()];
        Node[] results = new Node[2 * packs.size()];
        for (int i = 0; i < packs.size(); i++) {
            Pairs.Pack pack = packs.get(i);
            isChanged[pack.low().block().id()] = true;
            Node packed = pack.low().is(Op.PHI) ? writer.phi(pack) : writer.operation(pack);
            packed.addFlags((pack.low().flags() | pack.high().flags()) & Flags.DIVERGENT);
            results[2 * i] = writer.part(packed, 0);
            results[2 * i + 1] = writer.part(packed, 1);
        }
        for (int i = 0; i < packs.size(); i++) {
            packs.get(i).low().replaceWith(results[2 * i]);
            packs.get(i).high().replaceWith(results[2 * i + 1]);
        }
        boolean[] isInOrder = new boolean[function.nodeCount()];
        for (Block block : function.blocks()) {
            if (isChanged[block.id()]) {
                restoreOrder(block, isInOrder);
            }
        }
    }

    private Node operation(Pairs.Pack pack) {
        Node low = pack.low();
        builder.before(pack.high());
        Node[] operands = new Node[low.argCount()];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = join(low.arg(i), pack.high().arg(i), pack.element());
        }
        Node packed = builder.op(Objects.requireNonNull(Element.packedForm(low.op())), operands);
        packed.addFlags(low.flags() & pack.high().flags() & Flags.PROMISES);
        return packed;
    }

    private Node phi(Pairs.Pack pack) {
        Block block = pack.low().block();
        Node[] incoming = new Node[pack.low().argCount()];
        for (int i = 0; i < incoming.length; i++) {
            builder.before(block.predecessor(i).terminator());
            incoming[i] = newJoin(pack.low().arg(i), pack.high().arg(i), Element.HALF);
        }
        return BankedBuilder.inBank(Bank.VECTOR, builder.phi(block, Type.I32, incoming));
    }

    private Node part(Node packed, int index) {
        builder.after(packed);
        Node part = packed.type().dwords() == 2
                ? builder.extract(packed, index, 1)
                : index == 0 ? packed : builder.op(Op.LSHR32, packed, builder.i32(16));
        part.addFlags(packed.flags() & Flags.DIVERGENT);
        return part;
    }

    private Node join(Node low, Node high, Element element) {

        Node last = joins[low.id()];
        if (last != null
                && last.is(element == Element.HALF ? Op.PACK16 : Op.TUPLE)
                && last.block() == builder.block()
                && last.arg(0) == low
                && last.arg(1) == high) {
            return last;
        }
        Node join = newJoin(low, high, element);
        joins[low.id()] = join;
        return join;
    }

    private Node newJoin(Node low, Node high, Element element) {
        if (element == Element.FLOAT) {
            return builder.tuple(low, high);
        }
        return low.isPlaced() || high.isPlaced()
                ? builder.op(Op.PACK16, low, high)
                : builder.i32((low.immediate() & 0xffff) | high.immediate() << 16);
    }

    /** Moves up, to just before its first user, whatever now comes after it. */
    private static void restoreOrder(Block block, boolean[] isInOrder) {
        List<Node> path = new ArrayList<>();
        Node first = block.afterPhis();
        for (Node node = block.first(); node != null && node != first; node = node.next()) {
            isInOrder[node.id()] = true;
        }
        for (Node node = first; node != null; node = node.next()) {
            path.add(node);
            while (!path.isEmpty()) {
                Node late = lateArgument(path.getLast(), block, isInOrder);
                if (late != null) {
                    path.add(late);
                } else {
                    moveBefore(node, path.removeLast(), isInOrder);
                }
            }
        }
    }

    private static @Nullable Node lateArgument(Node node, Block block, boolean[] isInOrder) {
        for (int i = 0; i < node.argCount(); i++) {
            Node argument = node.arg(i);
            if (argument.isPlaced() && argument.block() == block && !isInOrder[argument.id()]) {
                return argument;
            }
        }
        return null;
    }

    /** A node takes its further results along. */
    private static void moveBefore(Node position, Node node, boolean[] isInOrder) {
        Node moved = isInOrder[node.id()] ? null : node;
        isInOrder[node.id()] = true;
        while (moved != null && moved != position) {
            Node next = moved.next();
            position.block().insertBefore(position, moved);
            isInOrder[moved.id()] = true;
            moved = next != null && next.is(Op.RESULT) ? next : null;
        }
    }
}
