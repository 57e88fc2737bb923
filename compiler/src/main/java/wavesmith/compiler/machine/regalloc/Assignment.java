package wavesmith.compiler.machine.regalloc;

import java.util.Arrays;

/** What {@link Assigner} or {@link HomeAssigner} decided, beyond the registers that it entered in the operands. */
final class Assignment {
    /** Whether all values stay at home. Then the registers' contents are not recorded. */
    final boolean isAtHome;
    /** By block: the values in the registers on entry, without its phis. */
    final int[][] entries;

    /** By block: the values in the registers at its end. */
    final int[][] exits;

    /** By value: the register that its definition writes. A phi that has none is made in its spill slot. */
    final int[] birthplaces;

    /** The moves before and after each step in turn are consecutive runs of {@link AssignmentState#moves}, which end here. */
    private final int[] moveEnds;

    private Assignment(Steps steps, int[] birthplaces, boolean isAtHome) {
        this.isAtHome = isAtHome;
        this.birthplaces = birthplaces;
        entries = new int[isAtHome ? 0 : steps.blocks.size()][];
        exits = new int[entries.length][];
        moveEnds = new int[2 * steps.count() + 1];
    }

    static Assignment empty(Steps steps) {
        int[] nowhere = new int[steps.values.count()];
        Arrays.fill(nowhere, RegisterFile.NONE);
        return new Assignment(steps, nowhere, false);
    }

    static Assignment atHome(Steps steps, int[] homes) {
        return new Assignment(steps, homes, true);
    }

    void endMovesBefore(int step, int end) {
        moveEnds[2 * step + 1] = end;
    }

    void endMovesAfter(int step, int end) {
        moveEnds[2 * step + 2] = end;
    }

    int firstMoveBefore(int step) {
        return moveEnds[2 * step];
    }

    int firstMoveAfter(int step) {
        return moveEnds[2 * step + 1];
    }

    int endMove(int step) {
        return moveEnds[2 * step + 2];
    }
}
