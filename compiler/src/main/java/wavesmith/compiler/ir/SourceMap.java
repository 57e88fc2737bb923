package wavesmith.compiler.ir;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Leads from the locations of nodes and functions, which are offsets in the input, to their debug locations. A reader
 * only notes a number for each. What it means is worked out for the few that reach the machine code, and no pass knows
 * of any of this, so debug information cannot change the code.
 */
public final class SourceMap {
    /** Gives the meaning of a reader's numbers. */
    public interface Places {
        @Nullable
        SourcePlace get(int key);
    }

    private final Places places;
    /** A location in the high half, and its key in the low one. */
    private long[] entries = {};

    private int size;
    private boolean isSorted = true;

    public SourceMap(Places places) {
        this.places = places;
    }

    /** The key must not be negative. */
    public void add(int location, int key) {
        if (size == entries.length) {
            entries = Arrays.copyOf(entries, Math.max(256, 2 * size));
        }
        long entry = (long) location << 32 | key;
        isSorted &= size == 0 || entries[size - 1] <= entry;
        entries[size++] = entry;
    }

    /** The place of the instruction or function at exactly this location. It is for one thread at a time. */
    public @Nullable SourcePlace at(int location) {
        if (!isSorted) {
            Arrays.sort(entries, 0, size);
            isSorted = true;
        }
        int found = Arrays.binarySearch(entries, 0, size, (long) location << 32);
        int index = found >= 0 ? found : -found - 1;
        return index < size && entries[index] >> 32 == location ? places.get((int) entries[index]) : null;
    }
}
