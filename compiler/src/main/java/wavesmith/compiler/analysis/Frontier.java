package wavesmith.compiler.analysis;

/** A set of small numbers, such as block indices, that gives up its lowest first. It is a binary heap, so far-off members cost no more than near ones. */
public final class Frontier {
    private final int[] heap;
    private final boolean[] isMember;
    private int size;

    public Frontier(int limit) {
        heap = new int[limit];
        isMember = new boolean[limit];
    }

    public int size() {
        return size;
    }

    public int first() {
        return heap[0];
    }

    /** Tells whether the index is new. */
    public boolean add(int index) {
        if (isMember[index]) {
            return false;
        }
        isMember[index] = true;
        int place = size++;
        for (; place > 0 && heap[(place - 1) / 2] > index; place = (place - 1) / 2) {
            heap[place] = heap[(place - 1) / 2];
        }
        heap[place] = index;
        return true;
    }

    public int removeFirst() {
        int first = heap[0];
        isMember[first] = false;
        int moved = heap[--size];
        int place = 0;
        for (int child = 1; child < size; place = child, child = 2 * child + 1) {
            child += child + 1 < size && heap[child + 1] < heap[child] ? 1 : 0;
            if (heap[child] >= moved) {
                break;
            }
            heap[place] = heap[child];
        }
        heap[place] = moved;
        return first;
    }

    public void clear() {
        while (size > 0) {
            isMember[heap[--size]] = false;
        }
    }
}
