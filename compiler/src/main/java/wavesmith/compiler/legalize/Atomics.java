package wavesmith.compiler.legalize;

import static wavesmith.isa.Opcodes.*;

import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.code.Accesses;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.AtomicOp;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Feature;
import wavesmith.isa.Generation;
import wavesmith.isa.Target;

/** Lowers atomic updates to the hardware's where it has them and they are right for the memory, else to loops. */
final class Atomics {
    private static final int ABSENT = -1;

    private final SizedBuilder code;
    private final Values values;
    private final Memory memory;
    private final MemoryModel model;
    private final ScalarOperations scalars;
    private final Integers integers;
    private final WaveAtomics wave;

    Atomics(SizedBuilder code, Values values, Memory memory, MemoryModel model, ScalarOperations scalars) {
        this.code = code;
        this.values = values;
        this.memory = memory;
        this.model = model;
        this.scalars = scalars;
        this.integers = scalars.integers;
        this.wave = new WaveAtomics(code, integers);
    }

    private Memory.Place placeOf(Node atomic, Access access) {
        Type type = atomic.arg(1).type();
        memory.checkAtomic(type, access);
        return memory.part(memory.placeOf(atomic.arg(0), access, true), 0, type.storeSize());
    }

    private Node bitsOf(Node source) {
        return code.join(values.words(values.of(source)));
    }

    void lowerUpdate(Node atomic) {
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
        UnaryOperator<Node> change = old -> apply(op, type, old, operand);

        AtomicOp direct = hardwareOperation(op, type, place.access(), isUsed);
        model.before(place.access(), true);
        Node old = perform(place, change, () -> {
            if (direct == null) {
                return place.access().bytes() < 4
                        ? updatePart(op, place, operand, change)
                        : updateInLoop(place, change);
            }
            if (wave.applies(op, place, operand)) {
                return wave.update(
                        op,
                        operand,
                        isUsed,
                        total -> instruction(op, place, isUsed, total),
                        (a, b) -> apply(op, type, a, b));
            }
            return instruction(direct, place, isUsed, op == AtomicOp.FSUB ? negated(operand, type) : operand);
        });
        model.after(place.access(), true, Accesses.VECTOR_LOADS | Accesses.VECTOR_STORES);
        return old;
    }

    private static boolean changesNothing(AtomicOp op, Node operand) {
        return switch (op) {
            case ADD, SUB, OR, XOR, UMAX -> operand.isConstant(0);
            case AND, UMIN -> operand.isConstant(-1);
            default -> false;
        };
    }

    void lowerCompareAndSwap(Node atomic) {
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
        return code.choose(isPrivate, () -> updateAlone(code.low(place.address()), access, change), shared);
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
            atomic =
                    memory.throughBuffer(BufferIntrinsics.atomicOpcode(op, type.dwords()), place, code.tuple(operands));
            BufferIntrinsics.setReturns(atomic, isUsed);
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
        if (isBitwise && hardwareOperation(op, Type.I32, wider, true) != null) {
            Node placed = code.blend(mask, code.shl(operand, position), code.i32(op == AtomicOp.AND ? -1 : 0));
            return code.lshr(instruction(op, dword, true, placed), position);
        }
        Node old = updateInLoop(
                dword, word -> code.blend(mask, code.shl(change.apply(code.lshr(word, position)), position), word));
        return code.lshr(old, position);
    }

    // What the hardware can do.

    private @Nullable AtomicOp hardwareOperation(AtomicOp op, Type type, Access access, boolean isUsed) {
        AtomicOp direct = switch (op) {
            case FADD, FSUB ->
                type.scalar().kind() == Type.Kind.HALF
                        ? AtomicOp.FADD_2X16
                        : type.scalar().kind() == Type.Kind.BFLOAT ? AtomicOp.FADD_2XBF16 : AtomicOp.FADD;
            case NAND, FMAXIMUM, FMINIMUM -> null;
            default -> op;
        };
        boolean isPair = direct == AtomicOp.FADD_2X16 || direct == AtomicOp.FADD_2XBF16;
        if (direct == null || access.bytes() < 4 || (op != AtomicOp.XCHG && type.lanes() != (isPair ? 2 : 1))) {
            return null;
        }
        int required = requiredOpcode(direct, access.space(), access.bytes() == 8);
        if (required == ABSENT || !code.has(required)) {
            return null;
        }
        return access.space() == AddressSpace.LDS || suitsGlobalMemory(direct, type, access, isUsed) ? direct : null;
    }

    /** An instruction that a target has exactly if it has this atomic. */
    private static int requiredOpcode(AtomicOp op, int space, boolean isWide) {
        return switch (op) {
            case FADD ->
                isWide
                        ? bySpace(space, DS_ADD_F64, FLAT_ATOMIC_ADD_F64, GLOBAL_ATOMIC_ADD_F64)
                        : bySpace(space, DS_ADD_F32, FLAT_ATOMIC_ADD_F32, GLOBAL_ATOMIC_ADD_F32);
            case FMIN, FMAX ->
                isWide
                        ? bySpace(space, DS_MIN_F64, FLAT_ATOMIC_MIN_F64, GLOBAL_ATOMIC_MIN_F64)
                        : bySpace(space, DS_MIN_F32, FLAT_ATOMIC_MIN_F32, GLOBAL_ATOMIC_MIN_F32);
            case FADD_2X16 -> bySpace(space, DS_PK_ADD_F16, FLAT_ATOMIC_PK_ADD_F16, GLOBAL_ATOMIC_PK_ADD_F16);
            case FADD_2XBF16 ->
                space == AddressSpace.BUFFER_FAT_POINTER ? BUFFER_ATOMIC_PK_ADD_BF16 : GLOBAL_ATOMIC_PK_ADD_BF16;
            case USUB_COND -> isWide ? ABSENT : GLOBAL_ATOMIC_COND_SUB_U32;
            case USUB_SAT ->
                isWide ? ABSENT : bySpace(space, DS_SUB_CLAMP_U32, FLAT_ATOMIC_CSUB_U32, GLOBAL_ATOMIC_CSUB_U32);
            default -> GLOBAL_ATOMIC_ADD_U32;
        };
    }

    private static int bySpace(int space, int lds, int flat, int global) {
        return space == AddressSpace.LDS ? lds : space == AddressSpace.FLAT ? flat : global;
    }

    /** PCIe carries only exchanges and integer additions, and fine-grained memory may lie on its other side. */
    private boolean suitsGlobalMemory(AtomicOp op, Type type, Access access, boolean isUsed) {
        Target target = code.target();
        if (op == AtomicOp.XCHG || op == AtomicOp.ADD) {
            return true;
        }
        boolean reachesRemoteMemory =
                target.has(Feature.SCOPE_CACHE_BITS) || target.generation().atLeast(Generation.GFX12);
        boolean isSafe = access.is(Access.NO_FINE_GRAINED_MEMORY)
                || (reachesRemoteMemory && access.scope() != Access.Scope.SYSTEM);
        if (type.isInteger()) {
            // Before the flat form came, the saturating subtraction existed only with a result.
            return (isSafe || access.is(Access.NO_REMOTE_MEMORY))
                    && (op != AtomicOp.USUB_SAT || isUsed || code.has(FLAT_ATOMIC_CSUB_U32));
        }
        if (!isSafe && !(reachesRemoteMemory && access.is(Access.NO_REMOTE_MEMORY))) {
            return false;
        }
        if (op == AtomicOp.FMIN || op == AtomicOp.FMAX || code.has(FLAT_ATOMIC_ADD_F32)) {
            return true;
        }
        // The first additions flush single-precision denormals, and the very first return nothing.
        boolean mayFlush = type.kind() != Type.Kind.FLOAT
                || access.is(Access.IGNORE_DENORMAL_MODE)
                || code.floatMode().flushes32();
        return mayFlush && (!isUsed || code.has(GLOBAL_ATOMIC_ADD_F64));
    }

    // The operations on bits.

    private Node negated(Node operand, Type type) {
        return type.isVector()
                ? code.xor(operand, 0x80008000L)
                : scalars.formats.of(type).negate(operand);
    }

    private Node apply(AtomicOp op, Type type, Node old, Node operand) {
        if (op == AtomicOp.XCHG) {
            return operand;
        }
        if (type.isInteger()) {
            return applyToIntegers(op, type.bits(), old, operand);
        }
        int bits = type.scalar().bits();
        if (type.lanes() == 2
                && type.scalar().kind() == Type.Kind.HALF
                && (op == AtomicOp.FADD || op == AtomicOp.FSUB)) {
            return code.op(Op.FADD2X16, old, op == AtomicOp.FSUB ? code.op(Op.FNEG2X16, operand) : operand);
        }
        Node[] results = new Node[type.lanes()];
        for (int i = 0; i < results.length; i++) {
            Node a = Packing.field(code, code.words(old), i * bits, bits);
            Node b = Packing.field(code, code.words(operand), i * bits, bits);
            results[i] = applyToFloats(op, type.scalar(), a, b);
        }
        return code.join(Packing.pack(code, results, bits));
    }

    private Node applyToFloats(AtomicOp op, Type type, Node a, Node b) {
        return switch (op) {
            case FADD -> scalars.floating(Op.FADD, type, 0, a, b);
            case FSUB -> scalars.floating(Op.FSUB, type, 0, a, b);
            case FMAX -> scalars.function("maxnum", type, 0, a, b, b);
            case FMIN -> scalars.function("minnum", type, 0, a, b, b);
            case FMAXIMUM -> scalars.function("maximum", type, 0, a, b, b);
            default -> scalars.function("minimum", type, 0, a, b, b);
        };
    }

    private Node applyToIntegers(AtomicOp op, int bits, Node a, Node b) {
        Node zero = integers.constantLike(a, 0);
        return switch (op) {
            case ADD -> integers.add(a, b);
            case SUB -> integers.subtract(a, b);
            case AND -> integers.bitwise(Op.AND, a, b);
            case NAND -> integers.complement(integers.bitwise(Op.AND, a, b));
            case OR -> integers.bitwise(Op.OR, a, b);
            case XOR -> integers.bitwise(Op.XOR, a, b);
            case MAX -> scalars.functions.extremum(Predicate.SGT, a, b, bits);
            case MIN -> scalars.functions.extremum(Predicate.SLT, a, b, bits);
            case UMAX -> scalars.functions.extremum(Predicate.UGT, a, b, bits);
            case UMIN -> scalars.functions.extremum(Predicate.ULT, a, b, bits);
            case UINC_WRAP ->
                code.select(
                        integers.compare(Predicate.UGE, a, b, bits),
                        zero,
                        integers.add(a, integers.constantLike(a, 1)));
            case UDEC_WRAP ->
                scalars.functions.extremum(Predicate.ULT, integers.add(a, integers.constantLike(a, -1)), b, bits);
            case USUB_COND -> code.select(integers.compare(Predicate.UGE, a, b, bits), integers.subtract(a, b), a);
            default -> scalars.functions.saturating(Op.SUB, a, b, bits, false);
        };
    }
}
