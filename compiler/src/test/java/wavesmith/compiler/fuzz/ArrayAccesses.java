package wavesmith.compiler.fuzz;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.fuzz.ArrayView.Place;
import wavesmith.compiler.ir.Type;

/** Writes loads and stores of array elements that often meet again, with others between them that may or may not alias. */
final class ArrayAccesses {
    private final Scope scope;
    private final Choices choose;
    private final Draft draft;
    private final TypedArrays arrays;
    private final Subscripts subscripts;
    private final AliasNotes notes;

    ArrayAccesses(Scope scope, TypedArrays arrays, Subscripts subscripts, AliasNotes notes) {
        this.scope = scope;
        this.choose = scope.choose;
        this.draft = scope.draft;
        this.arrays = arrays;
        this.subscripts = subscripts;
        this.notes = notes;
    }

    /** Any element, in an array that may be changed if that is asked for. */
    Place place(boolean isWritten) {
        ArrayView view = arrays.view(candidate -> candidate.isWritable() || !isWritten);
        return view.within(scope, subscripts.entry(view, 1));
    }

    String load(Place place) {
        String invariance = !place.view().isWritable() && place.view().objects().size() == 1 && choose.oneIn(4)
                ? ", !invariant.load !0"
                : "";
        return draft.value("load " + place.type() + ", " + place + notes.forElement(place) + invariance);
    }

    /** Stores the bits as they are, so the payload of a NaN must be certain. */
    void store(Place place, String value) {
        draft.effect("store " + place.type() + " " + value + ", " + place + notes.forElement(place));
    }

    void writeRun() {
        List<Place> places = new ArrayList<>();
        for (int i = choose.below(choose.oneIn(2) ? 2 : 6); i >= 0; i--) {
            Place place = places.isEmpty() || choose.oneIn(2) ? place(!choose.oneIn(3)) : choose.among(places);
            places.add(place);
            Type type = place.type();
            switch (choose.below(place.view().isWritable() ? 8 : 2)) {
                case 0, 1 -> {
                    String value = load(place);
                    scope.expressions.offer(type, value);
                    scope.absorb(type, value);
                }
                case 2, 3 -> store(place, scope.expressions.settled(type, scope.expressions.ofOrConstant(type, 0)));
                case 4, 5 -> writeUpdate(place);
                case 6 -> store(place, load(like(place)));
                default -> writePunned(place);
            }
        }
    }

    private Place like(Place place) {
        ArrayView view = arrays.view(candidate -> candidate.element().equals(place.type()));
        return view.within(scope, subscripts.entry(view, 1));
    }

    private void writeUpdate(Place place) {
        Type type = place.type();
        String operand = choose.oneIn(3) ? scope.expressions.ofOrConstant(type, 0) : load(like(place));
        String op = choose.word(type.isInteger() ? "add add sub xor mul" : "fadd fadd fsub fmul");
        store(place, scope.expressions.settled(type, draft.binary(op, type, load(place), operand)));
    }

    /** An access to all or a part of an element, as an integer. */
    private void writePunned(Place place) {
        int size = Math.min((int) place.type().size(), 1 << choose.below(4));
        Type type = Type.integer(8 * size);
        Pointer part = place.pointer()
                .plus(draft, size * choose.below((int) place.type().size() / size));
        String rest = part.aligned(size) + notes.forBytes(place);
        switch (choose.below(5)) {
            case 0, 1 -> scope.absorb(type, scope.fetch("", type, rest));
            case 2, 3 -> scope.put("", type, scope.expressions.ofOrConstant(type, 0), rest);
            default ->
                draft.effect(
                        "call void @llvm.memset(%s, i8 %d, i32 %d, i1 false)".formatted(part, choose.below(2), size));
        }
    }
}
