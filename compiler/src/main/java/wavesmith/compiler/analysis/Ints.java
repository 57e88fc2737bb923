package wavesmith.compiler.analysis;

import java.util.Arrays;

/** A growing list of ints, which also serves as a stack. */
public final class Ints {
    private int[] items;
    private int size;

    public Ints(int capacity) {
        items = new int[Math.max(capacity, 8)];
    }

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public int get(int index) {
        return items[index];
    }

    public void set(int index, int item) {
        items[index] = item;
    }

    public void add(int item) {
        if (size == items.length) {
            items = Arrays.copyOf(items, 2 * size);
        }
        items[size++] = item;
    }

    public int pop() {
        return items[--size];
    }

    public void clear() {
        size = 0;
    }
}
