package wavesmith.compiler.machine.regalloc;

import java.util.Arrays;
import wavesmith.compiler.analysis.IntLists;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Loop;

/** Decides which values are in which registers at the start of a block. {@link EdgeMoves} later makes that true. */
final class BlockEntry {
    private static final int NONE = RegisterFile.NONE;

    private final AssignmentState state;
    private final Steps steps;
    private final Occupants occupants;
    private final RegisterFile file;
    private final Assignment assignment;
    private final int[] pressure;
    private final boolean[] noneTaken;
    private int[] loopPeaks = {};
    private int[] waiting = new int[16];
    private int waitingCount;

    BlockEntry(AssignmentState state, Assignment assignment, int[] pressure) {
        this.state = state;
        this.steps = state.steps;
        this.occupants = state.occupants;
        this.file = state.file;
        this.assignment = assignment;
        this.pressure = pressure;
        this.noneTaken = new boolean[file.size];
    }

    void enter() {
        Block block = state.block;
        inherit(block);
        int firstPhi = steps.firstStep(block);
        int endPhi = steps.afterPhis(block);
        Loop loop = block.loop();
        boolean isHeader = loop != null && loop.header() == block;
        for (int step = firstPhi; step < endPhi; step++) {
            placePhi(steps.lastOperand(step));
        }
        if (isHeader) {
            sendHome();
        } else if (block.predecessors().size() > 1) {
            followOtherEdges(block);
        }
        for (int i = 0; i < waitingCount; i++) {
            int register = state.findRoom(waiting[i], noneTaken);
            if (register != NONE) {
                occupants.put(register, waiting[i]);
            }
        }
        waitingCount = 0;
        if (loop != null && isHeader) {
            prepareLoop(loop);
        }
        int[] entry = occupants.snapshot();
        for (int register = 0; firstPhi < endPhi && register < entry.length; register++) {
            if (entry[register] != BankValues.NONE && steps.values.definition(entry[register]) >= firstPhi) {
                assignment.birthplaces[entry[register]] = register;
                entry[register] = BankValues.NONE;
            }
        }
        assignment.entries[block.index()] = entry;
    }

    /** Takes over from a predecessor that also leads elsewhere if there is one, since moves on its edge cost a block. */
    private void inherit(Block block) {
        Block chosen = null;
        for (int i = 0; i < block.predecessors().size(); i++) {
            Block predecessor = block.predecessor(i);
            if (predecessor.index() < block.index()
                    && (chosen == null
                            || predecessor.successors().size()
                                    > chosen.successors().size())) {
                chosen = predecessor;
            }
        }
        if (chosen != null && chosen.index() != block.index() - 1) {
            occupants.restore(assignment.exits[chosen.index()]);
        }
        for (int register = 0; register < occupants.top(); register++) {
            if (!occupants.isFree(register) && !state.isLiveIn(occupants.valueIn(register))) {
                occupants.remove(occupants.valueIn(register));
            }
        }
    }

    private void placePhi(int def) {
        int first = steps.firstValue(def);
        if (state.plan.home(first) == NONE && steps.width(def) > 1) {
            adoptEmptiestWindow(first, steps.width(def));
        }
        for (int value = first; value < first + steps.width(def); value++) {
            if (state.liveness.isDead(value)) {
                continue;
            }
            int home = state.plan.home(value);
            if (home == NONE || !file.isUsable(home) || isSettled(home)) {
                addWaiting(value);
                continue;
            }
            if (!occupants.isFree(home)) {
                addWaiting(occupants.valueIn(home));
                occupants.remove(occupants.valueIn(home));
            }
            occupants.put(home, value);
        }
    }

    private boolean isSettled(int register) {
        return !occupants.isFree(register) && state.plan.home(occupants.valueIn(register)) == register;
    }

    private void adoptEmptiestWindow(int value, int width) {
        int best = NONE;
        int fewest = Integer.MAX_VALUE;
        for (int base = 0; base + width <= file.limit(); base += file.alignment(width)) {
            int obstacles = 0;
            for (int register = base; register < base + width; register++) {
                obstacles +=
                        !file.isOrdinary(register) || isSettled(register) ? width : occupants.isFree(register) ? 0 : 1;
            }
            if (obstacles < fewest) {
                best = base;
                fewest = obstacles;
            }
        }
        if (best != NONE) {
            state.plan.moveHome(value, best);
        }
    }

    private void addWaiting(int value) {
        if (waitingCount == waiting.length) {
            waiting = Arrays.copyOf(waiting, 2 * waitingCount);
        }
        waiting[waitingCount++] = value;
    }

    /** A value that is in another's way had better move before the loop than in each iteration. */
    private void sendHome() {
        for (int register = 0; register < occupants.top(); register++) {
            int value = occupants.valueIn(register);
            int home = value == BankValues.NONE ? NONE : state.plan.home(value);
            if (home != NONE && occupants.isFree(home) && file.isUsable(home)) {
                occupants.remove(value);
                occupants.put(home, value);
            }
        }
    }

    /** A value that is at home on any edge is at home after the join, so that a displacement costs only its own path. */
    private void followOtherEdges(Block join) {
        for (int register = 0; register < occupants.top(); register++) {
            int value = occupants.valueIn(register);
            int home = value == BankValues.NONE ? NONE : state.plan.home(value);
            if (home == NONE || home == register || isSettled(home)) {
                continue;
            }
            for (Block predecessor : join.predecessors()) {
                int[] exit = assignment.exits[predecessor.index()];
                if (home < exit.length && exit[home] == value) {
                    if (!occupants.isFree(home)) {
                        addWaiting(occupants.valueIn(home));
                        occupants.remove(occupants.valueIn(home));
                    }
                    occupants.remove(value);
                    occupants.put(home, value);
                    break;
                }
            }
        }
    }

    /** Spills what the loop has no room for, and reloads what it uses and has room for, both before it starts. */
    private void prepareLoop(Loop loop) {
        int top = steps.firstStep(loop.header());
        int room = file.canGrow() ? Integer.MAX_VALUE : file.capacity() - (peakOf(loop) - pressure[top]);
        int held = 0;
        for (int register = 0; register < file.limit(); register++) {
            held += occupants.isFree(register) ? 0 : 1;
        }
        if (held < pressure[top]) {
            held = reloadImports(loop, held, room);
        }
        while (held > room && evictUnused()) {
            held--;
        }
    }

    /** Tells how many values are then held. */
    private int reloadImports(Loop loop, int heldBefore, int room) {
        int held = heldBefore;
        IntLists imports = state.nextUses().imports();
        for (int cursor = imports.first(loop.header().index()); cursor != 0; cursor = imports.next(cursor)) {
            int value = imports.item(cursor);
            if (!occupants.holds(value) && state.isLiveIn(value)) {
                held -= held >= room && evictUnused() ? 1 : 0;
                int register = held < room ? state.freeRegister(value, noneTaken) : NONE;
                if (register != NONE) {
                    occupants.put(register, value);
                    held++;
                }
            }
        }
        return held;
    }

    private int peakOf(Loop loop) {
        if (loopPeaks.length == 0) {
            loopPeaks = new int[steps.blocks.size()];
            for (Block block : steps.blocks.reversed()) {
                notePeak(block);
            }
        }
        return loopPeaks[loop.header().index()];
    }

    /** A header, which comes last, hands the peak of its loop on to the loop around it. */
    private void notePeak(Block block) {
        Loop loop = block.loop();
        if (loop == null) {
            return;
        }
        int header = loop.header().index();
        for (int step = steps.firstStep(block); step < steps.endStep(block); step++) {
            loopPeaks[header] = Math.max(loopPeaks[header], pressure[step]);
        }
        Loop parent = loop.parent();
        if (block == loop.header() && parent != null) {
            int outer = parent.header().index();
            loopPeaks[outer] = Math.max(loopPeaks[outer], loopPeaks[header]);
        }
    }

    /** Takes the register from a value that the loop does not use, if there is one. */
    private boolean evictUnused() {
        int register = state.mostDispensable(noneTaken, false);
        if (register == NONE || state.distance(occupants.valueIn(register)) < NextUses.LOOP_EXIT) {
            return false;
        }
        occupants.remove(occupants.valueIn(register));
        return true;
    }
}
