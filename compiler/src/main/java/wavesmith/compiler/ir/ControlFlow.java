package wavesmith.compiler.ir;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Drops unreachable blocks, finds dominators and natural loops, and puts the blocks in order.
 *
 * <p>In a reducible graph the order is topological apart from back edges, each loop is consecutive, and so is each
 * block with the blocks of its loop that it dominates. Dominators follow Cooper, Harvey and Kennedy, "A Simple, Fast
 * Dominance Algorithm".
 */
public final class ControlFlow {
    private final Function function;
    private final List<Block> blocks;
    private int[] dominators = {};

    private ControlFlow(Function function) {
        this.function = function;
        this.blocks = function.blocks();
    }

    /** Does nothing if no edge has changed since the last time. */
    public static void analyse(Function function) {
        if (!function.isAnalysed()) {
            ControlFlow analysis = new ControlFlow(function);
            analysis.sortInReversePostorder();
            analysis.findDominators();
            analysis.findLoops();
            analysis.sortCompactly();
            function.setAnalysed();
        }
    }

    /** Whether every cycle of an analysed function has a single entry. */
    public static boolean isReducible(Function function) {
        for (Block block : function.blocks()) {
            for (Block successor : block.successors()) {
                if (successor.index() <= block.index() && !successor.dominates(block)) {
                    return false;
                }
            }
        }
        return true;
    }

    private void sortInReversePostorder() {
        int[] visitedEdges = new int[function.blockCount()];
        Arrays.fill(visitedEdges, -1);
        List<Block> postorder = new ArrayList<>(blocks.size());
        List<Block> path = new ArrayList<>();
        path.add(function.entry());
        visitedEdges[function.entry().id()] = 0;
        while (!path.isEmpty()) {
            Block block = path.getLast();
            int remaining = block.successors().size() - visitedEdges[block.id()]++;
            if (remaining == 0) {
                postorder.add(path.removeLast());
            } else if (visitedEdges[block.successor(remaining - 1).id()] < 0) {
                visitedEdges[block.successor(remaining - 1).id()] = 0;
                path.add(block.successor(remaining - 1));
            }
        }
        for (Block block : blocks) {
            if (visitedEdges[block.id()] < 0) {
                discard(block);
            }
        }
        setOrder(postorder.reversed());
    }

    private static void discard(Block block) {
        while (!block.successors().isEmpty()) {
            block.removeSuccessor(block.successors().size() - 1);
        }
        for (Node node = block.last(); node != null; node = block.last()) {
            node.remove();
        }
    }

    private void setOrder(List<Block> order) {
        blocks.clear();
        for (Block block : order) {
            block.setIndex(blocks.size());
            blocks.add(block);
        }
    }

    /** The forward edges alone decide the dominators of a reducible graph, and in one round. */
    private void findDominators() {
        dominators = new int[blocks.size()];
        Arrays.fill(dominators, 1, dominators.length, -1);
        followForwardEdges();
        recordDominance();
        if (!isReducible(function)) {
            dominators = IrreducibleDominators.of(blocks);
            recordDominance();
        }
    }

    private void followForwardEdges() {
        int[] climbedFor = new int[blocks.size()];
        for (int i = 1; i < dominators.length; i++) {
            int common = -1;
            List<Block> predecessors = blocks.get(i).predecessors();
            for (int edge = 0; edge < predecessors.size(); edge++) {
                int source = predecessors.get(edge).index();
                if (dominators[source] >= 0) {
                    common = common < 0 ? source : intersect(common, source, climbedFor, i);
                }
            }
            dominators[i] = common;
        }
    }

    private void recordDominance() {
        int[] sizes = subtreeSizes(dominators);
        int[] starts = new int[sizes.length];
        int[] used = new int[sizes.length];
        blocks.getFirst().setDominance(null, 0, sizes[0]);
        for (int i = 1; i < sizes.length; i++) {
            int parent = dominators[i];
            starts[i] = starts[parent] + 1 + used[parent];
            used[parent] += sizes[i];
            blocks.get(i).setDominance(blocks.get(parent), starts[i], starts[i] + sizes[i]);
        }
    }

    /** The climb stops at a block that an earlier predecessor of the same join has passed, so wide joins stay cheap. */
    private int intersect(int common, int predecessor, int[] climbedFor, int join) {
        int a = common;
        int b = predecessor;
        while (a != b && (a > b || climbedFor[b] != join)) {
            if (a > b) {
                climbedFor[a] = join;
                a = dominators[a];
            } else {
                climbedFor[b] = join;
                b = dominators[b];
            }
        }
        return a;
    }

    /** The sizes of the subtrees of a tree in which each parent has a lower number than its children. */
    private static int[] subtreeSizes(int[] parents) {
        int[] sizes = new int[parents.length];
        for (int i = parents.length - 1; i > 0; i--) {
            sizes[parents[i]] += ++sizes[i];
        }
        sizes[0]++;
        return sizes;
    }

    /** Walks back from the back edges, inner loops first, and steps over each loop that is already known. */
    private void findLoops() {
        for (Block block : blocks) {
            block.setLoop(null);
        }
        List<Block> work = new ArrayList<>();
        // By header: that of a loop around its own, or itself. The paths are halved as they are followed.
        int[] outerHeaders = new int[blocks.size()];
        for (Block header : blocks.reversed()) {
            for (Block predecessor : header.predecessors()) {
                if (header.dominates(predecessor)) {
                    work.add(predecessor);
                }
            }
            if (!work.isEmpty()) {
                header.setLoop(new Loop(header));
                outerHeaders[header.index()] = header.index();
                collect(Objects.requireNonNull(header.loop()), work, outerHeaders);
            }
        }
        for (Block block : blocks) {
            Loop loop = block.loop();
            if (loop != null && loop.header() == block) {
                loop.settle();
            }
        }
    }

    private void collect(Loop loop, List<Block> work, int[] outerHeaders) {
        while (!work.isEmpty()) {
            Block block = work.removeLast();
            Loop inner = block.loop();
            if (inner == null) {
                block.setLoop(loop);
                work.addAll(block.predecessors());
                continue;
            }
            int outermost = inner.header().index();
            while (outerHeaders[outermost] != outermost) {
                outerHeaders[outermost] = outerHeaders[outerHeaders[outermost]];
                outermost = outerHeaders[outermost];
            }
            inner = Objects.requireNonNull(blocks.get(outermost).loop());
            if (inner != loop) {
                inner.setParent(loop);
                outerHeaders[outermost] = loop.header().index();
                work.addAll(inner.header().predecessors());
            }
        }
    }

    /** Orders by a preorder of the dominator tree, in which a block that leaves loops hangs from the outermost's header. */
    private void sortCompactly() {
        int count = blocks.size();
        int[] parents = new int[count];
        boolean[] followsLoop = new boolean[count];
        for (int i = 1; i < count; i++) {
            parents[i] = dominators[i];
            Loop around = blocks.get(i).loop();
            if (around != null && blocks.get(i).isLoopHeader()) {
                around = around.parent();
            }
            for (Loop left = blocks.get(parents[i]).loop(); left != null && left != around; left = left.parent()) {
                parents[i] = left.header().index();
                followsLoop[i] = true;
            }
        }
        int[] sizes = subtreeSizes(parents);
        int[] afterLoop = new int[count];
        for (int i = 1; i < count; i++) {
            afterLoop[parents[i]] += followsLoop[i] ? sizes[i] : 0;
        }
        int[] nextInside = new int[count];
        int[] nextAfter = new int[count];
        Block[] order = new Block[count];
        for (int i = 0; i < count; i++) {
            int[] cursor = followsLoop[i] ? nextAfter : nextInside;
            int position = cursor[parents[i]];
            cursor[parents[i]] += sizes[i];
            nextInside[i] = position + 1;
            nextAfter[i] = position + sizes[i] - afterLoop[i];
            order[position] = blocks.get(i);
            if (order[position].isLoopHeader()) {
                Objects.requireNonNull(order[position].loop()).setEnd(nextAfter[i]);
            }
        }
        setOrder(Arrays.asList(order));
    }
}
