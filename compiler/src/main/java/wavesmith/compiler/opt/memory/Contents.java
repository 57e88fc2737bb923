package wavesmith.compiler.opt.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Aliasing;
import wavesmith.compiler.analysis.Footprint;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/** What some bytes are known to hold: the value of a load or store, or one for each edge into a join. */
final class Contents {
    private final Footprint place;
    private final Type type;
    private final @Nullable Block join;
    private final List<Contents> incoming;

    /** That of a join is made when it is first asked for. */
    private @Nullable Node value;

    /** Whether the types may be all that kept a write away, so that a load of another type could see it. */
    private boolean needsType;

    Contents(Footprint access) {
        this(access, access.value().type(), null, List.of());
        value = access.value();
    }

    private Contents(Footprint place, Type type, @Nullable Block join, List<Contents> incoming) {
        this.place = place;
        this.type = type;
        this.join = join;
        this.incoming = incoming;
    }

    /** Takes what each predecessor knows of the same bytes. */
    static Contents at(Block join, List<Contents> incoming) {
        Footprint place = incoming.getFirst().place;
        boolean needsType = false;
        for (Contents each : incoming) {
            place = place.join(each.place);
            needsType |= each.needsType;
        }
        Contents merged = new Contents(place, incoming.getFirst().type, join, incoming);
        merged.needsType = needsType;
        return merged;
    }

    boolean canMergeWith(Contents other) {
        return place.isSame(other.place)
                && type.equals(other.type)
                && place.access().tags().type() == other.place.access().tags().type();
    }

    boolean survives(Footprint write) {
        if (!Aliasing.mayShareObject(place.access(), write.access())) {
            return true;
        }
        if (Aliasing.mayOverlap(place, write)) {
            return false;
        }
        needsType |= !place.hasSameBase(write);
        return true;
    }

    private boolean covers(Footprint access) {
        return place.covers(access) && (!needsType || place.hasTypeOf(access));
    }

    /** Whether a store would change nothing. A slot's life may have ended meanwhile, and another slot have had its stack. */
    boolean isWrittenAgainBy(Footprint store) {
        return value != null
                && value.current() == store.value()
                && !Aliasing.mayBePrivate(store.access())
                && covers(store)
                && place.isSame(store)
                && place.access().tags().type() == store.access().tags().type();
    }

    /** What a load would give; null if that is not to be had from here. */
    @Nullable
    Node valueFor(Footprint load, Builder builder) {
        if (!covers(load)) {
            return null;
        }
        Type wanted = load.node().type();
        if (type.equals(wanted)) {
            return value(builder);
        }
        int bytes = load.access().bytes();
        long start = load.offset() - place.offset();
        int parts = place.access().bytes() / bytes;
        if (!isBits(type)
                || !isBits(wanted)
                || parts * wanted.bits() != type.bits()
                || start % bytes != 0
                || (parts > 1 && wanted.isVector())) {
            return null;
        }
        Node whole = value(builder);
        builder.before(load.node());
        if (parts == 1) {
            return builder.add(Op.BITCAST, wanted, 0, whole);
        }
        if (type.isInteger() && type.bits() <= Long.SIZE && wanted.isInteger()) {
            Node shifted =
                    builder.add(Op.LSHR, type, 0, whole, builder.function().constant(type, 8 * start));
            return builder.add(Op.TRUNC, wanted, 0, shifted);
        }
        Type vector = Type.vector(wanted, parts);
        Node lanes = vector.equals(type) ? whole : builder.add(Op.BITCAST, vector, 0, whole);
        return builder.add(Op.EXTRACTELEMENT, wanted, 0, lanes, builder.i32(start / bytes));
    }

    private static boolean isBits(Type type) {
        return !type.isAggregate()
                && !type.scalar().isPointer()
                && type.scalar().bits() % 8 == 0;
    }

    /** Joins may lie behind each other without end, so this keeps its own stack. */
    private Node value(Builder builder) {
        List<Contents> made = new ArrayList<>(0);
        Node result = valueOrEmptyPhi(builder, made);
        while (!made.isEmpty()) {
            Contents merged = made.removeLast();
            for (Contents each : merged.incoming) {
                Objects.requireNonNull(merged.value).addArg(each.valueOrEmptyPhi(builder, made));
            }
        }
        return result;
    }

    private Node valueOrEmptyPhi(Builder builder, List<Contents> made) {
        if (value == null) {
            builder.setLocation(place.node().location());
            value = builder.phi(Objects.requireNonNull(join), type);
            made.add(this);
        }
        return value.current();
    }
}
