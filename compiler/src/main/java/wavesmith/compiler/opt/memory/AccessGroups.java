package wavesmith.compiler.opt.memory;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.analysis.Aliasing;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * Gathers the loads, and the stores, of a block that go through the same base address and may be moved next to each
 * other: a load up to an earlier one of its group, a store down to a later one.
 */
abstract class AccessGroups {
    private static final int MAX_OPEN_GROUPS = 16;
    private static final int MAX_MEMBERS = 64;

    /** An access, with its place in its group's order. */
    record Member(Node node, long offset, int bytes, int position) implements Comparable<Member> {
        long end() {
            return offset + bytes;
        }

        @Override
        public int compareTo(Member other) {
            return Long.compare(offset, other.offset);
        }
    }

    private static final class Group {
        final Node base;
        final Node first;
        final List<Member> members = new ArrayList<>(4);

        /** Has the tags that hold for all members. */
        Access access;

        boolean isMixed;

        /** Whether an access has passed that only those tags keep apart. */
        boolean needsTags;

        /** The offsets between which stores through the same base have passed, or may be moved past. */
        long storedFrom = Long.MAX_VALUE;

        long storedTo = Long.MIN_VALUE;

        Group(Node base, Node first) {
            this.base = base;
            this.first = first;
            this.access = first.access();
        }
    }

    final Builder builder;
    private final List<Group> open = new ArrayList<>();

    AccessGroups(Function function) {
        builder = new Builder(function);
    }

    /** Whether the node is an access that may be merged. It has an {@link Access}. */
    abstract boolean isCandidate(Node node);

    abstract Node baseOf(Node access);

    abstract long offsetOf(Node access);

    /** Whether two candidates with the same base are of one kind. */
    abstract boolean areAlike(Node a, Node b);

    /** Takes a finished group, in the order of its offsets. The stores of a group do not overlap. */
    abstract void merge(List<Member> members);

    final void mergeAll() {
        for (Block block : builder.function().blocks()) {
            scan(block);
        }
    }

    private void scan(Block block) {
        for (Node node = block.first(); node != null; node = node.next()) {
            if (node.has(Flags.READS | Flags.WRITES)) {
                visit(node);
            }
        }
        while (!open.isEmpty()) {
            close(open.size() - 1);
        }
    }

    private void visit(Node node) {
        boolean isCandidate = isCandidate(node);
        Group home = null;
        for (int i = open.size() - 1; i >= 0; i--) {
            Group group = open.get(i);
            if (isCandidate && group.base.current() == baseOf(node) && accepts(group, node)) {
                home = group;
            } else if ((isCandidate && isOpposite(group, node)) ? meets(group, node) : conflicts(group, node)) {
                close(i);
            }
        }
        if (!isCandidate) {
            return;
        }
        if (home == null) {
            if (open.size() == MAX_OPEN_GROUPS) {
                close(0);
            }
            home = new Group(baseOf(node), node);
            open.add(home);
        } else if (!home.access.tags().equals(node.access().tags())) {
            home.isMixed = true;
            home.access =
                    home.access.tagged(home.access.tags().join(node.access().tags()));
        }
        home.members.add(new Member(node, offsetOf(node), node.access().bytes(), home.members.size()));
        if (node.has(Flags.WRITES)) {
            keepLoadsBehind(home);
        }
    }

    /** Whether one loads and the other stores, at a known distance. */
    private static boolean isOpposite(Group group, Node node) {
        return group.first.has(Flags.WRITES) != node.has(Flags.WRITES) && Aliasing.haveSameBase(group.first, node);
    }

    /** A store never ends a group of loads: they move up, so only those still to come can meet it. */
    private static boolean meets(Group group, Node node) {
        for (int i = 0; !node.has(Flags.WRITES) && i < group.members.size(); i++) {
            if (Aliasing.mayOverlap(group.members.get(i).node(), node)) {
                return true;
            }
        }
        return false;
    }

    /** The earlier stores of the group may move down to its last. */
    private void keepLoadsBehind(Group stores) {
        for (Group loads : open) {
            if (isOpposite(loads, stores.first)) {
                for (Member store : stores.members) {
                    loads.storedFrom = Math.min(loads.storedFrom, store.offset());
                    loads.storedTo = Math.max(loads.storedTo, store.end());
                }
            }
        }
    }

    private boolean accepts(Group group, Node node) {
        Access access = node.access();
        Access first = group.first.access();
        if (group.members.size() == MAX_MEMBERS
                || access.space() != first.space()
                || access.object() != first.object()
                || (group.needsTags && !access.tags().equals(group.access.tags()))
                || access.properties() != first.properties()
                || node.modifiers() != group.first.modifiers()
                || !areAlike(group.first, node)) {
            return false;
        }
        long offset = offsetOf(node);
        if (offset < group.storedTo && group.storedFrom < offset + access.bytes()) {
            return false;
        }
        for (int i = 0; node.has(Flags.WRITES) && i < group.members.size(); i++) {
            Member member = group.members.get(i);
            if (offset < member.end() && member.offset() < offset + access.bytes()) {
                return false;
            }
        }
        return true;
    }

    private static boolean conflicts(Group group, Node other) {
        Node member = group.first;
        if (member.access().is(Access.INVARIANT)) {
            return false;
        }
        // A volatile access is pinned, but orders only other volatile ones.
        if (other.has(Flags.PINNED) && (!(other.is(Op.LOAD) || other.is(Op.STORE)) || isAtomic(other))) {
            return true;
        }
        if (!member.has(Flags.WRITES) && !other.has(Flags.WRITES | Flags.PINNED)) {
            return false;
        }
        if (!(other.detail() instanceof Access access)) {
            return true;
        }
        boolean mayShareObject = Aliasing.mayShareObject(access, group.access);
        group.needsTags |= mayShareObject;
        return mayShareObject && Aliasing.mayAlias(access, group.access);
    }

    private static boolean isAtomic(Node access) {
        return access.access().ordering() != Access.Ordering.NOT_ATOMIC;
    }

    private void close(int index) {
        Group group = open.remove(index);
        List<Member> members = group.members;
        for (int i = 0; group.isMixed && i < members.size(); i++) {
            Node node = members.get(i).node();
            node.setDetail(node.access().tagged(group.access.tags()));
        }
        members.sort(null);
        merge(members);
    }

    /** Where the merged access must stand: at the first of these loads, or the last of these stores. */
    static Node placeOf(List<Member> members) {
        return outermost(members, members.getFirst().node().has(Flags.WRITES));
    }

    /** Removes a machine store that a wider one stands for, or makes a load a name for its part of the wider one. */
    static void dissolve(Node access, Node wide, long firstDword) {
        if (access.has(Flags.WRITES)) {
            access.remove();
        } else {
            access.become(Op.EXTRACT, wide);
            access.setImmediate(firstDword);
        }
    }

    static Node earliestOf(List<Member> members) {
        return outermost(members, false);
    }

    private static Node outermost(List<Member> members, boolean isLast) {
        Member best = members.getFirst();
        for (Member member : members) {
            if (isLast ? member.position() > best.position() : member.position() < best.position()) {
                best = member;
            }
        }
        return best.node();
    }
}
