package wavesmith.compiler.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import wavesmith.compiler.fuzz.Flow.Company;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Type;

/**
 * Two variadic functions as clang lowers them: a {@code va_list} is a flat pointer that the function itself moves on. The
 * first parameter says how many arguments to take, and may differ between lanes. One function hands its list to a third.
 */
final class VariadicCallee {
    private static final String NAME = "@format";
    private static final String HELPER = "@format.list";
    private static final Type FLAT = Type.pointer(AddressSpace.FLAT);
    private static final List<Type> PROMOTED =
            List.of(Type.I32, Type.I32, Type.I64, Type.DOUBLE, Type.DOUBLE, Type.integer(128), Type.HALF, Type.FLOAT);

    private final Choices choose;
    private final Draft draft;
    private final Type result;
    private final List<Type> fixed;
    private final List<Type> variadic;

    VariadicCallee(Choices choose, Draft draft) {
        this.choose = choose;
        this.draft = draft;
        this.result = choose.oneIn(2) ? Type.I64 : choose.type();
        this.fixed = Stream.generate(choose::type)
                .limit(choose.below(choose.oneIn(5) ? 24 : 3))
                .toList();
        this.variadic =
                Stream.generate(this::variadicType).limit(1 + choose.below(7)).toList();
        Body helper = Body.define(choose, draft, "" + result, HELPER, "(i32 %count, ptr %list) " + inlining());
        helper.scope.declare(result, false, "zeroinitializer");
        Pointer list = newList();
        draft.effect("store ptr %list, " + list.aligned(8));
        draft.keep();
        writeTaking(helper, list);
        end(helper);
        write(NAME, false);
        write(NAME + ".twin", true);
    }

    private Type variadicType() {
        return switch (choose.below(6)) {
            case 0 -> Type.vector(Scope.stored(choose.oneIn(2) ? Type.I8 : choose.floatType()), 2 + choose.below(3));
            case 1 -> Type.struct(List.of(Type.integer(8 << choose.below(4)), choose.among(PROMOTED)), false);
            default -> choose.among(PROMOTED);
        };
    }

    private String inlining() {
        return choose.word("noinline nounwind");
    }

    private Pointer newList() {
        return new Pointer(AddressSpace.PRIVATE, draft.value("alloca ptr, align 8, addrspace(5)")).flat(draft);
    }

    private void write(String name, boolean handsOn) {
        StringBuilder parameters = new StringBuilder();
        for (int i = 0; i < fixed.size(); i++) {
            parameters.append(", " + fixed.get(i) + " %p" + i);
        }
        Body body = Body.define(
                choose, draft, "" + result, name, "(i32 noundef %count" + parameters + ", ...) " + inlining());
        body.scope.declare(result, false, "zeroinitializer");
        for (int i = 0; i < fixed.size(); i++) {
            body.scope.declare(fixed.get(i), false, "%p" + i);
        }
        Pointer list = newList();
        Pointer copy = newList();
        draft.effect("call void @llvm.va_start(" + list + ")");
        draft.effect("call void @llvm.va_copy(" + copy + ", " + list + ")");
        draft.keep();
        body.flow.writeRegion(Company.UNKNOWN, choose.below(3));
        if (handsOn) {
            String first = draft.value("load ptr, " + copy.aligned(8));
            mix(body, result, draft.value("call %s %s(i32 %%count, ptr %s)".formatted(result, HELPER, first)));
            draft.close("");
        }
        writeTaking(body, choose.oneIn(3) ? copy : list);
        draft.effect("call void @llvm.va_end(" + copy + ")");
        draft.effect("call void @llvm.va_end(" + list + ")");
        draft.keep();
        end(body);
    }

    private void writeTaking(Body body, Pointer list) {
        for (int i = 0; i < variadic.size(); i++) {
            Type type = variadic.get(i);
            body.flow.writeGuarded(draft.binary("icmp ugt", Type.I32, "%count", "" + i), () -> {
                if (!type.isAggregate() && choose.oneIn(6)) {
                    mix(body, type, draft.value("va_arg " + list + ", " + type));
                    return;
                }
                Pointer next = new Pointer(AddressSpace.FLAT, draft.value("load " + FLAT + ", " + list.aligned(8)));
                draft.effect("store " + next.plus(draft, Evaluator.variadicSize(type)) + ", " + list.aligned(8));
                int field = type.isAggregate() ? choose.below(2) : 0;
                Type taken = type.isAggregate() ? type.member(field) : type;
                Pointer place = field == 0 ? next : next.plus(draft, (int) type.offsetOf(field));
                int alignment = Math.min(taken.alignment(), Evaluator.VARIADIC_ALIGNMENT);
                mix(body, taken, body.scope.fetch("", taken, place.aligned(alignment)));
            });
        }
    }

    /** Every argument should count in the result. */
    private void mix(Body body, Type type, String value) {
        Scope scope = body.scope;
        Scope.Variable sum = scope.variables().getFirst();
        scope.assign(sum, scope.expressions.mixed(result, scope.read(sum), type, value));
    }

    private void end(Body body) {
        draft.effect(
                "ret " + result + " " + body.scope.read(body.scope.variables().getFirst()));
        body.end();
    }

    void writeCall(Scope caller) {
        caller.subject();
        int given = choose.oneIn(2) ? variadic.size() : choose.below(variadic.size() + 1);
        List<String> arguments = new ArrayList<>();
        arguments.add("i32 noundef "
                + (choose.oneIn(2) ? given : draft.intrinsic("umin", Type.I32, caller.masked(7), "" + given)));
        Stream.concat(fixed.stream(), variadic.stream().limit(given))
                .forEach(type -> arguments.add(type + " " + argument(caller, type)));
        StringBuilder signature = new StringBuilder(result + " (i32");
        fixed.forEach(type -> signature.append(", ").append(type));
        String target = choose.oneIn(4)
                ? draft.value("select i1 %s, ptr %s, ptr %2$s.twin".formatted(caller.condition(0), NAME))
                : NAME + choose.word(" .twin");
        caller.absorb(
                result,
                draft.value("call " + signature + ", ...) " + target + "(" + String.join(", ", arguments) + ")"));
    }

    private String argument(Scope caller, Type type) {
        if (!type.isAggregate()) {
            return caller.expressions.ofOrConstant(type, 0);
        }
        return draft.struct(type, field -> caller.expressions.of(field, 0));
    }
}
