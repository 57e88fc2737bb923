package wavesmith.compiler.opt.stack;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.analysis.Users;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/** A static alloca whose address goes nowhere but into its own loads, stores and copies. */
public final class StackSlot {
    public static final Type POINTER = Type.pointer(AddressSpace.PRIVATE);

    /**
     * A pointer into the slot, at a constant offset plus some multiple of a stride.
     *
     * @param stride a power of two; 0 if the offset is constant
     */
    record Position(Node pointer, long offset, int stride) {
        boolean isDynamic() {
            return stride != 0;
        }
    }

    /** A load or store; or a transfer, which has only an offset. */
    record Use(Node node, Position position) {
        Type type() {
            return node.is(Op.LOAD) ? node.type() : node.arg(1).type();
        }

        int bytes() {
            return node.access().bytes();
        }

        long offset() {
            return position.offset();
        }
    }

    private final Node alloca;
    private final KnownBits known;
    private final int maxTransfer;
    private final List<Use> accesses = new ArrayList<>();
    private final List<Use> transfers = new ArrayList<>();
    private final List<Node> markers = new ArrayList<>();
    private final List<Position> positions = new ArrayList<>();

    private StackSlot(Node alloca, KnownBits known, int maxTransfer) {
        this.known = known;
        this.maxTransfer = maxTransfer;
        this.alloca = alloca;
    }

    /** Whether the node is an alloca that runs once and has a known size. */
    public static boolean isStatic(Node node) {
        return node.is(Op.ALLOCA)
                && node.arg(0).isConstant()
                && node.block() == node.block().function().entry();
    }

    /** The slots of a function that are copied or filled no more than so many bytes at a time. */
    static List<StackSlot> all(Function function, int maxTransfer) {
        List<StackSlot> slots = new ArrayList<>();
        Users users = null;
        KnownBits known = new KnownBits(function);
        for (Node alloca : staticAllocas(function)) {
            users = users == null ? new Users(function) : users;
            StackSlot slot = of(alloca, users, known, maxTransfer);
            if (slot != null) {
                slots.add(slot);
            }
        }
        return slots;
    }

    public static boolean existsIn(Function function) {
        for (Node alloca : function.find(Op.ALLOCA)) {
            if (isStatic(alloca)) {
                return true;
            }
        }
        return false;
    }

    /** In the order in which they stand. */
    public static List<Node> staticAllocas(Function function) {
        List<Node> allocas = new ArrayList<>();
        Node node = function.find(Op.ALLOCA).isEmpty() ? null : function.entry().first();
        for (; node != null; node = node.next()) {
            if (isStatic(node)) {
                allocas.add(node);
            }
        }
        return allocas;
    }

    /** Null if the address escapes, or an access is volatile or out of bounds. */
    private static @Nullable StackSlot of(Node alloca, Users users, KnownBits known, int maxTransfer) {
        StackSlot slot = new StackSlot(alloca, known, maxTransfer);
        slot.positions.add(new Position(alloca, 0, 0));
        for (int next = 0; next < slot.positions.size(); next++) {
            Position position = slot.positions.get(next);
            for (int i = 0; i < users.count(position.pointer()); i++) {
                if (!slot.admit(users.get(position.pointer(), i), position)) {
                    return null;
                }
            }
        }
        slot.accesses.sort((a, b) -> Long.compare(a.offset(), b.offset()));
        return slot;
    }

    private boolean admit(Node user, Position position) {
        return switch (user.op()) {
            case PTRADD -> positions.add(advance(position, user));
            case ADDRSPACECAST ->
                (user.type().addressSpace() == AddressSpace.FLAT || user.type().equals(POINTER))
                        && positions.add(new Position(user, position.offset(), position.stride()));
            case LOAD, STORE ->
                !user.access().is(Access.VOLATILE)
                        && (user.is(Op.LOAD) || user.arg(1) != position.pointer())
                        && (position.isDynamic()
                                || holds(position, user.access().bytes()))
                        && accesses.add(new Use(user, position));
            case INTRINSIC ->
                user.marksLifetime()
                        ? markers.add(user)
                        : Transfers.isExpandable(user, maxTransfer)
                                && !position.isDynamic()
                                && holds(position, user.arg(2).immediate())
                                && transfers.add(new Use(user, position));
            default -> false;
        };
    }

    private Position advance(Position position, Node addition) {
        Node step = addition.arg(1);
        if (step.isConstant()) {
            return new Position(addition, position.offset() + step.signedValue(), position.stride());
        }
        return new Position(
                addition, position.offset(), Integer.lowestOneBit(position.stride() | known.alignment(step)));
    }

    private boolean holds(Position position, long bytes) {
        return position.offset() >= 0 && position.offset() <= size() - bytes;
    }

    Node alloca() {
        return alloca;
    }

    int size() {
        return (int) alloca.arg(0).immediate();
    }

    /** By their constant offsets. */
    List<Use> accesses() {
        return accesses;
    }

    /** The calls of memcpy, memmove and memset. */
    List<Use> transfers() {
        return transfers;
    }

    boolean hasAggregateAccess() {
        return accesses.stream().anyMatch(use -> use.type().isAggregate());
    }

    /** Whether any two accesses are either apart or cover the same bytes with the same type. */
    boolean hasSeparateFields() {
        for (int i = 0; i < accesses.size(); i++) {
            Use use = accesses.get(i);
            Use previous = accesses.get(Math.max(0, i - 1));
            boolean isSame = use.offset() == previous.offset() && use.type().equals(previous.type());
            if (use.position().isDynamic() || (!isSame && previous.offset() + previous.bytes() > use.offset())) {
                return false;
            }
        }
        return transfers.isEmpty();
    }

    /** Removes what is left once the accesses are gone. */
    void remove() {
        for (Node marker : markers) {
            marker.remove();
        }
        for (Position position : positions.reversed()) {
            position.pointer().remove();
        }
    }
}
