package wavesmith.compiler.fuzz;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Type;

/**
 * The arrays of a kernel, in every kind of memory, and views that overlap them in ways that only the run decides. No
 * work item sees another's changes.
 */
final class TypedArrays {
    private static final List<Type> ELEMENTS = List.of(
            Type.I8, Type.I16, Type.I32, Type.I32, Type.I64, Type.HALF, Type.HALF, Type.FLOAT, Type.FLOAT, Type.DOUBLE);

    private final Scope scope;
    private final Choices choose;
    private final Draft draft;
    private final Layout layout;
    private final List<ArrayView> arrays = new ArrayList<>();
    private final List<ArrayView> views = new ArrayList<>();

    /** Writes into the entry block. */
    TypedArrays(Scope scope, Layout layout) {
        this.scope = scope;
        this.choose = scope.choose;
        this.draft = scope.draft;
        this.layout = layout;
        List<Type> elements = List.of(choose.among(ELEMENTS), choose.among(ELEMENTS));
        for (int i = 0; i < layout.arrays(); i++) {
            arrays.add(declare(i, choose.among(elements)));
        }
        views.addAll(arrays);
        for (int i = choose.below(4); i > 0; i--) {
            views.add(derived(choose.among(arrays)));
        }
        draft.keep();
    }

    static void writeGlobals(Choices choose, Draft draft, Layout layout) {
        for (int i = 0; i < Math.min(choose.arraysInLds(), layout.arrays()); i++) {
            draft.line("@array%d = internal addrspace(3) global [%d x i8] poison, align 16"
                    .formatted(i, layout.items() * Layout.ARRAY));
        }
    }

    int count() {
        return arrays.size();
    }

    List<ArrayView> views() {
        return views;
    }

    /** Any view that passes a test, which one must. */
    ArrayView view(Predicate<ArrayView> test) {
        return choose.among(views.stream().filter(test).toList());
    }

    /** The first array may be changed. */
    private ArrayView declare(int index, Type element) {
        boolean hasPairs = choose.oneIn(5);
        int entry = (int) element.size() * (hasPairs ? 2 : 1);
        int length = Layout.ARRAY / entry;
        int kind = choose.below(index == 0 ? 3 : 5);
        Pointer input = (kind == 4 ? RandomKernel.INPUT : RandomKernel.IN).plus(draft, layout.array(index));
        Pointer start = input;
        if (kind == 0) {
            length = Math.min(length, choose.among(List.of(4, 5, 8, 8, 12, 16, 32)));
            start = declareOnStack(element, length * (hasPairs ? 2 : 1), input);
        } else if (kind == 1 && index < choose.arraysInLds()) {
            start = new Pointer(AddressSpace.LDS, "@array" + index).row(draft, Layout.ARRAY, "%item");
            RandomKernel.copy(draft, start, input, Layout.ARRAY);
        } else if (kind < 3) {
            start = RandomKernel.OUT.plus(draft, layout.array(index));
        }
        return new ArrayView(element, hasPairs, start, length, kind < 3, Set.of(index));
    }

    private Pointer declareOnStack(Type element, int count, Pointer input) {
        String name = draft.value("alloca [" + count + " x " + element + "], align 16, addrspace(5)");
        Pointer array = new Pointer(AddressSpace.PRIVATE, name);
        if (choose.oneIn(3)) {
            draft.effect("call void @llvm.memset(%s, i8 0, i64 %d, i1 false)".formatted(array, count * element.size()));
        } else {
            copy(array, input, element, count);
        }
        return array;
    }

    private void copy(Pointer to, Pointer from, Type element, int count) {
        int size = (int) element.size();
        if (count > 16 || choose.oneIn(3)) {
            RandomKernel.copy(draft, to, from, count * size);
            return;
        }
        for (int i = 0; i < count; i++) {
            String value = draft.value(
                    "load " + element + ", " + from.plus(draft, "inbounds ", element.toString(), "i32 " + i));
            draft.effect("store " + element + " " + value + ", "
                    + to.plus(draft, "inbounds ", element.toString(), "i32 " + i));
        }
    }

    private ArrayView derived(ArrayView array) {
        if (array.length() >= 8 && choose.oneIn(2)) {
            Enumerated shift = Enumerated.upTo(scope.masked(3), 3);
            return array.startingAt(array.advance(scope, array.start(), shift, true), array.length() - 3);
        }
        ArrayView other = view(view -> view.entry().equals(array.entry()));
        boolean isFlat = other.start().space() != array.start().space() || choose.oneIn(4);
        if (isFlat && !choose.mayUseGenericPointers()) {
            return array;
        }
        Pointer first = isFlat ? array.start().flat(draft) : array.start();
        Pointer second = isFlat ? other.start().flat(draft) : other.start();
        Set<Integer> objects = new HashSet<>(array.objects());
        objects.addAll(other.objects());
        return new ArrayView(
                array.element(),
                array.hasPairs(),
                new Pointer(
                        first.space(), draft.value("select i1 " + scope.condition(1) + ", " + first + ", " + second)),
                Math.min(array.length(), other.length()),
                array.isWritable() && other.isWritable(),
                objects);
    }

    /** Copies the arrays on the stack and in LDS to the output. */
    void writeOut() {
        for (int i = 0; i < arrays.size(); i++) {
            ArrayView array = arrays.get(i);
            if (array.start().space() != AddressSpace.GLOBAL) {
                Pointer output = RandomKernel.OUT.plus(draft, layout.array(i));
                copy(output, array.start(), array.element(), array.length() * (array.hasPairs() ? 2 : 1));
                draft.close("");
            }
        }
    }
}
