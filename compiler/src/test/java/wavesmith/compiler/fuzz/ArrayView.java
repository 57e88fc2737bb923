package wavesmith.compiler.fuzz;

import java.math.BigInteger;
import java.util.Set;
import wavesmith.compiler.ir.Type;

/**
 * A pointer to so many entries of an array, which is one of the numbered objects. An entry is an element, or a struct
 * of two.
 */
record ArrayView(Type element, boolean hasPairs, Pointer start, int length, boolean isWritable, Set<Integer> objects) {
    /** The address of an element. Its field is 0 unless the entries are pairs. */
    record Place(ArrayView view, Pointer pointer, int field) {
        Type type() {
            return view.element;
        }

        @Override
        public String toString() {
            return pointer.aligned((int) type().size());
        }
    }

    String entry() {
        return hasPairs ? "{" + element + ", " + element + "}" : element.toString();
    }

    ArrayView startingAt(Pointer other, int entries) {
        return new ArrayView(element, hasPairs, other, entries, isWritable, objects);
    }

    /**
     * The address of an entry, with room for so many entries from there on. A constant moves the subscript into the array,
     * or a mask does if its values lie too far apart.
     */
    Pointer locate(Scope scope, Enumerated subscript, int room) {
        int places = length - room + 1;
        Enumerated index = subscript.greatest().subtract(subscript.least()).compareTo(BigInteger.valueOf(places)) < 0
                ? subscript
                : subscript.apply(scope, "and", Integer.highestOneBit(places) - 1);
        int slack = places - index.greatest().subtract(index.least()).intValueExact();
        boolean liesInside = index.least().signum() >= 0 && index.greatest().compareTo(BigInteger.valueOf(places)) < 0;
        if (liesInside && !scope.choose.oneIn(4)) {
            return advance(scope, start, index, true);
        }
        BigInteger shift =
                BigInteger.valueOf(scope.choose.below(Math.min(slack, 4))).subtract(index.least());
        Enumerated constant = Enumerated.constant(Type.I64, shift);
        boolean startsWithConstant = scope.choose.oneIn(2);
        Enumerated first = startsWithConstant ? constant : index;
        boolean staysInside =
                first.least().signum() >= 0 && first.greatest().compareTo(BigInteger.valueOf(length)) <= 0;
        return advance(
                scope, advance(scope, start, first, staysInside), startsWithConstant ? index : constant, staysInside);
    }

    /** {@code isInside} tells that the pointer lies in the array, before and after. */
    Pointer advance(Scope scope, Pointer pointer, Enumerated entries, boolean isInside) {
        String flags =
                isInside && !scope.choose.oneIn(4) ? scope.choose.word("inbounds inbounds inbounds nusw") + " " : "";
        if (isInside && entries.least().signum() >= 0) {
            flags += scope.choose.perhaps("nuw");
        }
        return pointer.plus(scope.draft, flags, entry(), entries.toString());
    }

    /** Any element of the entry at an address. */
    Place within(Scope scope, Pointer entry) {
        int field = hasPairs ? scope.choose.below(2) : 0;
        return new Place(
                this,
                hasPairs ? entry.plus(scope.draft, "inbounds nuw ", entry(), "i32 0, i32 " + field) : entry,
                field);
    }

    /** The element so many entries after an address, which must have room for it. */
    Place neighbour(Scope scope, Pointer entry, int distance) {
        return within(scope, advance(scope, entry, Enumerated.constant(Type.I64, BigInteger.valueOf(distance)), true));
    }
}
