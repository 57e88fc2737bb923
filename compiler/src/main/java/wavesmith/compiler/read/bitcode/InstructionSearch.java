package wavesmith.compiler.read.bitcode;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.SourcePlace;
import wavesmith.isa.Target;

/** Watches bitcode being read for the instruction at one offset. */
public final class InstructionSearch {
    private final int offset;
    private String function = "";
    private String source = "";

    /** No record has a negative offset, so such a search costs nothing. */
    InstructionSearch(int offset) {
        this.offset = offset;
    }

    /** A note on the instruction's function and source line; empty if no instruction lies there. */
    public static String describe(byte[] input, int offset) {
        InstructionSearch search = new InstructionSearch(offset);
        try {
            new BitcodeReader(input, Target.all().getLast(), search).read();
        } catch (Refusal again) {
            return search.findings(); // Reading is what failed, so it goes no further than the first time.
        }
        return search.findings();
    }

    void note(int location, Function owner) {
        if (location == offset) {
            function = owner.toString();
        }
    }

    void notePlace(int instruction, @Nullable SourcePlace place) {
        if (instruction == offset && place != null) {
            source = place.line().toString();
        }
    }

    private String findings() {
        return function.isEmpty()
                ? ""
                : "this is in " + function + (source.isEmpty() ? "" : ", and comes from " + source);
    }
}
