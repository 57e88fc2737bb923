package wavesmith.compiler.machine.wholewave;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.uniformity.Joins;
import wavesmith.isa.Feature;
import wavesmith.isa.Operand;
import wavesmith.isa.Trait;

/**
 * The nodes that must be computed again with every lane switched on: the backward slice of each {@link Op#WHOLE_WAVE}.
 * It ends at scalars that no lane has a part in, at the first operand of {@link Op#SET_INACTIVE}, and at <em>sources</em>,
 * which only the active lanes have.
 */
final class Slice {
    private final Function function;
    private final Joins joins;
    private final BitSet joinBlocks = new BitSet();

    // By node id.
    private final BitSet dependsOnLanes = new BitSet();
    private final BitSet members = new BitSet();
    private final BitSet sources = new BitSet();

    private final List<Node> work = new ArrayList<>();

    /** Values that reach the slice along a path that only some lanes take. */
    private final List<Node> guarded = new ArrayList<>();

    Slice(Function function, List<Node> roots) {
        this.function = function;
        Joins.prepare(function);
        joins = new Joins(function, join -> joinBlocks.set(join.index()), _ -> {});
        for (Block block : function.blocks().reversed()) {
            if (block.successors().size() > 1 && block.terminator().isDivergent()) {
                joins.diverge(block);
            }
        }
        findLaneDependence();
        work.addAll(roots);
        grow(false);
        work.addAll(guarded);
        grow(true);
    }

    boolean contains(Node node) {
        return members.get(node.id());
    }

    boolean isSource(Node node) {
        return sources.get(node.id());
    }

    /** Whether lanes come to a phi by different edges. */
    boolean isAtJoin(Node phi) {
        return phi.is(Op.PHI) && joinBlocks.get(phi.block().index());
    }

    /** Whether a value gets to a block out of a loop that lanes leave at different times. */
    boolean leavesDivergentLoop(Node value, Block use) {
        for (Loop loop = value.block().loop(); loop != null && !loop.contains(use); loop = loop.parent()) {
            if (joins.isDivergent(loop)) {
                return true;
            }
        }
        return false;
    }

    private void findLaneDependence() {
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                boolean depends = node.bank() != Bank.SCALAR || node.is(Op.PHI) || LaneSwitches.readsExec(node);
                for (int i = 0; !depends && i < node.argCount(); i++) {
                    depends = dependsOnLanes.get(node.arg(i).id());
                }
                dependsOnLanes.set(node.id(), depends);
            }
        }
    }

    /** A branch may be there to keep lanes from a load, so none that {@code isGuarded} by one joins the slice. */
    private void grow(boolean isGuarded) {
        while (!work.isEmpty()) {
            Node node = work.removeLast();
            if (!node.isPlaced() || contains(node) || isSource(node) || !dependsOnLanes.get(node.id())) {
                continue;
            }
            Node instruction = node.is(Op.RESULT) ? node.arg(0) : node;
            String obstacle = obstacleIn(instruction);
            boolean isLoad = instruction.has(Flags.READS) && !instruction.has(Flags.CONVERGENT);
            if (obstacle == null && !(isGuarded && isLoad && !contains(instruction))) {
                add(node, isGuarded);
            } else if (isGuarded || instruction.is(Op.ENTRY) || isSameInAllLanes(node)) {
                sources.set(node.id());
            } else {
                throw new Refusal(
                        node.location(),
                        "whole-wave mode needs the result of " + obstacle + " in lanes that do not run it",
                        "give those lanes a value with llvm.amdgcn.set.inactive");
            }
        }
    }

    private static boolean isSameInAllLanes(Node value) {
        return value.bank() == Bank.SCALAR && !value.type().isBool();
    }

    private void add(Node node, boolean isGuarded) {
        members.set(node.id());
        for (int i = node.is(Op.SET_INACTIVE) ? 1 : 0; i < node.argCount(); i++) {
            Node argument = node.arg(i);
            // SCC cannot be kept for a second reader.
            if (argument.bank() == Bank.SCC || (node.is(Op.RESULT) && node.bank() == Bank.SCC)) {
                dependsOnLanes.set(argument.id());
            }
            boolean isParted = argument.isPlaced() && (isAtJoin(node) || leavesDivergentLoop(argument, node.block()));
            (isParted && !isGuarded ? guarded : work).add(argument);
        }
    }

    /** What keeps a node from running in more lanes than the program asks for; null if nothing does. */
    private @Nullable String obstacleIn(Node node) {
        if (node.is(Op.ENTRY) || node.is(Op.CALL)) {
            return "a call";
        }
        if (node.has(Flags.WRITES | Flags.PINNED)) {
            return "an operation with side effects";
        }
        if (node.detail() instanceof Bindings bindings && choosesVectorRegisters(bindings)) {
            return "inline assembly that chooses its own registers";
        }
        return node.is(Op.MACHINE) && node.opcode().has(Trait.MATRIX) && sumsInAgprs() ? "a matrix instruction" : null;
    }

    private boolean sumsInAgprs() {
        return function.target().has(Feature.AGPRS) && !function.target().has(Feature.UNIFIED_REGISTER_FILE);
    }

    private static boolean choosesVectorRegisters(Bindings bindings) {
        return bindings.clobbers().stream().anyMatch(clobber -> Bindings.bankOf(clobber) != Bank.SCALAR)
                || Stream.concat(bindings.inputs().stream(), bindings.outputs().stream())
                        .anyMatch(place -> place.bank() == Bank.ACCUMULATOR
                                || (place.bank() == Bank.VECTOR && place.register() != Operand.NONE));
    }
}
