package wavesmith.compiler.opt.loop;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Evaluator;
import wavesmith.compiler.analysis.Loops;
import wavesmith.compiler.analysis.OutsideUses;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Edges;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variables;

/**
 * Rebuilds loops from copies of their iterations, in time linear in what it makes. The old loop serves as the pattern, and is
 * left unreachable. Constants are folded on the way, and what they rule out is never copied.
 */
final class LoopCopier {
    private final Function function;
    private final Builder builder;
    private final Variables variables;

    /** By a node's id: the variable that carries its value out of its loop. */
    private final Variables.@Nullable Cell[] cells;

    private boolean hasCells;

    /** By a node's id: what stands for it in the iteration at hand. */
    private final @Nullable Node[] twins;

    /** The same by a block's index. */
    private final @Nullable Block[] twinBlocks;

    private Loop loop;
    private List<Block> blocks = List.of();
    private List<Node> phis = List.of();

    /** What the header's phis are in the next iteration. */
    private List<Node> state = List.of();

    /** Where the next iteration goes: a block without a terminator, or null if there can be none. */
    private @Nullable Block open;

    /** Makes what takes a loop's place, from the end of its preheader on. It leaves no block without a terminator. */
    @FunctionalInterface
    interface Recipe {
        void follow(LoopCopier copier);
    }

    @FunctionalInterface
    interface Planner {
        /** Null for a loop that is to stay. */
        @Nullable
        Recipe plan(Loop loop);
    }

    /** Rebuilds the innermost loops that have a recipe, and gives whether there were any. Control flow must be in normal form. */
    static boolean rebuild(Function function, Planner planner) {
        List<Loop> loops = new ArrayList<>();
        List<Recipe> recipes = new ArrayList<>();
        for (Loop loop : Loops.innerFirst(function)) {
            Recipe recipe = loops.isEmpty() || !loop.contains(loops.getLast().header()) ? planner.plan(loop) : null;
            if (recipe != null) {
                loops.add(loop);
                recipes.add(recipe);
            }
        }
        if (loops.isEmpty()) {
            return false;
        }
        LoopCopier copier = new LoopCopier(function, loops);
        for (int i = 0; i < loops.size(); i++) {
            copier.start(loops.get(i));
            recipes.get(i).follow(copier);
        }
        ControlFlow.analyse(function);
        if (copier.hasCells) {
            copier.variables.resolve();
        }
        return true;
    }

    private LoopCopier(Function function, List<Loop> loops) {
        this.function = function;
        builder = new Builder(function);
        variables = new Variables(builder);
        loop = loops.getFirst();
        cells = new Variables.Cell[function.nodeCount()];
        carryValuesOut(loops);
        twins = new Node[function.nodeCount()];
        twinBlocks = new Block[function.blocks().size()];
    }

    /** Afterwards a loop's values are used outside it only by the phis of its exits, on the edges from it. */
    private void carryValuesOut(List<Loop> loops) {
        @Nullable Loop[] owners = new Loop[function.blocks().size()];
        int[] regions = new int[owners.length];
        for (Loop each : loops) {
            Arrays.fill(owners, each.header().index(), each.end(), each);
            Arrays.fill(regions, each.header().index(), each.end(), each.end());
        }
        for (OutsideUses.Use use : OutsideUses.of(function, regions)) {
            // What is invariant in a later loop stays so.
            Loop later = owners[use.position().block().index()];
            builder.before(later == null ? use.position() : later.preheader().terminator());
            use.user().setArg(use.argument(), variables.read(cellOf(use.value())));
        }
    }

    private Variables.Cell cellOf(Node value) {
        Variables.Cell cell = cells[value.id()];
        if (cell == null) {
            cell = variables.add(value.type());
            cells[value.id()] = cell;
            hasCells = true;
        }
        return cell;
    }

    /** Cuts a loop off, and goes to the end of its preheader. */
    private void start(Loop next) {
        loop = next;
        blocks = Loops.blocksOf(loop);
        phis = Edges.phis(loop.header());
        Block preheader = loop.preheader();
        List<Node> entering = Edges.incoming(loop.header(), preheader);
        builder.setLocation(preheader.terminator().location());
        preheader.terminator().remove();
        preheader.removeSuccessor(0);
        resume(preheader, entering);
    }

    /** Goes to the end of a block without a terminator, where the header's phis have these values. */
    void resume(Block block, List<Node> values) {
        open = block;
        state = values;
    }

    boolean canContinue() {
        return open != null;
    }

    List<Node> state() {
        return state;
    }

    /** What a phi of the header is in the next iteration. */
    Node startOf(Node phi) {
        return state.get(phis.indexOf(phi));
    }

    /** Gives a phi of the header another value in the next iteration, and gives what it would have had. */
    Node exchange(Node phi, Node value) {
        return state.set(phis.indexOf(phi), value);
    }

    /** At the end of what has been made. */
    Builder builder() {
        builder.atEnd(Objects.requireNonNull(open));
        return builder;
    }

    /** What stands for a value of the loop in the latest iteration. */
    Node twin(Node value) {
        Node twin = value.id() < twins.length && loop.defines(value) ? twins[value.id()] : null;
        return twin == null ? value : twin;
    }

    /** Lets another value stand for one of the latest iteration from here on. */
    void rebind(Node value, Node twin) {
        bind(value, twin, Objects.requireNonNull(open));
    }

    private void bind(Node value, Node twin, Block block) {
        twins[value.id()] = twin;
        Variables.Cell cell = value.id() < cells.length ? cells[value.id()] : null;
        if (cell != null) {
            builder.atEnd(block);
            variables.write(cell, twin);
        }
    }

    /** Starts a new loop, and gives its header, whose phis become the state. */
    Block openLoop() {
        Block header = function.newBlock();
        builder().jump(header);
        builder.atEnd(header);
        List<Node> merged = new ArrayList<>();
        for (Node value : state) {
            merged.add(builder.add(Op.PHI, value.type(), 0, value));
        }
        resume(header, merged);
        return header;
    }

    /** Adds the whole loop. */
    void copyLoop(Outcomes outcomes, UnrollRequest request) {
        Block header = openLoop();
        iterate(outcomes);
        closeLoop(header, request);
    }

    /** Goes back to the start of a new loop. */
    void closeLoop(Block header, UnrollRequest request) {
        Block latch = open;
        if (latch == null) {
            return;
        }
        if (latch.first() == null && latch != header && latch.predecessors().size() == 1) {
            // A loop that tests at its bottom still does.
            latch = latch.predecessor(0);
            latch.redirectSuccessor(latch.successors().indexOf(open), header);
        } else {
            builder().jump(header);
        }
        request.attachTo(latch);
        Edges.extendPhis(header, state);
        open = null;
    }

    /** Between an iteration's body and its last branch, goes back to the start of a new loop if a condition holds. */
    void repeatWhile(Node condition, Block header) {
        Block after = function.newBlock();
        builder().branch(condition, header, after);
        UnrollRequest.NEVER.attachTo(builder.block());
        Edges.extendPhis(header, passed(latch(), loop.header()));
        open = after;
    }

    /** Says which way some of the loop's branches go. */
    @FunctionalInterface
    interface Outcomes {
        int OPEN = -1;
        Outcomes NONE = _ -> OPEN;

        /** The position of the successor that a block goes to, or {@link #OPEN}. */
        int of(Block block);

        /** One exit is known to be taken, or known not to be. */
        static Outcomes ofTest(Block exiting, Loop loop, boolean leaves) {
            int successor = loop.contains(exiting.successor(0)) == leaves ? 1 : 0;
            return block -> block == exiting ? successor : OPEN;
        }
    }

    /** Adds one iteration. */
    void iterate(Outcomes outcomes) {
        copyBody(outcomes);
        copyLatchBranch(outcomes);
    }

    /** Adds an iteration up to the branch at its bottom. */
    void copyBody(Outcomes outcomes) {
        if (open == null) {
            return;
        }
        Arrays.fill(twinBlocks, loop.header().index(), loop.end(), null);
        twinBlocks[loop.header().index()] = open;
        for (int i = 0; i < phis.size(); i++) {
            twins[phis.get(i).id()] = state.get(i);
        }
        Block latch = latch();
        for (Block block : blocks) {
            Block copy = twinBlocks[block.index()];
            if (copy != null) {
                copyNodes(block, copy);
                if (block != latch) {
                    copyBranch(block, copy, outcomes);
                }
            }
        }
        open = twinBlocks[latch.index()];
    }

    /** The header has no other predecessor left. */
    private Block latch() {
        return loop.header().predecessor(0);
    }

    void copyLatchBranch(Outcomes outcomes) {
        Block copy = open;
        open = null;
        if (copy != null) {
            copyBranch(latch(), copy, outcomes);
        }
    }

    private void copyNodes(Block block, Block copy) {
        for (Node node = block.first(); node != null && node != block.last(); node = node.next()) {
            bind(node, node.is(Op.PHI) ? twin(node) : copy(node, copy), copy);
        }
    }

    private Node copy(Node node, Block block) {
        Node[] arguments = new Node[node.argCount()];
        boolean isConstant = true;
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = twin(node.arg(i));
            isConstant &= arguments[i].isConstant();
        }
        Node twin = isConstant && Evaluator.covers(node) ? Evaluator.fold(function, node, arguments) : null;
        twin = twin == null ? earlierCopy(node, arguments, block) : twin;
        if (twin == null) {
            twin = function.newNode(node.op(), node.type(), node.location(), arguments);
            twin.copyPayload(node);
            block.append(twin);
        }
        return twin;
    }

    /** Nothing has been hoisted from a loop that is unrolled, so much of it is the same in each iteration. */
    private @Nullable Node earlierCopy(Node node, Node[] arguments, Block block) {
        Node earlier = twins[node.id()];
        boolean isSame = earlier != null
                && earlier.isPlaced()
                && earlier.block() == block
                && node.op().isBetween(Op.ADD, Op.INSERTVALUE)
                && earlier.is(node.op());
        for (int i = 0; isSame && i < arguments.length; i++) {
            isSame = Objects.requireNonNull(earlier).arg(i) == arguments[i];
        }
        return isSame && Objects.requireNonNull(earlier).samePayload(node) ? earlier : null;
    }

    private void copyBranch(Block block, Block copy, Outcomes outcomes) {
        Node branch = block.terminator();
        int taken = branch.is(Op.JUMP) ? 0 : outcomes.of(block);
        if (taken == Outcomes.OPEN
                && branch.is(Op.BRANCH)
                && twin(branch.arg(0)).isConstant()) {
            taken = twin(branch.arg(0)).isConstant(0) ? 1 : 0;
        }
        if (taken == Outcomes.OPEN) {
            copy(branch, copy);
            for (Block target : block.successors()) {
                link(block, copy, target);
            }
        } else if (block.successor(taken) == loop.header()) {
            resume(copy, passed(block, loop.header()));
            return;
        } else if (canJoin(block.successor(taken))) {
            twinBlocks[block.successor(taken).index()] = copy;
            return;
        } else {
            copy.append(function.newNode(Op.JUMP, Type.VOID, branch.location()));
            link(block, copy, block.successor(taken));
        }
        (block.loop() == loop ? UnrollRequest.NONE : UnrollRequest.of(branch)).attachTo(copy);
    }

    private boolean canJoin(Block target) {
        return loop.contains(target) && target.predecessors().size() == 1 && target.afterPhis() == target.first();
    }

    private List<Node> passed(Block source, Block target) {
        List<Node> values = Edges.incoming(target, source);
        values.replaceAll(this::twin);
        return values;
    }

    /** Gives a block's copy the like of one of its edges. */
    private void link(Block block, Block copy, Block target) {
        List<Node> values = passed(block, target);
        Block twin;
        if (target == loop.header()) {
            twin = function.newBlock();
            resume(twin, values);
        } else {
            twin = loop.contains(target) ? twinOf(target) : target;
        }
        copy.addSuccessor(twin);
        Edges.extendPhis(twin, values);
    }

    private Block twinOf(Block block) {
        Block twin = twinBlocks[block.index()];
        if (twin == null) {
            twin = function.newBlock();
            twinBlocks[block.index()] = twin;
            builder.atEnd(twin);
            for (Node phi : Edges.phis(block)) {
                twins[phi.id()] = builder.add(Op.PHI, phi.type(), 0);
            }
        }
        return twin;
    }
}
