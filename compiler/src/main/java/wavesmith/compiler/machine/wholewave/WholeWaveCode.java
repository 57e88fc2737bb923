package wavesmith.compiler.machine.wholewave;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.DeadCode;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Trait;

/**
 * Gives each node of the {@link Slice} a twin that runs in every lane, and keeps its vector value in
 * {@link Bank#WHOLE_WAVE}. Ordinary code keeps the originals, where it has a use for them. Until this pass, whole-wave mode
 * is two opaque operations, and all between them is optimized, selected and scheduled like any other code.
 */
public final class WholeWaveCode {
    private final Function function;
    private final Slice slice;
    private final Borders builder;

    /** By node id: the value as whole-wave code sees it. */
    private final @Nullable Node[] twins;

    /** A phi of twins, or of what ordinary code sees of them, that is still without its arguments. */
    private record OpenPhi(Node original, Node phi) {}

    private final List<OpenPhi> openPhis = new ArrayList<>();

    private WholeWaveCode(Function function, List<Node> roots) {
        this.function = function;
        this.slice = new Slice(function, roots);
        this.builder = new Borders(function);
        this.twins = new Node[function.nodeCount()];
    }

    public static void run(Function function) {
        List<Node> roots = function.find(Op.WHOLE_WAVE);
        if (!roots.isEmpty()) {
            function.frame().setHasWholeWaveCode();
            new WholeWaveCode(function, roots).make(roots);
        }
        for (Node node : function.find(Op.SET_INACTIVE)) {
            node.become(Op.COPY, node.arg(0));
        }
        if (!roots.isEmpty()) {
            DeadCode.remove(function);
        }
    }

    private void make(List<Node> roots) {
        List<Node> originals = new ArrayList<>();
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (slice.contains(node) || slice.isSource(node)) {
                    originals.add(node);
                }
            }
        }
        for (Node node : originals) {
            twins[node.id()] = twinOf(node);
        }
        openPhis.forEach(this::connect);
        for (Node root : roots) {
            builder.before(root);
            root.become(Op.COPY, builder.leave(twin(root)));
        }
    }

    private Node twin(Node value) {
        Node twin = value.id() < twins.length ? twins[value.id()] : null;
        return twin == null ? value : twin;
    }

    private Node twinOf(Node node) {
        if (slice.isSource(node)) {
            builder.before(afterGroup(node));
            return builder.spread(node);
        }
        if (node.is(Op.RESULT)) {
            return Borders.whole(node.bank(), builder.result(twin(node.arg(0)), (int) node.immediate(), node.type()));
        }
        if (node.is(Op.PHI)) {
            return twinOfPhi(node);
        }
        Node[] arguments = node.args();
        for (int i = node.is(Op.SET_INACTIVE) ? 1 : 0; i < arguments.length; i++) {
            arguments[i] = twinAt(arguments[i], node.startOfGroup());
        }
        builder.before(node.startOfGroup());
        builder.setLocation(node.location());
        return switch (node.op()) {
            case WHOLE_WAVE -> arguments[0];
            case SET_INACTIVE -> builder.merge(arguments[0], arguments[1]);
            default -> copy(node, arguments);
        };
    }

    private Node copy(Node node, Node[] arguments) {
        Node twin = builder.add(node.op(), node.type(), 0, arguments);
        twin.copyPayload(node);
        // Every lane goes round a loop as often as the wave does, so no twin closes one.
        twin.clearFlags(Flags.CONVERGENT);
        if (node.detail() instanceof Bindings bindings) {
            twin.setDetail(new Bindings(
                    inWholeWave(bindings.inputs()),
                    inWholeWave(bindings.outputs()),
                    bindings.clobbers(),
                    bindings.template(),
                    null,
                    bindings.module()));
        } else if (node.is(Op.MACHINE) && node.opcode().has(Trait.EXCHANGES)) {
            Borders.whole(Bank.VECTOR, builder.result(twin, 1, node.type())).addFlags(Flags.PINNED);
        }
        return Borders.whole(node.bank(), twin);
    }

    private static List<Bindings.Constraint> inWholeWave(List<Bindings.Constraint> places) {
        return places.stream()
                .map(place -> place.bank() != Bank.VECTOR
                        ? place
                        : new Bindings.Constraint(
                                Bank.WHOLE_WAVE, place.dwords(), place.register(), place.tiedOutput(), place.isEarly()))
                .toList();
    }

    /** The twin of a value, for use before a node. A lane that has left a loop keeps the value of its own last iteration. */
    private Node twinAt(Node value, Node position) {
        Node twin = twin(value);
        if (twin == value
                || !twin.isPlaced()
                || !slice.leavesDivergentLoop(value, position.block())
                || !differsByLane(twin)) {
            return twin;
        }
        Node own = closed(value);
        builder.before(position);
        return builder.merge(own, twin);
    }

    private static boolean differsByLane(Node twin) {
        return twin.bank() == Bank.WHOLE_WAVE || twin.type().isBool();
    }

    /** What the active lanes have of a value's twin, in a form that can leave a loop. */
    private Node closed(Node value) {
        builder.before(afterGroup(value));
        Node own = builder.leave(twin(value));
        if (own.type().isBool()) {
            own = builder.add(Op.COPY, Type.I1, 0, own);
            own.setBank(Bank.SCALAR);
            own.addFlags(Flags.CONVERGENT | Flags.DIVERGENT);
        }
        return own;
    }

    /** The first place after a value, and its twin, at which SCC is free. */
    private Node afterGroup(Node value) {
        Node next = value;
        while (!next.op().isTerminator()) {
            next = Objects.requireNonNull(next.next());
            if (next.id() < twins.length && !next.is(Op.PHI) && next.startOfGroup() == next) {
                return next;
            }
        }
        return next.startOfGroup();
    }

    /** At a join, each active lane takes the value of its own edge, and the others that of the edge that came last. */
    private Node twinOfPhi(Node original) {
        builder.before(afterGroup(original));
        Node twin = Borders.whole(original.bank(), openPhi(original));
        if (!slice.isAtJoin(original) || !differsByLane(twin)) {
            return twin;
        }
        Node own = openPhi(original);
        own.setBank(original.bank());
        own.addFlags(Flags.DIVERGENT);
        return builder.merge(own, twin);
    }

    private Node openPhi(Node original) {
        Node phi = builder.phi(original.block(), original.type());
        openPhis.add(new OpenPhi(original, phi));
        return phi;
    }

    private void connect(OpenPhi open) {
        for (int edge = 0; edge < open.original.argCount(); edge++) {
            Node end = open.original.block().predecessor(edge).terminator().startOfGroup();
            Node value = twinAt(open.original.arg(edge), end);
            builder.before(end);
            open.phi.addArg(open.phi.has(Flags.WHOLE_WAVE) ? value : builder.leave(value));
        }
    }
}
