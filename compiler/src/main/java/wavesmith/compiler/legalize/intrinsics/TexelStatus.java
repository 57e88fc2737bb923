package wavesmith.compiler.legalize.intrinsics;

import java.util.Arrays;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.isa.Feature;
import wavesmith.isa.Modifiers;

/** The dword after the data of an image or buffer load, which tells that a page of a sparse resource is missing. */
final class TexelStatus {
    private TexelStatus() {}

    static long modifier(SizedBuilder code, IntrinsicCall call) {
        if (code.target().has(Feature.UNIFIED_REGISTER_FILE)) {
            throw call.refusal("asks for a status, which no load of " + code.target() + " gives");
        }
        return Modifiers.TFE;
    }

    /** What the result starts from: the hardware may leave out the status of a success, and the data of a failure. */
    static Node zeros(SizedBuilder code, int dwords) {
        Node[] words = new Node[dwords];
        Arrays.fill(words, code.i32(0));
        return code.tuple(words);
    }
}
