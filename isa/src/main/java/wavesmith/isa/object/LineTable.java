package wavesmith.isa.object;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Maps addresses of code to source lines. Each row holds from its address up to the next row's. */
public final class LineTable {
    private int[] addresses = {};
    private @Nullable SourceLine[] lines = {};
    private int size;

    /** Says where the code from an address on comes from, or with null that nobody knows. Addresses must not descend. */
    public void add(int address, @Nullable SourceLine line) {
        if (size > 0 && addresses[size - 1] == address) {
            size--;
        }
        if (isSame(line, size == 0 ? null : lines[size - 1])) {
            return;
        }
        if (size == addresses.length) {
            addresses = Arrays.copyOf(addresses, Math.max(64, 2 * size));
            lines = Arrays.copyOf(lines, addresses.length);
        }
        addresses[size] = address;
        lines[size++] = line;
    }

    /** A record's own equals is linked at its first call, which would cost a short compile more than all its lines. */
    private static boolean isSame(@Nullable SourceLine a, @Nullable SourceLine b) {
        if (a == null || b == null) {
            return a == null && b == null;
        }
        return a.line() == b.line() && a.column() == b.column() && a.path().equals(b.path());
    }

    public int size() {
        return size;
    }

    public int address(int row) {
        return addresses[row];
    }

    /** Never null in the first row. */
    public @Nullable SourceLine line(int row) {
        return lines[row];
    }

    /** The line of the instruction at an address, if it has one. */
    public @Nullable SourceLine at(long address) {
        int found = Arrays.binarySearch(addresses, 0, size, Math.clamp(address, -1, Integer.MAX_VALUE));
        int row = found >= 0 ? found : -found - 2;
        return row < 0 ? null : lines[row];
    }
}
