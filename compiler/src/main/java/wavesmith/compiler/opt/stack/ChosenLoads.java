package wavesmith.compiler.opt.stack;

import wavesmith.compiler.analysis.Place;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/**
 * Turns a load through a choice of pointers into a choice of loads, where one of the pointers is a stack slot's. That slot
 * could otherwise not be promoted, and C++ makes one for each call of std::min.
 */
public final class ChosenLoads {
    private static final int MAX_CHOICES = 8;
    private static final int MAX_DISTANCE = 32;

    private final Builder builder;

    public ChosenLoads(Builder builder) {
        this.builder = builder;
    }

    public Node simplify(Node load) {
        Node address = load.arg(0);
        boolean isField = address.is(Op.PTRADD) && address.arg(1).isConstant();
        Node choice = isField ? address.arg(0) : address;
        if (!load.access().isSimple() || !(choice.is(Op.SELECT) || choice.is(Op.PHI))) {
            return load;
        }
        builder.before(load);
        if (choice.is(Op.SELECT)
                && staysInSlot(choice.arg(1), load, choice)
                && staysInSlot(choice.arg(2), load, choice)) {
            Node ifTrue = through(choice.arg(1), load, choice);
            return builder.add(Op.SELECT, load.type(), 0, choice.arg(0), ifTrue, through(choice.arg(2), load, choice));
        }
        if (!choice.is(Op.PHI) || !canLoadOnEdges(load, choice)) {
            return load;
        }
        Node[] values = new Node[choice.argCount()];
        for (int i = 0; i < values.length; i++) {
            builder.before(choice.block().predecessor(i).terminator());
            builder.setLocation(load.location());
            values[i] = through(choice.arg(i), load, choice);
        }
        return builder.phi(choice.block(), load.type(), values);
    }

    /** An edge out of a branch has no place of its own, so a load for it must be harmless on the other. */
    private static boolean canLoadOnEdges(Node load, Node phi) {
        if (phi.block() != load.block() || phi.block().isLoopHeader() || phi.argCount() > MAX_CHOICES) {
            return false;
        }
        boolean hasSlot = false;
        for (int i = 0; i < phi.argCount(); i++) {
            boolean isSlot = staysInSlot(phi.arg(i), load, phi);
            if (!isSlot && phi.block().predecessor(i).successors().size() > 1) {
                return false;
            }
            hasSlot |= isSlot;
        }
        Node earlier = load.previous();
        for (int i = 0; i < MAX_DISTANCE && earlier != null; i++, earlier = earlier.previous()) {
            if (earlier.has(Flags.WRITES | Flags.PINNED) && !earlier.marksLifetime()) {
                return false;
            }
        }
        return hasSlot && earlier == null;
    }

    private static boolean staysInSlot(Node pointer, Node load, Node choice) {
        Place place = Place.of(pointer);
        long start =
                place.offset() + (load.arg(0) == choice ? 0 : load.arg(0).arg(1).signedValue());
        return place.isInsideSlot()
                && start >= 0
                && start <= place.base().arg(0).immediate() - load.access().bytes();
    }

    private Node through(Node pointer, Node load, Node choice) {
        Node address = load.arg(0) == choice
                ? pointer
                : builder.add(Op.PTRADD, pointer.type(), 0, pointer, load.arg(0).arg(1));
        return builder.withDetail(Op.LOAD, load.type(), load.access(), address);
    }
}
