package wavesmith.compiler.machine.schedule;

import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.machine.model.MachineModel;
import wavesmith.compiler.machine.model.Pipe;
import wavesmith.compiler.object.code.Accesses;
import wavesmith.isa.Feature;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/**
 * The {@link MachineModel} applied to a {@link DependenceGraph}: what each unit costs, and how far each edge holds its
 * ends apart. Memory and the matrix unit take cycles. Other results call for a <em>distance</em> in instructions, since
 * that is what wait states, {@code s_delay_alu} and dual issue count.
 */
final class Timings {
    // Distances; 1 is back to back.

    /** Seven would do, but some of the instructions between will pair up. */
    private static final int TRANS_USE_DISTANCE = 10;

    private static final int SCALAR_RESULT_DISTANCE = 3;
    private static final int LATE_READER_DISTANCE = 5;
    private static final int MATRIX_RESULT_EXTRA = 4;

    /** Marks an edge whose successor waits for the whole {@link #latency} of its predecessor. */
    private static final int AWAITS = 1 << 7;

    private static final int READS_VCC = 1;
    private static final int FILLS_VCC = 2;

    final MachineModel model;

    private final DependenceGraph graph;
    private final Target target;
    private final boolean hasWaitStates;
    private final boolean forwardsLittle;
    private final int valuDistance;
    private final int transDistance;
    private final int maskDistance;

    // By unit.
    private final Pipe[] pipes;
    private final int[] busy;
    private final byte[] issueCosts;
    private final byte[] vccRoles;
    private final int[] firstOutgoing;
    // By edge. The outgoing edges of a unit are a list of one more than their numbers.
    private final byte[] delays;
    private final int[] successors;
    private final int[] nextOutgoing;

    Timings(DependenceGraph graph, Target target) {
        this.graph = graph;
        this.target = target;
        model = new MachineModel(target);
        hasWaitStates = target.has(Feature.MANUAL_WAIT_STATES);
        forwardsLittle = target.has(Feature.FORWARDING_HAZARDS);
        valuDistance = model.latency(Pipe.VALU) / model.issue(Pipe.VALU);
        transDistance = target.has(Feature.TRANS_USE_HAZARD) ? TRANS_USE_DISTANCE : forwardsLittle ? 2 : valuDistance;
        // On gfx12 one wait then serves several lane masks.
        maskDistance = target.has(Feature.SGPR_READ_HAZARD) ? SCALAR_RESULT_DISTANCE : 0;
        pipes = new Pipe[graph.units()];
        busy = new int[graph.units()];
        issueCosts = new byte[graph.units()];
        vccRoles = new byte[graph.units()];
        firstOutgoing = new int[graph.units()];
        int edges = graph.firstEdge(graph.units());
        delays = new byte[edges];
        successors = new int[edges];
        nextOutgoing = new int[edges];
    }

    /** Must come once before any question about the block. */
    void add(Block block) {
        for (int unit = graph.head(block) + 1, tail = graph.tail(block); unit < tail; unit++) {
            Node node = graph.node(unit);
            Pipe pipe =
                    node.is(Op.MACHINE) ? Pipe.of(node.opcode()) : node.bank() == Bank.SCALAR ? Pipe.SALU : Pipe.VALU;
            pipes[unit] = pipe;
            issueCosts[unit] = (byte) (graph.kind(unit) == UnitKind.FREE ? 0 : model.issue(pipe));
            if (takesMaskFromVcc(unit, node)) {
                vccRoles[unit] |= READS_VCC;
                vccRoles[graph.predecessor(graph.endEdge(unit) - 1)] |= FILLS_VCC;
            }
            if (pipe == Pipe.MATRIX) {
                busy[unit] = model.matrixCycles(passes(node));
            } else if (pipe == Pipe.LDS) {
                int dwords = Math.max(1, node.opcode().accessBytes() / Integer.BYTES);
                busy[unit] = model.ldsCycles(node.opcode().has(Trait.TWO_OFFSETS) ? 2 * dwords : dwords);
            }
            for (int edge = graph.firstEdge(unit), end = graph.endEdge(unit); edge < end; edge++) {
                int predecessor = graph.predecessor(edge);
                delays[edge] = (byte) delay(predecessor, unit, graph.carried(edge));
                successors[edge] = unit;
                nextOutgoing[edge] = firstOutgoing[predecessor];
                firstOutgoing[predecessor] = edge + 1;
            }
        }
    }

    Pipe pipe(int unit) {
        return pipes[unit];
    }

    int issue(int unit) {
        return issueCosts[unit];
    }

    /** How long a unit occupies the matrix unit or LDS. */
    int busy(int unit) {
        return busy[unit];
    }

    int latency(int unit) {
        return model.latency(pipes[unit]) + busy[unit];
    }

    /** Whether a unit counts towards distances. Without wait states, only vector instructions do. */
    boolean makesDistance(int unit) {
        UnitKind kind = graph.kind(unit);
        return hasWaitStates ? kind != UnitKind.FREE : kind.isVectorAlu();
    }

    /** An edge from a unit to one before the terminator, or -1. */
    int firstOutgoing(int unit) {
        return firstOutgoing[unit] - 1;
    }

    int nextOutgoing(int edge) {
        return nextOutgoing[edge] - 1;
    }

    int successor(int edge) {
        return successors[edge];
    }

    boolean awaits(int edge) {
        return (delays[edge] & AWAITS) != 0;
    }

    int distance(int edge) {
        return delays[edge] & (AWAITS - 1);
    }

    /** Whether a unit takes from VCC, as its last argument, a mask that is made in its block. */
    boolean readsVcc(int unit) {
        return (vccRoles[unit] & READS_VCC) != 0;
    }

    /** Whether a unit makes such a mask. VCC holds only one at a time. */
    boolean fillsVcc(int unit) {
        return (vccRoles[unit] & FILLS_VCC) != 0;
    }

    private boolean takesMaskFromVcc(int unit, Node node) {
        return graph.kind(unit) == UnitKind.VALU
                && node.is(Op.MACHINE)
                && node.opcode().has(Trait.READS_VCC)
                && graph.endEdge(unit) > graph.firstEdge(unit)
                && graph.carried(graph.endEdge(unit) - 1) == Bank.SCALAR;
    }

    private int delay(int producer, int consumer, Bank bank) {
        if (bank == Bank.NONE) {
            boolean readsCopy = pipes[consumer] == Pipe.LDS && UnitKind.copiesToLds(graph.node(producer));
            return readsCopy || drains(graph.node(consumer), pipes[producer]) ? AWAITS : 0;
        }
        return switch (pipes[producer]) {
            case SALU -> 0;
            case SCALAR_MEMORY, LDS -> AWAITS;
            case VECTOR_MEMORY -> fillsOtherHalf(consumer, producer) ? 0 : AWAITS;
            case MATRIX -> afterProduct(graph.node(producer), consumer);
            default -> hasWaitStates ? waitStates(producer, consumer, bank) : forwarding(producer, consumer, bank);
        };
    }

    private static boolean drains(Node wait, Pipe pipe) {
        int awaited = pipe == Pipe.LDS ? Accesses.LDS : pipe == Pipe.VECTOR_MEMORY ? Accesses.VECTOR_LOADS : 0;
        return wait.has(Flags.SOFT_WAIT) && (wait.immediate() & awaited) != 0;
    }

    /** Loads that return in order can fill the halves of a register without a wait between. */
    private boolean fillsOtherHalf(int unit, int load) {
        if (graph.kind(unit) != UnitKind.VECTOR_LOAD || target.has(Feature.SPLIT_WAIT_COUNTERS)) {
            return false;
        }
        int tied = graph.node(unit).opcode().tiedSource();
        return tied >= 0 && graph.node(unit).arg(tied) == graph.node(load);
    }

    private int afterProduct(Node product, int consumer) {
        if (pipes[consumer] == Pipe.MATRIX) {
            // CDNA forwards a sum to the next product. Elsewhere another chain should come between.
            return hasWaitStates ? 0 : AWAITS;
        }
        return AWAITS | (hasWaitStates ? passes(product) + MATRIX_RESULT_EXTRA : 0);
    }

    private int passes(Node product) {
        return product.opcode().passes(target, product.modifiers());
    }

    private int forwarding(int producer, int consumer, Bank bank) {
        if (graph.kind(producer) == UnitKind.FREE) {
            return 0;
        }
        if (bank == Bank.SCALAR) {
            // A compare is best kept near its reader, so that VCC serves for all. A carry has a long encoding anyway.
            boolean isCarry = graph.node(producer).bank() == Bank.VECTOR;
            return !graph.kind(consumer).isVectorAlu() ? 0 : isCarry ? valuDistance : maskDistance;
        }
        return pipes[producer] == Pipe.TRANS ? transDistance : valuDistance;
    }

    private int waitStates(int producer, int consumer, Bank bank) {
        UnitKind first = graph.kind(producer);
        UnitKind second = graph.kind(consumer);
        if (first == UnitKind.FREE || second == UnitKind.FREE) {
            return second == UnitKind.MATRIX ? SCALAR_RESULT_DISTANCE - 1 : 0;
        }
        if (bank == Bank.SCALAR) {
            boolean late = !second.isAlu() || readsVcc(consumer);
            return second == UnitKind.SALU
                    ? 1
                    : late ? LATE_READER_DISTANCE : forwardsLittle ? SCALAR_RESULT_DISTANCE : 1;
        }
        Node reader = graph.node(consumer);
        if (second == UnitKind.MATRIX || reader.encoding().isDpp()) {
            return SCALAR_RESULT_DISTANCE;
        }
        boolean readsLane = reader.isMachine(Opcodes.V_READFIRSTLANE_B32) || reader.isMachine(Opcodes.V_READLANE_B32);
        Node writer = graph.node(producer);
        boolean isPacked = writer.is(Op.MACHINE) && writer.opcode().has(Trait.PACKED) && second.isVectorAlu();
        return readsLane || isPacked || (first == UnitKind.TRANS && second == UnitKind.VALU) ? transDistance : 1;
    }
}
