package wavesmith.compiler.machine.regalloc;

import java.util.Arrays;
import java.util.List;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * Drops the moves that give a register what it already holds, mostly constants that an earlier tuple or another edge
 * left there. Contents are followed forwards, and forgotten at loop headers.
 */
final class RedundantMoves {
    // Contents are a value, or else have one of these tags.
    private static final long UNKNOWN = 0;
    private static final long CONSTANT = 1L << 62;
    private static final long FOREIGN = 1L << 61;

    private final Steps steps;
    private final MoveList moves;
    private final Assignment assignment;
    /** By register: its place among the contents. Those that no move names share place 0, which is never read. */
    private final int[] places;

    private int size = 1;

    /** By block: what all the edges seen so far agree on. */
    private final long[][] entries;

    private RedundantMoves(AssignmentState state, Assignment assignment) {
        this.steps = state.steps;
        this.moves = state.moves;
        this.assignment = assignment;
        this.entries = new long[steps.blocks.size()][];
        this.places = new int[state.file.size];
        for (int move = 0; move < moves.count(); move++) {
            int from = moves.from(move);
            follow(moves.to(move));
            follow(MoveList.isExchange(from) ? MoveList.exchangeWith(from) : from);
        }
    }

    private void follow(int location) {
        if (MoveList.isRegister(location) && places[location] == 0) {
            places[location] = size++;
        }
    }

    /** The edges are in the order of their blocks. */
    static void drop(AssignmentState state, Assignment assignment, List<EdgeMoves.Edge> edges) {
        if (state.moves.count() < 2) {
            return;
        }
        RedundantMoves search = new RedundantMoves(state, assignment);
        int nextEdge = 0;
        for (Block block : state.steps.blocks) {
            int firstEdge = nextEdge;
            while (nextEdge < edges.size() && edges.get(nextEdge).block() == block) {
                nextEdge++;
            }
            search.leave(
                    block, search.scan(block), firstEdge == nextEdge ? List.of() : edges.subList(firstEdge, nextEdge));
        }
    }

    private long[] scan(Block block) {
        long[] contents = block.index() == 0 || block.isLoopHeader() ? new long[size] : entries[block.index()];
        for (int step = steps.firstStep(block); step < steps.endStep(block); step++) {
            apply(contents, assignment.firstMoveBefore(step), assignment.firstMoveAfter(step));
            byte kind = steps.kind(step);
            if (kind == Steps.CALL || kind == Steps.CLOBBER) {
                Arrays.fill(contents, UNKNOWN);
            }
            if (kind != Steps.COPY && kind != Steps.PHI) {
                define(contents, step);
            }
            apply(contents, assignment.firstMoveAfter(step), assignment.endMove(step));
        }
        return contents;
    }

    private void define(long[] contents, int step) {
        for (int def = steps.lastOperand(step); def >= steps.firstOperand(step) && steps.is(def, Steps.DEF); def--) {
            int base = steps.register(def);
            for (int dword = 0; dword < steps.width(def); dword++) {
                contents[places[base + dword]] = steps.value(def, dword);
            }
        }
    }

    private void leave(Block block, long[] contents, List<EdgeMoves.Edge> edges) {
        for (int index = 0; index < edges.size(); index++) {
            EdgeMoves.Edge edge = edges.get(index);
            if (edge.place() == EdgeMoves.Place.PREDECESSOR) {
                apply(contents, edge.firstMove(), edge.endMove());
            }
        }
        for (int i = 0; i < block.successors().size(); i++) {
            long[] arriving = i == block.successors().size() - 1 ? contents : contents.clone();
            for (int index = 0; index < edges.size(); index++) {
                EdgeMoves.Edge edge = edges.get(index);
                if (edge.successor() == i && edge.place() != EdgeMoves.Place.PREDECESSOR) {
                    apply(arriving, edge.firstMove(), edge.endMove());
                }
            }
            long[] agreed = entries[block.successor(i).index()];
            if (agreed == null) {
                entries[block.successor(i).index()] = arriving;
            } else if (block.successor(i).index() > block.index()) {
                for (int place = 0; place < size; place++) {
                    agreed[place] = agreed[place] == arriving[place] ? agreed[place] : UNKNOWN;
                }
            }
        }
    }

    private void apply(long[] contents, int first, int end) {
        for (int move = first; move < end; move++) {
            int to = moves.to(move);
            int from = moves.from(move);
            if (MoveList.isExchange(from)) {
                contents[places[to]] = UNKNOWN;
                contents[places[MoveList.exchangeWith(from)]] = UNKNOWN;
            } else if (MoveList.isRegister(to)) {
                long arriving = MoveList.isSource(from)
                        ? describe(MoveList.number(from))
                        : MoveList.isRegister(from) ? contents[places[from]] : UNKNOWN;
                if (arriving != UNKNOWN && arriving == contents[places[to]]) {
                    moves.drop(move);
                }
                contents[places[to]] = arriving;
            }
        }
    }

    private long describe(int value) {
        Node source = steps.values.source(value);
        if (source.isConstant()) {
            return CONSTANT | steps.values.constantBits(value);
        }
        boolean canChange = source.is(Op.REGISTER) || source.is(Op.UNDEF);
        return canChange ? UNKNOWN : FOREIGN | (long) source.id() << 8 | steps.values.sourceDword(value);
    }
}
