package wavesmith.compiler.uniformity;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.PriorityQueue;
import wavesmith.compiler.analysis.Users;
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
import wavesmith.isa.Operand;
import wavesmith.isa.Trait;

/** Sets {@link Flags#DIVERGENT} on each value that may differ between lanes, and on each branch that may part them. */
public final class Uniformity {
    private final Function function;
    private final Users users;
    private final Joins joins;
    private final List<Node> work = new ArrayList<>();
    /** The headers of the divergent loops. */
    private final BitSet markedLoops = new BitSet();

    private final List<Loop> divergentLoops = new ArrayList<>();

    private Uniformity(Function function) {
        this.function = function;
        this.users = new Users(function);
        this.joins = new Joins(function, this::markPhis, this::markUsesAfter);
    }

    /** Analyses a legalized function in normal form. Flags that are already set stay set. */
    public static Uniformity run(Function function) {
        Joins.prepare(function);
        Uniformity analysis = new Uniformity(function);
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (node.isDivergent() || analysis.isSource(node)) {
                    node.addFlags(Flags.DIVERGENT);
                    analysis.work.add(node);
                }
            }
        }
        analysis.spread();
        return analysis;
    }

    /** The loops that lanes leave at different times. */
    public List<Loop> divergentLoops() {
        return divergentLoops;
    }

    Users users() {
        return users;
    }

    private void spread() {
        PriorityQueue<Block> branches = new PriorityQueue<>((a, b) -> b.index() - a.index());
        while (!work.isEmpty() || !branches.isEmpty()) {
            if (work.isEmpty()) {
                joins.diverge(branches.remove());
                continue;
            }
            Node node = work.removeLast();
            if (node.is(Op.BRANCH)) {
                branches.add(node.block());
            }
            for (int i = users.count(node) - 1; i >= 0; i--) {
                mark(users.get(node, i));
            }
        }
    }

    private void mark(Node node) {
        if (!node.isDivergent() && !isAlwaysUniform(node)) {
            node.addFlags(Flags.DIVERGENT);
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
                for (int i = users.count(node) - 1;
                        i >= 0 && !loop.contains(users.get(node, i).block());
                        i--) {
                    mark(users.get(node, i));
                }
                // A phi of an enclosing loop's header comes before the loop.
                for (int i = 0;
                        i < users.count(node)
                                && !loop.contains(users.get(node, i).block());
                        i++) {
                    mark(users.get(node, i));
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
            case RESULT -> node.arg(0).is(Op.INLINE_ASM) && !isAlwaysUniform(node);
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
        return opcode.defCount() > 0
                && !opcode.def(0).allows(Operand.VGPR)
                && !opcode.def(0).allows(Operand.AGPR);
    }
}
