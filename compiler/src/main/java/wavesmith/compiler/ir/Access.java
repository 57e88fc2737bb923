package wavesmith.compiler.ir;

import org.jspecify.annotations.Nullable;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;

/**
 * What a load, store, atomic or fence does to memory.
 *
 * @param space the {@link AddressSpace}
 * @param bytes how much each lane touches; 0 if that is not known
 * @param alignment in bytes
 * @param properties a set of the bits below
 * @param object the memory that the pointer came from: {@link #ANY_OBJECT}, {@link #SHARED_OBJECT}, a lower number for one
 *     variable among the shared memory, or a positive one for memory that no other known object overlaps
 */
public record Access(
        int space, int bytes, int alignment, Ordering ordering, Scope scope, int properties, int object, AliasTags tags)
        implements Detail {
    public static final int VOLATILE = 1;
    public static final int NONTEMPORAL = 1 << 1;
    /** Nothing writes this memory between the start of the kernel and the load, so the scalar cache may serve it. */
    public static final int UNCLOBBERED = 1 << 2;
    /** Nothing writes this memory while the kernel runs. Implies {@link #UNCLOBBERED}. */
    public static final int INVARIANT = 1 << 3;
    /** The load cannot fault wherever its address is available. */
    public static final int DEREFERENCEABLE = 1 << 4;
    /** The ordering binds only accesses to the same address space. */
    public static final int ONE_ADDRESS_SPACE = 1 << 5;

    public static final int NO_FINE_GRAINED_MEMORY = 1 << 6;
    public static final int NO_REMOTE_MEMORY = 1 << 7;
    public static final int IGNORE_DENORMAL_MODE = 1 << 8;
    /** A flat address that does not point to private memory. */
    public static final int NOT_PRIVATE = 1 << 9;
    /** A fence that need not order LDS. */
    public static final int SKIPS_LDS = 1 << 10;
    /** A fence that need not order global memory. */
    public static final int SKIPS_GLOBAL = 1 << 11;
    /** A buffer whose elements may be interleaved between lanes, so that neighbouring offsets are not neighbours. */
    public static final int SWIZZLED = 1 << 12;

    /** The bytes that are written to LDS are read from global memory, and arrive later. */
    public static final int COPIES_TO_LDS = 1 << 13;

    /** Nothing is known about where the pointer came from. */
    public static final int ANY_OBJECT = 0;
    /** The pointer came from a source that others may share, such as an argument without noalias. */
    public static final int SHARED_OBJECT = -1;

    /** LLVM's atomic orderings, weakest first. */
    public enum Ordering {
        NOT_ATOMIC,
        UNORDERED,
        MONOTONIC,
        ACQUIRE,
        RELEASE,
        ACQ_REL,
        SEQ_CST;

        public boolean acquires() {
            return this == ACQUIRE || this == ACQ_REL || this == SEQ_CST;
        }

        public boolean releases() {
            return this == RELEASE || this == ACQ_REL || this == SEQ_CST;
        }
    }

    /** The threads that an atomic synchronizes with, fewest first. */
    public enum Scope {
        SINGLE_THREAD,
        WAVEFRONT,
        WORKGROUP,
        /** Only on targets that have clusters. */
        CLUSTER,
        AGENT,
        SYSTEM;

        /** The scope as AMDGPU names it. */
        public static Scope named(String name, Target target, int location) {
            return switch (name) {
                case "", "one-as" -> SYSTEM;
                case "agent", "agent-one-as" -> AGENT;
                case "cluster", "cluster-one-as" -> target.has(Feature.CLUSTERS) ? CLUSTER : AGENT;
                case "workgroup", "workgroup-one-as" -> WORKGROUP;
                case "wavefront", "wavefront-one-as" -> WAVEFRONT;
                case "singlethread", "singlethread-one-as" -> SINGLE_THREAD;
                default ->
                    throw new Refusal(
                            location,
                            "AMD GPUs have no synchronization scope \"" + name + "\"",
                            "the scopes are agent, workgroup, wavefront and singlethread, each also with -one-as");
            };
        }
    }

    /** What the name of a scope says beside the {@link Scope}. */
    public static int propertiesOfScope(String name) {
        return name.endsWith("one-as") ? ONE_ADDRESS_SPACE : 0;
    }

    public Access(int space, int bytes, int alignment, Ordering ordering, Scope scope, int properties, int object) {
        this(space, bytes, alignment, ordering, scope, properties, object, AliasTags.NONE);
    }

    /** An access that is neither atomic nor volatile. */
    public static Access plain(int space, int bytes, int alignment) {
        return new Access(space, bytes, alignment, Ordering.NOT_ATOMIC, Scope.SYSTEM, 0, ANY_OBJECT);
    }

    /** A load that may be done anywhere, such as that of a kernel argument. */
    public static Access constant(int bytes, int alignment) {
        return plain(AddressSpace.CONSTANT, bytes, alignment).with(INVARIANT | UNCLOBBERED | DEREFERENCEABLE);
    }

    /** Whether any of the properties holds. */
    public boolean is(int property) {
        return (properties & property) != 0;
    }

    /** Whether the access may be split, merged or dropped. */
    public boolean isSimple() {
        return ordering == Ordering.NOT_ATOMIC && !is(VOLATILE);
    }

    public Access with(int moreProperties) {
        return (moreProperties & ~properties) == 0
                ? this
                : new Access(space, bytes, alignment, ordering, scope, properties | moreProperties, object, tags);
    }

    public Access inSpace(int newSpace) {
        return new Access(newSpace, bytes, alignment, ordering, scope, properties, object, tags);
    }

    public Access ofObject(int newObject) {
        return new Access(space, bytes, alignment, ordering, scope, properties, newObject, tags);
    }

    public Access tagged(AliasTags newTags) {
        return newTags.equals(tags)
                ? this
                : new Access(space, bytes, alignment, ordering, scope, properties, object, newTags);
    }

    /** An access of the same kind to other bytes of the same object. */
    public Access resized(int newBytes, int newAlignment) {
        return new Access(space, newBytes, newAlignment, ordering, scope, properties, object, tags);
    }

    /** The access to {@code length} bytes that start {@code offset} bytes further on. */
    public Access part(long offset, int length) {
        return resized(length, (int) Long.lowestOneBit(offset | alignment));
    }

    /** Written out, because a cold JVM takes many milliseconds to link the generated one. */
    @Override
    public boolean equals(@Nullable Object value) {
        return value instanceof Access other
                && space == other.space
                && bytes == other.bytes
                && alignment == other.alignment
                && ordering == other.ordering
                && scope == other.scope
                && properties == other.properties
                && object == other.object
                && tags.equals(other.tags);
    }

    @Override
    public int hashCode() {
        return ((space * 31 + bytes) * 31 + properties) * 31 + object;
    }
}
