package wavesmith.compiler.read;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.SourcePlace;
import wavesmith.compiler.read.build.InputKinds;
import wavesmith.isa.object.SourceLine;

/** The lines of a text of IR, which stand in for source lines where it has no debug locations. Bitcode has none. */
public final class IrLines {
    private final String path;
    private final int length;
    private int[] starts = new int[256];
    private int count;

    public IrLines(String path, byte[] input) {
        this.path = SourceLine.join("", path);
        this.length = InputKinds.isBitcode(input) ? 0 : input.length;
        for (int at = 0; at < length; at++) {
            if (at == 0 || input[at - 1] == '\n') {
                if (count == starts.length) {
                    starts = Arrays.copyOf(starts, 2 * count);
                }
                starts[count++] = at;
            }
        }
    }

    /** The line of a location, counted from 1; 0 for one outside the text. */
    public int lineOf(int location) {
        int found = Arrays.binarySearch(starts, 0, count, location);
        return location >= length ? 0 : found >= 0 ? found + 1 : -found - 1;
    }

    public @Nullable SourcePlace at(int location) {
        return SourcePlace.of(path, lineOf(location), 0, null);
    }
}
