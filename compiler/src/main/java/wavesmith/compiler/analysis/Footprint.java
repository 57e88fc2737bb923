package wavesmith.compiler.analysis;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * The memory that a node reads or writes, as {@link Aliasing} compares it.
 *
 * @param access with its object; of 0 bytes if it may reach anywhere in that
 * @param base the address without its constant offset; null if there is none
 * @param root in source code, the address without any offset
 */
public record Footprint(
        Node node,
        Access access,
        @Nullable Node base,
        long offset,
        @Nullable Node root) {
    /** Whether the distance between the two is that of their offsets. */
    public boolean hasSameBase(Footprint other) {
        return base != null && other.base != null && Place.isSame(base, other.base);
    }

    /** Whether every byte of the other is sure to be one of these. */
    public boolean covers(Footprint other) {
        return hasSameBase(other)
                && other.access.bytes() > 0
                && offset <= other.offset
                && other.offset + other.access.bytes() <= offset + access.bytes();
    }

    public boolean isSame(Footprint other) {
        return access.bytes() == other.access.bytes() && covers(other);
    }

    /** What a load gives or a store writes. */
    public Node value() {
        return node.is(Op.LOAD) ? node.current() : node.arg(1);
    }

    /** Whether a write that the types part from this access is also parted from the other. */
    public boolean hasTypeOf(Footprint other) {
        return access.tags().type() == null
                || access.tags().type() == other.access.tags().type();
    }
}
