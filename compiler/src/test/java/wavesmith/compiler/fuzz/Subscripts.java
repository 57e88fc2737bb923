package wavesmith.compiler.fuzz;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.fuzz.Scope.Variable;
import wavesmith.compiler.ir.Type;

/** Writes addresses in arrays, mostly as linear functions of the counters of the loops around. */
final class Subscripts {
    /** A pointer that a loop moves through a view, so many entries a turn. */
    private record Cursor(ArrayView view, Variable pointer, int stride) {}

    /** The invariant is a small number from before the loop. The cursor may be null. */
    private record Level(Variable counter, CountedLoop plan, Enumerated values, Enumerated invariant, Cursor cursor) {}

    /** A cursor has this many entries before it. */
    private static final int ROOM = 4;

    private final Scope scope;
    private final Choices choose;
    private final List<Level> levels = new ArrayList<>();
    private final Cursor cursor;

    /** Writes into the entry block. */
    Subscripts(Scope scope, TypedArrays arrays) {
        this.scope = scope;
        this.choose = scope.choose;
        ArrayView view = choose.among(arrays.views());
        Variable pointer = scope.declareHidden(
                Type.pointer(view.start().space()), false, view.start().name());
        cursor = new Cursor(view, pointer, choose.among(List.of(1, 1, 2, -1)));
    }

    void enterLoop(Variable counter, CountedLoop plan, Enumerated invariant) {
        int distance = Math.abs(cursor.stride) * plan.longest();
        boolean walks = levels.stream().allMatch(level -> level.cursor == null)
                && distance + ROOM <= cursor.view.length()
                && choose.oneIn(2);
        if (walks) {
            scope.assign(cursor.pointer, moved(cursor.view.start(), cursor.stride < 0 ? distance : 0));
        }
        levels.add(new Level(counter, plan, plan.counter(""), invariant, walks ? cursor : null));
    }

    /** Writes the steps at the end of a turn. */
    void leaveLoop() {
        Level level = levels.removeLast();
        scope.assign(
                level.counter,
                read(level).plus(scope, BigInteger.valueOf(level.plan.step())).name());
        if (level.cursor != null) {
            scope.assign(cursor.pointer, moved(position(), cursor.stride));
        }
    }

    private String moved(Pointer pointer, int entries) {
        return cursor.view
                .advance(scope, pointer, Enumerated.constant(Type.I64, BigInteger.valueOf(entries)), true)
                .name();
    }

    private Pointer position() {
        return new Pointer(cursor.view.start().space(), scope.read(cursor.pointer));
    }

    private Enumerated read(Level level) {
        return level.values.named(scope.read(level.counter));
    }

    /** A test of the innermost counter, or any other. */
    String condition() {
        if (choose.oneIn(3)) {
            return scope.condition(1);
        }
        Enumerated counter = read(levels.getLast());
        Enumerated tested = choose.oneIn(4) ? counter.apply(scope, "and", 1) : counter;
        return tested.compare(scope, choose.word("eq ne ult ugt slt sgt"), choose.among(List.copyOf(tested.values())));
    }

    /** The address of an entry, with room for up to four from there on. */
    Pointer entry(ArrayView view, int room) {
        if (view.equals(cursor.view) && levels.stream().anyMatch(level -> level.cursor != null) && !choose.oneIn(4)) {
            return position();
        }
        return view.locate(scope, subscript(), room);
    }

    private Enumerated subscript() {
        if (choose.oneIn(levels.isEmpty() ? 2 : 8)) {
            return Enumerated.constant(Type.I32, BigInteger.valueOf(choose.below(3)));
        }
        if (levels.isEmpty() || choose.oneIn(10)) {
            int mask = choose.among(List.of(1, 3, 7, 15));
            return varied(Enumerated.upTo(scope.masked(mask), mask));
        }
        Level level = choose.oneIn(4) ? choose.among(levels) : levels.getLast();
        if (choose.oneIn(8)) {
            return level.invariant;
        }
        Enumerated index = varied(read(level));
        if (choose.oneIn(3)) {
            // Subtracting the origin brings a counter near zero, across any edge that lies between.
            index = index.plus(scope, index.least().negate());
        }
        if (choose.oneIn(3)) {
            Enumerated other = levels.size() > 1 && choose.oneIn(2) ? read(levels.getFirst()) : level.invariant;
            index = index.apply(scope, choose.word("add add add sub mul"), other.to(scope, index.type()));
        }
        return choose.oneIn(2) ? varied(index.to(scope, choose.oneIn(4) ? Type.I32 : Type.I64)) : index;
    }

    private Enumerated varied(Enumerated index) {
        return switch (choose.below(14)) {
            case 0, 1 -> index.apply(scope, "add", choose.below(7) - 3);
            case 2 -> index.apply(scope, "mul", choose.among(List.of(2, 3, -1)));
            case 3 -> index.apply(scope, "shl", 1);
            case 4 -> index.apply(scope, "shl", 1).apply(scope, "or", 1);
            case 5 -> index.apply(scope, choose.word("sub or xor"), 1);
            case 6 -> choose.oneIn(2) ? index.divided(scope) : index;
            case 7 -> {
                index.assumeLimit(scope);
                yield index;
            }
            default -> index;
        };
    }
}
