package wavesmith.compiler.regalloc;

import java.util.Arrays;

/** What {@link Assigner} decided, beyond the registers that it entered in the operands. */
final class Assignment {
    /** By block: the values in the registers on entry, without its phis. */
    final int[][] entries;

    /** By block: the values in the registers at its end. */
    final int[][] exits;

    /** By value: the register that its definition writes. A phi that has none is made in its spill slot. */
    final int[] birthplaces;

    /** The moves before and after each step in turn are consecutive runs of {@link Walk#moves}, which end here. */
    private final int[] moveEnds;

    Assignment(Steps steps) {
        entries = new int[steps.blocks.size()][];
        exits = new int[steps.blocks.size()][];
        birthplaces = new int[steps.values.count()];
        Arrays.fill(birthplaces, RegisterFile.NONE);
        moveEnds = new int[2 * steps.count() + 1];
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
