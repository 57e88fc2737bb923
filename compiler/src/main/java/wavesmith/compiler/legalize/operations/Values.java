package wavesmith.compiler.legalize.operations;

import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;

/**
 * Knows the sized form of each source value. A scalar is one node: a bool, or as many dwords as its bits need, with the
 * bits beyond its width unspecified.
 */
public final class Values {
    /** No larger value could stay in registers, and expanding it would only exhaust the compiler's memory. */
    private static final int MAX_DWORDS = 1 << 14;

    private static final int SURELY_SMALL_BITS = 4096;

    private final SizedBuilder code;
    private final SizedBuilder atDefinition;
    private final Pointers pointers;
    private final @Nullable Node[] scalars;
    private final @Nullable Value[] composites;

    public Values(SizedBuilder code, Pointers pointers) {
        this.code = code;
        this.pointers = pointers;
        this.atDefinition = new SizedBuilder(code.function());
        this.scalars = new Node[code.function().nodeCount()];
        this.composites = new Value[scalars.length];
    }

    static boolean isScalar(Type type) {
        return !type.isVector() && !type.isAggregate();
    }

    public void checkSize(Type type) {
        if ((type.isAggregate() || type.bits() > SURELY_SMALL_BITS) && weight(type) > MAX_DWORDS) {
            throw new Refusal(
                    code.location(),
                    "a value of type " + type + " is too large",
                    "keep it in memory; a value may have 64 KiB, and an integer about 8,000 bits");
        }
    }

    /** Roughly the dwords of a value, counted no further than the limit. Multiplying long integers costs their square. */
    private static long weight(Type type) {
        if (!type.isAggregate()) {
            long dwords = type.scalar().dwords();
            return type.lanes() * (dwords <= 2 ? dwords : dwords * dwords / 4 + 1);
        }
        if (type.kind() == Type.Kind.ARRAY) {
            return 1 + Math.min(type.count(), MAX_DWORDS) * Math.min(weight(type.member(0)), MAX_DWORDS);
        }
        long sum = 1;
        for (int i = 0; i < type.count() && sum <= MAX_DWORDS; i++) {
            sum += weight(type.member(i));
        }
        return sum;
    }

    // Looking up.

    public Node scalar(Node source) {
        Node known = scalars[source.id()];
        if (known != null) {
            return known;
        }
        Type type = SizedBuilder.sized(source.type());
        return switch (source.op()) {
            case CONST -> remember(source, type);
            case UNDEF -> {
                checkSize(type);
                yield code.function().undef(type);
            }
            case GLOBAL -> pointers.addressOf(source);
            case AGGREGATE -> wideConstant(source);
            default -> throw new IllegalStateException(source + " is used before it is defined");
        };
    }

    private Node remember(Node constant, Type type) {
        if (type.dwords() > 2) {
            checkSize(type);
            return code.constant(new BigInteger(Long.toUnsignedString(constant.immediate())), type.dwords());
        }
        Node sized = code.function().constant(type, constant.immediate());
        scalars[constant.id()] = sized;
        return sized;
    }

    private Node wideConstant(Node limbs) {
        checkSize(limbs.type());
        Node[] words = new Node[limbs.type().dwords()];
        for (int i = 0; i < words.length; i++) {
            words[i] = code.i32(i / 2 < limbs.argCount() ? limbs.arg(i / 2).immediate() >>> (32 * (i & 1)) : 0);
        }
        return code.tuple(words);
    }

    public Value of(Node source) {
        Type type = source.type();
        if (isScalar(type)) {
            return fromWhole(type, scalar(source));
        }
        Value known = composites[source.id()];
        if (known != null) {
            return known;
        }
        checkSize(type);
        if (source.is(Op.UNDEF)) {
            return undefined(type);
        }
        if (type.isVector()) {
            Node[] elements = new Node[type.lanes()];
            for (int i = 0; i < elements.length; i++) {
                elements[i] = scalar(source.arg(i));
            }
            return fromElements(type, elements);
        }
        Value[] members = new Value[source.argCount()];
        for (int i = 0; i < members.length; i++) {
            members[i] = of(source.arg(i));
        }
        return fromMembers(type, members);
    }

    /** All bits of a scalar or a vector in one node. */
    public Node whole(Node source) {
        return source.type().isVector() ? whole(of(source)) : scalar(source);
    }

    // Defining.

    public void define(Node source, Node whole) {
        if (source.type().isVector()) {
            composites[source.id()] = fromWhole(source.type(), whole);
        } else {
            scalars[source.id()] = whole;
        }
    }

    public void define(Node source, Value value) {
        if (isScalar(source.type())) {
            scalars[source.id()] = whole(value);
        } else {
            composites[source.id()] = value;
        }
    }

    public Value fromWhole(Type type, Node whole) {
        Value value = new Value(type, code.source());
        value.whole = whole;
        return value;
    }

    /** A scalar or a vector from its bits. */
    public Value fromWords(Type type, Node[] words) {
        if (!type.isVector()) {
            return fromBits(type, code.join(words));
        }
        Value value = new Value(type, code.source());
        value.words = words;
        return value;
    }

    /** Like {@link #fromWhole}, but an i1 comes as the lowest bit of a dword. */
    public Value fromBits(Type type, Node bits) {
        return fromWhole(type, type.isBool() ? code.testBits(bits, 1) : bits);
    }

    /** A vector, or a scalar from its one element. */
    public Value fromElements(Type type, Node[] elements) {
        if (!type.isVector()) {
            return fromWhole(type, elements[0]);
        }
        Value value = new Value(type, code.source());
        value.elements = elements;
        return value;
    }

    public Value fromMembers(Type type, Value... members) {
        Value value = new Value(type, code.source());
        value.members = members;
        return value;
    }

    public Value undefined(Type type) {
        if (type.isAggregate()) {
            Value[] members = new Value[(int) type.count()];
            for (int i = 0; i < members.length; i++) {
                members[i] = undefined(type.member(i));
            }
            return fromMembers(type, members);
        }
        Node[] elements = new Node[type.lanes()];
        Arrays.fill(elements, code.function().undef(SizedBuilder.sized(type.scalar())));
        return fromElements(type, elements);
    }

    // Views. The arrays are shared, so callers leave them as they are.

    public Node whole(Value value) {
        return value.whole != null ? value.whole : code.join(words(value));
    }

    /** The bits of a scalar or a vector; an i1 becomes 0 or 1. */
    public Node[] words(Value value) {
        if (value.words == null) {
            if (!value.type.isVector()) {
                Node scalar = whole(value);
                return code.words(value.type.isBool() ? code.select(scalar, 1, 0) : scalar);
            }
            atDefinition.replace(value.definition);
            value.words = value.whole != null
                    ? atDefinition.words(value.whole)
                    : Packing.pack(
                            atDefinition, elements(value), value.type.scalar().bits());
        }
        return value.words;
    }

    /** An element of a vector. A scalar stands for every element. */
    public Node element(Value value, int index) {
        if (value.elements != null) {
            return value.elements[index];
        }
        if (!value.type.isVector()) {
            return whole(value);
        }
        int bits = value.type.scalar().bits();
        if (bits == 64 && value.whole != null) {
            atDefinition.replace(value.definition);
            Node[] elements = new Node[value.type.lanes()];
            for (int i = 0; i < elements.length; i++) {
                elements[i] = atDefinition.extract(value.whole, 2 * i, 2);
            }
            value.elements = elements;
            return elements[index];
        }
        return Packing.field(code, words(value), index * bits, bits);
    }

    public Node[] elements(Value value) {
        if (value.elements != null) {
            return value.elements;
        }
        Node[] elements = new Node[value.type.lanes()];
        for (int i = 0; i < elements.length; i++) {
            elements[i] = element(value, i);
        }
        return elements;
    }

    /** The same bits as a value of another type. */
    public Value reinterpret(Value value, Type type) {
        if (value.elements != null && value.type.lanes() == type.lanes()) {
            Value same = fromElements(type, value.elements);
            same.words = type.isVector() ? value.words : null;
            return same;
        }
        return value.whole != null && !value.type.isBool()
                ? fromBits(type, value.whole)
                : fromWords(type, words(value));
    }
}
