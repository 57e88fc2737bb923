package wavesmith.compiler.opt;

import java.util.Collections;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.DeadCode;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Variable;
import wavesmith.compiler.opt.address.Addresses;
import wavesmith.compiler.opt.flow.BlockMerging;
import wavesmith.compiler.opt.flow.Speculation;
import wavesmith.compiler.opt.loop.Counters;
import wavesmith.compiler.opt.memory.AccessMerging;

/**
 * Simplifies sized code. A forward sweep folds constants, applies rules and numbers values; then unneeded bits, short
 * branches and narrow accesses are dealt with; and a second forward sweep tidies up after that.
 */
public final class Combiner {
    private final Function function;
    private final CombineRules rules;
    private final Addresses addresses;
    private final Changes changes;
    /** Changes whenever memory may have. */
    private int memoryVersion;

    private Combiner(Function function) {
        this.function = function;
        rules = new CombineRules(function);
        changes = new Changes(function);
        addresses = new Addresses(rules);
    }

    public static void run(Function function) {
        ControlFlow.analyse(function);
        function.renumberNodes();
        Combiner combiner = new Combiner(function);
        combiner.sweep();
        DemandedBits.run(function, combiner.rules.known());
        Speculation.run(function, combiner.rules.divergence());
        BlockMerging.run(function);
        AccessMerging.run(function, combiner.rules.known(), combiner.rules.divergence());
        Counters.run(function, combiner.rules.known(), combiner.rules.divergence());
        combiner.rules.startSweep();
        combiner.rules.values().hoistWith(new PartialRedundancy(function, combiner.rules.divergence()));
        combiner.sweep();
        BlockMerging.run(function);
        DeadCode.remove(function);
    }

    private void sweep() {
        for (Block block : function.blocks()) {
            memoryVersion++;
            Node node = block.first();
            while (node != null) {
                visit(node);
                rules.removeLeftovers();
                do {
                    node = node.next();
                } while (node != null && !node.isPlaced());
            }
        }
    }

    private void visit(Node node) {
        if (node.isDead()) {
            rules.discard(node);
            return;
        }
        rules.divergence().visit(node);
        Node better;
        if (!SimplifyingBuilder.isSimplified(node.op())) {
            better = simplifyOther(node);
        } else if (changes.affect(node)) {
            rules.before(node);
            better = rules.simplify(node);
        } else {
            better = rules.share(node);
        }
        if (better != node) {
            rules.replace(node, better);
        } else if (node.has(Flags.WRITES | Flags.PINNED)) {
            memoryVersion++;
        }
    }

    private Node simplifyOther(Node node) {
        return switch (node.op()) {
            case PHI -> simplifyPhi(node);
            case LOAD -> simplifyLoad(shapeAddress(node));
            case STORE, ATOMIC -> shapeAddress(node);
            case BRANCH -> simplifyBranch(node);
            case MACHINE -> isPure(node) ? rules.share(node) : node;
            case INPUT, PARAM, ADDRESS, BALLOT, INVERSE_BALLOT -> rules.share(node);
            default -> node;
        };
    }

    private static boolean isPure(Node node) {
        for (int i = 0; i < node.argCount(); i++) {
            if (node.arg(i).is(Op.REGISTER) || node.arg(i).bank() == Bank.SCC) {
                return false;
            }
        }
        return !node.has(Flags.READS | Flags.WRITES | Flags.PINNED) && node.bank() != Bank.SCC && node.argCount() > 0;
    }

    private Node simplifyPhi(Node phi) {
        Node only = null;
        boolean hasUndefined = false;
        for (int i = 0; i < phi.argCount(); i++) {
            Node argument = phi.arg(i);
            if (argument.is(Op.UNDEF)) {
                hasUndefined = true;
            } else if (argument != phi && argument != only) {
                if (only != null) {
                    return rules.values().intern(phi, phi.block().id() + 1);
                }
                only = argument;
            }
        }
        if (only == null) {
            return function.undef(phi.type());
        }
        boolean isAvailable = !hasUndefined
                || !only.isPlaced()
                || (only.block() != phi.block() && only.block().dominates(phi.block()));
        return isAvailable ? only : phi;
    }

    private Node shapeAddress(Node access) {
        // The hardware picks the memory of a flat access before it adds the offset.
        if (access.access().space() != AddressSpace.FLAT) {
            rules.before(access);
            Node address = addresses.normalize(access.arg(0));
            if (address != access.arg(0)) {
                rules.setArgument(access, 0, address);
            }
        }
        return access;
    }

    private Node simplifyLoad(Node load) {
        if (!load.access().isSimple()) {
            return load;
        }
        Node constant = constantContents(load);
        return constant != null
                ? constant
                : rules.values().intern(load, load.access().is(Access.INVARIANT) ? 0 : memoryVersion);
    }

    private @Nullable Node constantContents(Node load) {
        Node base = Addresses.baseOf(load.arg(0));
        int bytes = load.access().bytes();
        if (!(base.detail() instanceof Variable variable) || !base.is(Op.ADDRESS) || base.has(Flags.THROUGH_GOT)) {
            return null;
        }
        long start = base.immediate() + Addresses.offsetOf(load.arg(0));
        if (!variable.hasFixedBytes(start, bytes)) {
            return null;
        }
        int spare = Long.SIZE - 8 * bytes;
        long bits = variable.bitsAt(start, bytes);
        return function.constant(load.type(), load.has(Flags.SIGN_EXTENDS) ? bits << spare >> spare : bits);
    }

    private Node simplifyBranch(Node branch) {
        Node condition = branch.arg(0);
        if (condition.is(Op.XORB) && condition.arg(1).isConstant(1)) {
            rules.setArgument(branch, 0, condition.arg(0));
            Collections.swap(branch.block().successors(), 0, 1);
        }
        return branch;
    }
}
