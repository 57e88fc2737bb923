package wavesmith.compiler.schedule;

import java.util.Arrays;

/** A growing list of ints, which also serves as a stack. */
final class Ints {
    private int[] items;
    private int size;

    Ints(int capacity) {
        items = new int[Math.max(capacity, 8)];
    }

    int size() {
        return size;
    }

    boolean isEmpty() {
        return size == 0;
    }

    int get(int index) {
        return items[index];
    }

    void add(int item) {
        if (size == items.length) {
            items = Arrays.copyOf(items, 2 * size);
        }
        items[size++] = item;
    }

    int pop() {
        return items[--size];
    }

    void clear() {
        size = 0;
    }
}
