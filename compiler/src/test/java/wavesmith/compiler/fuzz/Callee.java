package wavesmith.compiler.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import wavesmith.compiler.fuzz.Flow.Company;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Type;

/** Two random functions with one signature, so that a call can choose between them. One may call itself. */
final class Callee {
    private final Choices choose;
    private final Draft draft;
    private final String name;
    private final List<Type> results;
    private final List<Type> parameters;
    private final List<String> extensions;
    private final boolean takesObject;

    /** Writes the functions, which may call the earlier ones. */
    Callee(Choices choose, Draft draft, List<Callee> earlier, boolean usesMemory) {
        this.choose = choose;
        this.draft = draft;
        this.name = "@f" + earlier.size();
        this.results = choose.oneIn(4) ? List.of(choose.scalarType(), choose.scalarType()) : List.of(choose.type());
        this.parameters = Stream.generate(choose::type)
                .limit(1 + choose.below(choose.oneIn(4) ? 20 : 4))
                .toList();
        this.extensions = parameters.stream()
                .map(type -> type.isInteger() && type.bits() < 32 ? choose.word(" signext zeroext") : "")
                .toList();
        this.takesObject = usesMemory;
        new Body(earlier).write(name, choose.word("noinline noinline alwaysinline nounwind"));
        new Body(earlier).write(name + ".twin", "noinline");
    }

    private String resultType() {
        return results.size() == 1
                ? results.getFirst().toString()
                : results.stream().map(Type::toString).collect(Collectors.joining(", ", "{", "}"));
    }

    /** The accesses are null in a module without them. */
    void writeCall(Scope caller, Accesses accesses) {
        String target = choose.oneIn(3)
                ? draft.value("select i1 %s, ptr %s, ptr %2$s.twin".formatted(caller.condition(0), name))
                : name;
        writeCall(caller, accesses, target, caller.masked(1));
    }

    private void writeCall(Scope caller, Accesses accesses, String target, String depth) {
        List<String> values =
                parameters.stream().map(type -> caller.expressions.of(type, 0)).toList();
        String object = takesObject ? accesses.object().flat(draft).name() : "";
        String result = draft.value("call " + resultType() + " " + target + arguments(values, depth, object));
        for (int i = 0; i < results.size(); i++) {
            caller.absorb(
                    results.get(i),
                    results.size() == 1
                            ? result
                            : draft.value("extractvalue " + resultType() + " " + result + ", " + i));
        }
    }

    private String arguments(List<String> values, String depth, String object) {
        List<String> list = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            list.add(parameters.get(i) + " " + extensions.get(i) + " " + values.get(i));
        }
        return "(" + String.join(", ", list) + ", i32 " + depth + (takesObject ? ", ptr " + object : "") + ")";
    }

    private final class Body {
        private final List<Callee> earlier;
        private final Scope scope = new Scope(choose, draft);
        private Accesses accesses;

        Body(List<Callee> earlier) {
            this.earlier = earlier;
        }

        void write(String function, String attribute) {
            List<String> names = new ArrayList<>();
            parameters.forEach(_ -> names.add("%p" + names.size()));
            draft.line("define internal " + resultType() + " " + function + arguments(names, "%depth", "%object") + " "
                    + attribute + " {");
            draft.line("entry:");
            for (int i = 0; i < names.size(); i++) {
                scope.declare(parameters.get(i), false, names.get(i));
            }
            scope.declareReadable(Type.I32, false, draft.value("call i32 @llvm.amdgcn.workitem.id.x()"));
            Flow flow = new Flow(scope, _ -> writeStatement());
            if (takesObject) {
                Pointer object = new Pointer(AddressSpace.FLAT, "%object");
                List<Pointer> objects =
                        choose.oneIn(2) ? List.of(object) : List.of(object, RandomKernel.stackObject(scope, object));
                accesses = new Accesses(scope, objects, List.of(RandomKernel.TABLE), flow::counter);
            }
            flow.writeRegion(Company.UNKNOWN, choose.below(4));
            if (!attribute.equals("alwaysinline") && choose.oneIn(4)) {
                flow.writeGuarded(
                        draft.binary("icmp ne", Type.I32, "%depth", "0"),
                        () -> writeCall(scope, accesses, function, "0"));
            }
            flow.writeGraph(choose.below(3), this::writeReturn);
            writeReturn();
            draft.close("  ret " + resultType() + " zeroinitializer\n");
            draft.line("}");
            draft.keep();
        }

        private void writeStatement() {
            if (accesses != null && choose.oneIn(3)) {
                accesses.writeStatement();
            } else if (!earlier.isEmpty() && choose.oneIn(6)) {
                choose.among(earlier).writeCall(scope, accesses);
            } else {
                scope.writeAssignment();
            }
        }

        private void writeReturn() {
            String result = results.size() == 1 ? scope.expressions.of(results.getFirst(), 2) : "poison";
            for (int i = 0; results.size() > 1 && i < results.size(); i++) {
                Type type = results.get(i);
                result = draft.value("insertvalue %s %s, %s %s, %d"
                        .formatted(resultType(), result, type, scope.expressions.of(type, 1), i));
            }
            draft.effect("ret " + resultType() + " " + result);
        }
    }
}
