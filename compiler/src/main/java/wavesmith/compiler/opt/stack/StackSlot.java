package wavesmith.compiler.opt.stack;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Aliasing;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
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
    record Position(StackSlot slot, Node pointer, long offset, int stride) {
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

    /** The uses of its pointers that have not been admitted. */
    private int unexplained;

    private StackSlot(Node alloca, KnownBits known, int maxTransfer) {
        this.known = known;
        this.maxTransfer = maxTransfer;
        this.alloca = alloca;
    }

    /** The slots among some static allocas that are copied or filled no more than so many bytes at a time. Accesses that miss their slot are dropped. */
    static List<StackSlot> among(List<Node> allocas, int maxTransfer, Obstacles obstacles) {
        return allocas.isEmpty() ? new ArrayList<>() : new Survey(allocas, maxTransfer, obstacles).slots();
    }

    /** Finds the uses of all slots in one walk. Those that it cannot admit are missing from a slot's count. */
    private static final class Survey {
        private final Function function;
        private final Obstacles obstacles;
        private final List<StackSlot> slots = new ArrayList<>();

        private final List<Node> strays = new ArrayList<>();

        /** By the id of a pointer. */
        private final @Nullable Position[] positions;

        /** The uses of all slots that are still to be met. */
        private int unexplained;

        Survey(List<Node> allocas, int maxTransfer, Obstacles obstacles) {
            this.function = allocas.getFirst().block().function();
            this.obstacles = obstacles;
            this.positions = new Position[function.nodeCount()];
            KnownBits known = new KnownBits(function);
            for (Node alloca : allocas) {
                slots.add(new StackSlot(alloca, known, maxTransfer));
                follow(new Position(slots.getLast(), alloca, 0, 0));
            }
        }

        List<StackSlot> slots() {
            ControlFlow.analyse(function);
            for (Block block : function.blocks()) {
                for (Node node = block.first(); node != null && unexplained > 0; node = node.next()) {
                    switch (node.op()) {
                        case PTRADD, ADDRSPACECAST, LOAD -> visit(node, 0);
                        case STORE -> {
                            visit(node, 0);
                            noteEscapes(node);
                        }
                        case CALL -> noteEscapes(node);
                        case INTRINSIC, ICMP -> {
                            for (int i = 0; i < Math.min(2, node.argCount()); i++) {
                                visit(node, i);
                            }
                        }
                        default -> {}
                    }
                }
            }
            for (Node stray : strays) {
                stray.replaceWith(function.undef(stray.type()));
            }
            slots.removeIf(slot -> slot.unexplained > 0);
            for (StackSlot slot : slots) {
                slot.accesses.sort((a, b) -> Long.compare(a.offset(), b.offset()));
            }
            return slots;
        }

        private void visit(Node user, int argument) {
            Position position = positions[user.arg(argument).id()];
            if (position == null) {
                return;
            }
            StackSlot slot = position.slot();
            if (user.is(Op.PTRADD)) {
                follow(slot.advance(position, user));
            } else if (user.is(Op.ADDRSPACECAST)
                    && (user.type().addressSpace() == AddressSpace.FLAT
                            || user.type().equals(POINTER))) {
                follow(new Position(slot, user, position.offset(), position.stride()));
            } else if (slot.isMissedBy(user, position)) {
                strays.add(user);
            } else if (!slot.admit(user, position)) {
                return;
            }
            slot.unexplained--;
            unexplained--;
        }

        /** The arguments after the first are what is stored or passed. */
        private void noteEscapes(Node user) {
            for (int i = 1; i < user.argCount(); i++) {
                Position position = positions[user.arg(i).id()];
                if (position != null) {
                    obstacles.noteEscape(position.slot(), user, i);
                    unexplained--;
                }
            }
        }

        private void follow(Position position) {
            positions[position.pointer().id()] = position;
            position.slot().positions.add(position);
            position.slot().unexplained += position.pointer().uses();
            unexplained += position.pointer().uses();
        }
    }

    public static boolean existsIn(Function function) {
        for (Node alloca : function.find(Op.ALLOCA)) {
            if (alloca.isStaticAlloca()) {
                return true;
            }
        }
        return false;
    }

    /** In the order in which they stand. */
    public static List<Node> staticAllocas(Function function) {
        int count = function.find(Op.ALLOCA).size();
        List<Node> allocas = new ArrayList<>(count);
        for (Node node = function.entry().first(); node != null && allocas.size() < count; node = node.next()) {
            if (node.isStaticAlloca()) {
                allocas.add(node);
            }
        }
        return allocas;
    }

    /** Unrolling up to a bound leaves accesses beyond a slot in iterations that never run. */
    private boolean isMissedBy(Node user, Position position) {
        int offset = (int) position.offset();
        return !position.isDynamic()
                && Aliasing.isPlain(user)
                && (offset >= size() || offset <= -user.access().bytes());
    }

    /** Not if the address escapes, or an access is volatile or out of bounds. */
    private boolean admit(Node user, Position position) {
        return switch (user.op()) {
            case LOAD, STORE ->
                !user.access().is(Access.VOLATILE)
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
            // The test of a loop that was unrolled.
            case ICMP -> user.isDead() && markers.add(user);
            default -> false;
        };
    }

    private Position advance(Position position, Node addition) {
        Node step = addition.arg(1);
        if (step.isConstant()) {
            return new Position(this, addition, position.offset() + step.signedValue(), position.stride());
        }
        return new Position(
                this, addition, position.offset(), Integer.lowestOneBit(position.stride() | known.alignment(step)));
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
        for (Use use : accesses) {
            if (use.type().isAggregate()) {
                return true;
            }
        }
        return false;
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
