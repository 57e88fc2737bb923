package wavesmith.compiler.ir;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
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

    private static final int LONGEST_STRETCH_SHIFT = 8;

    private final Places places;
    /** A location in the high half, and its key in the low one. */
    private long[] entries = {};

    private int size;
    /** For each stretch of the input, its first entry. Empty until a place is asked for. */
    private int[] stretchStarts = {};

    private int stretchShift;

    /** The maps of joined modules, by the location of each one's first byte. */
    private final TreeMap<Integer, SourceMap> joined = new TreeMap<>();

    public SourceMap(Places places) {
        this.places = places;
    }

    /** The key must not be negative. Nothing can be added once a place has been asked for. */
    public void add(int location, int key) {
        if (size == entries.length) {
            entries = Arrays.copyOf(entries, Math.max(256, 2 * size));
        }
        entries[size++] = (long) location << 32 | key;
    }

    /** Takes in the map of another module, whose locations have been shifted to start at an origin. */
    public void join(int origin, SourceMap other) {
        joined.put(origin, other);
    }

    /** The place of the instruction or function at exactly this location. It is for one thread at a time. */
    public @Nullable SourcePlace at(int location) {
        Map.Entry<Integer, SourceMap> part = joined.isEmpty() ? null : joined.floorEntry(location);
        if (part != null) {
            return part.getValue().at(location - part.getKey());
        }
        if (stretchStarts.length == 0) {
            index();
        }
        if (location < 0 || location >> stretchShift >= stretchStarts.length) {
            return null;
        }
        int entry = stretchStarts[location >> stretchShift];
        while (entry < size && location(entry) < location) {
            entry++;
        }
        return entry < size && location(entry) == location ? places.get((int) entries[entry]) : null;
    }

    private int location(int entry) {
        return (int) (entries[entry] >> 32);
    }

    /** Scheduled code asks in no order, and the mispredicted branches of a binary search would be most of the cost. */
    private void index() {
        Arrays.sort(entries, 0, size);
        int last = size == 0 ? 0 : Math.max(0, location(size - 1));
        stretchShift =
                Math.min(LONGEST_STRETCH_SHIFT, Integer.SIZE - Integer.numberOfLeadingZeros(last / (2 * size + 1)));
        stretchStarts = new int[(last >> stretchShift) + 1];
        int entry = 0;
        for (int stretch = 0; stretch < stretchStarts.length; stretch++) {
            while (entry < size && location(entry) >> stretchShift < stretch) {
                entry++;
            }
            stretchStarts[stretch] = entry;
        }
    }
}
