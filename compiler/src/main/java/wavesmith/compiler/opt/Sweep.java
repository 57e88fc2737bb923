package wavesmith.compiler.opt;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Edges;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Symbol;

/**
 * The optimizer's one forward sweep, over source or sized code. It folds constants, applies the rules, shares equal values
 * and decides branches. An edge goes as soon as it is known to be dead, so the phis behind it fold in the same sweep.
 * Control flow must be in normal form.
 */
final class Sweep {
    private static final int MAX_SWEEPS = 3;

    private final Function function;
    private final boolean isSource;
    private final CombineRules rules;
    private final AddressShapes addresses;
    private final KnownLoads loads;
    /** Null for source code, which is seldom swept twice without being restructured. */
    private final @Nullable Changes changes;

    private final Map<Symbol, Node> globals = new HashMap<>();
    private final BranchFacts facts;

    /** Changes whenever memory may have. */
    private int memoryVersion;

    private Findings findings = new Findings();

    /** What a sweep came across that other passes can make something of. */
    static final class Findings {
        boolean hasLoop;

        /** A phi takes a constant, which may decide a later branch for that edge. */
        boolean hasConstantEdge;

        boolean hasAccess;
    }

    Sweep(Function function) {
        this.function = function;
        isSource = function.stage() == Function.Stage.SOURCE;
        ControlFlow.analyse(function);
        function.renumberNodes();
        rules = new CombineRules(function);
        changes = isSource ? null : new Changes(function);
        addresses = new AddressShapes(rules);
        loads = new KnownLoads(function);
        facts = rules.facts();
    }

    AddressShapes addresses() {
        return addresses;
    }

    CombineRules rules() {
        return rules;
    }

    /** Leaves the function analysed. A later run looks closely only at what has changed since. */
    Findings run() {
        findings = new Findings();
        int sweeps = 0;
        do {
            visitBlocks();
        } while (isSource && findings.hasLoop && ++sweeps < MAX_SWEEPS && foldLoopPhis());
        return findings;
    }

    /** What comes round a loop was not yet simplified when its phi was visited. */
    private boolean foldLoopPhis() {
        boolean hasFolded = false;
        for (Block block : function.blocks()) {
            for (Node phi = block.first(); block.isLoopHeader() && phi != null && phi.is(Op.PHI); phi = phi.next()) {
                Node value = TrivialPhis.valueOf(phi);
                if (value != phi) {
                    phi.replaceWith(value);
                    hasFolded = true;
                }
            }
        }
        return hasFolded;
    }

    private void visitBlocks() {
        ControlFlow.analyse(function);
        rules.startSweep();
        facts.clear();
        for (Block block : function.blocks()) {
            if (isReached(block)) {
                visit(block);
            } else {
                while (!block.successors().isEmpty()) {
                    block.removeSuccessor(block.successors().size() - 1);
                }
            }
        }
        ControlFlow.analyse(function);
    }

    private static boolean isReached(Block block) {
        for (int i = 0; i < block.predecessors().size(); i++) {
            if (block.predecessor(i).index() < block.index()) {
                return true;
            }
        }
        return block.index() == 0;
    }

    private void visit(Block block) {
        memoryVersion++;
        findings.hasLoop |= block.isLoopHeader();
        if (isSource) {
            facts.enter(block);
        }
        Node node = block.first();
        while (node != null) {
            visit(node);
            rules.removeLeftovers();
            do {
                node = node.next();
            } while (node != null && !node.isPlaced());
        }
        Node branch = block.terminator();
        if (isSource && branch.is(Op.BRANCH) && branch.arg(0).isConstant()) {
            Edges.keepOnly(block, branch.arg(0).isConstant(0) ? 1 : 0);
        }
    }

    private void visit(Node node) {
        // An intrinsic stays for the legalizer to check, even if nothing uses it.
        if (node.isDead() && !node.is(Op.INTRINSIC)) {
            rules.discard(node);
            return;
        }
        if (isSource && waitsForSizes(node)) {
            return;
        }
        if (isSource) {
            useKnownArguments(node);
        } else {
            rules.divergence().visit(node);
        }
        Node better = isSource ? rules.inContext(node) : node;
        if (better != node) {
            rules.replace(node, better);
            return;
        }
        if (!SimplifyingBuilder.isSimplified(node.op())) {
            better = simplifyOther(node);
        } else if (changes == null || changes.affect(node)) {
            rules.before(node);
            better = rules.simplify(node);
            better = better.is(Op.ICMP) ? loads.comparison(better) : better;
        } else {
            better = rules.share(node);
        }
        if (better != node) {
            rules.replace(node, better);
        } else if (node.has(Flags.WRITES | Flags.PINNED)) {
            memoryVersion++;
        }
    }

    /** No pass over source code gains from floating-point arithmetic being shared, and all its rules are for sized operations. */
    private static boolean waitsForSizes(Node node) {
        boolean isArithmetic = node.is(Op.FADD)
                || node.is(Op.FSUB)
                || node.is(Op.FMUL)
                || (node.is(Op.INTRINSIC)
                        && node.argCount() > 1
                        && node.type().scalar().isFloatingPoint()
                        && !node.has(Flags.EFFECTS));
        return isArithmetic && (node.arg(0).isPlaced() || node.arg(1).isPlaced());
    }

    private void useKnownArguments(Node node) {
        for (int i = 0; i < node.argCount(); i++) {
            Node argument = node.arg(i);
            if (argument.is(Op.GLOBAL) && argument.immediate() == 0) {
                Node first = globals.putIfAbsent(argument.detail(Symbol.class), argument);
                if (first != null && first.type().equals(argument.type())) {
                    node.setArg(i, first);
                }
            } else if (facts.concern(argument) && !node.is(Op.PHI)) {
                Node known = facts.valueOf(argument, node.block());
                if (known != argument) {
                    rules.setArgument(node, i, known);
                }
            }
        }
    }

    private Node simplifyOther(Node node) {
        return switch (node.op()) {
            case PHI -> simplifyPhi(node);
            case LOAD -> simplifyLoad(shapeAddress(node));
            case STORE, ATOMIC -> shapeAddress(node);
            case BRANCH -> simplifyBranch(node);
            case INTRINSIC -> {
                rules.before(node);
                // One that the module does not declare may have any effect, for all that its flags say.
                yield node.has(Flags.READS | Flags.WRITES | Flags.PINNED)
                        ? rules.intrinsic(node)
                        : rules.simplify(node);
            }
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
        for (int i = 0; i < phi.argCount() && !phi.block().isLoopHeader(); i++) {
            findings.hasConstantEdge |= phi.arg(i).isConstant();
        }
        Node value = TrivialPhis.valueOf(phi);
        return value != phi ? value : rules.values().intern(phi, phi.block().id() + 1);
    }

    private Node shapeAddress(Node access) {
        findings.hasAccess = true;
        // The hardware picks the memory of a flat access before it adds the offset.
        if (!isSource && access.access().space() != AddressSpace.FLAT) {
            rules.before(access);
            Node address = addresses.normalize(access.arg(0));
            if (address != access.arg(0)) {
                rules.setArgument(access, 0, address);
            }
        }
        return access;
    }

    private Node simplifyLoad(Node load) {
        Access access = load.access();
        if (!access.isSimple()) {
            return load;
        }
        Node known = loads.load(load);

        boolean isInvariant = access.is(Access.INVARIANT) || access.space() == AddressSpace.CONSTANT;
        return known != load ? known : rules.values().intern(load, isInvariant ? 0 : memoryVersion);
    }

    private Node simplifyBranch(Node branch) {
        Node condition = branch.arg(0);
        if (condition.does(Op.XOR) && condition.arg(1).isConstant(1)) {
            rules.setArgument(branch, 0, condition.arg(0));
            Collections.swap(branch.block().successors(), 0, 1);
        }
        return branch;
    }
}
