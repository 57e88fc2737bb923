package wavesmith.compiler.legalize.intrinsics;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.AtomicOp;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.legalize.operations.BufferOpcodes;
import wavesmith.compiler.legalize.operations.NativeAtomics;
import wavesmith.compiler.legalize.operations.Packing;
import wavesmith.compiler.legalize.operations.Pieces;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;

/** The raw, struct and typed buffer intrinsics, and the one that makes their resources. */
final class BufferIntrinsics {
    private final SizedBuilder code;
    private final CachePolicies policies;

    BufferIntrinsics(SizedBuilder code, CachePolicies policies) {
        this.code = code;
        this.policies = policies;
    }

    boolean lower(IntrinsicCall call) {
        String name = call.name();
        if (name.equals("amdgcn.make.buffer.rsrc")) {
            makeResource(call);
            return true;
        }
        int stem = name.indexOf("buffer.");
        return stem > 0
                && isBufferFamily(name.substring(0, stem))
                && access(call, name.substring(stem + "buffer.".length()));
    }

    private static boolean isBufferFamily(String prefix) {
        return switch (prefix) {
            case "amdgcn.raw.",
                    "amdgcn.raw.ptr.",
                    "amdgcn.raw.t",
                    "amdgcn.raw.ptr.t",
                    "amdgcn.raw.atomic.",
                    "amdgcn.raw.ptr.atomic.",
                    "amdgcn.struct.",
                    "amdgcn.struct.ptr.",
                    "amdgcn.struct.t",
                    "amdgcn.struct.ptr.t",
                    "amdgcn.struct.atomic.",
                    "amdgcn.struct.ptr.atomic." -> true;
            default -> false;
        };
    }

    private void makeResource(IntrinsicCall call) {
        call.expect("p:dhnw");
        Node base = call.argument(0);
        Node resource =
                code.target().has(Feature.WIDE_BUFFER_RESOURCES) ? wideResource(call, base) : resource(call, base);
        switch (call.type().addressSpace()) {
            case AddressSpace.BUFFER_RESOURCE -> call.give(resource);
            case AddressSpace.BUFFER_FAT_POINTER -> call.give(code.tuple(code.i32(0), resource));
            default -> throw call.malformed();
        }
    }

    private Node resource(IntrinsicCall call, Node base) {
        Node high = code.or(code.zeroExtend(code.high(base), 16), code.shl(call.argument(1), 16));
        return code.tuple(code.low(base), high, call.words(2)[0], call.argument(3));
    }

    /** From the lowest bit up: 57 bits of the base, 45 of the size, 6 unused, 16 of the stride and 4 of the flags. */
    private Node wideResource(IntrinsicCall call, Node base) {
        Node[] size = call.words(2);
        Node sizeHigh = size.length > 1 ? code.zeroExtend(size[1], 13) : code.i32(0);
        Node fields = code.or(code.shl(code.zeroExtend(call.argument(1), 16), 12), code.shl(call.argument(3), 28));
        return code.tuple(
                code.low(base),
                code.or(code.zeroExtend(code.high(base), 25), code.shl(size[0], 25)),
                code.or(code.lshr(size[0], 7), code.shl(sizeHigh, 25)),
                code.or(code.lshr(sizeHigh, 7), fields));
    }

    private static boolean hasIndex(IntrinsicCall call) {
        return call.name().startsWith("amdgcn.struct.");
    }

    private boolean access(IntrinsicCall call, String operation) {
        boolean isTyped = call.name().contains(".tbuffer.");
        boolean converts = isTyped || operation.endsWith(".format");
        String address = (hasIndex(call) ? "qwww" : "qww") + (isTyped ? "##" : "#");
        switch (operation) {
            case "load", "load.ptr", "load.format" -> {
                call.expect((call.hasStatus() && !isTyped ? "Tw:" : "T:") + address);
                if (call.hasStatus()) {
                    loadWithStatus(call, converts);
                } else {
                    call.give(converts ? texel(call.type(), formatted(call, call.type(), isTyped, null)) : load(call));
                }
            }
            case "store", "store.format" -> {
                call.expect(":T" + address);
                if (converts) {
                    formatted(call, call.type(0), isTyped, call.argument(0));
                } else {
                    store(call);
                }
            }
            default -> {
                AtomicOp op = isTyped ? null : atomicOf(operation, call.type());
                if (op == null) {
                    return false;
                }
                call.expect((op == AtomicOp.CMPSWAP ? "T:TT" : "T:T") + address);
                update(call, op);
            }
        }
        return true;
    }

    private static @Nullable AtomicOp atomicOf(String operation, Type type) {
        return switch (operation) {
            case "atomic.swap" -> AtomicOp.XCHG;
            case "atomic.cmpswap" -> AtomicOp.CMPSWAP;
            case "atomic.add" -> AtomicOp.ADD;
            case "atomic.sub" -> AtomicOp.SUB;
            case "atomic.and" -> AtomicOp.AND;
            case "atomic.or" -> AtomicOp.OR;
            case "atomic.xor" -> AtomicOp.XOR;
            case "atomic.smax" -> AtomicOp.MAX;
            case "atomic.smin" -> AtomicOp.MIN;
            case "atomic.umax" -> AtomicOp.UMAX;
            case "atomic.umin" -> AtomicOp.UMIN;
            case "atomic.inc" -> AtomicOp.UINC_WRAP;
            case "atomic.dec" -> AtomicOp.UDEC_WRAP;
            case "atomic.cond.sub.u32" -> AtomicOp.USUB_COND;
            case "atomic.sub.clamp.u32" -> AtomicOp.USUB_SAT;
            case "atomic.fmax" -> AtomicOp.FMAX;
            case "atomic.fmin" -> AtomicOp.FMIN;
            case "atomic.fadd" -> NativeAtomics.addition(type);
            default -> null;
        };
    }

    /** The resource is followed by the index, if any, the lane's offset and the wave's. */
    private Node instruction(IntrinsicCall call, int opcode, int resource, int extraOffset, @Nullable Node data) {
        boolean hasIndex = hasIndex(call);
        int first = resource + (hasIndex ? 2 : 1);
        Node offset = code.plus(call.argument(first), extraOffset);
        boolean hasOffset = !offset.isConstant() || !code.target().offsetFits(Format.MUBUF, offset.immediate());
        Node address = hasIndex ? call.argument(resource + 1) : code.none();
        if (hasOffset) {
            address = hasIndex ? code.tuple(address, offset) : offset;
        }
        long modifiers = (hasIndex ? Modifiers.IDXEN : 0) | (hasOffset ? Modifiers.OFFEN : 0);
        Node node = code.modified(
                call.require(opcode), modifiers, address, call.argument(resource), call.argument(first + 1));
        node.setImmediate(hasOffset ? 0 : offset.immediate());
        if (data != null) {
            node.addArg(data);
        }
        return node;
    }

    private Node formatted(IntrinsicCall call, Type type, boolean isTyped, @Nullable Node data) {
        boolean isUnpacked = isUnpacked(type);
        Opcode opcode = BufferOpcodes.formatted(type, isTyped, data != null, isUnpacked);
        if (opcode == null) {
            throw call.malformed();
        }
        Node node = instruction(
                call, opcode.id(), data == null ? 0 : 1, 0, isUnpacked && data != null ? call.unpackedHalves(0) : data);
        if (isTyped) {
            long format = call.field(call.count() - 2, Modifiers.BUFFER_FORMAT);
            node.setModifiers((node.modifiers() & ~Modifiers.BUFFER_FORMAT) | format);
        }
        policies.apply(call, node, 0);
        return node;
    }

    private boolean isUnpacked(Type type) {
        return type.scalar().bits() == 16 && type.lanes() > 1 && code.target().has(Feature.UNPACKED_SHORT_TEXELS);
    }

    /** The value of a type, from the registers that a formatted load has filled. */
    private Node texel(Type type, Node registers) {
        return isUnpacked(type) ? code.tuple(Packing.pack(code, code.words(registers), 16)) : registers;
    }

    private Node load(IntrinsicCall call) {
        Node bits = Pieces.load(code, (int) call.type().storeSize(), BufferOpcodes.MAX_BYTES, (offset, bytes) -> {
            Node piece = instruction(call, BufferOpcodes.load(bytes), 0, offset, null);
            policies.apply(call, piece, bytes);
            return piece;
        });
        return call.type().isBool() ? code.testBits(bits, 1) : bits;
    }

    /** One status stands for all the data, so they must come in one instruction. */
    private void loadWithStatus(IntrinsicCall call, boolean converts) {
        Type type = call.loadedType();
        int bytes = (int) type.storeSize();
        call.check(converts
                || (!type.isBool() && Opcode.of(BufferOpcodes.load(bytes)).accessBytes() == bytes));
        int dwords = converts && isUnpacked(type) ? type.lanes() : type.dwords();
        Node zeros = TexelStatus.zeros(code, dwords + 1);
        Node load = converts
                ? formatted(call, type, false, null)
                : instruction(call, BufferOpcodes.load(bytes), 0, 0, null);
        if (!converts) {
            policies.apply(call, load, bytes);
        }

        load.setType(Type.dwords(dwords + 1));
        load.setModifiers(load.modifiers() | TexelStatus.modifier(code, call));
        load.addArg(zeros);
        Node data = code.extract(load, 0, dwords);
        call.givePair(converts ? texel(type, data) : data, code.extract(load, dwords, 1));
    }

    private void store(IntrinsicCall call) {
        Node data = call.type(0).isBool() ? call.words(0)[0] : call.argument(0);
        Pieces.store(
                code,
                data,
                (int) call.type(0).storeSize(),
                BufferOpcodes.MAX_BYTES,
                (offset, bytes, piece) ->
                        policies.apply(call, instruction(call, BufferOpcodes.store(bytes), 1, offset, piece), bytes));
    }

    private void update(IntrinsicCall call, AtomicOp op) {
        Opcode opcode = Opcode.of(BufferOpcodes.atomic(op, call.type().dwords()));
        if (call.type().bits() != 8 * opcode.accessBytes()) {
            throw call.malformed();
        }
        boolean compares = op == AtomicOp.CMPSWAP;
        Node data = compares ? code.tuple(call.argument(0), call.argument(1)) : call.argument(0);
        Node atomic = instruction(call, opcode.id(), compares ? 2 : 1, 0, data);
        policies.apply(call, atomic, opcode.accessBytes());
        call.give(atomic);
    }
}
