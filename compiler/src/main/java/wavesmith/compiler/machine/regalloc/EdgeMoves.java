package wavesmith.compiler.machine.regalloc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Block;

/** Finds the moves that lead from the registers at the end of each block to those that its successors start with. */
final class EdgeMoves {
    /** Where the moves of an edge go. */
    enum Place {
        PREDECESSOR,
        SUCCESSOR,
        OWN_BLOCK
    }

    /** The run of {@link AssignmentState#moves} that belongs to an outgoing edge of a block. */
    record Edge(Block block, int successor, Place place, int firstMove, int endMove) {}

    private final AssignmentState state;
    private final Steps steps;
    private final Assignment assignment;
    private final List<Edge> edges = new ArrayList<>();

    /** The registers that the edge in hand reads or must leave alone. */
    private final boolean[] isNeeded;

    private final boolean[] isNeededByOther;

    /** The block at whose end the occupants stand. */
    private @Nullable Block current;

    private EdgeMoves(AssignmentState state, Assignment assignment) {
        this.state = state;
        this.steps = state.steps;
        this.assignment = assignment;
        this.isNeeded = new boolean[state.file.size];
        this.isNeededByOther = new boolean[state.file.size];
    }

    static List<Edge> find(AssignmentState state, Assignment assignment) {
        EdgeMoves finder = new EdgeMoves(state, assignment);
        for (Block block : state.steps.blocks) {
            boolean mayHoist = true;
            for (int i = 0; i < block.successors().size(); i++) {
                mayHoist &= finder.resolve(block, i, mayHoist) != Place.PREDECESSOR;
            }
        }
        return finder.edges;
    }

    private Place resolve(Block block, int position, boolean mayHoist) {
        Block successor = block.successor(position);
        MoveList pending = state.parallel.pending();
        if (assignment.isAtHome) {
            addPhiMoves(block, successor, pending);
        } else if (successor.predecessors().size() > 1 || steps.kind(steps.firstStep(successor)) == Steps.PHI) {
            // Any other block starts as its predecessor ends.
            if (current != block) {
                state.occupants.restore(assignment.exits[block.index()]);
                current = block;
            }
            addEntryMoves(successor, pending);
            addPhiMoves(block, successor, pending);
        }
        if (pending.count() == 0) {
            return Place.SUCCESSOR;
        }
        Place place = Place.OWN_BLOCK;
        boolean isHoisted = false;
        if (block.successors().size() == 1) {
            place = Place.PREDECESSOR;
        } else if (successor.predecessors().size() == 1) {
            place = Place.SUCCESSOR;
        } else if (mayHoist && sparesOtherEdge(block, position, pending)) {
            place = Place.PREDECESSOR;
            isHoisted = true;
        }
        // A lone move into a register needs no spare one.
        if (pending.count() > 1 || !MoveList.isRegister(pending.to(0))) {
            markNeeded(block, successor, isNeeded);
            for (int register = 0; isHoisted && register < isNeeded.length; register++) {
                isNeeded[register] |= isNeededByOther[register];
            }
        }
        int first = state.moves.count();
        state.parallel.flush(register -> !isNeeded[register]);
        edges.add(new Edge(block, position, place, first, state.moves.count()));
        return place;
    }

    /** Whether the moves may stand before the branch, and so run whichever way it goes. */
    private boolean sparesOtherEdge(Block block, int position, MoveList moves) {
        if (block.successor(position).loopDepth() < block.loopDepth()
                && !block.terminator().isDivergent()) {
            return false;
        }
        markNeeded(block, block.successor(1 - position), isNeededByOther);
        int branch = steps.endStep(block) - 1;
        for (int use = steps.firstOperand(branch); use < steps.endOperand(branch); use++) {
            Arrays.fill(isNeededByOther, steps.register(use), steps.register(use) + steps.width(use), true);
        }
        for (int move = 0; move < moves.count(); move++) {
            if (!MoveList.isRegister(moves.to(move)) || isNeededByOther[moves.to(move)]) {
                return false;
            }
        }
        return true;
    }

    private void addEntryMoves(Block successor, MoveList moves) {
        int[] entry = assignment.entries[successor.index()];
        for (int register = 0; register < entry.length; register++) {
            if (entry[register] != BankValues.NONE) {
                moves.add(register, locationOf(entry[register]));
            }
        }
    }

    private void addPhiMoves(Block block, Block successor, MoveList moves) {
        int step = steps.firstStep(successor);
        int edge = steps.kind(step) == Steps.PHI ? successor.edgeFrom(block) : 0;
        for (; steps.kind(step) == Steps.PHI; step++) {
            int def = steps.lastOperand(step);
            for (int dword = 0; dword < steps.width(def); dword++) {
                int phi = steps.value(def, dword);
                if (state.liveness.isDead(phi)) {
                    continue;
                }
                int register = assignment.birthplaces[phi];
                int to = register == RegisterFile.NONE ? state.slots.slotOf(phi) : register;
                int value = steps.incoming(step, edge, dword);
                if (value != BankValues.NONE) {
                    moves.add(to, locationOf(value));
                }
            }
        }
    }

    /** Marks the registers that an edge reads, or whose values pass along it. */
    private void markNeeded(Block block, Block successor, boolean[] needed) {
        Arrays.fill(needed, false);
        int first = steps.firstStep(successor);
        int end = steps.afterPhis(successor);
        if (assignment.isAtHome) {
            state.plan.timetable.markBooked(Steps.start(first), needed);
            for (int step = first; step < end; step++) {
                unmarkPhi(steps.lastOperand(step), needed);
            }
        } else {
            for (int value : assignment.entries[successor.index()]) {
                mark(value, needed);
            }
        }
        int edge = first < end ? successor.edgeFrom(block) : 0;
        for (int step = first; step < end; step++) {
            int def = steps.lastOperand(step);
            for (int dword = 0; dword < steps.width(def); dword++) {
                mark(
                        state.liveness.isDead(steps.value(def, dword))
                                ? BankValues.NONE
                                : steps.incoming(step, edge, dword),
                        needed);
            }
        }
    }

    private void unmarkPhi(int def, boolean[] needed) {
        for (int phi = steps.firstValue(def); phi < steps.firstValue(def) + steps.width(def); phi++) {
            if (!state.liveness.isDead(phi)) {
                needed[assignment.birthplaces[phi]] = false;
            }
        }
    }

    private void mark(int value, boolean[] needed) {
        if (value != BankValues.NONE && MoveList.isRegister(locationOf(value))) {
            needed[locationOf(value)] = true;
        }
    }

    private int locationOf(int value) {
        return assignment.isAtHome ? assignment.birthplaces[value] : state.locationOf(value);
    }
}
