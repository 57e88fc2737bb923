package wavesmith.compiler.analysis;

import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.AliasTags;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variables;
import wavesmith.isa.Format;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Trait;

/**
 * The one alias analysis: whether a write by one of two accesses can matter to the other. Addresses with a common base decide
 * first; then address spaces, the objects that {@link Origins} finds, and the input's {@link AliasTags}.
 *
 * <p>Source code needs an instance, which gives each node's {@link Footprint}. Before legalizing, the objects are written into
 * the accesses, so sized and machine code use the static methods.
 */
public final class Aliasing {
    private static final Access ANYWHERE = Access.plain(AddressSpace.FLAT, 0, 1);
    private static final Access WHAT_THREADS_SHARE = ANYWHERE.with(Access.NOT_PRIVATE);
    private static final Access IN_GLOBAL_MEMORY = ANYWHERE.inSpace(AddressSpace.GLOBAL);

    private final Origins origins;

    public Aliasing(Function function) {
        origins = new Origins(function);
    }

    // Source code.

    /** Whether a node is a load or store that may be moved, merged or dropped. */
    public static boolean isPlain(Node node) {
        return (node.is(Op.LOAD) || node.is(Op.STORE))
                && node.detail() instanceof Access access
                && access.isSimple()
                && access.bytes() > 0;
    }

    /** That of a load, store or atomic itself. */
    public Footprint footprintOf(Node access) {
        return footprint(access, access.arg(0), access.access());
    }

    /**
     * What a node may change, or let other threads change; null for nothing. A lifetime marker does not count: all that it
     * does is to make a slot's contents undefined, for which the old ones are as good as any.
     */
    public @Nullable Footprint writtenBy(Node node) {
        return node.has(Flags.WRITES) || (node.has(Flags.READS) && !isPlain(node)) ? touchedBy(node, 0) : null;
    }

    /** What a node may read, or let other threads read; null for nothing. */
    public @Nullable Footprint readBy(Node node) {
        return node.has(Flags.READS) || (node.has(Flags.WRITES) && !isPlain(node)) ? touchedBy(node, 1) : null;
    }

    /** @param end the argument that counts if the node is a memcpy */
    private @Nullable Footprint touchedBy(Node node, int end) {
        if (node.detail() instanceof Access access) {
            boolean isRelaxed = node.is(Op.ATOMIC) && access.ordering() == Access.Ordering.MONOTONIC;
            if (access.isSimple() || (isRelaxed && !access.is(Access.VOLATILE))) {
                return footprintOf(node);
            }
            return new Footprint(node, node.is(Op.FENCE) || !mayBePrivate(access) ? WHAT_THREADS_SHARE : ANYWHERE);
        }
        if (node.marksLifetime() || node.detail() instanceof Variables.Cell) {
            return null;
        }
        if (isTransfer(node) && node.arg(3).isConstant(0)) {
            Node pointer = node.arg(end);
            long length = node.arg(2).isConstant() ? node.arg(2).immediate() : 0;
            int bytes = length > 0 && length < 1 << 24 ? (int) length : 0;
            return pointer.type().isPointer()
                    ? footprint(node, pointer, Access.plain(pointer.type().addressSpace(), bytes, 1))
                    : null;
        }
        return new Footprint(node, node.intrinsic().startsWith("amdgcn.") ? reachOfIntrinsic(node) : ANYWHERE);
    }

    /** Whether a node is a call of memcpy, memmove or memset. */
    public static boolean isTransfer(Node node) {
        return switch (node.intrinsic()) {
            case "memcpy", "memcpy.inline", "memmove", "memset", "memset.inline" -> node.argCount() == 4;
            default -> false;
        };
    }

    /** The pointer that a node's object and tags speak of: an access's address, or the LDS that an intrinsic is passed. */
    public static @Nullable Node pointerOf(Node node) {
        if (!node.is(Op.INTRINSIC)) {
            return node.detail() instanceof Access && node.argCount() > 0 ? node.arg(0) : null;
        }
        for (int i = 0; i < node.argCount(); i++) {
            if (node.arg(i).type().isPointer() && node.arg(i).type().addressSpace() == AddressSpace.LDS) {
                return node.arg(i);
            }
        }
        return null;
    }

    private static Access reachOfIntrinsic(Node call) {
        Access reach = call.intrinsic().contains(".ptr.buffer.") ? IN_GLOBAL_MEMORY : WHAT_THREADS_SHARE;
        for (int i = 0; i < call.argCount(); i++) {
            Type type = call.arg(i).type().scalar();
            if (type.isPointer() && AddressSpace.overlap(type.addressSpace(), AddressSpace.PRIVATE)) {
                return ANYWHERE;
            } else if (type.isPointer() && type.addressSpace() == AddressSpace.LDS) {
                reach = WHAT_THREADS_SHARE;
            }
        }
        return reach;
    }

    private Footprint footprint(Node node, Node pointer, Access access) {
        Place place = Place.of(pointer);
        Node root = origins.rootOf(place.base());
        Access known = access.ofObject(origins.objectAt(root));
        int space = root.is(Op.ALLOCA) ? AddressSpace.PRIVATE : root.type().addressSpace();
        if (access.space() == AddressSpace.FLAT && space != AddressSpace.FLAT) {
            known = known.inSpace(space);
        }
        if (node.is(Op.LOAD) && access.isSimple() && !access.is(Access.INVARIANT) && origins.isInvariant(root)) {
            known = known.with(Access.INVARIANT);
        }
        return Footprint.at(place, root, node, known);
    }

    public static boolean mayOverlap(Footprint a, Footprint b) {
        if (!mayShareObject(a.access(), b.access())) {
            return false;
        }
        if (a.hasSameBase(b)) {
            return overlap(
                    a.offset(), a.access().bytes(), b.offset(), b.access().bytes());
        }
        // Programs do read an array as another type. Where that is plain to see, it works.
        return !areTaggedApart(a.access().tags(), b.access().tags(), !a.hasSameRoot(b));
    }

    public static boolean mayOverlapAny(List<Footprint> others, Footprint access) {
        for (Footprint other : others) {
            if (mayOverlap(other, access)) {
                return true;
            }
        }
        return false;
    }

    // Sized and machine code.

    /** Takes two nodes that have an {@link Access}. */
    public static boolean mayOverlap(Node a, Node b) {
        if (isPassedByCopy(a, b) || isPassedByCopy(b, a)) {
            return false;
        }
        if (!mayShareObject(a.access(), b.access())) {
            return false;
        }
        if (!haveSameBase(a, b)) {
            return mayAlias(a.access(), b.access());
        }
        for (int i = 0; i < partsOf(a); i++) {
            for (int j = 0; j < partsOf(b); j++) {
                if (overlap(offsetOf(a, i), bytesOf(a), offsetOf(b, j), bytesOf(b))) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Whether the distance between two accesses is that of their constant offsets. */
    public static boolean haveSameBase(Node a, Node b) {
        if (a.is(Op.MACHINE) && b.is(Op.MACHINE)) {
            return !isCopy(a.access(), b.access()) && haveSameAddressOperands(a, b);
        }
        return isPlain(a)
                && isPlain(b)
                && a.access().space() == b.access().space()
                && a.arg(0).isConstant() == b.arg(0).isConstant()
                && (a.arg(0).isConstant() || Addresses.baseOf(a.arg(0)) == Addresses.baseOf(b.arg(0)));
    }

    /** A copy to LDS only reads global memory. */
    private static boolean isPassedByCopy(Node load, Node copy) {
        return copy.access().is(Access.COPIES_TO_LDS)
                && !load.has(Flags.WRITES)
                && !AddressSpace.overlap(load.access().space(), AddressSpace.LDS);
    }

    private static boolean haveSameAddressOperands(Node a, Node b) {
        Format format = a.opcode().format();
        int operands = format == Format.DS ? 1 : format.isFlatFamily() ? 2 : format == Format.MUBUF ? 3 : 0;
        if (operands == 0 || format != b.opcode().format()) {
            return false;
        }
        for (int i = 0; i < operands; i++) {
            if (a.arg(i) != b.arg(i)) {
                return false;
            }
        }
        return ((a.modifiers() ^ b.modifiers()) & (Modifiers.OFFEN | Modifiers.IDXEN)) == 0;
    }

    private static int partsOf(Node access) {
        return access.is(Op.MACHINE) && access.opcode().has(Trait.TWO_OFFSETS) ? 2 : 1;
    }

    /** An instruction with two offsets counts them in elements, or in 64 of them. */
    private static long offsetOf(Node access, int part) {
        if (!access.is(Op.MACHINE)) {
            return access.arg(0).isConstant() ? access.arg(0).signedValue() : Addresses.offsetOf(access.arg(0));
        } else if (partsOf(access) == 1) {
            return access.immediate();
        }
        return (access.immediate() >> (8 * part) & 0xff)
                * bytesOf(access)
                * (access.opcode().has(Trait.STRIDED) ? 64 : 1);
    }

    /** Those at each offset; 0 if the offsets do not tell where an instruction reaches. */
    private static int bytesOf(Node access) {
        if (!access.is(Op.MACHINE)) {
            return access.access().bytes();
        }
        return access.opcode().has(Trait.READS_M0) ? 0 : access.opcode().accessBytes();
    }

    // The rules that need no address.

    /** Holds for any two executions of the accesses, also in different iterations of a loop. */
    public static boolean mayAlias(Access a, Access b) {
        if (isOrderedWithCopy(a, b)) {
            return mayShareObject(a, b);
        }
        boolean trustsTypes = a.object() != b.object() || !isOneObject(a.object());
        return mayShareObject(a, b) && !areTaggedApart(a.tags(), b.tags(), trustsTypes);
    }

    /** Programs count copies in their order, and the object and tags of one speak only of its end in LDS. */
    private static boolean isOrderedWithCopy(Access a, Access b) {
        return isCopy(a, b) && (a.space() != b.space() || a.is(Access.COPIES_TO_LDS) == b.is(Access.COPIES_TO_LDS));
    }

    private static boolean isCopy(Access a, Access b) {
        return a.is(Access.COPIES_TO_LDS) || b.is(Access.COPIES_TO_LDS);
    }

    private static boolean isOneObject(int object) {
        return object != Access.ANY_OBJECT && object != Access.SHARED_OBJECT;
    }

    /** Like {@link #mayAlias}, but without the tags. */
    public static boolean mayShareObject(Access a, Access b) {
        if (a.is(Access.INVARIANT) || b.is(Access.INVARIANT)) {
            return false;
        }
        if (isOrderedWithCopy(a, b) || !AddressSpace.overlap(a.space(), b.space())) {
            return isCopy(a, b);
        }
        if (a.space() == AddressSpace.PRIVATE
                ? !mayBePrivate(b)
                : b.space() == AddressSpace.PRIVATE && !mayBePrivate(a)) {
            return false;
        }
        int low = Math.min(a.object(), b.object());
        int high = Math.max(a.object(), b.object());
        return low == high || low == Access.ANY_OBJECT || high == Access.ANY_OBJECT || high == Access.SHARED_OBJECT;
    }

    public static boolean mayBePrivate(Access access) {
        return access.space() == AddressSpace.PRIVATE
                || (access.space() == AddressSpace.FLAT && !access.is(Access.NOT_PRIVATE));
    }

    private static boolean overlap(long first, int firstBytes, long second, int secondBytes) {
        return firstBytes == 0 || secondBytes == 0 || (first < second + secondBytes && second < first + firstBytes);
    }

    private static boolean areTaggedApart(AliasTags a, AliasTags b, boolean trustsTypes) {
        if (trustsTypes && a.type() != null && b.type() != null && a.type() != b.type()) {
            AliasTags.MemoryType common = a.type().commonAncestor(b.type());
            if (common != null && common != a.type() && common != b.type()) {
                return true;
            }
        }
        return excludes(a, b) || excludes(b, a);
    }

    /** Whether there is a domain in which an access has scopes, and another excludes all of them. */
    private static boolean excludes(AliasTags other, AliasTags access) {
        List<AliasTags.AliasScope> scopes = access.scopes();
        for (int i = 0; i < scopes.size() && !other.excluded().isEmpty(); i++) {
            boolean excludesAll = true;
            for (int j = 0; j < scopes.size() && excludesAll; j++) {
                AliasTags.AliasScope scope = scopes.get(j);
                excludesAll = scope.domain() != scopes.get(i).domain()
                        || (!scope.isVoid() && other.excluded().contains(scope));
            }
            if (excludesAll) {
                return true;
            }
        }
        return false;
    }
}
