package wavesmith.compiler.fuzz;

import static wavesmith.compiler.fuzz.Layout.OWN;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import wavesmith.compiler.fuzz.Flow.Company;
import wavesmith.compiler.fuzz.Scope.Variable;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Type;

/**
 * A random module with a kernel {@code fuzz} for one workgroup, which has exactly one right result. Each kernel leaves out
 * some features, so that the others come thick enough to meet (Groce et al., "Swarm Testing", ISSTA 2012).
 */
final class RandomKernel {
    static final Pointer TABLE = new Pointer(AddressSpace.CONSTANT, "@table");

    /** The multiples of this seed give kernels that are all control flow, on few types. */
    static final int TANGLED = 7;

    private static final Pointer INPUT = Pointer.global("%input");
    private static final Pointer IN = Pointer.global("%in");
    private static final Pointer OUT = Pointer.global("%out");

    private final Choices choose;
    private final Draft draft = new Draft();
    private final Scope scope;
    private final Layout layout;
    private final boolean isTangled;
    private final boolean isCrowded;
    private final boolean usesMemory;
    private final boolean usesLanes;
    private final boolean sharesCells;
    private final boolean hasPhis;
    private final int statementsPerTrace;
    private final List<Type> parameters;
    private final List<Callee> callees = new ArrayList<>();
    private final Cooperation cooperation;
    private Flow flow;
    private Accesses accesses;
    private int traces;

    RandomKernel(long seed, int waveSize) {
        choose = new Choices(seed);
        scope = new Scope(choose, draft);
        isTangled = seed % TANGLED == 0;
        isCrowded = choose.oneIn(isTangled ? 20 : 5);
        usesMemory = choose.oneIn(2);
        usesLanes = choose.oneIn(3);
        sharesCells = choose.oneIn(6);
        hasPhis = choose.below(5) < 3;
        statementsPerTrace = choose.among(List.of(2, 4, 100));
        layout = new Layout(
                choose.among(List.of(7, 24, 40, 64, 70)), isCrowded ? 16 + choose.below(36) : 4 + choose.below(10));
        parameters = Stream.generate(() -> choose.oneIn(3) ? choose.floatType() : Type.integer(8 << choose.below(4)))
                .limit(choose.below(4))
                .toList();
        cooperation = new Cooperation(scope, layout, waveSize);
        draft.line("@lds = internal addrspace(3) global [" + layout.items() * OWN + " x i8] poison, align 16");
        draft.line("@cells = internal addrspace(3) global [" + Layout.SLOT + " x i8] poison, align 16");
        draft.line("@table = internal addrspace(4) constant [" + OWN + " x i8] c\""
                + HexFormat.of().withPrefix("\\").formatHex(choose.bytes(OWN)) + "\", align 16");
        draft.line("!0 = !{}");
        for (int i = choose.oneIn(isTangled ? 20 : 4) ? 1 + choose.below(2) : 0; i > 0; i--) {
            callees.add(new Callee(choose, draft, List.copyOf(callees), usesMemory));
        }
        writeKernel();
    }

    Draft draft() {
        return draft;
    }

    /** The module for a text of the draft. */
    String module(String text) {
        return hasPhis ? SsaForm.of(text) : text;
    }

    Layout layout() {
        return layout;
    }

    /** The kernel's variables. Each is read from, and written to, the slot of a row that its position gives. */
    List<Variable> variables() {
        return scope.variables();
    }

    /** The types of the arguments that follow the two buffers and an i32 of random bits. */
    List<Type> parameters() {
        return parameters;
    }

    static void copy(Draft draft, Pointer to, Pointer from, int bytes) {
        draft.effect("call void @llvm.memcpy(" + to.promising(16) + ", " + from.promising(16) + ", i32 " + bytes
                + ", i1 false)");
    }

    /** A new object that starts as a copy of another. */
    static Pointer stackObject(Scope scope, Pointer original) {
        String more = scope.choose.oneIn(8) ? ", i32 " + scope.draft.binary("add", Type.I32, scope.masked(1), "1") : "";
        String name = scope.draft.value("alloca [" + OWN + " x i8]" + more + ", align 16, addrspace(5)");
        Pointer object = new Pointer(AddressSpace.PRIVATE, name);
        copy(scope.draft, object, original, OWN);
        return object;
    }

    private void writeKernel() {
        writeHead();
        writeVariables();
        flow = new Flow(scope, this::writeStatement);
        Pointer lds = new Pointer(AddressSpace.LDS, "@lds").row(draft, OWN, "%item");
        Pointer stack = usesMemory ? stackObject(scope, IN) : null;
        if (usesMemory) {
            copy(draft, lds, INPUT, OWN);
            accesses = new Accesses(
                    scope,
                    List.of(OUT, lds, stack),
                    List.of(INPUT, IN, choose.oneIn(4) ? stackObject(scope, TABLE) : TABLE),
                    flow::counter);
        }
        draft.keep();
        if (sharesCells) {
            cooperation.openCells();
        }
        if (!isTangled) {
            flow.writeRegion(Company.WORKGROUP, 4 + choose.below(choose.oneIn(2) ? 10 : 28));
        } else if (choose.oneIn(2)) {
            flow.writeGraph(4 + choose.below(12), null);
        } else {
            flow.writeTangle(2 + choose.below(9));
        }
        if (sharesCells) {
            cooperation.closeCells();
        } else if (choose.oneIn(4)) {
            flow.writeGraph(2 + choose.below(4), () -> draft.effect("ret void"));
        }
        for (int i = 0; i < layout.variables(); i++) {
            writeOut(variables().get(i), Layout.variable(i));
            draft.close("");
        }
        if (usesMemory) {
            copy(draft, OUT.plus(draft, Layout.LDS_COPY), lds, OWN);
            draft.close("");
            copy(draft, OUT.plus(draft, Layout.STACK_COPY), stack, OWN);
            draft.close("");
        }
        draft.line("  ret void\n}");
        draft.keep();
    }

    private void writeHead() {
        List<String> list = new ArrayList<>();
        String aliasing = choose.perhaps("noalias");
        String passing = choose.oneIn(4) ? "inreg " : "";
        list.add(INPUT.type() + " " + aliasing + passing + INPUT.name());
        list.add(INPUT.type() + " " + aliasing + passing + "%output");
        list.add("i32 " + passing + "%bits");
        parameters.forEach(type -> list.add(type + " " + passing + "%p" + (list.size() - 3)));
        String head = list.stream()
                .collect(Collectors.joining(
                        ", ", "define amdgpu_kernel void @fuzz(", ") \"amdgpu-flat-work-group-size\"=\"1,128\""));
        draft.keep();
        draft.line(head + (isCrowded || choose.oneIn(8) ? budget() : "") + " {");
        draft.close(head + " {\n");
        draft.line("entry:");
        draft.effect("%item = call i32 @llvm.amdgcn.workitem.id.x()");
        draft.effect("%in = getelementptr [" + layout.row() + " x i8], " + INPUT + ", i32 %item");
        draft.effect("%out = getelementptr [" + layout.row() + " x i8], ptr addrspace(1) %output, i32 %item");
    }

    /** A call needs the registers that the convention names. */
    private String budget() {
        String vectors = choose.word(callees.isEmpty() ? "24 32 48 64" : "48 64");
        String scalars = choose.word(callees.isEmpty() ? "32 40 56" : "56 64");
        return " \"amdgpu-num-vgpr\"=\"" + vectors + "\" \"amdgpu-num-sgpr\"=\"" + scalars + "\"";
    }

    private void writeVariables() {
        scope.declareReadable(Type.I32, false, "%item");
        for (int i = 0; i < parameters.size(); i++) {
            scope.declareReadable(parameters.get(i), true, "%p" + i);
        }
        List<Type> palette = Stream.concat(
                        Stream.of(Type.I32, Type.I1),
                        Stream.generate(choose::type).limit(isTangled ? 0 : 1 + choose.below(4)))
                .toList();
        int variablesPerConstant = choose.among(List.of(2, 10, 10));
        int uniformEighths = choose.among(List.of(1, 3, 3, 6));
        for (int i = 0; i < layout.variables(); i++) {
            Variable variable =
                    scope.declare(choose.among(palette), choose.below(8) < uniformEighths, "zeroinitializer");
            draft.keep();
            Pointer slot = (variable.isUniform() ? INPUT : IN).plus(draft, Layout.variable(i));
            scope.assign(
                    variable,
                    choose.oneIn(variablesPerConstant)
                            ? choose.constant(variable.type())
                            : scope.fetch("", variable.type(), slot.aligned(16)));
            draft.close("");
        }
    }

    private void writeOut(Variable variable, int offset) {
        scope.put(
                "",
                variable.type(),
                scope.read(variable),
                OUT.plus(draft, offset).aligned(16));
    }

    private void writeStatement(Company company) {
        int kind = choose.below(16);
        if (kind < 5 && usesMemory) {
            accesses.writeStatement();
        } else if (kind == 5 && usesMemory && company == Company.WORKGROUP) {
            cooperation.writeExchange();
        } else if ((kind == 6 || kind == 7) && !callees.isEmpty()) {
            choose.among(callees).writeCall(scope, accesses);
        } else if ((kind == 8 || kind == 9) && sharesCells) {
            cooperation.writeSharedUpdate();
        } else if (kind == 10 && choose.oneIn(8)) {
            flow.writeDeadEnd(draft.binary("icmp eq", Type.I32, "%item", "" + layout.items()));
        } else if (kind >= 11 && usesLanes && company != Company.UNKNOWN) {
            cooperation.writeLaneOperation(company == Company.WORKGROUP);
        } else {
            scope.writeAssignment();
        }
        // Otherwise most values would be overwritten before anything saw them.
        if (choose.oneIn(statementsPerTrace)) {
            draft.close("");
            writeOut(scope.lastChanged(), Layout.trace(traces++));
        }
    }
}
