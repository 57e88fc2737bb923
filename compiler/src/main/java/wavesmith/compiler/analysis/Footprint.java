package wavesmith.compiler.analysis;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Variable;

/** The memory that a node of source code reads or writes, as {@link Aliasing} compares it. */
public final class Footprint {
    private final Node node;
    private final Access access;

    // The address is the sum of these. There is no base if it is not known.
    private final @Nullable Node base;
    private final @Nullable Subscript subscript;
    private final long offset;

    private final @Nullable Node root;

    /** Anywhere in the memory that the access may reach. */
    Footprint(Node node, Access access) {
        this(node, access, null, null, 0, null);
    }

    private Footprint(
            Node node,
            Access access,
            @Nullable Node base,
            @Nullable Subscript subscript,
            long offset,
            @Nullable Node root) {
        this.node = node;
        this.access = access;
        this.base = base;
        this.subscript = subscript;
        this.offset = offset;
        this.root = root;
    }

    static Footprint at(Place place, Node root, Node node, Access access) {
        if (!place.base().is(Op.PTRADD)) {
            return new Footprint(node, access, place.base(), null, place.offset(), root);
        }
        Subscript subscript = Subscript.of(place.base().arg(1));
        Place array = Place.of(place.base().arg(0));
        return new Footprint(
                node, access, array.base(), subscript, array.offset() + subscript.constant() + place.offset(), root);
    }

    public Node node() {
        return node;
    }

    /** With its object; of 0 bytes if it may reach anywhere in that. */
    public Access access() {
        return access;
    }

    public long offset() {
        return offset;
    }

    /** What a load gives or a store writes. */
    public Node value() {
        return node.is(Op.LOAD) ? node.current() : node.arg(1);
    }

    /** Stands for this access and another to the same bytes. */
    public Footprint join(Footprint other) {
        return new Footprint(
                node, access.tagged(access.tags().join(other.access.tags())), base, subscript, offset, root);
    }

    /** Whether the distance between the two is that of their offsets. */
    public boolean hasSameBase(Footprint other) {
        return base != null
                && other.base != null
                && Place.isSame(base, other.base)
                && Subscript.areParallel(subscript, other.subscript);
    }

    boolean hasSameRoot(Footprint other) {
        return root != null && other.root != null && Place.isSame(root, other.root);
    }

    /** Whether every byte of the other is sure to be one of these. */
    public boolean covers(Footprint other) {
        return offset <= other.offset
                && other.offset + other.access.bytes() <= offset + access.bytes()
                && other.access.bytes() > 0
                && hasSameBase(other);
    }

    public boolean isSame(Footprint other) {
        return access.bytes() == other.access.bytes() && covers(other);
    }

    /** Whether an access that the types part from this one is also parted from the other. */
    public boolean hasTypeOf(Footprint other) {
        return access.tags().type() == null
                || access.tags().type() == other.access.tags().type();
    }

    /** Whether the bytes lie in a variable, so that reading them cannot fault. */
    public boolean isInsideVariable() {
        return base != null
                && subscript == null
                && base.is(Op.GLOBAL)
                && base.detail() instanceof Variable variable
                && variable.isDefined()
                && offset >= 0
                && offset + access.bytes() <= variable.type().size();
    }
}
