package wavesmith.compiler.machine.select;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.AccessWidths;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.AtomicOp;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.machine.operands.BankedBuilder;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;

/** Selects loads, stores and atomics, and first splits those that no one instruction can do. */
final class MemorySelection {
    private static final int MAX_HALF_DISTANCE = 128;
    private static final int LAST_PAIR_OFFSET = 254;

    private final BankedBuilder builder;
    private final Addressing addressing;

    MemorySelection(BankedBuilder builder) {
        this.builder = builder;
        this.addressing = new Addressing(builder);
    }

    Node load(Node load) {
        Access access = load.access();
        int bytes = access.bytes();
        if (load.bank() == Bank.SCALAR && !hasScalarLoad(bytes)) {
            int widened = Math.max(4, Integer.highestOneBit(bytes - 1) << 1);
            if (access.alignment() >= widened) {
                return narrow(load, part(load, 0, widened));
            }
        }
        if (firstPiece(load, 0) < bytes) {
            return split(load);
        }
        if (isLdsPair(access)) {
            return ldsPair(load, bytes == 8 ? Opcodes.DS_LOAD_2ADDR_B32 : Opcodes.DS_LOAD_2ADDR_B64);
        }
        Address address = addressing.of(load);
        int opcode = MemoryOpcodes.of(address.format()).load(bytes, load.has(Flags.SIGN_EXTENDS));
        return instruction(load, opcode, load.type(), address);
    }

    /** Legalizing has chosen the instruction, and left the whole address in its first operand. */
    Node transposingLoad(Node load) {
        Address address = addressing.of(load);
        load.setArg(0, address.vector());
        if (address.format() != Format.DS) {
            load.setArg(1, address.scalar());
        }
        load.setImmediate(address.offset());
        return load;
    }

    /** The same for a copy to or from LDS. Its immediate offset counts on both sides, and so takes no part of the address. */
    Node copy(Node copy) {
        Address address =
                addressing.withBase(Format.GLOBAL, copy.arg(0), 0, copy.opcode().accessBytes());
        copy.setArg(0, address.vector());
        copy.setArg(1, address.scalar());
        copy.setModifiers(copy.modifiers() | address.modifiers());
        return copy;
    }

    /** Packs two halves by loading the high one into place; null if it does not come from a load that can. */
    @Nullable
    Node loadHighHalf(Node pack) {
        Node load = pack.arg(1);
        if (!load.is(Op.LOAD)
                || load.access().bytes() != 2
                || load.uses() != 1
                || load.bank() != Bank.VECTOR
                || load.has(Flags.PINNED)
                || load.block() != pack.block()
                || !builder.has(Opcodes.DS_LOAD_U16_D16_HI)
                || builder.target().halfLoadsOverwrite()) {
            return null;
        }
        Node place = placeWith(pack.arg(0), load);
        if (place == null) {
            return null;
        }
        builder.before(place);
        Address address = addressing.of(load);
        return instruction(load, MemoryOpcodes.of(address.format()).highLoad(), load.type(), address, pack.arg(0));
    }

    /** Where a load can stand and take in the low half; null if that is far off, or slow to wait for. */
    private @Nullable Node placeWith(Node low, Node load) {
        if (low.is(Op.LOAD) && low.access().space() != AddressSpace.LDS && !arrivesFirst(low, load)) {
            return null;
        }
        if (!low.isPlaced() || low.block() != load.block()) {
            return load;
        }
        Node earlier = load;
        Node later = load;
        for (int steps = 0; steps < MAX_HALF_DISTANCE; steps++) {
            earlier = earlier == null ? null : earlier.previous();
            later = later == null || later.has(Flags.WRITES | Flags.PINNED) ? null : later.next();
            if (earlier == low) {
                return load;
            }
            if (later == low) {
                return low.is(Op.LOAD) && !low.has(Flags.PINNED) ? low.next() : null;
            }
        }
        return null;
    }

    /** Whether two loads fill their registers in order, so that the second need not wait for the first. */
    private boolean arrivesFirst(Node first, Node second) {
        return first.bank() == Bank.VECTOR
                && first.access().space() == second.access().space()
                && first.access().space() != AddressSpace.FLAT
                && !builder.target().has(Feature.SPLIT_WAIT_COUNTERS);
    }

    Node store(Node store) {
        int bytes = store.access().bytes();
        Node value = store.arg(1);
        if (firstPiece(store, 0) < bytes) {
            return split(store);
        }
        if (isLdsPair(store.access())) {
            int half = bytes / 8;
            int opcode = bytes == 8 ? Opcodes.DS_STORE_2ADDR_B32 : Opcodes.DS_STORE_2ADDR_B64;
            return ldsPair(store, opcode, builder.extract(value, 0, half), builder.extract(value, half, half));
        }
        boolean isHigh = bytes < 4
                && value.is(Op.LSHR32)
                && value.arg(1).isConstant(16)
                && builder.has(Opcodes.DS_STORE_B16_D16_HI);
        Address address = addressing.of(store);
        int opcode = MemoryOpcodes.of(address.format()).store(bytes, isHigh);
        return instruction(store, opcode, Type.VOID, address, isHigh ? value.arg(0) : value);
    }

    Node atomic(Node atomic) {
        AtomicOp op = AtomicOp.of(atomic);
        Address address = addressing.of(atomic);
        boolean isLds = address.format() == Format.DS;
        // The hardware has the saturating subtraction only with a result.
        boolean returns = atomic.uses() > 0 || (isLds ? op == AtomicOp.XCHG : op == AtomicOp.USUB_SAT);
        Opcode opcode = MemoryOpcodes.of(address.format())
                .atomic(builder.target(), op, atomic.access().bytes(), returns);
        if (opcode == null) {
            String name = op.name().toLowerCase(Locale.ROOT);
            throw new Refusal(atomic.location(), builder.target() + " has no atomic " + name + " for this memory");
        }
        Node[] data = {atomic.arg(1)};
        if (op == AtomicOp.CMPSWAP && !isLds) {
            data[0] = builder.tuple(atomic.arg(1), atomic.arg(2));
        } else if (op == AtomicOp.CMPSWAP) {
            boolean expectedFirst = !builder.has(Opcodes.DS_CMPSTORE_B32);
            data = new Node[] {atomic.arg(expectedFirst ? 2 : 1), atomic.arg(expectedFirst ? 1 : 2)};
        }
        Node instruction = instruction(atomic, opcode.id(), returns ? atomic.type() : Type.VOID, address, data);
        if (returns && !isLds) {
            instruction.setModifiers(instruction.modifiers() | Modifiers.GLC);
        }
        return instruction;
    }

    private boolean hasScalarLoad(int bytes) {
        return (bytes < 4 || bytes == 12) ? builder.has(Opcodes.S_LOAD_B96) : Integer.bitCount(bytes) == 1;
    }

    /** How many bytes from an offset on go into one instruction. */
    private int firstPiece(Node node, int offset) {
        Access access = node.access();
        int rest = access.bytes() - offset;
        if (node.bank() == Bank.SCALAR) {
            return hasScalarLoad(rest) ? rest : Integer.highestOneBit(rest);
        }
        if (access.ordering() != Access.Ordering.NOT_ATOMIC && access.space() == AddressSpace.FLAT) {
            return rest;
        }
        int piece = Math.min(rest, AccessWidths.widest(builder.target(), access.space(), access.alignment()));
        if (piece == 12 && !builder.has(Opcodes.DS_LOAD_B96)) {
            return 8;
        }
        // LDS is slow where a wide access is not aligned. Below four bytes nothing is gained by splitting.
        if (access.space() == AddressSpace.LDS && piece > 8 && access.alignment() >= 4) {
            return access.alignment() >= (piece == 12 ? 16 : 8) ? piece : 8;
        }
        return piece;
    }

    private boolean isLdsPair(Access access) {
        return access.space() == AddressSpace.LDS
                && access.bytes() >= 8
                && (access.alignment() * 2 == access.bytes()
                        || (access.bytes() == 16 && !builder.has(Opcodes.DS_LOAD_B128)));
    }

    private Node split(Node node) {
        List<Node> parts = new ArrayList<>();
        int offset = 0;
        while (offset < node.access().bytes()) {
            int bytes = firstPiece(node, offset);
            parts.add(part(node, offset, bytes));
            offset += bytes;
        }
        return node.is(Op.LOAD) ? builder.tuple(parts.toArray(new Node[0])) : parts.getLast();
    }

    /** A load or a store like the given one, for other bytes. */
    private Node part(Node node, int offset, int bytes) {
        Node address = displaced(node.arg(0), offset);
        Node part = node.is(Op.LOAD)
                ? builder.add(Op.LOAD, Type.dwords(bytes / 4), 0, address)
                : builder.add(Op.STORE, Type.VOID, 0, address, builder.extract(node.arg(1), offset / 4, bytes / 4));
        part.copyPayload(node);
        part.setDetail(node.access().part(offset, bytes));
        return part;
    }

    private Node displaced(Node address, int offset) {
        if (offset == 0) {
            return address;
        }
        if (address.isConstant()) {
            return builder.function().constant(address.type(), address.immediate() + offset);
        }
        Op add = address.type().dwords() == 2 ? Op.ADD64 : Op.ADD32;
        boolean isSum = address.is(add) && address.arg(1).isConstant();
        long total = offset + (isSum ? address.arg(1).immediate() : 0);
        Node sum = builder.op(
                add, isSum ? address.arg(0) : address, builder.function().constant(address.type(), total));
        int promises = Flags.NO_UNSIGNED_WRAP | Flags.IN_BOUNDS;
        sum.addFlags(isSum ? address.flags() & promises : promises);
        return sum;
    }

    /** What a load gives, out of a wider one. */
    private Node narrow(Node load, Node wide) {
        int bytes = load.access().bytes();
        if (bytes >= 4) {
            return builder.extract(wide, 0, bytes / 4);
        }
        return builder.op(
                load.has(Flags.SIGN_EXTENDS) ? Op.SBFE32 : Op.UBFE32, wide, builder.i32(0), builder.i32(8L * bytes));
    }

    private Node ldsPair(Node node, int opcode, Node... data) {
        int step = node.access().bytes() / 2;
        Address address = addressing.lds(node.arg(0), LAST_PAIR_OFFSET * step, step);
        Node instruction = instruction(node, opcode, node.type(), address, data);
        int first = address.offset() / step;
        instruction.setImmediate(first | (first + 1) << 8);
        return instruction;
    }

    private Node instruction(Node original, int opcode, Type type, Address address, Node... data) {
        Node[] place = switch (address.format()) {
            case SMEM -> new Node[] {address.scalar(), address.scalarOffset()};
            case DS -> new Node[] {address.vector()};
            case MUBUF -> new Node[] {address.vector(), address.scalar(), address.scalarOffset()};
            default -> new Node[] {address.vector(), address.scalar()};
        };
        Node[] arguments = new Node[Opcode.of(opcode).sourceCount()];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = i < place.length ? place[i] : data[i - place.length];
        }
        Node instruction = builder.machine(opcode, type, arguments);
        instruction.setImmediate(address.offset());
        instruction.addFlags(original.flags() & (Flags.EFFECTS | Flags.DIVERGENT));
        instruction.setDetail(original.access());
        instruction.setModifiers(instruction.modifiers()
                | address.modifiers()
                | (address.format().isVectorMemory() ? original.modifiers() : 0));
        return instruction;
    }
}
