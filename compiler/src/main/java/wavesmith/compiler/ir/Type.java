package wavesmith.compiler.ir;

import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The type of a value, with its size and alignment in AMDGPU's data layout.
 *
 * <p>Once a function is legalized, only {@link #VOID}, {@link #I1} and the types of {@link #dwords(int)} are left.
 */
public final class Type {
    /** What sort of type it is. */
    public enum Kind {
        VOID,
        INTEGER,
        HALF,
        BFLOAT,
        FLOAT,
        DOUBLE,
        POINTER,
        VECTOR,
        ARRAY,
        STRUCT
    }

    private static final Type[] INTEGERS = new Type[1025];
    private static final Type[] POINTERS = new Type[10];

    static {
        for (int bits = 1; bits < INTEGERS.length; bits++) {
            INTEGERS[bits] = scalar(Kind.INTEGER, bits, 0);
        }
        for (int space = 0; space < POINTERS.length; space++) {
            POINTERS[space] = scalar(Kind.POINTER, AddressSpace.pointerBits(space), space);
        }
    }

    public static final Type VOID = scalar(Kind.VOID, 0, 0);
    public static final Type I1 = integer(1);
    public static final Type I8 = integer(8);
    public static final Type I16 = integer(16);
    public static final Type I32 = integer(32);
    public static final Type I64 = integer(64);
    public static final Type HALF = scalar(Kind.HALF, 16, 0);
    public static final Type BFLOAT = scalar(Kind.BFLOAT, 16, 0);
    public static final Type FLOAT = scalar(Kind.FLOAT, 32, 0);
    public static final Type DOUBLE = scalar(Kind.DOUBLE, 64, 0);

    /** An fp128. Nothing computes with one, so but for its name and alignment it is an integer. */
    public static final Type QUAD = new Type(Kind.INTEGER, 128, 1, List.of(), new long[0], 16, 16);

    /** LLVM's {@code target("amdgcn.named.barrier", 0)}, which is laid out like four dwords. */
    public static final Type NAMED_BARRIER = struct(List.of(vector(I32, 4)), false);

    private final Kind kind;
    private final int bits;
    private final long number; // The address space, the element count, or 1 for a packed struct and an fp128.
    private final List<Type> members;
    private final Type scalar;
    private final long[] offsets;
    private final long size;
    private final int alignment;
    private final int parts;

    private Type(Kind kind, int bits, long number, List<Type> members, long[] offsets, long bytes, int alignment) {
        this.kind = kind;
        this.bits = bits;
        this.number = number;
        this.members = members;
        this.scalar = kind == Kind.VECTOR ? members.getFirst() : this;
        this.offsets = offsets;
        this.size = alignUp(bytes, alignment);
        this.alignment = alignment;
        long count = 1;
        for (int i = 0; i < members.size(); i++) {
            count += members.get(i).parts;
        }
        this.parts = (int) Math.min(count, Integer.MAX_VALUE);
    }

    private static Type scalar(Kind kind, int bits, int space) {
        int bytes = Math.ceilDiv(bits, 8);
        int alignment = kind == Kind.INTEGER ? Math.min(8, powerOfTwo(bytes)) : powerOfTwo(bytes);
        return new Type(kind, bits, space, List.of(), new long[0], bytes, alignment);
    }

    private static int powerOfTwo(int least) {
        return least <= 1 ? 1 : Integer.highestOneBit(least - 1) << 1;
    }

    /** The least multiple of {@code alignment}, a power of two, that is not below {@code offset}. */
    public static long alignUp(long offset, int alignment) {
        return Math.addExact(offset, alignment - 1) & -alignment;
    }

    public static Type integer(int bits) {
        return bits < INTEGERS.length ? INTEGERS[bits] : scalar(Kind.INTEGER, bits, 0);
    }

    /** The type of a value that fills this many registers. */
    public static Type dwords(int count) {
        return integer(32 * count);
    }

    public static Type pointer(int addressSpace) {
        return addressSpace < POINTERS.length ? POINTERS[addressSpace] : scalar(Kind.POINTER, 64, addressSpace);
    }

    /** Throws {@link ArithmeticException} if the size overflows, as {@link #array} and {@link #struct} do. */
    public static Type vector(Type element, int count) {
        int bits = Math.multiplyExact(element.bits, count);
        int bytes = Math.ceilDiv(bits, 8);
        return new Type(Kind.VECTOR, bits, count, List.of(element), new long[0], bytes, powerOfTwo(bytes));
    }

    public static Type array(Type element, long count) {
        long bytes = Math.multiplyExact(element.size, count);
        return new Type(Kind.ARRAY, 0, count, List.of(element), new long[0], bytes, element.alignment);
    }

    public static Type struct(List<Type> fields, boolean packed) {
        long[] offsets = new long[fields.size()];
        long end = 0;
        int alignment = 1;
        for (int i = 0; i < offsets.length; i++) {
            Type field = fields.get(i);
            int fieldAlignment = packed ? 1 : field.alignment;
            offsets[i] = alignUp(end, fieldAlignment);
            end = Math.addExact(offsets[i], field.size);
            alignment = Math.max(alignment, fieldAlignment);
        }
        return new Type(Kind.STRUCT, 0, packed ? 1 : 0, List.copyOf(fields), offsets, end, alignment);
    }

    public Kind kind() {
        return kind;
    }

    public boolean isVoid() {
        return kind == Kind.VOID;
    }

    public boolean isInteger() {
        return kind == Kind.INTEGER;
    }

    public boolean isBool() {
        return kind == Kind.INTEGER && bits == 1;
    }

    public boolean isFloatingPoint() {
        return kind == Kind.HALF || kind == Kind.BFLOAT || kind == Kind.FLOAT || kind == Kind.DOUBLE;
    }

    public boolean isQuad() {
        return kind == Kind.INTEGER && number != 0;
    }

    @SuppressWarnings("ReferenceEquality") // It equals an ordinary struct.
    public boolean isNamedBarrier() {
        return this == NAMED_BARRIER;
    }

    public boolean isPointer() {
        return kind == Kind.POINTER;
    }

    public boolean isVector() {
        return kind == Kind.VECTOR;
    }

    /** Whether this is an array or a struct. */
    public boolean isAggregate() {
        return kind == Kind.ARRAY || kind == Kind.STRUCT;
    }

    /** The width of a scalar or a whole vector; 0 for an aggregate. */
    public int bits() {
        return bits;
    }

    /** The registers that hold {@link #bits()}. For a lane mask, ask {@link Function#width}. */
    public int dwords() {
        return (bits + 31) >> 5;
    }

    /** The address space of a pointer or a vector of pointers. */
    public int addressSpace() {
        return (int) scalar().number;
    }

    /** A vector's element, or this type itself. */
    public Type scalar() {
        return scalar;
    }

    /** The number of elements or fields; 1 for a scalar. */
    public long count() {
        return switch (kind) {
            case VECTOR, ARRAY -> number;
            case STRUCT -> members.size();
            default -> 1;
        };
    }

    /** How many types it takes to spell this one out. With named structs that can double in each line of the input. */
    public int parts() {
        return parts;
    }

    /** The length of a vector; 1 for anything else. */
    public int lanes() {
        return isVector() ? (int) number : 1;
    }

    /** The type of an element or field. */
    public Type member(long index) {
        return members.get(kind == Kind.STRUCT ? (int) index : 0);
    }

    /** Where an element or field starts, in bytes. */
    public long offsetOf(long index) {
        return switch (kind) {
            case STRUCT -> offsets[(int) index];
            case VECTOR -> index * members.getFirst().bits / 8;
            default -> index * members.getFirst().size;
        };
    }

    /** A type of the same shape, scalar or vector, with another element. */
    public Type withScalar(Type element) {
        return isVector() ? vector(element, (int) number) : element;
    }

    /** The bytes that a store writes. */
    public long storeSize() {
        return isAggregate() ? size : Math.ceilDiv(bits, 8);
    }

    /** The distance between two array elements of this type. */
    public long size() {
        return size;
    }

    public int alignment() {
        return alignment;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || isLike(other);
    }

    private boolean isLike(@Nullable Object other) {
        return other instanceof Type type
                && kind == type.kind
                && bits == type.bits
                && number == type.number
                && members.equals(type.members);
    }

    @Override
    public int hashCode() {
        return Objects.hash(bits, number, members);
    }

    /** The type as LLVM spells it. */
    @Override
    public String toString() {
        return switch (kind) {
            case VOID -> "void";
            case INTEGER -> isQuad() ? "fp128" : "i" + bits;
            case HALF -> "half";
            case BFLOAT -> "bfloat";
            case FLOAT -> "float";
            case DOUBLE -> "double";
            case POINTER -> number == 0 ? "ptr" : "ptr addrspace(" + number + ")";
            case VECTOR -> "<" + number + " x " + members.getFirst() + ">";
            case ARRAY -> "[" + number + " x " + members.getFirst() + "]";
            case STRUCT ->
                members.stream()
                        .map(Type::toString)
                        .collect(Collectors.joining(", ", number == 0 ? "{" : "<{", number == 0 ? "}" : "}>"));
        };
    }
}
