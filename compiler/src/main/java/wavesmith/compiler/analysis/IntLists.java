package wavesmith.compiler.analysis;

/** A linked list of ints for each key from 0 up, newest item first. A cursor is 0 at the end of a list. */
public final class IntLists {
    private final int[] heads;
    /** Pairs of an item and the cursor of the next. */
    private final Ints cells;

    public IntLists(int keys) {
        heads = new int[keys];
        cells = new Ints(64);
        cells.add(0);
    }

    public void add(int key, int item) {
        int cell = cells.size();
        cells.add(item);
        cells.add(heads[key]);
        heads[key] = cell;
    }

    public int first(int key) {
        return heads[key];
    }

    public int next(int cursor) {
        return cells.get(cursor + 1);
    }

    public int item(int cursor) {
        return cells.get(cursor);
    }

    public void clear(int key) {
        heads[key] = 0;
    }
}
