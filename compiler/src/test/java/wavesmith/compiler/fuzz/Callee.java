package wavesmith.compiler.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import wavesmith.compiler.fuzz.Flow.Company;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Type;

/** Two random functions with one signature, so that a call can choose between them. One may call itself. */
final class Callee {
    private final Choices choose;
    private final Draft draft;
    private final String name;
    private final String convention;
    private final Type result;
    private final List<Type> parameters;
    private final List<String> extensions;
    private final boolean takesObject;

    /** What the functions must know of the lanes that call them together. */
    private final Company company;

    /** Writes the functions, which may call the earlier ones. The last argument adds the module's other statements. */
    Callee(Choices choose, Draft draft, List<Callee> earlier, Consumer<Body> furnishing) {
        this.choose = choose;
        this.draft = draft;
        this.name = "@f" + earlier.size();
        this.convention = choose.perhaps("fastcc");
        this.result =
                choose.oneIn(4) ? Type.struct(List.of(choose.scalarType(), choose.scalarType()), false) : choose.type();
        this.parameters = Stream.generate(choose::type)
                .limit(1 + choose.below(choose.oneIn(4) ? 20 : 4))
                .toList();
        this.extensions = parameters.stream()
                .map(type -> type.isInteger() && type.bits() < 32 ? choose.word(" signext zeroext") : "")
                .toList();
        this.takesObject = choose.uses(Topic.MEMORY) && choose.mayUseGenericPointers();
        boolean isConvergent = (choose.uses(Topic.LANES) || choose.uses(Topic.WHOLE_WAVE)) && !choose.oneIn(3);
        this.company = isConvergent ? Company.SAME_WAY : Company.UNKNOWN;
        write(name, choose.word("noinline noinline alwaysinline nounwind"), earlier, furnishing);
        write(name + ".twin", "noinline", earlier, furnishing);
    }

    /** The accesses are null in a module without them. */
    void allowIn(Body caller, int weight, Accesses accesses) {
        Scope scope = caller.scope;
        caller.allow(weight, company, () -> {
            String target = choose.oneIn(3)
                    ? draft.value("select i1 %s, ptr %s, ptr %2$s.twin".formatted(scope.condition(0), name))
                    : name;
            writeCall(scope, accesses, target, scope.masked(1));
        });
    }

    private void writeCall(Scope caller, Accesses accesses, String target, String depth) {
        List<String> values =
                parameters.stream().map(type -> caller.expressions.of(type, 0)).toList();
        String object = takesObject ? accesses.object().flat(draft).name() : "";
        String call = "call " + convention + result + " " + target + arguments(values, depth, object);
        caller.absorb(result, draft.value(call + convergence()));
    }

    private String convergence() {
        return company == Company.UNKNOWN ? "" : " convergent";
    }

    private String arguments(List<String> values, String depth, String object) {
        List<String> list = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            list.add(parameters.get(i) + " " + extensions.get(i) + " " + values.get(i));
        }
        return "(" + String.join(", ", list) + ", i32 noundef range(i32 0, 2) " + depth
                + (takesObject ? ", ptr " + object : "") + ")";
    }

    private void write(String function, String attribute, List<Callee> earlier, Consumer<Body> furnishing) {
        List<String> names = new ArrayList<>();
        parameters.forEach(_ -> names.add("%p" + names.size()));
        String rest = arguments(names, "%depth", "%object") + " " + attribute + convergence();
        Body body = Body.define(choose, draft, convention + result, function, rest);
        Scope scope = body.scope;
        for (int i = 0; i < names.size(); i++) {
            scope.declare(parameters.get(i), false, names.get(i));
        }
        draft.keep();
        Accesses accesses = takesObject ? accesses(body) : null;
        earlier.forEach(callee -> callee.allowIn(body, 1, accesses));
        furnishing.accept(body);
        body.flow.writeRegion(company, choose.below(4));
        if (!attribute.equals("alwaysinline") && choose.oneIn(4)) {
            body.flow.writeGuarded(
                    draft.binary("icmp ne", Type.I32, "%depth", "0"), () -> writeCall(scope, accesses, function, "0"));
        }
        body.flow.writeGraph(choose.below(3), () -> body.writeReturn(result));
        body.end(result);
    }

    private Accesses accesses(Body body) {
        Pointer object = new Pointer(AddressSpace.FLAT, "%object");
        List<Pointer> objects =
                choose.oneIn(2) ? List.of(object) : List.of(object, RandomKernel.stackObject(body.scope, object));
        return new Accesses(body, objects, List.of(RandomKernel.TABLE));
    }
}
