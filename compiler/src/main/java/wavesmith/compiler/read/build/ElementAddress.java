package wavesmith.compiler.read.build;

import java.util.Arrays;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/** Expands getelementptr into pointer additions, with all constant steps gathered in the last. */
public final class ElementAddress {
    private final Instructions builder;
    private final Type offsetType;
    private final int scalingFlags;
    private int flags;
    private Node pointer;
    private long constant;

    private ElementAddress(Instructions builder, Node base, Type shape, int flags) {
        this.builder = builder;
        this.offsetType =
                shape.withScalar(Type.integer(AddressSpace.indexBits(base.type().addressSpace())));
        this.flags = flags;
        this.scalingFlags =
                (flags & Flags.NO_UNSIGNED_WRAP) | ((flags & Flags.IN_BOUNDS) != 0 ? Flags.NO_SIGNED_WRAP : 0);
        this.pointer = base;
    }

    /** The first of the {@code count} operands is the base, and the others are indices. */
    public static Node build(Instructions builder, Type indexed, Node[] operands, int count, int flags) {
        Node base = operands[0];
        if (!base.type().scalar().isPointer()) {
            throw builder.refusal("getelementptr needs a pointer, but is given " + base.type());
        }
        Type shape = base.type();
        for (int i = 1; i < count; i++) {
            Type type = operands[i].type();
            if (!type.scalar().isInteger() || (type.isVector() && shape.isVector() && type.lanes() != shape.lanes())) {
                throw builder.refusal("an index of this getelementptr cannot have type " + type);
            }
            shape = type.isVector() ? type : shape;
        }
        ElementAddress address = new ElementAddress(builder, base, shape, flags);
        address.pointer = address.broadcast(base);
        Type current = indexed;
        for (int i = 1; i < count; i++) {
            if (i > 1 && current.kind() == Type.Kind.STRUCT) {
                current = address.stepToField(current, operands[i]);
            } else {
                current = i == 1 ? current : TypeRules.element(current, builder.location());
                address.step(operands[i], current.size());
            }
        }
        return address.finish();
    }

    private Type stepToField(Type struct, Node index) {
        Node number = index.is(Op.AGGREGATE) ? index.arg(0) : index;
        if (!number.isConstant()) {
            throw builder.refusal("getelementptr needs a constant to choose a field of " + struct);
        }
        Type field = TypeRules.member(struct, number.immediate(), builder.location());
        constant += struct.offsetOf(number.immediate());
        return field;
    }

    private void step(Node index, long stride) {
        if (index.isConstant() || stride == 0) {
            constant += index.isConstant() ? index.signedValue() * stride : 0;
            return;
        }
        if (constant != 0 && (flags & Flags.NO_UNSIGNED_WRAP) == 0) {
            flags = 0; // Without the constant, which now comes later, a negative index may leave the object.
        }
        Node offset = broadcast(index);
        int difference = offset.type().scalar().bits() - offsetType.scalar().bits();
        if (difference != 0) {
            offset = builder.add(difference < 0 ? Op.SEXT : Op.TRUNC, offsetType, 0, offset);
        }
        int shift = Long.numberOfTrailingZeros(stride);
        if (stride != 1) {
            offset = stride == 1L << shift && shift < offsetType.scalar().bits() - 1
                    ? builder.add(Op.SHL, offsetType, 0, offset, number(shift))
                    : builder.add(Op.MUL, offsetType, 0, offset, number(stride));
            offset.addFlags(scalingFlags);
        }
        add(offset);
    }

    private Node finish() {
        if (constant != 0) {
            if ((flags & Flags.IN_BOUNDS) != 0
                    && constant << -offsetType.scalar().bits() > 0) {
                flags |= Flags.NO_UNSIGNED_WRAP;
            }
            add(number(constant));
        }
        return pointer;
    }

    private void add(Node offset) {
        pointer = builder.add(Op.PTRADD, pointer.type(), 0, pointer, offset);
        pointer.addFlags(flags);
    }

    private Node number(long value) {
        return broadcast(builder.function().constant(offsetType.scalar(), value));
    }

    private Node broadcast(Node value) {
        if (!offsetType.isVector() || value.type().isVector()) {
            return value;
        }
        Type type = offsetType.withScalar(value.type());
        if (value.isConstant()) {
            Node[] copies = new Node[type.lanes()];
            Arrays.fill(copies, value);
            return builder.function().aggregate(type, copies);
        }
        Node undefined = builder.function().undef(type);
        Node first = builder.insertElement(undefined, value, builder.i32(0));
        return builder.withDetail(Op.SHUFFLEVECTOR, type, new Detail.Indices(new int[type.lanes()]), first, undefined);
    }
}
