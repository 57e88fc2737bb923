package wavesmith.compiler.legalize;

import static wavesmith.isa.Opcodes.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.code.Accesses;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.AtomicOp;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Generation;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.OperandRules;
import wavesmith.isa.Trait;

/** The amdgcn intrinsics that reach memory through buffer resources, or in ways that plain accesses cannot. */
final class BufferIntrinsics {
    static final int MAX_BYTES = 16;

    private static final long VOLATILE = 1L << 31;
    private static final List<String> CHANNELS = List.of("x", "xy", "xyz", "xyzw");

    private final SizedBuilder code;
    private final MemoryModel model;
    private @Nullable OperandRules rules;

    BufferIntrinsics(SizedBuilder code, MemoryModel model) {
        this.code = code;
        this.model = model;
    }

    static int loadOpcode(int bytes) {
        return switch (bytes) {
            case 1 -> BUFFER_LOAD_U8;
            case 2 -> BUFFER_LOAD_U16;
            case 4 -> BUFFER_LOAD_B32;
            case 8 -> BUFFER_LOAD_B64;
            case 12 -> BUFFER_LOAD_B96;
            default -> BUFFER_LOAD_B128;
        };
    }

    static int storeOpcode(int bytes) {
        return switch (bytes) {
            case 1 -> BUFFER_STORE_B8;
            case 2 -> BUFFER_STORE_B16;
            case 4 -> BUFFER_STORE_B32;
            case 8 -> BUFFER_STORE_B64;
            case 12 -> BUFFER_STORE_B96;
            default -> BUFFER_STORE_B128;
        };
    }

    static int atomicOpcode(AtomicOp op, int dwords) {
        boolean isWide = dwords == 2;
        return switch (op) {
            case XCHG -> isWide ? BUFFER_ATOMIC_SWAP_B64 : BUFFER_ATOMIC_SWAP_B32;
            case CMPSWAP -> isWide ? BUFFER_ATOMIC_CMPSWAP_B64 : BUFFER_ATOMIC_CMPSWAP_B32;
            case ADD -> isWide ? BUFFER_ATOMIC_ADD_U64 : BUFFER_ATOMIC_ADD_U32;
            case SUB -> isWide ? BUFFER_ATOMIC_SUB_U64 : BUFFER_ATOMIC_SUB_U32;
            case AND -> isWide ? BUFFER_ATOMIC_AND_B64 : BUFFER_ATOMIC_AND_B32;
            case OR -> isWide ? BUFFER_ATOMIC_OR_B64 : BUFFER_ATOMIC_OR_B32;
            case XOR -> isWide ? BUFFER_ATOMIC_XOR_B64 : BUFFER_ATOMIC_XOR_B32;
            case MAX -> isWide ? BUFFER_ATOMIC_MAX_I64 : BUFFER_ATOMIC_MAX_I32;
            case MIN -> isWide ? BUFFER_ATOMIC_MIN_I64 : BUFFER_ATOMIC_MIN_I32;
            case UMAX -> isWide ? BUFFER_ATOMIC_MAX_U64 : BUFFER_ATOMIC_MAX_U32;
            case UMIN -> isWide ? BUFFER_ATOMIC_MIN_U64 : BUFFER_ATOMIC_MIN_U32;
            case UINC_WRAP -> isWide ? BUFFER_ATOMIC_INC_U64 : BUFFER_ATOMIC_INC_U32;
            case UDEC_WRAP -> isWide ? BUFFER_ATOMIC_DEC_U64 : BUFFER_ATOMIC_DEC_U32;
            case FADD -> isWide ? BUFFER_ATOMIC_ADD_F64 : BUFFER_ATOMIC_ADD_F32;
            case FMAX -> isWide ? BUFFER_ATOMIC_MAX_F64 : BUFFER_ATOMIC_MAX_F32;
            case FMIN -> isWide ? BUFFER_ATOMIC_MIN_F64 : BUFFER_ATOMIC_MIN_F32;
            case FADD_2X16 -> BUFFER_ATOMIC_PK_ADD_F16;
            case FADD_2XBF16 -> BUFFER_ATOMIC_PK_ADD_BF16;
            case USUB_COND -> BUFFER_ATOMIC_COND_SUB_U32;
            case USUB_SAT -> BUFFER_ATOMIC_CSUB_U32;
            case NAND, FSUB, FMAXIMUM, FMINIMUM -> throw new IllegalArgumentException(op + " has no instruction");
        };
    }

    /** Makes a buffer or image atomic give the old value, or nothing. */
    static void setReturns(Node atomic, boolean returns) {
        atomic.setModifiers(returns ? atomic.modifiers() | Modifiers.GLC : atomic.modifiers() & ~Modifiers.GLC);
        if (!returns) {
            atomic.setType(Type.VOID);
        }
    }

    /** Gives an instruction the cache policy of the call's last operand, and an {@link Access}. */
    void applyPolicy(IntrinsicCall call, Node node, int bytes) {
        long policy = call.immediate(call.count() - 1);
        long bits = switch (code.target().generation()) {
            case GFX9 ->
                Modifiers.of(Modifiers.TEMPORAL_HINT, (int) policy & 3)
                        | (code.target().has(Feature.SCOPE_CACHE_BITS) && (policy & 16) != 0 ? Modifiers.SC1 : 0);
            case GFX10, GFX11 -> Modifiers.of(Modifiers.TEMPORAL_HINT, (int) policy & 7);
            case GFX12 -> Modifiers.of(Modifiers.TEMPORAL_HINT | Modifiers.SCOPE, (int) policy & 31);
        };
        if (node.opcode().has(Trait.ATOMIC)) {
            // The use of the result decides the return bit, and gfx10's atomics have no dlc.
            bits &= code.target().generation() == Generation.GFX10 ? ~(Modifiers.GLC | Modifiers.DLC) : ~Modifiers.GLC;
            bits |= call.node().uses() > 0 ? Modifiers.GLC : 0;
        }
        if (bits != 0 && !rules().isCachePolicy(node.opcode(), bits)) {
            throw call.refusal(
                    node.opcode().has(Trait.NO_RETURN, code.target())
                            ? "cannot give the old value on " + code.target()
                            : "has a cache policy that " + code.target() + " does not have");
        }
        Access access = Access.plain(AddressSpace.GLOBAL, bytes, 1);
        boolean isStore = node.opcode().has(Trait.STORE);
        boolean isVolatile = (policy & VOLATILE) != 0 && !node.opcode().has(Trait.ATOMIC);
        node.setModifiers(node.modifiers() | bits | (isVolatile ? model.volatileBits(isStore) : 0));
        node.setDetail(isVolatile || call.name().contains(".atomic.buffer.") ? access.with(Access.VOLATILE) : access);
        if (isVolatile) {
            model.waitFor(isStore ? Accesses.VECTOR_STORES : Accesses.VECTOR_LOADS);
        }
    }

    private OperandRules rules() {
        if (rules == null) {
            rules = new OperandRules(code.target());
        }
        return rules;
    }

    boolean lower(IntrinsicCall call) {
        String name = call.name();
        switch (name) {
            case "amdgcn.make.buffer.rsrc" -> makeResource(call);
            case "amdgcn.s.buffer.load" -> scalarLoad(call);
            case "amdgcn.global.load.lds", "amdgcn.load.to.lds" -> globalToLds(call);
            case "amdgcn.ds.read.tr4.b64" -> transposed(call, DS_LOAD_B64_TR_B4);
            case "amdgcn.ds.read.tr6.b96" -> transposed(call, DS_LOAD_B96_TR_B6);
            case "amdgcn.ds.read.tr8.b64" -> transposed(call, DS_LOAD_B64_TR_B8);
            case "amdgcn.ds.read.tr16.b64" -> transposed(call, DS_LOAD_B64_TR_B16);
            case "amdgcn.global.load.tr.b64" -> transposed(call, GLOBAL_LOAD_TR_B64);
            case "amdgcn.global.load.tr.b128" -> transposed(call, GLOBAL_LOAD_TR_B128);
            default -> {
                int stem = name.indexOf("buffer.");
                return stem > 0
                        && isBufferFamily(name.substring(0, stem))
                        && access(call, name.substring(stem + "buffer.".length()));
            }
        }
        return true;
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
        Node high = code.or(code.zeroExtend(code.high(base), 16), code.shl(call.argument(1), 16));
        Node resource = code.tuple(code.low(base), high, call.words(2)[0], call.argument(3));
        switch (call.type().addressSpace()) {
            case AddressSpace.BUFFER_RESOURCE -> call.give(resource);
            case AddressSpace.BUFFER_FAT_POINTER -> call.give(code.tuple(code.i32(0), resource));
            default -> throw call.malformed();
        }
    }

    private boolean access(IntrinsicCall call, String operation) {
        boolean isTyped = call.name().contains(".tbuffer.");
        String address = (call.name().startsWith("amdgcn.struct.") ? "www" : "ww") + (isTyped ? "##" : "#");
        switch (operation) {
            case "load", "load.ptr", "load.format" -> {
                call.expect("T:q" + address);
                load(call, isTyped, isTyped || operation.endsWith("format"));
            }
            case "store", "store.format" -> {
                call.expect(":Tq" + address);
                store(call, isTyped, isTyped || operation.endsWith("format"));
            }
            case "load.lds" -> {
                call.expect(":qw#" + address + "#");
                bufferToLds(call);
            }
            default -> {
                AtomicOp op = isTyped ? null : atomicOf(operation, call.type());
                if (op == null) {
                    return false;
                }
                call.expect((op == AtomicOp.CMPSWAP ? "T:TTq" : "T:Tq") + address);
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
            case "atomic.fadd" ->
                type.scalar().bits() > 16
                        ? AtomicOp.FADD
                        : type.scalar().kind() == Type.Kind.HALF ? AtomicOp.FADD_2X16 : AtomicOp.FADD_2XBF16;
            default -> null;
        };
    }

    /** Makes an instruction from the resource and from the index, if any, and the two offsets that start at {@code first}. */
    private Node instruction(
            IntrinsicCall call, int opcode, int resource, int first, int extraOffset, @Nullable Node last) {
        boolean hasIndex = call.name().startsWith("amdgcn.struct.");
        Node offset = code.plus(call.argument(hasIndex ? first + 1 : first), extraOffset);
        boolean hasOffset = !offset.isConstant() || !code.target().offsetFits(Format.MUBUF, offset.immediate());
        Node address = hasIndex ? call.argument(first) : code.none();
        address = !hasOffset ? address : hasIndex ? code.tuple(address, offset) : offset;
        long modifiers = (hasIndex ? Modifiers.IDXEN : 0) | (hasOffset ? Modifiers.OFFEN : 0);
        Node node = code.modified(
                call.require(opcode),
                modifiers,
                address,
                call.argument(resource),
                call.argument(hasIndex ? first + 2 : first + 1));
        node.setImmediate(hasOffset ? 0 : offset.immediate());
        if (last != null) {
            node.addArg(last);
        }
        return node;
    }

    private static int formatOpcode(IntrinsicCall call, Type type, boolean isTyped, String direction) {
        int bits = type.scalar().bits();
        if (type.lanes() > CHANNELS.size() || (bits != 16 && bits != 32)) {
            throw call.malformed();
        }
        String name = (isTyped ? "tbuffer_" : "buffer_")
                + direction
                + (bits == 16 ? "_d16_format_" : "_format_")
                + CHANNELS.get(type.lanes() - 1);
        return Objects.requireNonNull(Opcode.named(name)).id();
    }

    private Node formatted(IntrinsicCall call, Node node, boolean isTyped) {
        node.setModifiers(
                isTyped
                        ? (node.modifiers() & ~Modifiers.BUFFER_FORMAT)
                                | call.field(call.count() - 2, Modifiers.BUFFER_FORMAT)
                        : node.modifiers());
        applyPolicy(call, node, 0);
        return node;
    }

    private static int pieceSize(int bytesLeft) {
        return bytesLeft >= 4 ? Math.min(MAX_BYTES, bytesLeft & ~3) : Math.min(2, bytesLeft);
    }

    private void load(IntrinsicCall call, boolean isTyped, boolean converts) {
        if (converts) {
            call.give(formatted(
                    call, instruction(call, formatOpcode(call, call.type(), isTyped, "load"), 0, 1, 0, null), isTyped));
            return;
        }
        int bytes = (int) call.type().storeSize();
        List<Node> pieces = new ArrayList<>();
        for (int done = 0; done < bytes; done += pieceSize(bytes - done)) {
            Node piece = instruction(call, loadOpcode(pieceSize(bytes - done)), 0, 1, done, null);
            applyPolicy(call, piece, pieceSize(bytes - done));
            pieces.add(done % 4 == 0 ? piece : Packing.halves(code, pieces.removeLast(), piece));
        }
        Node bits = code.tuple(pieces.toArray(new Node[0]));
        call.give(call.type().isBool() ? code.testBits(bits, 1) : bits);
    }

    private void store(IntrinsicCall call, boolean isTyped, boolean converts) {
        Node data = call.type(0).isBool() ? call.words(0)[0] : call.argument(0);
        if (converts) {
            formatted(
                    call,
                    instruction(call, formatOpcode(call, call.type(0), isTyped, "store"), 1, 2, 0, data),
                    isTyped);
            return;
        }
        int bytes = (int) call.type(0).storeSize();
        for (int done = 0; done < bytes; done += pieceSize(bytes - done)) {
            int size = pieceSize(bytes - done);
            Node piece = code.lshr(code.extract(data, done / 4, Math.ceilDiv(size, 4)), 8 * (done % 4));
            applyPolicy(call, instruction(call, storeOpcode(size), 1, 2, done, piece), size);
        }
    }

    private void update(IntrinsicCall call, AtomicOp op) {
        int resource = op == AtomicOp.CMPSWAP ? 2 : 1;
        Opcode opcode = Opcode.of(atomicOpcode(op, call.type().dwords()));
        if (call.type().bits() != 8 * opcode.accessBytes()) {
            throw call.malformed();
        }
        Node data = op == AtomicOp.CMPSWAP ? code.tuple(call.argument(0), call.argument(1)) : call.argument(0);
        Node atomic = instruction(call, opcode.id(), resource, resource + 1, 0, data);
        applyPolicy(call, atomic, opcode.accessBytes());
        setReturns(atomic, call.node().uses() > 0);
        call.give(atomic);
    }

    private void bufferToLds(IntrinsicCall call) {
        int bytes = ldsTransferSize(call);

        Node load = instruction(call, loadOpcode(bytes), 0, 3, 0, null);
        // The instruction's offset counts on both sides, so the buffer's own must stay in its register.
        if (load.immediate() != 0) {
            Node offset = code.i32(load.immediate());
            code.before(load);
            load.setArg(0, load.arg(0).is(Op.NONE) ? offset : code.tuple(load.arg(0), offset));
            code.before(call.node());
            load.setModifiers(load.modifiers() | Modifiers.OFFEN);
        }
        load.setModifiers(load.modifiers() | Modifiers.LDS);
        finishLdsTransfer(call, load, Format.MUBUF);
    }

    private void globalToLds(IntrinsicCall call) {
        call.expect(":dw###");
        int bytes = ldsTransferSize(call);
        // Before there were instructions for this, it was an option of ordinary loads.
        boolean isOption = !code.has(GLOBAL_LOAD_LDS_B32);
        int opcode = switch (bytes) {
            case 1 -> isOption ? GLOBAL_LOAD_U8 : GLOBAL_LOAD_LDS_U8;
            case 2 -> isOption ? GLOBAL_LOAD_U16 : GLOBAL_LOAD_LDS_U16;
            case 4 -> isOption ? GLOBAL_LOAD_B32 : GLOBAL_LOAD_LDS_B32;
            case 12 -> GLOBAL_LOAD_LDS_B96;
            default -> GLOBAL_LOAD_LDS_B128;
        };
        finishLdsTransfer(
                call,
                code.modified(opcode, isOption ? Modifiers.LDS : 0, call.argument(0), code.none()),
                Format.GLOBAL);
    }

    private int ldsTransferSize(IntrinsicCall call) {
        if (code.target().generation().atLeast(Generation.GFX11)) {
            throw call.absent();
        }
        long bytes = call.immediate(2);
        if (bytes == 12 || bytes == 16) {
            call.require(GLOBAL_LOAD_LDS_B128);
        } else if (bytes != 1 && bytes != 2 && bytes != 4) {
            throw call.refusal("cannot move " + bytes + " bytes");
        }
        return (int) bytes;
    }

    private void finishLdsTransfer(IntrinsicCall call, Node load, Format format) {
        int offset = (int) call.immediate(call.count() - 2);
        if (!code.target().offsetFits(format, offset)) {
            throw call.refusal("cannot take " + offset + " as its offset");
        }
        code.before(load);
        load.addArg(code.uniform(call.argument(1)));
        code.before(call.node());
        load.setImmediate(offset);
        load.setType(Type.VOID);
        applyPolicy(call, load, 0);
        // It reads one memory and writes another, which no single access describes.
        load.setDetail(null);
        load.addFlags(Flags.READS | Flags.WRITES | Flags.CONVERGENT);
    }

    /** With a resource or an offset that differs between lanes, the selector makes this a loop. */
    private void scalarLoad(IntrinsicCall call) {
        call.expect("T:qw#");
        if (call.type().bits() % 32 != 0 || call.type().dwords() > 16) {
            throw call.refusal("must load between 1 and 16 whole dwords");
        }
        int dwords = call.type().dwords();
        int opcode = dwords > 8
                ? S_BUFFER_LOAD_B512
                : dwords > 4
                        ? S_BUFFER_LOAD_B256
                        : dwords > 2 ? S_BUFFER_LOAD_B128 : dwords == 2 ? S_BUFFER_LOAD_B64 : S_BUFFER_LOAD_B32;
        Node offset = call.argument(1);
        boolean isImmediate = offset.isConstant() && code.target().offsetFits(Format.SMEM, offset.immediate());
        Node load = code.machine(opcode, call.argument(0), isImmediate ? code.none() : offset);
        load.setImmediate(isImmediate ? offset.immediate() : 0);
        load.setDetail(Access.plain(AddressSpace.CONSTANT, 4 * dwords, 4).with(Access.INVARIANT | Access.UNCLOBBERED));
        call.give(code.extract(load, 0, dwords));
    }

    private void transposed(IntrinsicCall call, int opcodeId) {
        Opcode opcode = Opcode.of(call.require(opcodeId));
        boolean isLds = opcode.format() == Format.DS;
        call.expect(isLds ? "T:w" : "T:d");
        int lanesPerRow = isLds ? 1 : code.target().laneMaskWidth();
        if (call.type().bits() * lanesPerRow != 8 * opcode.accessBytes()) {
            throw call.malformed();
        }
        Type type = SizedBuilder.sized(call.type());
        Node load = isLds
                ? code.machine(opcodeId, type, call.argument(0))
                : code.machine(opcodeId, type, call.argument(0), code.none());
        load.setDetail(Access.plain(isLds ? AddressSpace.LDS : AddressSpace.GLOBAL, opcode.accessBytes(), 1));
        load.addFlags(Flags.DIVERGENT);
        call.give(load);
    }
}
