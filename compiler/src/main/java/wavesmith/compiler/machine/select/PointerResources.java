package wavesmith.compiler.machine.select;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.machine.operands.BankedBuilder;

/** Makes the buffer resources through which gfx6 reaches global memory, one for each base in each block. */
final class PointerResources {
    /** A format, without which accesses are dropped, and the address translation that HSA needs. */
    private static final int FLAGS = 0x100f000;

    private static final int HIGH_ADDRESS_BITS = 0xffff;

    private final BankedBuilder builder;
    private final Map<Node, Node> byBase = new HashMap<>();

    PointerResources(BankedBuilder builder) {
        this.builder = builder;
    }

    /** The builder must stand before the access, and is left there. */
    Node at(Node base, Node access) {
        Node known = byBase.get(base);
        if (known != null && known.block() == access.block()) {
            return known;
        }
        // Selection goes backwards, so the resource must come before accesses that are still to be seen.
        Node place = base.isPlaced() && base.block() == access.block()
                ? base.next()
                : access.block().first();
        while (Objects.requireNonNull(place).is(Op.PHI) || place.is(Op.ENTRY) || place.is(Op.RESULT)) {
            place = place.next();
        }
        builder.before(place);
        // A part of a sum may be negative, and its top bits must not reach the fields beside the address.
        Node high = base.isConstant()
                ? builder.i32(builder.high(base).immediate() & HIGH_ADDRESS_BITS)
                : builder.op(Op.AND32, builder.high(base), builder.i32(HIGH_ADDRESS_BITS));
        Node resource = builder.tuple(builder.low(base), high, builder.i32(-1), builder.i32(FLAGS));
        builder.before(access);
        byBase.put(base, resource);
        return resource;
    }
}
