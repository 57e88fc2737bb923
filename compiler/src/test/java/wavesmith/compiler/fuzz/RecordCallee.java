package wavesmith.compiler.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import wavesmith.compiler.fuzz.Flow.Company;
import wavesmith.compiler.fuzz.Records.Place;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Type;

/** A function that takes and gives structs, in the ways that clang passes them. */
final class RecordCallee {
    private static final String NAME = "@fields";

    private enum Manner {
        BY_VALUE,
        /** The caller makes a copy, and the callee another. */
        BY_REFERENCE,
        POINTER,
        WHOLE,
        FIELDS
    }

    private record Argument(Type type, Manner manner) {
        /** The types, with their attributes, of the parameters that it takes up. */
        List<String> parameters() {
            String alignment = " align " + type.alignment();
            return switch (manner) {
                case BY_VALUE -> List.of("ptr addrspace(5) noundef byval(" + type + ")" + alignment);
                case BY_REFERENCE -> List.of("ptr addrspace(5) noundef byref(" + type + ")" + alignment);
                case POINTER -> List.of("ptr noundef nonnull" + alignment + " dereferenceable(" + type.size() + ")");
                case WHOLE -> List.of(type.toString());
                case FIELDS ->
                    Stream.iterate(0, i -> i < type.count(), i -> i + 1)
                            .map(i -> type.member(i).toString())
                            .toList();
            };
        }
    }

    private final Choices choose;
    private final Draft draft;
    private final List<Argument> arguments;
    private final Type result;
    private final boolean returnsInMemory;

    RecordCallee(Choices choose, Draft draft, List<Type> types) {
        this.choose = choose;
        this.draft = draft;
        this.arguments = Stream.generate(() -> new Argument(
                        choose.among(types),
                        choose.among(Stream.of(Manner.values())
                                .filter(manner -> manner != Manner.POINTER || choose.mayUseGenericPointers())
                                .toList())))
                .limit(1 + choose.below(3))
                .toList();
        this.result = choose.among(types);
        this.returnsInMemory = choose.oneIn(2);
        write(types);
    }

    private String resultType() {
        return returnsInMemory ? "void" : result.toString();
    }

    private String list(String resultAddress, List<String> values) {
        List<String> list = new ArrayList<>();
        for (Argument argument : arguments) {
            argument.parameters().forEach(parameter -> list.add(parameter + " " + values.get(list.size())));
        }
        if (returnsInMemory) {
            list.addFirst("ptr addrspace(5) dead_on_unwind noalias writable sret(%s) align %d %s"
                    .formatted(result, result.alignment(), resultAddress));
        }
        return "(" + String.join(", ", list) + ")";
    }

    private void write(List<Type> types) {
        List<String> names = new ArrayList<>();
        arguments.forEach(argument -> argument.parameters().forEach(_ -> names.add("%p" + names.size())));
        String attribute = choose.word("noinline noinline alwaysinline nounwind");
        Body body = Body.define(choose, draft, resultType(), NAME, list("%result", names) + " " + attribute);
        body.scope.declare(Type.I32, false, "%item");
        Type other = choose.type();
        body.scope.declare(other, false, choose.constant(other));
        Records records = new Records(body, types);
        List<Place> received = new ArrayList<>();
        arguments.forEach(argument -> received.add(receive(argument, names, records)));
        draft.keep();
        for (Place object : received) {
            records.adopt(object);
            records.writeRead(object);
            if (choose.oneIn(2)) {
                records.writeField(object);
            }
            draft.close("");
        }
        body.flow.writeRegion(Company.UNKNOWN, 1 + choose.below(6));
        Place object = received.stream()
                .filter(each -> each.type().equals(result) && !choose.oneIn(3))
                .findFirst()
                .orElseGet(() -> records.object(result));
        records.writeField(object);
        draft.close("");
        if (returnsInMemory) {
            records.copy(new Place(new Pointer(AddressSpace.PRIVATE, "%result"), result, result.alignment()), object);
        }
        draft.effect(returnsInMemory ? "ret void" : "ret " + result + " " + records.load(object));
        body.end();
    }

    /** Takes the argument's parameters off the list. */
    private static Place receive(Argument argument, List<String> names, Records records) {
        Type type = argument.type;
        int space = argument.manner == Manner.POINTER ? AddressSpace.FLAT : AddressSpace.PRIVATE;
        Place given = new Place(new Pointer(space, names.removeFirst()), type, type.alignment());
        if (argument.manner == Manner.BY_VALUE || argument.manner == Manner.POINTER) {
            return given;
        }
        Place own = records.allocate(type);
        switch (argument.manner) {
            case BY_REFERENCE -> records.copy(own, given);
            case WHOLE -> records.store(own, given.pointer().name());
            default -> {
                for (int i = 0; i < type.count(); i++) {
                    records.store(
                            records.member(own, "" + i),
                            i == 0 ? given.pointer().name() : names.removeFirst());
                }
            }
        }
        return own;
    }

    /** Writes into the caller's entry block. */
    void allowIn(Body caller, Records records) {
        List<Place> copies = arguments.stream()
                .map(argument -> records.allocate(argument.type))
                .toList();
        Place returned = records.allocate(result);
        draft.keep();
        caller.allow(4, Company.UNKNOWN, () -> writeCall(records, copies, returned));
    }

    private void writeCall(Records records, List<Place> copies, Place returned) {
        List<Place> temporaries =
                Stream.concat(copies.stream(), Stream.of(returned)).toList();
        temporaries.forEach(temporary -> records.writeMarker("start", temporary));
        List<String> values = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            pass(arguments.get(i), copies.get(i), records, values);
        }
        String call =
                "call " + resultType() + " " + NAME + list(returned.pointer().name(), values);
        if (returnsInMemory) {
            draft.effect(call);
        } else {
            records.store(returned, draft.value(call));
        }
        records.copy(records.object(result), returned);
        records.writeRead(returned);
        temporaries.forEach(temporary -> records.writeMarker("end", temporary));
    }

    private void pass(Argument argument, Place copy, Records records, List<String> values) {
        Place object = records.object(argument.type);
        switch (argument.manner) {
            case BY_VALUE, BY_REFERENCE -> {
                if (argument.manner == Manner.BY_VALUE && object.pointer().space() == AddressSpace.PRIVATE) {
                    values.add(object.pointer().name());
                } else {
                    records.copy(copy, object);
                    values.add(copy.pointer().name());
                }
            }
            case POINTER -> values.add(object.pointer().flat(draft).name());
            case WHOLE -> values.add(records.load(object));
            case FIELDS -> {
                for (int i = 0; i < argument.type.count(); i++) {
                    values.add(records.load(records.member(object, "" + i)));
                }
            }
        }
    }
}
