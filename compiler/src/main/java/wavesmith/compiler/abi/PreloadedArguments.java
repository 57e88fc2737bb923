package wavesmith.compiler.abi;

import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Operand;

/** Replaces loads of a kernel's first arguments by the SGPRs in which the hardware delivers them. */
final class PreloadedArguments {
    private final Builder builder;
    private final Incoming incoming;
    private final KernelInputs inputs;

    PreloadedArguments(Builder builder, Incoming incoming) {
        this.builder = builder;
        this.incoming = incoming;
        this.inputs = new KernelInputs(builder.function());
    }

    void replace(Node load) {
        if (inputs.preloadedDwords() == 0) {
            return;
        }
        Node address = load.arg(0);
        boolean hasOffset = address.is(Op.ADD64) && address.arg(1).isConstant();
        Node segment = hasOffset ? address.arg(0) : address;
        long offset = hasOffset ? address.arg(1).immediate() : 0;
        Access access = load.detail(Access.class);
        if (segment.detail() != Input.KERNARG_POINTER
                || !access.isSimple()
                || (offset | access.bytes()) % 4 != 0
                || offset < 0
                || offset / 4 >= inputs.preloadedDwords()) {
            return;
        }
        int first = (int) offset / 4;
        int dwords = access.bytes() / 4;
        int delivered = Math.min(dwords, inputs.preloadedDwords() - first);
        Node[] parts = new Node[delivered < dwords ? delivered + 1 : delivered];
        for (int i = 0; i < delivered; i++) {
            parts[i] = delivered(first + i);
        }
        if (delivered < dwords) {
            Node rest = builder.op(Op.ADD64, segment, builder.i64(offset + 4L * delivered));
            Access part = access.part(4L * delivered, 4 * (dwords - delivered));
            parts[delivered] = builder.withDetail(Op.LOAD, Type.dwords(dwords - delivered), part, rest);
        }
        load.replaceWith(builder.tuple(parts));
    }

    /** Dwords arrive in pairs, so that a pointer needs no copy and stays alive apart from its neighbours. */
    private Node delivered(int dword) {
        int even = dword & ~1;
        int width = Math.min(2, inputs.preloadedDwords() - even);
        Node pair = incoming.register(Operand.sgpr(inputs.firstPreloadedSgpr() + even, width));
        return builder.extract(pair, dword - even, 1);
    }
}
