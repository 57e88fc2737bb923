package wavesmith.compiler.legalize.operations;

import static wavesmith.isa.Opcodes.*;

import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.LaneNumber;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variable;
import wavesmith.isa.Feature;
import wavesmith.isa.Operand;

/** Addresses: those of symbols, their arithmetic, and casts between address spaces. */
public final class Pointers {
    /** Null in LDS and private memory, where zero is a valid address. */
    private static final long SEGMENT_NULL = -1;

    // In the high dword of a flat address of scratch memory: where the lane stands, and the bits that all such share.
    private static final int LANE_SHIFT = 20;
    private static final int SCRATCH_TAG_SHIFT = 26;

    private static final int OFFSET_PROMISES = Flags.NO_UNSIGNED_WRAP | Flags.NO_SIGNED_WRAP | Flags.IN_BOUNDS;

    private final SizedBuilder code;
    private final Integers integers;

    public Pointers(SizedBuilder code, Integers integers) {
        this.code = code;
        this.integers = integers;
    }

    static boolean isSegment(int space) {
        return space == AddressSpace.LDS || space == AddressSpace.PRIVATE;
    }

    Node addressOf(Node global) {
        Symbol symbol = global.detail(Symbol.class);
        int space = symbol instanceof Variable variable ? variable.addressSpace() : AddressSpace.FLAT;
        if (isSegment(space) || space == AddressSpace.REGION) {
            throw code.refusal(symbol + " is in address space " + space + ", where it cannot be given an address");
        }
        Node address = code.withDetail(Op.ADDRESS, Type.I64, symbol);
        long addend = global.immediate();
        if (symbol.isPreemptible() || (!symbol.isDefined() && symbol.linkage() != Symbol.Linkage.EXTERNAL)) {
            address.addFlags(Flags.THROUGH_GOT);
            address = code.withDetail(Op.LOAD, Type.I64, Access.constant(8, 8), address);
        }
        return code.extract(
                offset(address, addend), 0, Math.min(2, global.type().dwords()));
    }

    /** The address of a later part of the same object. */
    Node offset(Node address, long bytes) {
        Node distance = code.constant(bytes, address.type().dwords() == 2 ? 2 : 1);
        return bytes == 0 ? address : add(address, distance, bytes > 0 ? OFFSET_PROMISES : 0);
    }

    public Node add(Node address, Node bytes, int bits, int flags) {
        return add(address, integers.resize(bytes, bits, address.type().dwords() == 2 ? 64 : 32, true), flags);
    }

    private Node add(Node address, Node bytes, int flags) {
        int dwords = address.type().dwords();
        if (dwords <= 2) {
            return code.promising(flags, dwords == 1 ? Op.ADD32 : Op.ADD64, address, bytes);
        }
        if (dwords == 4) {
            throw code.refusal("a buffer resource cannot be offset");
        }
        return code.tuple(add(code.low(address), bytes, flags), code.extract(address, 1, dwords - 1));
    }

    /** Masks the bits that offsets can change, which for a buffer pointer are only its lowest. */
    Node mask(Node address, Node mask, int bits) {
        Node cleared =
                integers.extend(integers.complement(mask), bits, address.type().dwords(), false);
        return integers.bitwise(Op.AND, address, bits == address.type().bits() ? mask : integers.complement(cleared));
    }

    public Node cast(Node pointer, int from, int to, boolean mayBeNull) {
        int fromBits = AddressSpace.pointerBits(from);
        int toBits = AddressSpace.pointerBits(to);
        if (from == to || (fromBits == 64 && toBits == 64)) {
            return pointer;
        }
        if (isSegment(from) && to == AddressSpace.FLAT) {
            Node flat = hasLaneAddresses(from) ? laneAddress(pointer) : code.tuple(pointer, aperture(from));
            boolean isValid = !mayBeNull || isObject(pointer);
            return isValid ? flat : code.select(code.test(Predicate.NE, pointer, SEGMENT_NULL), flat, code.i64(0));
        }
        if (from == AddressSpace.FLAT && isSegment(to)) {
            if (pointer.isConstant(0)) {
                return code.i32(SEGMENT_NULL);
            }
            Node isValid = mayBeNull ? integers.compare(Predicate.NE, pointer, code.i64(0)) : code.bool(true);
            return code.select(isValid, offsetIn(pointer, to), code.i32(SEGMENT_NULL));
        }
        if (from == AddressSpace.CONSTANT_32 && toBits == 64) {
            return widen(pointer);
        }
        if (fromBits == 64 && to == AddressSpace.CONSTANT_32) {
            return code.low(pointer);
        }
        if (from == AddressSpace.BUFFER_RESOURCE && to == AddressSpace.BUFFER_FAT_POINTER) {
            return code.tuple(code.i32(0), pointer);
        }
        // No address lies in both spaces, so the result is poison.
        return code.function().undef(Type.dwords(toBits / 32));
    }

    private static boolean isObject(Node pointer) {
        return pointer.is(Op.FRAME)
                || pointer.is(Op.ALLOCA)
                || (pointer.is(Op.ADD32)
                        && pointer.has(Flags.IN_BOUNDS)
                        && pointer.arg(0).is(Op.FRAME));
    }

    /** The full address for a 32-bit constant pointer. */
    Node widen(Node pointer) {
        String high = code.function().attributes().get("amdgpu-32bit-address-high-bits");
        try {
            return code.tuple(pointer, code.i32(high == null ? 0 : Long.decode(high)));
        } catch (NumberFormatException _) {
            throw code.refusal("the attribute amdgpu-32bit-address-high-bits is not a number");
        }
    }

    /** The high dword of the flat addresses that lead to LDS or private memory. Only a 64-bit read gives it. */
    private Node aperture(int space) {
        if (code.target().has(Feature.QUEUE_FACTS_IN_MEMORY)) {
            return QueueFacts.aperture(code, space == AddressSpace.LDS);
        }
        int register = Operand.special(space == AddressSpace.LDS ? Operand.SHARED_BASE : Operand.PRIVATE_BASE);
        return code.high(code.machine(S_MOV_B64, code.function().register(register, Type.I64)));
    }

    /** Whether the flat addresses of a space name a wave and a lane, rather than lying in one aperture for all. */
    private boolean hasLaneAddresses(int space) {
        return space == AddressSpace.PRIVATE && code.target().has(Feature.GLOBAL_SCRATCH_ADDRESSES);
    }

    private Node scratchBase() {
        return code.machine(
                S_MOV_B64, code.function().register(Operand.special(Operand.FLAT_SCRATCH_BASE_LO), Type.I64));
    }

    private Node laneAddress(Node pointer) {
        return code.op(Op.ADD64, scratchBase(), code.tuple(pointer, code.shl(LaneNumber.of(code), LANE_SHIFT)));
    }

    /** The address in LDS or private memory for a flat one that leads there. */
    Node offsetIn(Node flat, int space) {
        return hasLaneAddresses(space) ? code.minus(code.low(flat), code.low(scratchBase())) : code.low(flat);
    }

    public Node isIn(Node flat, int space) {
        if (hasLaneAddresses(space)) {
            return code.test(
                    Predicate.ULT, code.xor(code.high(flat), code.high(scratchBase())), 1L << SCRATCH_TAG_SHIFT);
        }
        return code.test(Predicate.EQ, code.high(flat), aperture(space));
    }
}
