package wavesmith.compiler.fuzz;

import static wavesmith.compiler.fuzz.Choices.splat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import wavesmith.compiler.fuzz.Flow.Company;
import wavesmith.compiler.fuzz.Scope.Variable;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Type;

/** Writes statements on memory that no other work item changes. Each object has {@link Layout#OWN} bytes. */
final class Accesses {
    /** The last word of a buffer descriptor for plain dwords, in a form that suits every generation. */
    private static final int RAW_BUFFER = 0x31027000;

    private static final int ARRAY = 4;

    private final Scope scope;
    private final Choices choose;
    private final Draft draft;
    private final Expressions expressions;
    private final List<Pointer> writable;
    private final List<Pointer> readable;
    private final Flow flow;
    private final Variable roving;
    private final Type element;
    private final Pointer array;

    /** Few and constant addresses let a compiler split objects, and forward what was stored. */
    private final boolean hasFixedAddresses;

    /** Writes into the entry block. */
    Accesses(Body body, List<Pointer> writable, List<Pointer> readOnly) {
        this.scope = body.scope;
        this.choose = scope.choose;
        this.draft = scope.draft;
        this.expressions = scope.expressions;
        this.writable = writable;
        this.readable = Stream.concat(writable.stream(), readOnly.stream()).toList();
        this.flow = body.flow;
        this.hasFixedAddresses = choose.oneIn(3);
        this.roving = scope.declareHidden(
                Type.pointer(AddressSpace.FLAT),
                false,
                (hasFixedAddresses ? writable.getFirst() : choose.among(writable))
                        .flat(draft)
                        .name());
        this.element = Scope.stored(choose.among(scope.variables()).type());
        String type = "[" + ARRAY + " x " + element + "]";
        this.array = new Pointer(AddressSpace.PRIVATE, draft.value("alloca " + type + ", addrspace(5)"));
        for (int i = 0; i < ARRAY; i++) {
            scope.put("", element, choose.constant(element), elementAt("" + i));
        }
        draft.keep();
        body.allow(5, Company.UNKNOWN, this::writeStatement);
        if (choose.uses(Topic.MASKED_ACCESSES)) {
            body.allow(3, Company.UNKNOWN, () -> MaskedAccesses.write(scope, object()));
        }
    }

    /** Any object that may be changed. */
    Pointer object() {
        return choose.oneIn(6) && choose.mayUseGenericPointers()
                ? new Pointer(AddressSpace.FLAT, scope.read(roving))
                : oneOf(writable);
    }

    private void writeStatement() {
        Variable variable = scope.subject();
        int alignment = 1 << choose.below(5);
        String manner = choose.oneIn(10) ? "volatile " : "";
        switch (choose.below(16)) {
            case 0, 1, 2 -> {
                Pointer object = choose.oneIn(2) ? object() : oneOf(readable);
                scope.assign(variable, scope.fetch(manner, variable.type(), place(object, alignment)));
            }
            case 3, 4, 5 ->
                scope.put(manner, variable.type(), expressions.of(variable.type(), 1), place(object(), alignment));
            case 6, 7 -> writeNeighbours(alignment);
            case 8 -> writeTransfer(alignment);
            case 9 ->
                scope.assign(
                        roving,
                        (hasFixedAddresses ? writable.getFirst() : object())
                                .flat(draft)
                                .name());
            case 10 -> scope.put("", element, expressions.of(element, 1), elementAt(index()));
            case 11 -> scope.absorb(element, scope.fetch("", element, elementAt(index())));
            case 12 -> writeBufferAccess();
            default -> writeAtomic();
        }
    }

    private Pointer oneOf(List<Pointer> objects) {
        Pointer first = choose.among(objects);
        if (!choose.oneIn(hasFixedAddresses ? 20 : 5)) {
            return first;
        }
        Pointer second = choose.among(objects);
        if (first.space() == second.space()) {
            return either(first, second);
        }
        return choose.mayUseGenericPointers() ? either(first.flat(draft), second.flat(draft)) : first;
    }

    private static List<Pointer> within(List<Pointer> objects, Integer... spaces) {
        return objects.stream()
                .filter(object -> List.of(spaces).contains(object.space()))
                .toList();
    }

    private Pointer either(Pointer first, Pointer second) {
        return new Pointer(
                first.space(), draft.value("select i1 " + expressions.of(Type.I1, 0) + ", " + first + ", " + second));
    }

    private String index() {
        return choose.oneIn(3) ? "" + choose.below(ARRAY) : scope.masked(ARRAY - 1);
    }

    private String elementAt(String index) {
        return array.plus(draft, "inbounds ", element.toString(), "i32 " + index)
                .toString();
    }

    private String place(Pointer object, int alignment) {
        return inside(object, alignment).aligned(alignment);
    }

    /** A pointer that leaves room for 64 bytes. On the way it may stray far from the object. */
    private Pointer inside(Pointer object, int alignment) {
        int offset = (hasFixedAddresses && !choose.oneIn(4) ? 8 * choose.below(3) : choose.below(32)) & -alignment;
        if (hasFixedAddresses || choose.oneIn(2)) {
            return object.plus(draft, offset);
        }
        String index = alignment <= 8 && choose.oneIn(2)
                ? draft.binary("mul " + choose.perhaps("nuw") + "nsw", Type.I32, flow.counter(), "" + alignment)
                : scope.masked(31 & -alignment);
        int detour = choose.oneIn(3) ? choose.among(List.of(16, -16, 2048, -4096, 8192, 65536, -1 << 23)) : 0;
        if (detour != 0) {
            index = draft.binary("add " + choose.perhaps("nsw"), Type.I32, index, "" + detour);
        }
        String typed = choose.oneIn(2)
                ? "i32 " + index
                : "i64 " + draft.cast(detour < 0 ? "sext" : choose.word("zext sext"), Type.I32, index, Type.I64);
        String flags = detour == 0 ? choose.perhaps("inbounds") + choose.perhaps("nuw") : "";
        return object.plus(draft, flags, "i8", typed).plus(draft, flags, "i8", "i32 " + (offset - detour));
    }

    /** Accesses that could be merged or paired, unless one in between is in the way. */
    private void writeNeighbours(int alignment) {
        Type type = choose.among(List.of(Type.I8, Type.I16, Type.I32, Type.I32, Type.FLOAT, Type.I64));
        boolean onlyLoads = choose.oneIn(3);
        Pointer start = inside(onlyLoads ? oneOf(readable) : object(), alignment);
        boolean loads = onlyLoads || choose.oneIn(3);
        List<String> loaded = new ArrayList<>();
        for (int i = choose.below(6); i < 8; i++) {
            int offset = (int) type.size() * (choose.oneIn(5) ? choose.below(8) : i);
            String place = start.plus(draft, offset).aligned(Integer.lowestOneBit(offset | alignment));
            if (loads) {
                loaded.add(scope.fetch("", type, place));
            } else {
                scope.put("", type, expressions.ofOrConstant(type, 0), choose.oneIn(8) ? place(object(), 1) : place);
            }
            loads ^= !onlyLoads && choose.oneIn(5);
        }
        String add = type.isInteger() ? "sub" : "fsub";
        loaded.stream().reduce((a, b) -> draft.binary(add, type, b, a)).ifPresent(sum -> scope.absorb(type, sum));
    }

    private void writeTransfer(int alignment) {
        String length = "i32 " + (!hasFixedAddresses && choose.oneIn(3) ? scope.masked(31) : "" + choose.below(49));
        Pointer to = inside(object(), alignment);
        Pointer from = oneOf(readable);
        boolean isApart =
                from.space() != to.space() && from.space() != AddressSpace.FLAT && to.space() != AddressSpace.FLAT;
        String what = choose.oneIn(3)
                ? "memset(" + to.promising(alignment) + ", i8 " + expressions.ofOrConstant(Type.I8, 0)
                : (isApart ? "memcpy(" : "memmove(") + to.promising(alignment) + ", "
                        + inside(from, alignment).promising(alignment);
        draft.effect("call void @llvm." + what + ", " + length + ", i1 false)");
    }

    /** A descriptor that differs between lanes needs a loop over its values. */
    private void writeBufferAccess() {
        boolean loads = !choose.oneIn(3);
        List<Pointer> objects = within(loads ? readable : writable, AddressSpace.GLOBAL);
        if (objects.isEmpty()) {
            return;
        }
        String descriptor = draft.value("call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(%s, i16 0, i64 %d, i32 %d)"
                .formatted(oneOf(objects), Layout.OWN, RAW_BUFFER));
        Type type = choose.among(List.of(Type.I8, Type.I16, Type.I32, Type.I32, Type.vector(Type.I32, 2)));
        String index = scope.masked(28);
        String[] values = new String[1 + choose.below(3)];
        for (int i = 0; i < values.length; i++) {
            String offset = draft.binary("add " + choose.perhaps("nuw"), Type.I32, index, "" + i * type.size());
            String address = "ptr addrspace(8) " + descriptor + ", i32 " + offset + ", i32 0, i32 0)";
            if (loads) {
                values[i] = draft.value("call " + type + " @llvm.amdgcn.raw.ptr.buffer.load(" + address);
                scope.absorb(type, i == 0 ? values[i] : draft.binary("sub", type, values[i], values[i - 1]));
            } else {
                draft.effect("call void @llvm.amdgcn.raw.ptr.buffer.store(%s %s, %s"
                        .formatted(type, expressions.of(type, 0), address));
            }
        }
    }

    private void writeAtomic() {
        // The hardware has no atomics on a flat address of the stack.
        List<Pointer> objects = within(writable, AddressSpace.GLOBAL, AddressSpace.LDS);
        if (objects.isEmpty()) {
            return;
        }
        Type type = choose.oneIn(4)
                ? choose.among(List.of(Type.HALF, Type.FLOAT, Type.FLOAT, Type.DOUBLE, Type.vector(Type.HALF, 2)))
                : Type.integer(8 << choose.below(4));
        Pointer pointer = inside(oneOf(objects), (int) type.size());
        String sync = " syncscope(\"" + choose.word("workgroup agent wavefront agent-one-as ") + "\") ";
        String value = type + " " + expressions.of(type, 1);
        if (!type.isInteger()) {
            writeFloatAtomic(type, pointer, sync);
            return;
        }
        switch (choose.below(8)) {
            case 0 -> {
                String order = choose.word("monotonic acquire seq_cst");
                scope.absorb(
                        type,
                        draft.value("load atomic " + type + ", " + pointer + sync + order + ", align " + type.size()));
            }
            case 1 ->
                draft.effect("store atomic " + value + ", " + pointer + sync + choose.word("monotonic release seq_cst")
                        + ", align " + type.size());
            case 2 -> writeExchange(type, pointer, value + sync);
            case 3 -> draft.effect("fence" + sync + choose.word("acquire release acq_rel seq_cst"));
            default -> {
                String op = choose.word(
                        "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat");
                String old = update(op, pointer, value + sync);
                if (!choose.oneIn(4)) {
                    scope.absorb(type, old);
                }
            }
        }
    }

    private String update(String op, Pointer pointer, String operand) {
        String order = choose.word("monotonic acquire release seq_cst");
        String memory = choose.oneIn(2) ? ", !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0" : "";
        return draft.value("atomicrmw " + op + " " + pointer + ", " + operand + order + memory);
    }

    private void writeExchange(Type type, Pointer pointer, String operand) {
        String present = scope.fetch("", type, pointer.toString());
        String expected = draft.select(type, expressions.of(Type.I1, 0), present, expressions.of(type, 0));
        String pair = "{" + type + ", i1} "
                + draft.value("cmpxchg %s, %s %s, %sacq_rel monotonic".formatted(pointer, type, expected, operand));
        scope.absorb(type, draft.value("extractvalue " + pair + ", 0"));
        scope.absorb(Type.I1, draft.value("extractvalue " + pair + ", 1"));
    }

    /** No signalling NaN or negative zero goes in, and neither a NaN's payload nor a zero's sign stays behind. */
    private void writeFloatAtomic(Type type, Pointer pointer, String sync) {
        String place = pointer.toString();
        scope.put("", type, plain(type, expressions.of(type, 0)), place);
        String operand = type + " " + plain(type, expressions.of(type, 1));
        scope.absorb(type, update(choose.word("fadd fadd fsub fmin fmax"), pointer, operand + sync));
        scope.put("", type, plain(type, scope.fetch("", type, place)), place);
    }

    private String plain(Type type, String value) {
        return draft.binary("fadd", type, value, splat(type, 0));
    }
}
