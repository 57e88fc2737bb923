package wavesmith.compiler.ir;

import static wavesmith.isa.Opcodes.V_MBCNT_HI_U32_B32;
import static wavesmith.isa.Opcodes.V_MBCNT_LO_U32_B32;

/** Makes the sized nodes that tell each lane its place in the wave. */
public final class LaneNumber {
    private LaneNumber() {}

    public static Node of(Builder builder) {
        Node low = below(builder, V_MBCNT_LO_U32_B32, builder.i32(0));
        return builder.target().waveSize() == 32 ? low : below(builder, V_MBCNT_HI_U32_B32, low);
    }

    private static Node below(Builder builder, int opcode, Node start) {
        Node count = builder.machine(opcode, builder.i32(-1), start);
        count.addFlags(Flags.DIVERGENT);
        return count;
    }
}
