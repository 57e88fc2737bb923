package wavesmith.compiler.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import wavesmith.compiler.fuzz.Flow.Company;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Type;

/** Writes what clang makes of C's structs and arrays: objects that live in a block, their fields, and copies of them. */
final class Records {
    /** An object or a part of one. */
    record Place(Pointer pointer, Type type, int alignment) {
        String aligned() {
            return pointer.aligned(alignment);
        }
    }

    private static final int MOST_BYTES = 160;
    private static final int BLOCK_OBJECTS = 4;

    private final Scope scope;
    private final Choices choose;
    private final Draft draft;
    private final List<Type> types;
    private final List<Place> live = new ArrayList<>();

    /** The objects of blocks, whose lifetime has not begun. */
    private final List<Place> idle = new ArrayList<>();

    /** Writes into the entry block. There is an object of each type from the start. */
    Records(Body body, List<Type> types) {
        this.scope = body.scope;
        this.choose = scope.choose;
        this.draft = scope.draft;
        this.types = types;
        types.forEach(type -> live.add(initialized(allocate(type))));
        for (int i = 0; i < BLOCK_OBJECTS; i++) {
            idle.add(allocate(choose.among(types)));
        }
        draft.keep();
        body.allow(5, Company.UNKNOWN, this::writeStatement);
        if (choose.uses(Topic.VARIABLE_ARRAYS)) {
            body.allow(1, Company.UNKNOWN, () -> writePartialRestore(body.flow));
        }
        body.flow.allowBlocks(this::openBlock);
    }

    /** A struct, which may hold arrays and earlier structs. */
    static Type randomType(Choices choose, List<Type> earlier) {
        while (true) {
            List<Type> fields = Stream.generate(() -> fieldType(choose, earlier))
                    .limit(1 + choose.below(5))
                    .toList();
            Type type = Type.struct(fields, choose.oneIn(6));
            if (type.size() <= MOST_BYTES) {
                return type;
            }
        }
    }

    private static Type fieldType(Choices choose, List<Type> earlier) {
        Type element = !earlier.isEmpty() && choose.oneIn(4) ? choose.among(earlier) : Scope.stored(choose.type());
        return choose.oneIn(3) ? Type.array(element, 1 + choose.below(choose.oneIn(4) ? 16 : 4)) : element;
    }

    Place allocate(Type type) {
        String name = draft.value("alloca " + type + ", align " + type.alignment() + ", addrspace(5)");
        return new Place(new Pointer(AddressSpace.PRIVATE, name), type, type.alignment());
    }

    /** Lets statements use an object from here on. */
    void adopt(Place object) {
        live.add(object);
    }

    /** Copies an object that the function was given into one of its own. */
    void receive(Pointer given, Type type) {
        Place own = allocate(type);
        copy(own, new Place(given, type, type.alignment()));
        adopt(own);
        draft.keep();
    }

    /** A live object of one of the types, which may be one of two by a condition. */
    Place object(Type type) {
        List<Place> fitting =
                live.stream().filter(each -> each.type.equals(type)).toList();
        Place first = choose.among(fitting);
        if (!choose.mayUseGenericPointers()) {
            return first;
        }
        if (choose.oneIn(6)) {
            Pointer other = choose.among(fitting).pointer.flat(draft);
            String either = draft.value(
                    "select i1 " + scope.expressions.of(Type.I1, 0) + ", " + first.pointer.flat(draft) + ", " + other);
            return new Place(new Pointer(AddressSpace.FLAT, either), type, first.alignment);
        }
        return choose.oneIn(4) ? first : new Place(first.pointer.flat(draft), type, first.alignment);
    }

    Place member(Place whole, String index) {
        Type type = whole.type;
        boolean isStruct = type.kind() == Type.Kind.STRUCT;
        int number = isStruct ? Integer.parseInt(index) : 1;
        Pointer pointer = isStruct
                ? whole.pointer.plus(draft, "inbounds nuw ", type.toString(), "i32 0, i32 " + index)
                : whole.pointer.plus(draft, "inbounds ", type.toString(), "i64 0, i64 " + index);
        return new Place(
                pointer, type.member(number), Integer.lowestOneBit((int) type.offsetOf(number) | whole.alignment));
    }

    void copy(Place to, Place from) {
        draft.effect("call void @llvm.memcpy(%s, %s, i64 %d, i1 false)"
                .formatted(to.pointer.promising(to.alignment), from.pointer.promising(from.alignment), to.type.size()));
    }

    String load(Place place) {
        return draft.value("load " + place.type + ", " + place.aligned());
    }

    void store(Place place, String value) {
        draft.effect("store " + place.type + " " + value + ", " + place.aligned());
    }

    /** Lets a field reach a variable. */
    void writeRead(Place object) {
        Place field = field(object);
        scope.absorb(field.type, load(field));
    }

    void writeMarker(String which, Place object) {
        draft.effect("call void @llvm.lifetime." + which + "(" + object.pointer + ")");
    }

    /** What is copied is no more defined in its padding than in C, so only fields are ever looked at. */
    private void writeStatement() {
        scope.subject();
        Type type = choose.among(types);
        switch (choose.below(8)) {
            case 0 -> copy(object(type), object(type));
            case 1 -> store(object(type), load(object(type)));
            case 2, 3, 4 -> writeRead(object(type));
            default -> writeField(object(type));
        }
    }

    void writeField(Place object) {
        Place field = field(object);
        scope.put(
                "",
                field.type,
                scope.digested(field.type, scope.expressions.ofOrConstant(field.type, 1)),
                field.aligned());
    }

    private Place field(Place whole) {
        if (!whole.type.isAggregate()) {
            return whole;
        }
        int count = (int) whole.type.count();
        String index = whole.type.kind() == Type.Kind.ARRAY && choose.oneIn(3)
                ? draft.cast("sext", Type.I32, scope.masked(Integer.highestOneBit(count) - 1), Type.I64)
                : "" + choose.below(count);
        return field(member(whole, index));
    }

    private Place initialized(Place object) {
        boolean hasPeer = live.stream().anyMatch(each -> each.type.equals(object.type));
        if (hasPeer && choose.oneIn(2)) {
            copy(object, object(object.type));
        } else if (object.type.size() <= Layout.OWN && !choose.oneIn(3)) {
            copy(object, new Place(RandomKernel.TABLE, object.type, 16));
        } else {
            draft.effect("call void @llvm.memset(%s, i8 %d, i64 %d, i1 false)"
                    .formatted(object.pointer.promising(object.alignment), choose.below(2), object.type.size()));
        }
        return object;
    }

    /** Begins the life of an object, and gives what ends it. */
    private Runnable openBlock() {
        if (idle.isEmpty() || (choose.uses(Topic.VARIABLE_ARRAYS) && choose.oneIn(2))) {
            return choose.uses(Topic.VARIABLE_ARRAYS) ? openVariableArray() : () -> {};
        }
        Place object = idle.remove(choose.below(idle.size()));
        writeMarker("start", object);
        enliven(object);
        return () -> {
            writeMarker("end", object);
            live.remove(object);
            idle.add(object);
        };
    }

    private Runnable openVariableArray() {
        String mark = saveStack();
        Place object = variableArray();
        enliven(object);
        return () -> {
            restoreStack(mark);
            live.remove(object);
        };
    }

    /** Some lanes give back an array and make another, while the rest still need the first. */
    private void writePartialRestore(Flow flow) {
        scope.subject();
        String mark = saveStack();
        Place first = initialized(variableArray());
        String restores = scope.condition(1);
        draft.keep();
        flow.writeGuarded(restores, () -> restoreStack(mark));
        Place second = initialized(variableArray());
        draft.keep();
        writeField(second);
        draft.close("");
        flow.writeGuarded(draft.binary("xor", Type.I1, restores, "true"), () -> writeRead(first));
        writeRead(second);
        draft.close("");
        restoreStack(mark);
        draft.keep();
    }

    private String saveStack() {
        return draft.call(Type.pointer(AddressSpace.PRIVATE), "stacksave");
    }

    private void restoreStack(String mark) {
        draft.effect("call void @llvm.stackrestore(ptr addrspace(5) " + mark + ")");
    }

    /** Gives the last element of a new array. */
    private Place variableArray() {
        Type type = choose.among(types);
        String last = draft.cast("zext", Type.I32, scope.masked(3), Type.I64);
        String array = draft.value("alloca %s, i64 %s, align %d, addrspace(5)"
                .formatted(type, draft.binary("add nuw", Type.I64, last, "1"), type.alignment()));
        Pointer element = new Pointer(AddressSpace.PRIVATE, array).plus(draft, "inbounds ", "" + type, "i64 " + last);
        return new Place(element, type, type.alignment());
    }

    private void enliven(Place object) {
        live.add(initialized(object));
        draft.keep();
        writeField(object);
        draft.close("");
    }
}
