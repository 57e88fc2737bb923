package wavesmith.compiler.opt.stack;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import wavesmith.compiler.analysis.Aliasing;
import wavesmith.compiler.analysis.DeadCode;
import wavesmith.compiler.analysis.Place;
import wavesmith.compiler.analysis.Users;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.opt.flow.NormalForm;

/**
 * Turns an access through a choice of pointers into a choice of accesses, where one of the pointers is a stack slot's. That slot
 * could otherwise not be promoted, and C++ makes such a choice for each call of std::min.
 */
final class SlotChoices {
    private static final int MAX_EDGES = 8;

    /** The most steps and choices between a slot and its access. */
    private static final int MAX_DEPTH = 4;

    private final Builder builder;
    private final Users users;
    private final List<Node> accesses = new ArrayList<>();

    private SlotChoices(Builder builder) {
        this.builder = builder;
        this.users = new Users(builder.function());
    }

    /** Tells whether anything changed. It may add branches. */
    static boolean run(Builder builder) {
        List<Node> choices = new ArrayList<>();
        for (Block block : builder.function().blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (isChoice(node) && namesSlot(node)) {
                    choices.add(node);
                }
            }
        }
        return !choices.isEmpty() && new SlotChoices(builder).rewrite(choices);
    }

    private static boolean isChoice(Node node) {
        return node.type().isPointer()
                && (node.is(Op.SELECT)
                        || (node.is(Op.PHI)
                                && node.argCount() <= MAX_EDGES
                                && !node.block().isLoopHeader()));
    }

    private static boolean namesSlot(Node choice) {
        for (int i = choice.is(Op.PHI) ? 0 : 1; i < choice.argCount(); i++) {
            if (isInSlot(choice.arg(i), 0, 0)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isInSlot(Node pointer, long offset, int bytes) {
        Place place = Place.of(pointer);
        long start = place.offset() + offset;
        return place.isInsideSlot()
                && place.base().isStaticAlloca()
                && start >= 0
                && start + bytes <= place.base().arg(0).immediate();
    }

    private boolean rewrite(List<Node> choices) {
        List<Node> phis = new ArrayList<>();
        for (Node choice : choices) {
            int known = accesses.size();
            if (!collectAccesses(choice, MAX_DEPTH)) {
                accesses.subList(known, accesses.size()).clear();
            } else if (choice.is(Op.PHI)) {
                phis.add(choice);
            }
        }
        phis.forEach(this::turnIntoSelects);
        boolean hasChanged = !phis.isEmpty();
        // From the last back, so that splitting a block moves each node once.
        for (Node access : accesses.reversed()) {
            hasChanged |= access.isPlaced() && distribute(access, MAX_EDGES);
        }
        if (hasChanged) {
            NormalForm.run(builder.function());
            DeadCode.remove(builder.function());
        }
        return hasChanged;
    }

    /** Tells whether the pointer goes nowhere else. */
    private boolean collectAccesses(Node pointer, int depth) {
        for (int i = 0; i < users.count(pointer); i++) {
            Node user = users.get(pointer, i);
            if (Aliasing.isPlain(user) && (user.is(Op.LOAD) || user.arg(1) != pointer)) {
                accesses.add(user);
            } else if (depth == 0
                    || !(isChoice(user)
                            || Place.of(user).base() == Place.of(pointer).base())
                    || !collectAccesses(user, depth - 1)) {
                return false;
            }
        }
        return true;
    }

    /** A slot's address can be had anywhere, so an edge need only say that it is meant. */
    private void turnIntoSelects(Node phi) {
        Node[] others = phi.args();
        for (int i = 0; i < others.length; i++) {
            others[i] = isInSlot(others[i], 0, 0) ? builder.function().undef(phi.type()) : others[i];
        }
        builder.after(phi);
        Node chosen = Arrays.equals(others, undefined(phi)) ? null : builder.phi(phi.block(), phi.type(), others);
        for (int i = 0; i < others.length; i++) {
            if (others[i] != phi.arg(i)) {
                Place place = Place.of(phi.arg(i));
                Node address = cast(Transfers.at(builder, place.base(), (int) place.offset()), phi.type());
                chosen = chosen == null
                        ? address
                        : builder.add(Op.SELECT, phi.type(), 0, cameBy(phi.block(), i), address, chosen);
            }
        }
        phi.replaceWith(Objects.requireNonNull(chosen));
    }

    private Node[] undefined(Node phi) {
        Node[] values = new Node[phi.argCount()];
        Arrays.fill(values, builder.function().undef(phi.type()));
        return values;
    }

    private Node cameBy(Block join, int edge) {
        Node[] truths = new Node[join.predecessors().size()];
        Arrays.setAll(truths, i -> builder.bool(i == edge));
        return builder.phi(join, Type.I1, truths);
    }

    private Node cast(Node pointer, Type type) {
        return pointer.type().equals(type) ? pointer : builder.add(Op.ADDRSPACECAST, type, 0, pointer);
    }

    /** Makes one access for each side of the select that an access goes through, if there is one. */
    private boolean distribute(Node access, int depth) {
        Place place = Place.of(access.arg(0));
        Node select = place.base();
        if (depth == 0 || !select.is(Op.SELECT)) {
            return false;
        }
        int bytes = access.access().bytes();
        if (!isInSlot(select.arg(1), place.offset(), bytes) && !isInSlot(select.arg(2), place.offset(), bytes)) {
            return false;
        }
        builder.before(access);
        List<Node> parts = staysInSlots(select, place.offset(), bytes, depth)
                ? accessBoth(access, place)
                : branchToOne(access, place);
        parts.forEach(part -> distribute(part, depth - 1));
        return true;
    }

    private static boolean staysInSlots(Node pointer, long offset, int bytes, int depth) {
        return pointer.is(Op.SELECT)
                ? depth > 0
                        && isInSlot(pointer.arg(1), offset, bytes)
                        && staysInSlots(pointer.arg(2), offset, bytes, depth - 1)
                : isInSlot(pointer, offset, bytes);
    }

    /** The side that is not chosen is read in vain, or written with what it holds. */
    private List<Node> accessBoth(Node access, Place place) {
        Node condition = place.base().arg(0);
        Type type = (access.is(Op.LOAD) ? access : access.arg(1)).type();
        Access either = Access.plain(access.access().space(), access.access().bytes(), 1);
        List<Node> parts = new ArrayList<>();
        for (int side = 1; side <= 2; side++) {
            Node address = address(access, place, side);
            Node old = builder.withDetail(Op.LOAD, type, either, address);
            parts.add(old);
            if (access.is(Op.STORE)) {
                Node value = access.arg(1);
                Node kept =
                        builder.add(Op.SELECT, type, 0, condition, side == 1 ? value : old, side == 1 ? old : value);
                parts.add(builder.withDetail(Op.STORE, Type.VOID, either, address, kept));
            }
        }
        if (access.is(Op.LOAD)) {
            access.replaceWith(builder.add(Op.SELECT, type, 0, condition, parts.get(0), parts.get(1)));
        } else {
            access.remove();
        }
        return parts;
    }

    private List<Node> branchToOne(Node access, Place place) {
        Block before = access.block();
        Block after = before.splitBefore(access);
        Block[] arms = {builder.function().newBlock(), builder.function().newBlock()};
        builder.atEnd(before);
        builder.branch(place.base().arg(0), arms[0], arms[1]);
        Node[] parts = new Node[2];
        for (int i = 0; i < 2; i++) {
            builder.atEnd(arms[i]);
            Node[] arguments = access.args();
            arguments[0] = address(access, place, i + 1);
            parts[i] = builder.withDetail(access.op(), access.type(), access.access(), arguments);
            builder.jump(after);
        }
        if (access.is(Op.LOAD)) {
            access.replaceWith(builder.phi(after, access.type(), parts.clone()));
        } else {
            access.remove();
        }
        return List.of(parts);
    }

    private Node address(Node access, Place place, int side) {
        Node pointer = cast(place.base().arg(side), access.arg(0).type());
        Type index = Type.integer(AddressSpace.indexBits(pointer.type().addressSpace()));
        return place.offset() == 0
                ? pointer
                : builder.add(
                        Op.PTRADD,
                        pointer.type(),
                        0,
                        pointer,
                        builder.function().constant(index, place.offset()));
    }
}
