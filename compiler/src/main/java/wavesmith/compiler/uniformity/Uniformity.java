package wavesmith.compiler.uniformity;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.PriorityQueue;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.Trait;

/** Sets {@link Flags#DIVERGENT} on each value that may differ between lanes, and on each branch that may part them. */
public final class Uniformity {
    private final Function function;
    private final Joins joins;

    /** The uses of values that seemed uniform, by nodes that did too. No others can pass anything on. */
    private final ChosenUses uses;

    /** Divergent values whose users have yet to hear of it. */
    private final List<Node> work = new ArrayList<>();

    private final PriorityQueue<Block> branches = new PriorityQueue<>((a, b) -> b.index() - a.index());

    /** Inner loops come first, so that the outer ones can pass over them. */
    private final PriorityQueue<Loop> loops =
            new PriorityQueue<>((a, b) -> b.header().index() - a.header().index());

    /** The headers of the divergent loops whose values have been followed out. */
    private final BitSet markedLoops = new BitSet();

    private final List<Loop> divergentLoops = new ArrayList<>();
    private final List<Node> instructions = new ArrayList<>();

    private Uniformity(Function function) {
        this.function = function;
        this.uses = new ChosenUses(function);
        this.joins = new Joins(function, this::markPhis, loops::add);
    }

    /**
     * Analyses a legalized function in normal form. Flags that are already set stay set. One sweep settles most values,
     * since it meets them after their arguments; what joins and loops add is spread from there.
     */
    public static Uniformity run(Function function) {
        Joins.prepare(function);
        Uniformity analysis = new Uniformity(function);
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                analysis.visit(node);
            }
        }
        analysis.spread();
        return analysis;
    }

    /** The loops that lanes leave at different times. */
    public List<Loop> divergentLoops() {
        return divergentLoops;
    }

    /** Among them is every use of a uniform value by a uniform node. */
    ChosenUses uses() {
        return uses;
    }

    /** The nodes that may take some operand only in SGPRs, in their order. */
    List<Node> instructions() {
        return instructions;
    }

    private void visit(Node node) {
        if (node.is(Op.MACHINE) || node.is(Op.CALL) || node.is(Op.INLINE_ASM) || node.is(Op.INVERSE_BALLOT)) {
            instructions.add(node);
        }
        if (node.isDivergent() || (hasDivergentArgument(node) && !isAlwaysUniform(node)) || isSource(node)) {
            setDivergent(node);
            return;
        }
        for (int i = 0; i < node.argCount(); i++) {
            if (node.arg(i).isPlaced()) {
                uses.add(node, i);
            }
        }
    }

    private static boolean hasDivergentArgument(Node node) {
        for (int i = 0; i < node.argCount(); i++) {
            if (node.arg(i).isDivergent()) {
                return true;
            }
        }
        return false;
    }

    private void spread() {
        while (!work.isEmpty() || !branches.isEmpty() || !loops.isEmpty()) {
            if (!work.isEmpty()) {
                for (int use = uses.first(work.removeLast()); use != ChosenUses.END; use = uses.next(use)) {
                    mark(uses.user(use));
                }
            } else if (!branches.isEmpty()) {
                joins.diverge(branches.remove());
            } else {
                markUsesAfter(loops.remove());
            }
        }
    }

    private void mark(Node node) {
        if (!node.isDivergent() && !isAlwaysUniform(node)) {
            setDivergent(node);
        }
    }

    private void setDivergent(Node node) {
        node.addFlags(Flags.DIVERGENT);
        if (node.is(Op.BRANCH)) {
            branches.add(node.block());
        } else if (uses.first(node) != ChosenUses.END) {
            work.add(node);
        }
    }

    private void markPhis(Block join) {
        for (Node phi = join.first(); phi != null && phi.is(Op.PHI); phi = phi.next()) {
            mark(phi);
        }
    }

    /** Lanes that left the loop earlier hold an earlier iteration's values. */
    private void markUsesAfter(Loop loop) {
        divergentLoops.add(loop);
        markedLoops.set(loop.header().index());
        for (int index = loop.header().index(); index < loop.end(); index++) {
            Block block = function.blocks().get(index);
            Loop inner = block.loop();
            if (inner != null && inner != loop && markedLoops.get(index)) {
                // Every use outside that loop is marked already.
                index = inner.end() - 1;
                continue;
            }
            for (Node node = block.first(); node != null; node = node.next()) {
                for (int use = uses.first(node); use != ChosenUses.END; use = uses.next(use)) {
                    if (!loop.contains(uses.user(use).block())) {
                        mark(uses.user(use));
                    }
                }
            }
        }
    }

    private boolean isSource(Node node) {
        return switch (node.op()) {
            case INPUT -> node.detail(Input.class).isWorkitemId();
            case PARAM ->
                function.signature().pieces().get((int) node.immediate()).bank() == Bank.VECTOR;
            case LOAD ->
                node.access().space() == AddressSpace.PRIVATE || node.access().space() == AddressSpace.FLAT;
            case ATOMIC, CALL, INVERSE_BALLOT -> true;
            case RESULT -> node.arg(0).is(Op.INLINE_ASM) && AssemblyOperands.isSource(node);
            case MACHINE -> isSource(node.opcode()) && !isAlwaysUniform(node);
            default -> false;
        };
    }

    private static boolean isSource(Opcode opcode) {
        // A descriptor can add the lane's number to the address.
        return opcode.has(Trait.ATOMIC)
                || opcode.has(Trait.MATRIX)
                || opcode.format().isVectorMemory();
    }

    private static boolean isAlwaysUniform(Node node) {
        return switch (node.op()) {
            case READFIRSTLANE, BALLOT, ALLOCA -> true;
            case RESULT ->
                node.arg(0).detail() instanceof Bindings bindings
                        && bindings.outputs().get((int) node.immediate()).bank() == Bank.SCALAR
                        && !node.type().isBool();
            case MACHINE ->
                node.has(Flags.UNIFORM)
                        || (definesScalar(node.opcode()) && !node.type().isBool());
            default -> node.has(Flags.UNIFORM);
        };
    }

    /** Whether the first def can only be in SGPRs. */
    static boolean definesScalar(Opcode opcode) {
        if (opcode.id() == Opcodes.S_BARRIER_SIGNAL_ISFIRST) {
            return true;
        }
        return opcode.defCount() > 0
                && !opcode.def(0).allows(Operand.VGPR)
                && !opcode.def(0).allows(Operand.AGPR);
    }
}
