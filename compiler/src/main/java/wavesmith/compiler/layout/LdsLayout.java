package wavesmith.compiler.layout;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import wavesmith.compiler.analysis.CallGraph;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variable;

/**
 * Gives every LDS variable a constant address. One that a callable function uses has the same address in all kernels
 * that reach it, so no table is needed; it overlaps only variables that no kernel needs together with it. Each kernel's
 * own variables fill the gaps. What the input has laid out already stays where it is.
 */
public final class LdsLayout {
    /** Among more variables than this, no gaps are looked for. */
    private static final int MAX_SEARCHED = 200;

    private final List<KernelLds> layouts = new ArrayList<>();
    private final Map<Variable, Long> sharedAddresses = new HashMap<>();
    private final List<SharedLds> groups = new ArrayList<>();

    private LdsLayout() {}

    public static void run(Program program) {
        Map<String, Variable> placed = new HashMap<>();
        for (Variable variable : program.variables()) {
            if (variable.hasAbsoluteAddress()) {
                placed.put(variable.name(), variable);
            }
        }
        LdsLayout pass = new LdsLayout();
        Set<Function> users = pass.survey(program, placed);
        pass.placeShared();
        pass.layouts.forEach(LdsLayout::placeOwn);
        pass.placeDynamic();
        for (KernelLds layout : pass.layouts) {
            substitute(layout.kernel, layout.map.addresses);
        }
        for (Function function : users) {
            substitute(function, pass.sharedAddresses);
        }
        program.variables().removeIf(variable -> variable.addressSpace() == AddressSpace.LDS);
        if (!placed.isEmpty()) {
            program.variables().forEach(Variable::resolveAbsoluteAddresses);
        }
    }

    /** Finds the variables that each kernel can reach, and gives the callable functions that use LDS. */
    private Set<Function> survey(Program program, Map<String, Variable> placed) {
        LdsTables tables = new LdsTables(program);
        List<Function> kernels = new ArrayList<>();
        Map<Function, Set<Variable>> named = new LinkedHashMap<>();
        Map<Function, Set<Variable>> loaded = new LinkedHashMap<>();
        for (Function function : program.definitions()) {
            if (function.isKernel()) {
                kernels.add(function);
                continue;
            }
            askKernelForStaticSize(function);
            Set<Variable> variables = LdsVariables.variablesOf(function);
            Set<Variable> inTables = tables.reachedBy(function);
            if (!variables.isEmpty() || !inTables.isEmpty()) {
                named.put(function, variables);
                loaded.put(function, inTables);
            }
        }
        CallGraph calls = named.isEmpty() ? null : new CallGraph(program);
        CalleeVariables shared = new CalleeVariables(named, calls);
        CalleeVariables sharedInTables = new CalleeVariables(loaded, calls);
        IdentityHashMap<List<Variable>, SharedLds> groupsByList = new IdentityHashMap<>();
        for (Function kernel : kernels) {
            SharedLds group = groupsByList.computeIfAbsent(shared.of(kernel), this::newGroup);
            List<Variable> inTables = new ArrayList<>(tables.reachedBy(kernel));
            inTables.addAll(sharedInTables.of(kernel));
            layouts.add(new KernelLds(kernel, group, inTables, placed.get(LdsSettings.dynamicStart(kernel))));
        }
        if (calls != null && program.isRelocatable()) {
            List<Function> unplaced = new ArrayList<>(named.keySet());
            unplaced.removeIf(
                    function -> LdsVariables.variablesOf(function).stream().allMatch(Variable::hasAbsoluteAddress));
            ExportedLds.protect(program, calls, unplaced);
        }
        return named.keySet();
    }

    private SharedLds newGroup(List<Variable> variables) {
        groups.add(new SharedLds(variables));
        return groups.getLast();
    }

    private static void placeOwn(KernelLds layout) {
        for (Variable variable : inOrder(layout.own)) {
            Long address = layout.shared.map.addresses.get(variable);
            layout.map.put(
                    variable, address != null ? address : firstGap(variable, List.of(layout.shared.map, layout.map)));
        }
    }

    /** In a callable function, the size of the static LDS is the address at which its kernels' dynamic LDS starts. */
    private static void askKernelForStaticSize(Function function) {
        for (Node call : staticSizes(function)) {
            Builder builder = new Builder(function);
            builder.before(call);
            Node end = function.global(Type.pointer(AddressSpace.LDS), LdsVariables.unnamed(function, 0), 0);
            call.replaceWith(builder.add(Op.PTRTOINT, call.type(), 0, end));
        }
    }

    private static List<Node> staticSizes(Function function) {
        List<Node> calls = function.find(Op.INTRINSIC);
        calls.removeIf(call -> !call.intrinsic().equals("amdgcn.groupstaticsize"));
        return calls;
    }

    /** Raised to what the widest access to the variable needs. */
    static int alignment(Variable variable) {
        if (variable.hasAbsoluteAddress()) {
            // Dynamic LDS may move, though only by a multiple of its own alignment.
            return KnownBits.alignment(
                    variable.absoluteAddress() | (LdsVariables.isDynamic(variable) ? variable.alignment() : 16));
        }
        long size = variable.type().size();
        return Math.max(variable.alignment(), size > 8 ? 16 : size > 4 ? 8 : size > 2 ? 4 : (int) Math.max(1, size));
    }

    /** The static variables that have no address yet, the most aligned first. */
    private static List<Variable> inOrder(Set<Variable> variables) {
        List<Variable> order = new ArrayList<>(variables);
        if (!order.isEmpty()) {
            order.removeIf(variable -> LdsVariables.isDynamic(variable) || variable.hasAbsoluteAddress());
            order.sort(LdsLayout::compareForPacking);
        }
        return order;
    }

    private void placeShared() {
        Map<Variable, List<SharedLds>> users = new LinkedHashMap<>();
        for (SharedLds group : groups) {
            for (Variable variable : group.variables) {
                users.computeIfAbsent(variable, _ -> new ArrayList<>()).add(group);
            }
        }
        for (Variable variable : inOrder(users.keySet())) {
            List<SharedLds> sharers = Objects.requireNonNull(users.get(variable));
            List<LdsMap> obstacles = new ArrayList<>();
            sharers.forEach(group -> obstacles.addAll(group.obstacles));
            long address = firstGap(variable, obstacles);
            sharedAddresses.put(variable, address);
            sharers.forEach(group -> group.map.put(variable, address));
        }
    }

    /** The most aligned come first, and among them those that leave the next one aligned. */
    private static int compareForPacking(Variable first, Variable second) {
        int alignment = alignment(first);
        return alignment != alignment(second)
                ? Integer.compare(alignment(second), alignment)
                : Boolean.compare(
                        first.type().size() % alignment != 0, second.type().size() % alignment != 0);
    }

    /** The lowest address at which a variable is clear of all others in these maps. */
    private static long firstGap(Variable variable, List<LdsMap> maps) {
        long count = 0;
        long highest = 0;
        for (LdsMap map : maps) {
            count += map.addresses.size();
            highest = Math.max(highest, map.end);
        }
        if (count >= MAX_SEARCHED) {
            return Type.alignUp(highest, alignment(variable));
        }
        List<Map.Entry<Variable, Long>> taken = new ArrayList<>();
        maps.forEach(map -> taken.addAll(map.addresses.entrySet()));
        taken.sort((a, b) -> Long.compare(a.getValue(), b.getValue()));
        long address = 0;
        for (Map.Entry<Variable, Long> other : taken) {
            if (address + variable.type().size() > other.getValue()) {
                long end = other.getValue() + other.getKey().type().size();
                address = Math.max(address, Type.alignUp(end, alignment(variable)));
            }
        }
        return address;
    }

    /** The kernels whose callees use dynamic LDS agree on where it starts. */
    private void placeDynamic() {
        long commonStart = 0;
        int commonAlignment = 1;
        for (KernelLds layout : layouts) {
            if (layout.shared.dynamicAlignment > 0) {
                commonStart = Math.max(commonStart, layout.end());
                commonAlignment = Math.max(
                        commonAlignment,
                        Math.max(layout.shared.dynamicAlignment, LdsVariables.dynamicAlignment(layout.own)));
            }
        }
        for (KernelLds layout : layouts) {
            boolean isCommon = layout.shared.dynamicAlignment > 0;
            int alignment = isCommon ? commonAlignment : LdsVariables.dynamicAlignment(layout.own);
            long start = Type.alignUp(isCommon ? commonStart : layout.end(), Math.max(1, alignment));
            layout.startDynamicAt(start);
            layout.kernel.resources().setLds(Math.clamp(start, 0, Integer.MAX_VALUE), alignment > 0);
        }
        for (SharedLds group : groups) {
            for (Variable variable : group.variables) {
                sharedAddresses.putIfAbsent(variable, Type.alignUp(commonStart, commonAlignment));
            }
        }
    }

    /** A variable without an address belongs to a function that no kernel reaches, which therefore never runs. */
    private static void substitute(Function function, Map<Variable, Long> addresses) {
        for (Node global : function.globals()) {
            if (global.detail() instanceof Variable variable && variable.addressSpace() == AddressSpace.LDS) {
                long address = variable.hasAbsoluteAddress()
                        ? variable.absoluteAddress()
                        : addresses.getOrDefault(variable, 0L);
                global.replaceWith(function.constant(global.type(), address + global.immediate()));
            }
        }
        for (Node call : staticSizes(function)) {
            call.replaceWith(function.constant(call.type(), function.resources().ldsBytes()));
        }
    }
}
