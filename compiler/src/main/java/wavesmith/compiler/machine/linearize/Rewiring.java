package wavesmith.compiler.machine.linearize;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Opcodes;

/**
 * Carries out a {@link WaveGraph}. Each block that lanes may wait for gets a guard, which switches those lanes on and
 * skips the block if there are none.
 */
final class Rewiring {
    /** A block with its edges as lanes see them, and what has been built for it. */
    private static final class Site {
        final Block body;
        final Block[] predecessors;
        final Block[] successors;
        final @Nullable Node condition;
        Block guard;
        Block origin;
        boolean getsAllLanes;
        boolean followsOneBranch;
        int firstPending;

        /** What the lanes that wait for the block hold among the {@link Tickets}; 0 if a mask names them. */
        int ticket;

        /** The wave's blocks from which the edges to the successors leave. */
        final List<Block> departures = new ArrayList<>(2);

        /** The lanes that run the body, if some value holds them. */
        @Nullable
        Node lanes;

        Site(Block body) {
            this.body = body;
            this.predecessors = new Block[body.predecessors().size()];
            this.successors = new Block[body.successors().size()];
            for (int i = 0; i < predecessors.length; i++) {
                predecessors[i] = body.predecessor(i);
            }
            for (int i = 0; i < successors.length; i++) {
                successors[i] = body.successor(i);
            }
            this.condition = WaveGraph.parts(body) ? body.terminator().arg(0) : null;
            this.guard = body;
            this.origin = body;
        }

        boolean isGuarded() {
            return guard != body;
        }

        /** Whether the lanes for this block are gathered edge by edge, for want of a shorter way to name them. */
        boolean gathersLanes() {
            return ticket != 0 || (isGuarded() && !getsAllLanes && !followsOneBranch);
        }
    }

    private final Function function;
    private final Masks masks;
    private final List<Site> sites = new ArrayList<>();
    private final Site[] siteById;
    private final List<Block> order = new ArrayList<>();
    private final Escapes escapes;
    private final @Nullable Tickets tickets;

    Rewiring(Function function) {
        this.function = function;
        this.masks = new Masks(function);
        this.siteById = new Site[function.blockCount()];
        this.escapes = new Escapes(function, masks);
        WaveGraph graph = new WaveGraph(function);
        this.tickets = Tickets.ifNeeded(function, graph, masks);
        for (Block block : graph.blocks()) {
            Site site = new Site(block);
            site.firstPending = graph.firstPending(block);
            if (graph.isGuarded(block)) {
                site.guard = function.newBlock();
                site.origin = WaveGraph.origin(block);
                site.getsAllLanes = graph.getsAllLanes(block);
                site.followsOneBranch = comesOnlyFrom(block, site.origin) && WaveGraph.parts(site.origin);
                site.ticket = tickets != null && tickets.serves(block) ? block.index() : 0;
            }
            sites.add(site);
            siteById[block.id()] = site;
        }
    }

    void run() {
        for (Site site : sites) {
            site.body.predecessors().clear();
            site.body.successors().clear();
        }
        for (Site site : sites) {
            connect(site);
        }
        function.blocks().clear();
        for (Block block : order) {
            block.setIndex(function.blocks().size());
            function.blocks().add(block);
        }
        for (Site site : sites) {
            if (!site.isGuarded()) {
                reorderPhis(site);
            }
        }
        for (Site site : sites) {
            if (site.isGuarded()) {
                rebuildPhis(site);
                switchLanesOn(site);
            }
        }
        if (tickets != null) {
            sites.forEach(site -> handOut(tickets, site));
            tickets.finish();
        }
        escapes.rebuild();
    }

    private static boolean comesOnlyFrom(Block block, Block source) {
        return block.predecessors().size() == 1 && block.predecessor(0) == source;
    }

    private Site site(Block body) {
        return siteById[body.id()];
    }

    // Edges.

    private void connect(Site site) {
        if (site.isGuarded()) {
            order.add(site.guard);
            if (site.getsAllLanes || site.firstPending == WaveGraph.NOWHERE) {
                end(site.guard, site, 0, site.body);
            } else {
                end(site.guard, site, Opcodes.S_CBRANCH_EXECZ, sites.get(site.firstPending).guard, site.body);
            }
        }
        order.add(site.body);
        if (site.condition != null) {
            connectDivergent(site, site.condition);
            return;
        }
        for (Block successor : site.successors) {
            Block next = successor.index() <= site.body.index() ? successor : earliest(site, successor);
            Site target = site(successor);
            Block departure = site.body;
            if (site.successors.length > 1 && (target.gathersLanes() || next != target.guard)) {
                departure = detour(site);
                end(departure, site, 0, next);
            } else {
                site.body.addSuccessor(next);
            }
            site.departures.add(departure);
        }
    }

    private void connectDivergent(Site site, Node condition) {
        int early = site.successors[0].index() < site.successors[1].index() ? 0 : 1;
        Block first = site.successors[early];
        site.body.terminator().become(Op.JUMP);
        Block departure = site.body;
        if (first.index() > site.body.index()) {
            site.body.addSuccessor(earliest(site, first));
        } else {
            departure = detour(site);
            end(departure, site, Opcodes.S_CBRANCH_EXECNZ, first, earliest(site, site.successors[1 - early]));
            masks.atEndOf(departure);
            masks.setExec(masks.exec(), condition, early == 0);
        }
        site.departures.add(early == 0 ? departure : site.body);
        site.departures.add(early == 1 ? departure : site.body);
    }

    /** Where the wave goes after a block that sends lanes on to another. */
    private Block earliest(Site site, Block successor) {
        return sites.get(Math.min(site.firstPending, successor.index())).guard;
    }

    /** A new block on an edge out of a body. */
    private Block detour(Site site) {
        Block block = function.newBlock();
        site.body.addSuccessor(block);
        order.add(block);
        return block;
    }

    private void end(Block block, Site site, int branchOpcode, Block... targets) {
        Op op = targets.length == 1 ? Op.JUMP : Op.BRANCH;
        block.append(function.newNode(op, Type.VOID, site.body.terminator().location()));
        block.terminator().setImmediate(branchOpcode);
        for (Block target : targets) {
            block.addSuccessor(target);
        }
    }

    private Block departure(Block from, Site to) {
        return site(from).departures.get(site(from).successors[0] == to.body ? 0 : 1);
    }

    // Phis.

    /** The wave comes to a block without a guard along the same edges as the lanes. */
    private void reorderPhis(Site site) {
        for (Node phi = site.body.first(); phi != null && phi.is(Op.PHI); phi = phi.next()) {
            Node[] values = new Node[phi.argCount()];
            for (int i = 0; i < values.length; i++) {
                values[site.body.edgeFrom(departure(site.predecessors[i], site))] = phi.arg(i);
            }
            phi.setArgs(values);
        }
    }

    private void rebuildPhis(Site site) {
        for (Node phi = site.body.first(); phi != null && phi.is(Op.PHI); phi = site.body.first()) {
            WaveVariable variable = new WaveVariable(site.origin, function.undef(phi.type()), phi.bank());
            boolean isPerLane = phi.isDivergent();
            for (int i = 0; i < phi.argCount(); i++) {
                Block from = site.predecessors[i];
                Node value = phi.arg(i);
                variable.assign(from, old -> {
                    masks.atEndOf(from);
                    return isPerLane ? masks.merge(old, value.current()) : value.current();
                });
            }
            phi.replaceWith(variable.resolve(site.guard));
        }
    }

    // EXEC.

    private void switchLanesOn(Site site) {
        if (tickets != null && site.ticket != 0) {
            tickets.call(site.guard, site.ticket);
        } else if (site.followsOneBranch) {
            Site origin = site(site.origin);
            boolean isNext = comesOnlyFrom(site.guard, origin.body);
            Node lanes = isNext ? masks.exec() : lanesOf(origin);
            masks.atEndOf(site.guard);
            masks.setExec(lanes, Objects.requireNonNull(origin.condition), origin.successors[0] == site.body);
        } else {
            site.lanes = site.getsAllLanes ? lanesOf(site(site.origin)) : gather(site);
            masks.atEndOf(site.guard);
            masks.setExec(site.lanes);
        }
    }

    private Node lanesOf(Site site) {
        if (site.lanes == null) {
            masks.atEndOf(site.body);
            site.lanes = masks.saveExec();
        }
        return site.lanes;
    }

    private Node gather(Site site) {
        WaveVariable waiting = new WaveVariable(site.origin, function.constant(Type.I1, 0), Bank.SCALAR);
        for (Block from : site.predecessors) {
            Block departure = departure(from, site);
            Node condition = site(from).condition;
            boolean value = site(from).successors[0] == site.body;
            waiting.assign(departure, old -> {
                masks.atEndOf(departure);
                return condition == null ? masks.withActive(old) : masks.withActive(old, condition.current(), value);
            });
        }
        return waiting.resolve(site.guard);
    }

    private void handOut(Tickets tickets, Site from) {
        int[] numbers = new int[from.successors.length];
        Arrays.setAll(numbers, i -> site(from.successors[i]).ticket);
        if (from.condition != null && numbers[0] != 0 && numbers[1] != 0) {
            tickets.takeEither(from.body, from.condition, numbers[0], numbers[1]);
            return;
        }
        for (int i = 0; i < numbers.length; i++) {
            if (numbers[i] != 0) {
                tickets.take(from.departures.get(i), numbers[i], from.condition, i == 0);
            }
        }
    }
}
