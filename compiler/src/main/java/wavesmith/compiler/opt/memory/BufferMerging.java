package wavesmith.compiler.opt.memory;

import java.util.List;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Feature;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcodes;

/** Makes one wide buffer load or store of neighbouring ones. The hardware checks each dword's range by itself. */
public final class BufferMerging extends AccessGroups {
    private static final int RESOURCE = 1;
    private static final int SCALAR_OFFSET = 2;
    private static final int DATA = 3;
    private static final int MAX_BYTES = 16;

    private BufferMerging(Function function) {
        super(function);
    }

    public static void run(Function function) {
        // The alignment of a buffer is not known.
        if (!function.target().has(Feature.ALIGNED_GLOBAL_MEMORY)) {
            new BufferMerging(function).mergeAll();
        }
    }

    private static int opcodeFor(boolean stores, long bytes) {
        return switch ((int) bytes) {
            case 4 -> stores ? Opcodes.BUFFER_STORE_B32 : Opcodes.BUFFER_LOAD_B32;
            case 8 -> stores ? Opcodes.BUFFER_STORE_B64 : Opcodes.BUFFER_LOAD_B64;
            case 12 -> stores ? Opcodes.BUFFER_STORE_B96 : Opcodes.BUFFER_LOAD_B96;
            default -> stores ? Opcodes.BUFFER_STORE_B128 : Opcodes.BUFFER_LOAD_B128;
        };
    }

    @Override
    boolean isCandidate(Node node) {
        return node.detail() instanceof Access access
                && node.isMachine(opcodeFor(node.has(Flags.WRITES), access.bytes()))
                && access.bytes() == node.opcode().accessBytes()
                && access.isSimple()
                && !access.is(Access.SWIZZLED)
                && access.space() != AddressSpace.PRIVATE
                && !node.has(Flags.PINNED)
                && !Modifiers.has(node.modifiers(), Modifiers.IDXEN | Modifiers.LDS | Modifiers.TFE);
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
        return a.argCount() == b.argCount()
                && a.arg(RESOURCE) == b.arg(RESOURCE)
                && a.arg(SCALAR_OFFSET) == b.arg(SCALAR_OFFSET);
    }

    @Override
    void merge(List<Member> members) {
        int first = 0;
        for (int end = 1; end <= members.size(); end++) {
            boolean goesOn = end < members.size()
                    && members.get(end).offset() == members.get(end - 1).end()
                    && members.get(end).end() - members.get(first).offset() <= MAX_BYTES;
            if (!goesOn) {
                if (end - first > 1) {
                    replace(members.subList(first, end));
                }
                first = end;
            }
        }
    }

    private void replace(List<Member> members) {
        Node first = members.getFirst().node();
        long start = first.immediate();
        int bytes = (int) (members.getLast().end() - start);
        boolean stores = first.has(Flags.WRITES);
        builder.before(placeOf(members));
        Node[] arguments = first.args();
        if (stores) {
            arguments[DATA] = joinData(members, bytes);
        }
        Node wide = builder.machine(opcodeFor(stores, bytes), arguments);
        wide.setImmediate(start);
        wide.setModifiers(first.modifiers());
        wide.setBank(first.bank());
        wide.addFlags(first.flags() & Flags.DIVERGENT);
        wide.setDetail(first.access().part(0, bytes));
        for (Member member : members) {
            dissolve(member.node(), wide, (member.offset() - start) / 4);
        }
    }

    private Node joinData(List<Member> stores, int bytes) {
        Node[] parts = new Node[stores.size()];
        for (int i = 0; i < parts.length; i++) {
            parts[i] = stores.get(i).node().arg(DATA);
        }
        Node data = builder.add(Op.TUPLE, Type.dwords(bytes / 4), 0, parts);
        data.setBank(Bank.VECTOR);
        return data;
    }
}
