package wavesmith.compiler.opt.memory;

import java.util.List;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;

/** Makes one instruction with two offsets of two LDS loads or stores through the same register. */
public final class LdsPairing extends AccessGroups {
    /** Each offset counts elements, or strides of 64 of them, in one byte. */
    private static final int MAX_OFFSET = 255;

    private static final int STRIDE = 64;

    private LdsPairing(Function function) {
        super(function);
    }

    public static void run(Function function) {
        new LdsPairing(function).mergeAll();
    }

    @Override
    boolean isCandidate(Node node) {
        return node.is(Op.MACHINE)
                && pairedOpcode(node, false) >= 0
                && node.argCount() == node.opcode().sourceCount()
                && node.modifiers() == 0
                && !node.has(Flags.PINNED)
                && node.detail() instanceof Access access
                && access.isSimple()
                && access.alignment() >= access.bytes()
                && node.immediate() % access.bytes() == 0;
    }

    private static int pairedOpcode(Node node, boolean isStrided) {
        return switch (node.opcode().id()) {
            case Opcodes.DS_LOAD_B32 -> isStrided ? Opcodes.DS_LOAD_2ADDR_STRIDE64_B32 : Opcodes.DS_LOAD_2ADDR_B32;
            case Opcodes.DS_LOAD_B64 -> isStrided ? Opcodes.DS_LOAD_2ADDR_STRIDE64_B64 : Opcodes.DS_LOAD_2ADDR_B64;
            case Opcodes.DS_STORE_B32 -> isStrided ? Opcodes.DS_STORE_2ADDR_STRIDE64_B32 : Opcodes.DS_STORE_2ADDR_B32;
            case Opcodes.DS_STORE_B64 -> isStrided ? Opcodes.DS_STORE_2ADDR_STRIDE64_B64 : Opcodes.DS_STORE_2ADDR_B64;
            default -> -1;
        };
    }

    @Override
    Node baseOf(Node access) {
        return access.arg(0);
    }

    @Override
    long offsetOf(Node access) {
        return access.immediate();
    }

    @Override
    boolean areAlike(Node a, Node b) {
        return a.opcode() == b.opcode();
    }

    @Override
    void merge(List<Member> members) {
        if (members.size() < 2) {
            return;
        }
        Node base = baseOf(members.getFirst().node());
        Node movedBase = base;
        long moved = 0;
        int next = 0;
        while (next + 1 < members.size()) {
            List<Member> two = members.subList(next, next + 2);
            if (step(two, 0) == 0 && step(two, moved) == 0 && servesTwoPairs(members, next)) {
                moved = two.getFirst().offset();
                movedBase = displaced(base, moved, members.subList(next, members.size()));
            }
            long origin = step(two, 0) != 0 ? 0 : moved;
            if (step(two, origin) != 0) {
                pair(two, origin == 0 ? base : movedBase, origin);
                next++;
            }
            next++;
        }
    }

    /** Whether a base of their own, which costs an addition, would let the four members from here on be paired. */
    private static boolean servesTwoPairs(List<Member> members, int first) {
        long origin = members.get(first).offset();
        return first + 4 <= members.size()
                && step(members.subList(first, first + 2), origin) != 0
                && step(members.subList(first + 2, first + 4), origin) != 0;
    }

    /** The unit in which both offsets can be counted from an origin; 0 if there is none. */
    private static int step(List<Member> two, long origin) {
        long low = two.getFirst().offset() - origin;
        long high = two.getLast().offset() - origin;
        int size = two.getFirst().bytes();
        if (high <= (long) MAX_OFFSET * size) {
            return size;
        }
        int stride = STRIDE * size;
        return (low | high) % stride == 0 && high <= (long) MAX_OFFSET * stride ? stride : 0;
    }

    private Node displaced(Node base, long bytes, List<Member> users) {
        if (base.isConstant()) {
            return builder.i32(base.immediate() + bytes);
        }
        builder.before(earliestOf(users));
        boolean needsCarry = !builder.target().has(Opcode.of(Opcodes.V_ADD_NC_U32));
        Node sum = builder.machine(needsCarry ? Opcodes.V_ADD_CO_U32 : Opcodes.V_ADD_NC_U32, base, builder.i32(bytes));
        sum.setBank(Bank.VECTOR);
        sum.addFlags(base.flags() & Flags.DIVERGENT);
        return sum;
    }

    private void pair(List<Member> two, Node base, long origin) {
        Node low = two.getFirst().node();
        Node high = two.getLast().node();
        int step = step(two, origin);
        int opcode = pairedOpcode(low, step > two.getFirst().bytes());
        builder.before(placeOf(two));
        Node pair = low.has(Flags.WRITES)
                ? builder.machine(opcode, Type.VOID, base, low.arg(1), high.arg(1))
                : builder.machine(opcode, base);
        pair.setImmediate(((low.immediate() - origin) / step) | ((high.immediate() - origin) / step) << 8);
        pair.setBank(low.bank());
        pair.addFlags(low.flags() & Flags.DIVERGENT);
        pair.setDetail(low.access().part(0, 0));
        dissolve(low, pair, 0);
        dissolve(high, pair, high.type().dwords());
    }
}
