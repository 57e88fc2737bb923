package wavesmith.compiler.machine.schedule;

import java.util.Arrays;

/** Units that wait for a cycle, as a binary heap. */
final class TimeQueue {
    private long[] heap = new long[64];
    private int size;

    void add(int cycle, int unit) {
        if (size == heap.length) {
            heap = Arrays.copyOf(heap, 2 * size);
        }
        long entry = (long) cycle << Integer.SIZE | unit;
        int hole = size++;
        for (; hole > 0 && heap[(hole - 1) / 2] > entry; hole = (hole - 1) / 2) {
            heap[hole] = heap[(hole - 1) / 2];
        }
        heap[hole] = entry;
    }

    /** {@link Integer#MAX_VALUE} if no unit waits. */
    int firstCycle() {
        return size == 0 ? Integer.MAX_VALUE : (int) (heap[0] >> Integer.SIZE);
    }

    int takeFirst() {
        int unit = (int) heap[0];
        long entry = heap[--size];
        int hole = 0;
        for (int child = 1; child < size; child = 2 * hole + 1) {
            child += child + 1 < size && heap[child + 1] < heap[child] ? 1 : 0;
            if (heap[child] >= entry) {
                break;
            }
            heap[hole] = heap[child];
            hole = child;
        }
        heap[hole] = entry;
        return unit;
    }
}
