package wavesmith.compiler.read;

import wavesmith.compiler.read.bitcode.InstructionSearch;
import wavesmith.compiler.read.build.InputKinds;
import wavesmith.compiler.read.text.TextPlaces;

/** Finds, once a compile has failed, which line of the program's own source the refused instruction came from. */
public final class Origin {
    private Origin() {}

    /** A note such as "this comes from blur.cl:12:5"; empty if the input does not tell. */
    public static String describe(byte[] input, int offset) {
        if (!InputKinds.isBitcode(input)) {
            String source = TextPlaces.sourceOf(input, offset);
            return source.isEmpty() ? "" : "this comes from " + source;
        }
        return InstructionSearch.describe(input, offset);
    }
}
