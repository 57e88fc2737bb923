package wavesmith.compiler.regalloc;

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

    /** The run of {@link Walk#moves} that belongs to an outgoing edge of a block. */
    record Edge(Block block, int successor, Place place, int firstMove, int endMove) {}

    private final Walk walk;
    private final Steps steps;
    private final Assignment assignment;
    private final List<Edge> edges = new ArrayList<>();

    /** The registers that the edge in hand reads or must leave alone. */
    private final boolean[] isNeeded;

    private final boolean[] isNeededByOther;

    /** The block at whose end the occupants stand. */
    private @Nullable Block current;

    private EdgeMoves(Walk walk, Assignment assignment) {
        this.walk = walk;
        this.steps = walk.steps;
        this.assignment = assignment;
        this.isNeeded = new boolean[walk.file.size];
        this.isNeededByOther = new boolean[walk.file.size];
    }

    static List<Edge> find(Walk walk, Assignment assignment) {
        EdgeMoves finder = new EdgeMoves(walk, assignment);
        for (Block block : walk.steps.blocks) {
            boolean mayHoist = true;
            for (int i = 0; i < block.successors().size(); i++) {
                mayHoist &= finder.resolve(block, i, mayHoist) != Place.PREDECESSOR;
            }
        }
        return finder.edges;
    }

    private Place resolve(Block block, int position, boolean mayHoist) {
        Block successor = block.successor(position);
        boolean hasPhis = steps.kind(steps.firstStep(successor)) == Steps.PHI;
        if (assignment.isAtHome
                ? !hasPhis || !hasPhiMoves(block, successor)
                : !hasPhis && successor.predecessors().size() == 1) {
            // Such a block starts as its predecessor ends.
            return Place.SUCCESSOR;
        }
        if (current != block && !assignment.isAtHome) {
            walk.occupants.restore(assignment.exits[block.index()]);
            current = block;
        }
        Moves pending = walk.parallel.pending();
        collect(block, successor, isNeeded, pending);
        if (pending.count() == 0) {
            return Place.SUCCESSOR;
        }
        Place place = Place.OWN_BLOCK;
        if (block.successors().size() == 1) {
            place = Place.PREDECESSOR;
        } else if (successor.predecessors().size() == 1) {
            place = Place.SUCCESSOR;
        } else if (mayHoist && sparesOtherEdge(block, position, pending)) {
            place = Place.PREDECESSOR;
            for (int register = 0; register < isNeeded.length; register++) {
                isNeeded[register] |= isNeededByOther[register];
            }
        }
        int first = walk.moves.count();
        walk.parallel.flush(register -> !isNeeded[register]);
        edges.add(new Edge(block, position, place, first, walk.moves.count()));
        return place;
    }

    /** Whether the moves may stand before the branch, and so run whichever way it goes. */
    private boolean sparesOtherEdge(Block block, int position, Moves moves) {
        if (block.successor(position).loopDepth() < block.loopDepth()
                && !block.terminator().isDivergent()) {
            return false;
        }
        collect(block, block.successor(1 - position), isNeededByOther, new Moves());
        int branch = steps.endStep(block) - 1;
        for (int use = steps.firstOperand(branch); use < steps.endOperand(branch); use++) {
            Arrays.fill(isNeededByOther, steps.register(use), steps.register(use) + steps.width(use), true);
        }
        for (int move = 0; move < moves.count(); move++) {
            if (!Moves.isRegister(moves.to(move)) || isNeededByOther[moves.to(move)]) {
                return false;
            }
        }
        return true;
    }

    private void collect(Block block, Block successor, boolean[] reads, Moves moves) {
        Arrays.fill(reads, false);
        if (assignment.isAtHome) {
            markResidents(successor, reads);
        } else {
            int[] entry = assignment.entries[successor.index()];
            for (int register = 0; register < entry.length; register++) {
                if (entry[register] != Values.NONE) {
                    add(register, entry[register], reads, moves);
                }
            }
        }
        int step = steps.firstStep(successor);
        int edge = steps.kind(step) == Steps.PHI ? successor.edgeFrom(block) : 0;
        for (; steps.kind(step) == Steps.PHI; step++) {
            int def = steps.lastOperand(step);
            for (int dword = 0; dword < steps.width(def); dword++) {
                int phi = steps.value(def, dword);
                if (walk.liveness.isDead(phi)) {
                    continue;
                }
                int register = assignment.birthplaces[phi];
                int to = register == RegisterFile.NONE ? walk.slots.slotOf(phi) : register;
                int value = steps.incoming(step, edge, dword);
                if (value != Values.NONE) {
                    add(to, value, reads, moves);
                }
            }
        }
    }

    /** With all values at home, only a phi that lives apart from its argument takes a move. */
    private boolean hasPhiMoves(Block block, Block successor) {
        int edge = successor.edgeFrom(block);
        for (int step = steps.firstStep(successor); steps.kind(step) == Steps.PHI; step++) {
            int def = steps.lastOperand(step);
            for (int dword = 0; dword < steps.width(def); dword++) {
                int value = steps.incoming(step, edge, dword);
                if (value != Values.NONE
                        && assignment.birthplaces[value] != assignment.birthplaces[steps.value(def, dword)]) {
                    return true;
                }
            }
        }
        return false;
    }

    /** With all values at home, the plan tells which registers hold those that are live into a block. */
    private void markResidents(Block block, boolean[] isResident) {
        int step = steps.firstStep(block);
        walk.plan.timetable.markBooked(Steps.start(step), isResident);
        for (; steps.kind(step) == Steps.PHI; step++) {
            int def = steps.lastOperand(step);
            for (int phi = steps.firstValue(def); phi < steps.firstValue(def) + steps.width(def); phi++) {
                if (!walk.liveness.isDead(phi)) {
                    isResident[assignment.birthplaces[phi]] = false;
                }
            }
        }
    }

    private void add(int to, int value, boolean[] reads, Moves moves) {
        int from = assignment.isAtHome ? assignment.birthplaces[value] : walk.locationOf(value);
        if (Moves.isRegister(from)) {
            reads[from] = true;
        }
        moves.add(to, from);
    }
}
