package wavesmith.compiler.legalize.intrinsics;

import java.math.BigInteger;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.legalize.operations.Integers;
import wavesmith.compiler.legalize.operations.Memory;
import wavesmith.compiler.legalize.operations.Pointers;
import wavesmith.compiler.legalize.operations.ScalarOperations;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.compiler.legalize.operations.Value;
import wavesmith.compiler.legalize.operations.Values;

/** Lowers the intrinsics that load or store only some elements of a vector, with a branch around each. */
final class MaskedAccesses {
    /** Where the elements of a vector lie. */
    enum Layout {
        /** As in a load of the whole vector: bit after bit. */
        PACKED,
        /** Each at a pointer of its own. */
        SCATTERED,
        /** The chosen ones alone, as in an array. */
        COMPRESSED
    }

    /** The bytes that hold an element, which starts at a bit of the first. */
    private record Field(Memory.Place place, int firstBit, boolean hasNeighbours) {}

    private static final String HISTOGRAM = "experimental.vector.histogram.";

    private final SizedBuilder code;
    private final ScalarOperations scalars;
    private final Values values;
    private final Integers integers;
    private final Pointers pointers;
    private final Memory memory;

    MaskedAccesses(SizedBuilder code, Values values, ScalarOperations scalars, Memory memory) {
        this.code = code;
        this.scalars = scalars;
        this.values = values;
        this.integers = scalars.integers;
        this.pointers = scalars.pointers;
        this.memory = memory;
    }

    boolean lower(IntrinsicCall call) {
        switch (call.name()) {
            case "masked.load" -> load(call, Layout.PACKED);
            case "masked.gather" -> load(call, Layout.SCATTERED);
            case "masked.expandload" -> load(call, Layout.COMPRESSED);
            case "masked.store" -> store(call, Layout.PACKED);
            case "masked.scatter" -> store(call, Layout.SCATTERED);
            case "masked.compressstore" -> store(call, Layout.COMPRESSED);
            case HISTOGRAM + "add", HISTOGRAM + "uadd.sat", HISTOGRAM + "umin", HISTOGRAM + "umax" ->
                count(call, call.name().substring(HISTOGRAM.length()));
            default -> {
                return false;
            }
        }
        return true;
    }

    /** Older IR has the alignment as an operand before the mask; it is only a promise, and is passed over. */
    private void load(IntrinsicCall call, Layout layout) {
        call.expect(call.count() == 4 ? "T:*#*T" : "T:**T");
        int mask = call.count() - 2;
        call.check(call.type(mask).equals(call.type().withScalar(Type.I1)));
        load(call, layout, call.elements(0), call.elements(mask), call.elements(mask + 1));
    }

    private void store(IntrinsicCall call, Layout layout) {
        call.expect(call.count() == 4 ? ":T*#B" : ":T*B");
        store(call, layout, call.elements(1), call.elements(call.count() - 1));
    }

    /** Updates one bucket after the other, since two may be the same. */
    private void count(IntrinsicCall call, String operation) {
        call.expect(":PnB");
        Type type = call.type(1);
        Access access = Access.plain(call.type(0).addressSpace(), (int) type.storeSize(), 1);
        Node[] buckets = call.elements(0);
        Node[] conditions = call.elements(2);
        for (int i = 0; i < buckets.length; i++) {
            Field bucket = new Field(memory.place(buckets[i], access, true), 0, false);
            code.choose(
                    conditions[i],
                    () -> {
                        Node old = read(bucket, type);
                        Node amount = call.argument(1);
                        return write(
                                bucket,
                                values.fromWhole(
                                        type,
                                        operation.equals("add")
                                                ? scalars.integer(Op.ADD, type.bits(), 0, old, amount)
                                                : scalars.integerFunction(
                                                        operation, type.bits(), old, amount, amount)));
                    },
                    code::none);
        }
    }

    /** For a call whose first operand is the pointer, or the vector of them. */
    void load(IntrinsicCall call, Layout layout, Node[] addresses, Node[] conditions, Node[] otherwise) {
        Type type = call.type().scalar();
        Field[] fields = fields(call, 0, layout, addresses, conditions);
        Node[] elements = new Node[fields.length];
        for (int i = 0; i < elements.length; i++) {
            Field field = fields[i];
            Node unread = otherwise[i];
            elements[i] = code.choose(conditions[i], () -> read(field, type), () -> unread);
        }
        call.giveElements(elements);
    }

    /** For a call whose operands begin with the value and the pointer. */
    void store(IntrinsicCall call, Layout layout, Node[] addresses, Node[] conditions) {
        Field[] fields = fields(call, 1, layout, addresses, conditions);
        Node[] elements = call.elements(0);
        for (int i = 0; i < elements.length; i++) {
            Field field = fields[i];
            Value element = values.fromWhole(call.type(0).scalar(), elements[i]);
            code.choose(conditions[i], () -> write(field, element), code::none);
        }
    }

    private Field[] fields(IntrinsicCall call, int pointer, Layout layout, Node[] addresses, Node[] conditions) {
        boolean isStore = pointer == 1;
        Type vector = isStore ? call.type(0) : call.type();
        call.check(vector.isVector()
                && call.type(pointer).scalar().isPointer()
                && addresses.length == (layout == Layout.SCATTERED ? vector.lanes() : 1));
        Type type = vector.scalar();
        Access access =
                Access.plain(call.type(pointer).addressSpace(), (int) type.storeSize(), call.alignment(pointer));
        Field[] fields = new Field[vector.lanes()];
        Node offset = code.i32(0);
        for (int i = 0; i < fields.length; i++) {
            Memory.Place start = memory.place(addresses[layout == Layout.SCATTERED ? i : 0], access, isStore);
            int bit = i * type.bits();
            fields[i] = switch (layout) {
                case SCATTERED -> new Field(start, 0, false);
                case PACKED ->
                    new Field(
                            memory.part(start, bit / 8, Math.ceilDiv(bit % 8 + type.bits(), 8)),
                            bit % 8,
                            type.bits() % 8 != 0);
                case COMPRESSED -> {
                    Node address = pointers.add(start.address(), offset, 32, 0);
                    offset = code.plus(offset, code.select(conditions[i], type.size(), 0));
                    yield new Field(
                            new Memory.Place(address, start.access().part(type.size(), access.bytes())), 0, false);
                }
            };
        }
        return fields;
    }

    private Node read(Field field, Type type) {
        Node bits = integers.shift(Op.LSHR, memory.loadBytes(field.place), field.firstBit);
        return values.whole(values.fromBits(type, code.extract(bits, 0, type.dwords())));
    }

    private Node write(Field field, Value element) {
        if (!field.hasNeighbours) {
            memory.store(field.place, 0, element);
            return code.none();
        }
        int bits = element.type.bits();
        Node old = memory.loadBytes(field.place);
        int dwords = old.type().dwords();
        BigInteger mask =
                BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE).shiftLeft(field.firstBit);
        Node own = integers.extend(code.join(values.words(element)), bits, dwords, false);
        Node kept = integers.bitwise(Op.AND, old, code.constant(mask.not(), dwords));
        memory.storeBytes(field.place, integers.bitwise(Op.OR, kept, integers.shift(Op.SHL, own, field.firstBit)));
        return code.none();
    }
}
