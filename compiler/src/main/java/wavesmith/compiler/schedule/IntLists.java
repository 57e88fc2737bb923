package wavesmith.compiler.schedule;

/** A linked list of ints for each key from 0 up, newest item first. A cursor is 0 at the end of a list. */
final class IntLists {
    private final int[] heads;
    /** Pairs of an item and the cursor of the next. */
    private final Ints cells;

    IntLists(int keys) {
        heads = new int[keys];
        cells = new Ints(64);
        cells.add(0);
    }

    void add(int key, int item) {
        int cell = cells.size();
        cells.add(item);
        cells.add(heads[key]);
        heads[key] = cell;
    }

    int first(int key) {
        return heads[key];
    }

    int next(int cursor) {
        return cells.get(cursor + 1);
    }

    int item(int cursor) {
        return cells.get(cursor);
    }

    void clear(int key) {
        heads[key] = 0;
    }
}
