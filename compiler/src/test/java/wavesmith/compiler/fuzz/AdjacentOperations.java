package wavesmith.compiler.fuzz;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import wavesmith.compiler.fuzz.ArrayView.Place;
import wavesmith.compiler.ir.Type;

/** Writes the same scalar computation on neighbouring elements, or nearly the same, for a compiler to pack. */
final class AdjacentOperations {
    private static final int SOURCES = 3;

    private final Scope scope;
    private final Choices choose;
    private final Draft draft;
    private final TypedArrays arrays;
    private final Subscripts subscripts;
    private final ArrayAccesses accesses;

    AdjacentOperations(Scope scope, TypedArrays arrays, Subscripts subscripts, ArrayAccesses accesses) {
        this.scope = scope;
        this.choose = scope.choose;
        this.draft = scope.draft;
        this.arrays = arrays;
        this.subscripts = subscripts;
        this.accesses = accesses;
    }

    void write() {
        ArrayView target = arrays.view(ArrayView::isWritable);
        boolean stores = choose.oneIn(2);
        Type type = stores
                ? target.element()
                : choose.among(List.of(Type.HALF, Type.HALF, Type.FLOAT, Type.FLOAT, Type.I16));
        int count = choose.among(List.of(2, 2, 3, 4));
        List<List<String>> sources = new ArrayList<>();
        for (int i = 0; i < SOURCES; i++) {
            sources.add(source(type, count));
        }
        List<String> results = computed(type, count, sources);
        if (stores) {
            store(target, results);
            return;
        }
        Type vector = Type.vector(type, count);
        String whole = "poison";
        for (int i = 0; i < count; i++) {
            whole = draft.value("insertelement %s %s, %s %s, i32 %d".formatted(vector, whole, type, results.get(i), i));
        }
        scope.absorb(vector, whole);
    }

    /** Values in order, swapped, or all the same. */
    private List<String> source(Type type, int count) {
        List<String> values = new ArrayList<>();
        if (arrays.views().stream().anyMatch(view -> view.element().equals(type)) && !choose.oneIn(4)) {
            ArrayView view = arrays.view(candidate -> candidate.element().equals(type));
            Pointer entry = subscripts.entry(view, count);
            for (int i = 0; i < count; i++) {
                values.add(accesses.load(view.neighbour(scope, entry, i)));
            }
        } else {
            Type vector = Type.vector(type, count);
            String whole = scope.expressions.of(vector, 0);
            for (int i = 0; i < count; i++) {
                values.add(draft.value("extractelement " + vector + " " + whole + ", i32 " + i));
            }
        }
        return switch (choose.below(6)) {
            case 0 -> values.reversed();
            case 1 -> Collections.nCopies(count, choose.among(values));
            default -> values;
        };
    }

    /** Each element's computation repeats the choices of the others. */
    private List<String> computed(Type type, int count, List<List<String>> sources) {
        int seed = choose.below(Integer.MAX_VALUE);
        boolean isPlain = !choose.oneIn(4);
        List<String> results = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int element = i;
            Choices repeated = choose.anew(seed);
            Supplier<String> leaves = () -> {
                String leaf = repeated.among(sources).get(element);
                return element > 0 && choose.oneIn(20) ? results.getLast() : leaf;
            };
            results.add(
                    isPlain
                            ? arithmetic(type, repeated, leaves, 1 + repeated.below(3))
                            : new Expressions(repeated, draft, wanted -> wanted.equals(type) ? leaves.get() : null)
                                    .of(type, 2));
        }
        return results;
    }

    private String arithmetic(Type type, Choices repeated, Supplier<String> leaves, int depth) {
        if (depth == 0) {
            return repeated.oneIn(6) ? choose.constant(type) : leaves.get();
        }
        Supplier<String> operands = () -> arithmetic(type, repeated, leaves, repeated.below(depth));
        String ops = type.isInteger() ? "add sub mul and xor smin umax" : "fadd fadd fsub fmul fmul fma fneg fabs";
        String op = repeated.word(ops);
        return switch (op) {
            case "fma" -> draft.intrinsic(op, type, operands.get(), operands.get(), operands.get());
            case "smin", "umax" -> draft.intrinsic(op, type, operands.get(), operands.get());
            case "fneg", "fabs" -> {
                String value = operands.get();
                yield choose.oneIn(4)
                        ? value
                        : op.equals("fneg")
                                ? draft.value("fneg " + type + " " + value)
                                : draft.intrinsic(op, type, value);
            }
            default ->
                draft.binary(op.equals("fadd") && choose.oneIn(8) ? "fsub" : op, type, operands.get(), operands.get());
        };
    }

    /** Any NaN is settled afterwards, by volatile accesses, so that the stores take the results themselves. */
    private void store(ArrayView view, List<String> results) {
        Pointer entry = subscripts.entry(view, results.size());
        List<Place> places = new ArrayList<>();
        for (String result : results) {
            places.add(view.neighbour(scope, entry, places.size()));
            accesses.store(places.getLast(), result);
        }
        for (Place place : view.element().isInteger() ? List.<Place>of() : places) {
            scope.put(
                    "volatile ",
                    place.type(),
                    scope.fetch("volatile ", place.type(), place.toString()),
                    place.toString());
        }
    }
}
