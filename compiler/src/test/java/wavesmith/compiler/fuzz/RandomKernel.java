package wavesmith.compiler.fuzz;

import static wavesmith.compiler.fuzz.Layout.OWN;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import wavesmith.compiler.fuzz.Flow.Company;
import wavesmith.compiler.fuzz.Scope.Variable;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Target;

/** A random module with a kernel {@code fuzz} for one workgroup, which has exactly one right result. */
final class RandomKernel {
    static final Pointer INPUT = Pointer.global("%input");
    static final Pointer TABLE = new Pointer(AddressSpace.CONSTANT, "@table");

    /** The multiples of this seed give kernels that are all control flow, on few types. */
    static final int TANGLED = 7;

    static final Pointer IN = Pointer.global("%in");
    static final Pointer OUT = Pointer.global("%out");

    private final Choices choose;
    private final Draft draft = new Draft();
    private final Scope scope;
    private final Layout layout;
    private final boolean isTangled;
    private final boolean isCrowded;
    private final Target target;
    private final Dialect dialect;
    private final List<Type> parameters = new ArrayList<>();
    private final List<Callee> callees = new ArrayList<>();
    private final List<Type> recordTypes = new ArrayList<>();

    // Each of these is null in a module without its topic.
    private final MatrixProducts matrices;
    private final RecordCallee recordCallee;
    private final VariadicCallee variadicCallee;
    private final TailCalls tailCalls;
    private final Endings endings;
    private final ScalarDemands scalarDemands;
    private final RestrictedAccesses restricted;

    private int traces;

    /** The target has the wave size that the kernel is to run with. */
    RandomKernel(long seed, Target target) {
        this.target = target;
        choose = new Choices(seed);
        scope = new Scope(choose, draft);
        isTangled = seed % TANGLED == 0;
        isCrowded = choose.oneIn(isTangled ? 20 : 5);
        choose.chooseTopics(target, isTangled ? 3 : 1);
        dialect = Dialect.random(choose);
        boolean multiplies =
                choose.uses(Topic.MATRICES) && !MatrixShape.of(target).isEmpty();
        layout = new Layout(
                multiplies ? target.waveSize() : choose.among(List.of(7, 24, 40, 64, 70)),
                isCrowded ? 16 + choose.below(36) : 4 + choose.below(10),
                multiplies ? 1 + choose.below(choose.oneIn(3) ? 12 : 3) : 0,
                choose.uses(Topic.ARRAYS) ? 1 + choose.below(5) : 0);
        Stream.generate(() -> choose.oneIn(3) ? choose.floatType() : Type.integer(8 << choose.below(4)))
                .limit(choose.below(4))
                .forEach(parameters::add);
        writeGlobals();
        matrices = multiplies ? new MatrixProducts(scope, target, layout) : null;
        if (choose.uses(Topic.RECORDS) || choose.uses(Topic.VARIABLE_ARRAYS)) {
            for (int i = choose.below(2); i >= 0; i--) {
                recordTypes.add(Records.randomType(choose, recordTypes));
            }
            parameters.add(recordTypes.getLast());
        }
        recordCallee = !recordTypes.isEmpty() && choose.oneIn(2) ? new RecordCallee(choose, draft, recordTypes) : null;
        variadicCallee = choose.uses(Topic.VARIADIC_CALLS) ? new VariadicCallee(choose, draft) : null;
        tailCalls = choose.uses(Topic.TAIL_CALLS) ? new TailCalls(choose, draft) : null;
        scalarDemands = choose.uses(Topic.SCALAR_DEMANDS) ? new ScalarDemands(choose, draft) : null;
        restricted = choose.uses(Topic.ARRAYS) ? new RestrictedAccesses(choose, draft) : null;
        endings = choose.uses(Topic.ENDINGS) ? new Endings(choose, draft, target.waveSize()) : null;
        for (int i = choose.uses(Topic.CALLS) ? 1 + choose.below(2) : 0; i > 0; i--) {
            callees.add(
                    new Callee(choose, draft, List.copyOf(callees), body -> furnish(body, choose.constant(Type.I32))));
        }
        writeKernel();
    }

    Draft draft() {
        return draft;
    }

    /** The module for a text of the draft. */
    String module(String text) {
        return dialect.spell(text);
    }

    Dialect dialect() {
        return dialect;
    }

    Layout layout() {
        return layout;
    }

    /** The kernel's variables. Each is read from, and written to, the slot of a row that its position gives. */
    List<Variable> variables() {
        return scope.variables();
    }

    /** The types of the arguments that follow the two buffers and an i32 of random bits. A struct comes last, by reference. */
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

    private void writeGlobals() {
        draft.line("@lds = internal addrspace(3) global [" + layout.items() * OWN + " x i8] poison, align 16");
        draft.line("@cells = internal addrspace(3) global [" + Layout.SLOT + " x i8] poison, align 16");
        draft.line("@table = internal addrspace(4) constant [" + OWN + " x i8] c\""
                + HexFormat.of().withPrefix("\\").formatHex(choose.bytes(OWN)) + "\", align 16");
        TypedArrays.writeGlobals(choose, draft, layout);
        draft.line("!0 = !{}");
    }

    /** Adds the statements that kernels and callees share. The uniform value is an i32 that all lanes have. */
    private void furnish(Body body, String uniform) {
        Scope own = body.scope;
        if (!recordTypes.isEmpty()) {
            Records records = new Records(body, recordTypes);
            if (own == scope) {
                records.receive(
                        new Pointer(AddressSpace.CONSTANT, "%p" + (parameters.size() - 1)), parameters.getLast());
            }
            if (recordCallee != null) {
                recordCallee.allowIn(body, records);
            }
        }
        if (choose.uses(Topic.LANES)) {
            LaneOperations lanes = new LaneOperations(own, layout.items(), target.waveSize());
            body.allow(5, Company.SAME_WAY, company -> lanes.writeStatement(company == Company.WORKGROUP));
        }
        if (choose.uses(Topic.WHOLE_WAVE)) {
            body.allow(4, Company.SAME_WAY, new WholeWave(own, target, uniform)::writeStatement);
        }
        if (choose.uses(Topic.INLINE_ASSEMBLY)) {
            body.allow(3, Company.UNKNOWN, () -> AssemblyStatement.writeAny(own, uniform));
        }
        if (choose.uses(Topic.RARE_OPERATIONS)) {
            body.allow(4, Company.UNKNOWN, new RareOperations(own)::writeStatement);
        }
        if (scalarDemands != null) {
            body.allow(3, Company.UNKNOWN, () -> scalarDemands.writeStatement(own));
        }
        if (variadicCallee != null) {
            body.allow(3, Company.UNKNOWN, () -> variadicCallee.writeCall(own));
        }
        if (endings != null) {
            body.allow(1, Company.UNKNOWN, () -> endings.write(body.flow, never()));
        }
    }

    private void furnishKernel(Body body, Cooperation cooperation, Accesses accesses) {
        furnish(body, "%bits");
        callees.forEach(callee -> callee.allowIn(body, 2 / callees.size(), accesses));
        if (accesses != null) {
            body.allow(1, Company.WORKGROUP, cooperation::writeExchange);
        }
        if (choose.uses(Topic.SHARED_CELLS)) {
            body.allow(2, Company.UNKNOWN, cooperation::writeSharedUpdate);
        }
        if (matrices != null) {
            matrices.declareAccumulators();
            body.flow.favourUniformity();
            body.allow(12, Company.WORKGROUP, matrices::writeProducts);
            body.allow(3, Company.UNKNOWN, matrices::writeUpdate);
        }
        if (tailCalls != null) {
            tailCalls.allowIn(body);
        }
        if (endings != null) {
            body.allow(2, Company.WORKGROUP, () -> endings.writeTaken(body.flow));
        }
        if (choose.oneIn(8)) {
            String trap = choose.oneIn(2) ? "  call void @llvm.trap()\n" : "";
            body.allow(1, Company.UNKNOWN, () -> body.flow.writeDeadEnd(never(), trap + "  unreachable"));
        }
        // Otherwise most values would be overwritten before anything saw them.
        int statementsPerTrace = choose.among(List.of(2, 4, 100));
        body.afterEachStatement(() -> {
            if (choose.oneIn(statementsPerTrace)) {
                draft.close("");
                writeOut(scope.lastChanged(), Layout.trace(traces++));
            }
        });
    }

    /** A condition that is false, though no compiler can tell. */
    private String never() {
        return draft.binary("icmp eq", Type.I32, "%item", "" + layout.items());
    }

    private void writeKernel() {
        Body body = writeHead();
        writeVariables();
        boolean usesMemory = choose.uses(Topic.MEMORY);
        Pointer lds = new Pointer(AddressSpace.LDS, "@lds").row(draft, OWN, "%item");
        Pointer stack = usesMemory ? stackObject(scope, IN) : null;
        Accesses accesses = null;
        if (usesMemory) {
            copy(draft, lds, INPUT, OWN);
            accesses = new Accesses(
                    body,
                    List.of(OUT, lds, stack),
                    List.of(INPUT, IN, choose.oneIn(4) ? stackObject(scope, TABLE) : TABLE));
        }
        draft.keep();
        TypedArrays arrays = restricted != null ? new TypedArrays(scope, layout) : null;
        if (arrays != null) {
            new ArrayLoops(body, arrays, restricted).allowIn(body);
        }
        Cooperation cooperation = new Cooperation(scope, layout);
        furnishKernel(body, cooperation, accesses);
        writeWork(body.flow, cooperation);
        if (matrices != null) {
            matrices.writeOut(OUT);
        }
        if (arrays != null) {
            arrays.writeOut();
        }
        scope.put(
                "",
                Type.I32,
                scope.digested(Type.I32, "0"),
                OUT.plus(draft, Layout.DIGEST).aligned(16));
        draft.close("");
        for (int i = 0; i < layout.variables(); i++) {
            if (endings != null && i == layout.variables() / 2) {
                endings.writeTaken(body.flow);
            }
            writeOut(variables().get(i), Layout.variable(i));
            draft.close("");
        }
        if (usesMemory) {
            copy(draft, OUT.plus(draft, Layout.LDS_COPY), lds, OWN);
            draft.close("");
            copy(draft, OUT.plus(draft, Layout.STACK_COPY), stack, OWN);
            draft.close("");
        }
        if (endings != null && choose.oneIn(2)) {
            // Nothing is left to do, so it does not matter which lanes the others take with them.
            endings.write(body.flow, scope.condition(1));
        }
        draft.effect("ret void");
        body.end();
    }

    private void writeWork(Flow flow, Cooperation cooperation) {
        boolean sharesCells = choose.uses(Topic.SHARED_CELLS);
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
        } else if (endings == null && choose.oneIn(4)) {
            flow.writeGraph(2 + choose.below(4), () -> draft.effect("ret void"));
        }
    }

    private Body writeHead() {
        List<String> list = new ArrayList<>();
        String aliasing = choose.perhaps("noalias");
        String passing = choose.oneIn(4) ? "inreg " : "";
        list.add(INPUT.type() + " " + aliasing + passing + INPUT.name());
        list.add(INPUT.type() + " " + aliasing + passing + "%output");
        list.add("i32 " + passing + "%bits");
        for (Type type : parameters) {
            String manner = type.isAggregate()
                    ? "ptr addrspace(4) noundef readonly byref(" + type + ") align " + type.alignment() + " "
                    : type + " " + passing;
            list.add(manner + "%p" + (list.size() - 3));
        }
        String head = list.stream()
                .collect(Collectors.joining(
                        ", ", "define amdgpu_kernel void @fuzz(", ") \"amdgpu-flat-work-group-size\"=\"1,128\""));
        draft.keep();
        draft.line(head + (isCrowded || choose.oneIn(matrices != null ? 2 : 8) ? budget() : "") + " {");
        draft.close(head + " {\n");
        Body body = new Body(scope, "@fuzz");
        draft.effect("%in = getelementptr [" + layout.row() + " x i8], " + INPUT + ", i32 %item");
        draft.effect("%out = getelementptr [" + layout.row() + " x i8], ptr addrspace(1) %output, i32 %item");
        return body;
    }

    /** A call needs the registers that the convention names. */
    private String budget() {
        boolean calls = !callees.isEmpty()
                || Stream.of(recordCallee, variadicCallee, tailCalls, endings, scalarDemands, restricted)
                        .anyMatch(Objects::nonNull);
        String vectors = matrices != null
                ? "" + (matrices.leastRegisters() + 16 * choose.below(3))
                : choose.word(calls ? "48 64" : "24 32 48 64");
        String scalars = choose.word(calls ? "56 64" : "32 40 56");
        return " \"amdgpu-num-vgpr\"=\"" + vectors + "\" \"amdgpu-num-sgpr\"=\"" + scalars + "\"";
    }

    private void writeVariables() {
        for (int i = 0; i < parameters.size(); i++) {
            if (!parameters.get(i).isAggregate()) {
                scope.declareReadable(parameters.get(i), true, "%p" + i);
            }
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
}
