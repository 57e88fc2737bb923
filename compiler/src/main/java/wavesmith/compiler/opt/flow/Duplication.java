package wavesmith.compiler.opt.flow;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.OutsideUses;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Edges;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Variables;

/**
 * Gives an edge its own copy of the blocks that it leads into, which is all that rotating and threading do. A
 * copy keeps every branch of its original, so it is right whatever the reason for making it; folding then reaps the gain.
 *
 * <p>Values that cross the border of such a region are first put in {@link Variables}, and return to SSA form at the end.
 */
public final class Duplication {
    /** A copy of a region for the edge from {@code source} to the region's first block. */
    private record Request(Block source, List<Block> region) {}

    private final Function function;
    private final Builder builder;
    private final Variables variables;
    private final List<Request> requests = new ArrayList<>();

    /** Each block that is copied is one of its own, as {@link OutsideUses} takes them. */
    private final int[] regions;

    public Duplication(Function function) {
        this.function = function;
        this.builder = new Builder(function);
        this.variables = new Variables(builder);
        this.regions = new int[function.blocks().size()];
    }

    /** Asks for a copy of blocks that come in the function's order. */
    public void request(Block source, List<Block> region) {
        requests.add(new Request(source, region));
        for (Block block : region) {
            regions[block.index()] = block.index() + 1;
        }
    }

    /** Whether some lanes may run a copy of a block: nothing in it depends on which of them run together. */
    public static boolean isSeparable(Block block) {
        for (Node node = block.first(); node != null && node != block.last(); node = node.next()) {
            boolean isShared = node.has(Flags.CONVERGENT | Flags.PINNED) && !node.marksLifetime();
            if (isShared || node.is(Op.INLINE_ASM)) {
                return false;
            }
        }
        return true;
    }

    /** Makes the copies, and gives whether there were any. */
    public boolean finish() {
        if (requests.isEmpty()) {
            return false;
        }
        demotePhis();
        demoteValues();
        for (Request request : requests) {
            copy(request.source, request.region);
        }
        variables.resolve();
        return true;
    }

    private boolean isCopied(Block block) {
        return regions[block.index()] != OutsideUses.NONE;
    }

    private void demotePhis() {
        for (Block block : function.blocks()) {
            boolean isTouched = isCopied(block);
            for (Block predecessor : block.predecessors()) {
                isTouched |= isCopied(predecessor);
            }
            for (Node phi : isTouched ? Edges.phis(block) : List.<Node>of()) {
                Variables.Cell cell = variables.add(phi.type());
                for (int i = 0; i < phi.argCount(); i++) {
                    builder.before(block.predecessor(i).terminator());
                    variables.write(cell, phi.arg(i));
                }
                builder.after(phi);
                phi.replaceWith(variables.read(cell));
            }
        }
    }

    /** Afterwards a value of a region is used in its own block alone, so each block can be copied by itself. */
    private void demoteValues() {
        Variables.@Nullable Cell[] cells = new Variables.Cell[function.nodeCount()];
        for (OutsideUses.Use use : OutsideUses.of(function, regions)) {
            Variables.Cell cell = cellOf(use.value(), cells);
            builder.before(use.position());
            use.user().setArg(use.argument(), variables.read(cell));
        }
    }

    private Variables.Cell cellOf(Node value, Variables.@Nullable Cell[] cells) {
        Variables.Cell cell = cells[value.id()];
        if (cell == null) {
            cell = variables.add(value.type());
            cells[value.id()] = cell;
            builder.after(value);
            variables.write(cell, value);
        }
        return cell;
    }

    private void copy(Block source, List<Block> region) {
        Block first = region.getFirst();
        Map<Block, Block> copies = new HashMap<>();
        for (Block block : region) {
            copies.put(block, copyNodes(block));
        }

        for (Block block : region) {
            Block copy = Objects.requireNonNull(copies.get(block));
            for (Block successor : block.successors()) {
                copy.addSuccessor(successor == first ? first : copies.getOrDefault(successor, successor));
            }
        }
        source.redirectSuccessor(source.successors().indexOf(first), Objects.requireNonNull(copies.get(first)));
    }

    private Block copyNodes(Block block) {
        Block copy = function.newBlock();
        Map<Node, Node> twins = new HashMap<>();
        for (Node node = block.first(); node != null; node = node.next()) {
            Node[] arguments = node.args();
            for (int i = 0; i < arguments.length; i++) {
                arguments[i] = twins.getOrDefault(arguments[i], arguments[i]);
            }
            Node twin = function.newNode(node.op(), node.type(), node.location(), arguments);
            twin.copyPayload(node);
            copy.append(twin);
            twins.put(node, twin);
            variables.adopt(twin);
        }
        return copy;
    }
}
