package wavesmith.compiler.legalize.operations;

import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.AtomicOp;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.object.code.Accesses;

/** Lowers atomic updates to the hardware's where it has them and they are right for the memory, else to loops. */
public final class Atomics {
    private final SizedBuilder code;
    private final Values values;
    private final Memory memory;
    private final MemoryModel model;
    private final ScalarOperations scalars;
    private final Integers integers;
    private final NativeAtomics hardware;
    private final Updates updates;
    private final WaveAtomics wave;

    public Atomics(SizedBuilder code, Values values, Memory memory, MemoryModel model, ScalarOperations scalars) {
        this.code = code;
        this.values = values;
        this.memory = memory;
        this.model = model;
        this.scalars = scalars;
        this.integers = scalars.integers;
        this.hardware = new NativeAtomics(code);
        this.updates = new Updates(code, scalars);
        this.wave = new WaveAtomics(code, integers, updates);
    }

    private Memory.Place placeOf(Node atomic, Access access) {
        Type type = atomic.arg(1).type();
        memory.checkAtomic(type, access);
        return memory.part(memory.placeOf(atomic.arg(0), access, true), 0, type.storeSize());
    }

    private Node bitsOf(Node source) {
        return code.join(values.words(values.of(source)));
    }

    public void lowerUpdate(Node atomic) {
        Node old = update(atomic, AtomicOp.of(atomic), atomic.type(), atomic.access());
        values.define(atomic, values.fromBits(atomic.type(), old));
    }

    /** Gives the old bits. The node's first arguments are the address and the operand. */
    Node update(Node atomic, AtomicOp op, Type type, Access access) {
        Memory.Place place = placeOf(atomic, access);
        Node operand = bitsOf(atomic.arg(1));
        if (!changesNothing(op, operand) || access.is(Access.VOLATILE)) {
            return update(place, op, type, operand, atomic.uses() > 0);
        }
        if (access.ordering().releases()) {
            // Every memory can do an addition.
            return update(place, AtomicOp.ADD, type, integers.constantLike(operand, 0), atomic.uses() > 0);
        }
        Node old = memory.loadBytes(place);
        model.after(place.access(), true, Accesses.VECTOR_LOADS);
        return old;
    }

    private Node update(Memory.Place place, AtomicOp op, Type type, Node operand, boolean isUsed) {
        AtomicOp direct = hardware.find(op, type, place.access(), isUsed);
        UnaryOperator<Node> updateWith = value -> {
            if (direct != null) {
                return instruction(direct, place, isUsed, op == AtomicOp.FSUB ? negated(value, type) : value);
            }
            UnaryOperator<Node> change = old -> updates.apply(op, type, old, value);
            return place.access().bytes() < 4 ? updatePart(op, place, value, change) : updateInLoop(place, change);
        };
        model.before(place.access(), true);
        Node result = wave.applies(op, type, place, operand, direct != null)
                ? wave.update(op, type, operand, isUsed, updateWith)
                : perform(place, old -> updates.apply(op, type, old, operand), () -> updateWith.apply(operand));
        model.after(place.access(), true, Accesses.VECTOR_LOADS | Accesses.VECTOR_STORES);
        return result;
    }

    private static boolean changesNothing(AtomicOp op, Node operand) {
        return switch (op) {
            case ADD, SUB, OR, XOR, UMAX -> operand.isConstant(0);
            case AND, UMIN -> operand.isConstant(-1);
            default -> false;
        };
    }

    public void lowerCompareAndSwap(Node atomic) {
        Memory.Place place = placeOf(atomic, atomic.access());
        Type type = atomic.arg(1).type();
        Node expected = bitsOf(atomic.arg(1));
        Node replacement = bitsOf(atomic.arg(2));
        UnaryOperator<Node> change =
                old -> code.select(integers.compare(Predicate.EQ, old, expected, type.bits()), replacement, old);
        model.before(place.access(), true);
        Node old = perform(
                place,
                change,
                () -> place.access().bytes() < 4
                        ? updatePart(AtomicOp.CMPSWAP, place, replacement, change)
                        : instruction(AtomicOp.CMPSWAP, place, atomic.uses() > 0, replacement, expected));
        model.after(place.access(), true, Accesses.VECTOR_LOADS | Accesses.VECTOR_STORES);
        Value succeeded = values.fromWhole(Type.I1, integers.compare(Predicate.EQ, old, expected, type.bits()));
        values.define(atomic, values.fromMembers(atomic.type(), values.fromBits(type, old), succeeded));
    }

    /** Private memory interleaves the lanes' dwords, so a flat atomic on two of them would touch the wrong ones. */
    private static boolean mayBePrivate(Access access) {
        return access.space() == AddressSpace.FLAT && access.bytes() > 4 && !access.is(Access.NOT_PRIVATE);
    }

    private Node perform(Memory.Place place, UnaryOperator<Node> change, Supplier<Node> shared) {
        Access access = place.access();
        if (access.space() == AddressSpace.PRIVATE) {
            return updateAlone(place.address(), access, change);
        }
        if (!mayBePrivate(access)) {
            return shared.get();
        }
        Node isPrivate = scalars.pointers.isIn(place.address(), AddressSpace.PRIVATE);
        return code.choose(
                isPrivate,
                () -> updateAlone(scalars.pointers.offsetIn(place.address(), AddressSpace.PRIVATE), access, change),
                shared);
    }

    private Node updateAlone(Node address, Access access, UnaryOperator<Node> change) {
        Memory.Place place =
                new Memory.Place(address, Access.plain(AddressSpace.PRIVATE, access.bytes(), access.alignment()));
        Node old = memory.loadBytes(place);
        memory.storeBytes(place, change.apply(old));
        return old;
    }

    private Node instruction(AtomicOp op, Memory.Place place, boolean isUsed, Node... operands) {
        Type type = operands[0].type();
        Node atomic;
        if (place.access().space() == AddressSpace.BUFFER_FAT_POINTER) {
            atomic = memory.throughBuffer(BufferOpcodes.atomic(op, type.dwords()), place, code.tuple(operands));
            NativeAtomics.setReturns(atomic, isUsed);
        } else {
            atomic = code.add(Op.ATOMIC, type, op.code(), place.address(), operands[0]);
            if (operands.length > 1) {
                atomic.addArg(operands[1]);
            }
            atomic.setDetail(place.access());
        }
        atomic.setModifiers(atomic.modifiers() | model.bitsOfUpdate(place.access()));
        return isUsed ? atomic : code.function().undef(type);
    }

    private Node updateInLoop(Memory.Place place, UnaryOperator<Node> change) {
        Access access = place.access();
        // A stale first guess costs only one more round.
        Node guess = memory.loadBytes(
                new Memory.Place(place.address(), Access.plain(access.space(), access.bytes(), access.alignment())));
        SizedBuilder.Repetition loop = code.repeat();
        Node expected = loop.carry(guess);
        Node old = instruction(AtomicOp.CMPSWAP, place, true, change.apply(expected), expected);
        expected.addArg(old);
        loop.again(integers.compare(Predicate.NE, old, expected));
        return old;
    }

    /** Updates one or two bytes through the dword that holds them. */
    private Node updatePart(AtomicOp op, Memory.Place place, Node operand, UnaryOperator<Node> change) {
        Access access = place.access();
        Node[] address = code.words(place.address());
        Node position = access.alignment() >= 4 ? code.i32(0) : code.shl(address[0], 3);
        address[0] = access.alignment() >= 4 ? address[0] : code.and(address[0], -4);
        Access wider = new Access(
                access.space(), 4, 4, access.ordering(), access.scope(), access.properties(), access.object());
        Memory.Place dword = new Memory.Place(code.tuple(address), wider);
        Node mask = code.shl(code.i32((1L << (8 * access.bytes())) - 1), position);
        boolean isBitwise = op == AtomicOp.AND || op == AtomicOp.OR || op == AtomicOp.XOR;
        if (isBitwise && hardware.find(op, Type.I32, wider, true) != null) {
            Node placed = code.blend(mask, code.shl(operand, position), code.i32(op == AtomicOp.AND ? -1 : 0));
            return code.lshr(instruction(op, dword, true, placed), position);
        }
        Node old = updateInLoop(
                dword, word -> code.blend(mask, code.shl(change.apply(code.lshr(word, position)), position), word));
        return code.lshr(old, position);
    }

    private Node negated(Node operand, Type type) {
        return type.isVector()
                ? code.xor(operand, 0x80008000L)
                : scalars.formats.of(type).negate(operand);
    }
}
