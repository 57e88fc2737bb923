package wavesmith.compiler.layout;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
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
    private static final int MAX_SEARCHED = 100;

    private final List<KernelLds> layouts = new ArrayList<>();
    private final Map<Variable, Long> sharedAddresses = new HashMap<>();
    private final LdsTables tables;

    private LdsLayout(Program program) {
        tables = new LdsTables(program);
    }

    public static void run(Program program) {
        LdsLayout pass = new LdsLayout(program);
        Map<String, Variable> placed = new HashMap<>();
        for (Variable variable : program.variables()) {
            if (variable.hasAbsoluteAddress()) {
                placed.put(variable.name(), variable);
            }
        }
        List<Function> callables = new ArrayList<>();
        for (Function function : program.definitions()) {
            if (function.isKernel()) {
                pass.layouts.add(new KernelLds(function, placed.get(LdsSettings.dynamicStart(function))));
                pass.layouts.getLast().addTables(pass.tables, function);
            } else {
                askKernelForStaticSize(function);
                callables.add(function);
            }
        }
        callables.removeIf(function -> LdsVariables.variablesOf(function).isEmpty()
                && pass.tables.reachedBy(function).isEmpty());
        if (!callables.isEmpty()) {
            pass.share(program, callables);
        }
        pass.layouts.forEach(KernelLds::putPlaced);
        pass.placeShared();
        pass.layouts.forEach(LdsLayout::placeOwn);
        pass.placeDynamic();
        for (KernelLds layout : pass.layouts) {
            substitute(layout.kernel, layout.addresses);
        }
        for (Function function : callables) {
            substitute(function, pass.sharedAddresses);
        }
        program.variables().removeIf(variable -> variable.addressSpace() == AddressSpace.LDS);
        if (!placed.isEmpty()) {
            program.variables().forEach(Variable::resolveAbsoluteAddresses);
        }
    }

    /** Finds the variables that each kernel shares with the callable functions that use LDS. */
    private void share(Program program, List<Function> users) {
        CallGraph calls = new CallGraph(program);
        for (KernelLds layout : layouts) {
            for (Function callee : calls.reachableFrom(layout.kernel)) {
                layout.shared.addAll(LdsVariables.variablesOf(callee));
                layout.addTables(tables, callee);
            }
        }
        if (program.isRelocatable()) {
            List<Function> unplaced = new ArrayList<>(users);
            unplaced.removeIf(
                    function -> LdsVariables.variablesOf(function).stream().allMatch(Variable::hasAbsoluteAddress));
            ExportedLds.protect(program, calls, unplaced);
        }
    }

    private static void placeOwn(KernelLds layout) {
        for (Variable variable : inOrder(layout.own)) {
            if (!layout.addresses.containsKey(variable)) {
                long address = layout.addresses.size() < MAX_SEARCHED
                        ? firstGap(variable, List.of(layout))
                        : Type.alignUp(layout.end, alignment(variable));
                layout.put(variable, address);
            }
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
        Set<Variable> shared = new LinkedHashSet<>();
        for (KernelLds layout : layouts) {
            shared.addAll(layout.shared);
        }
        for (Variable variable : inOrder(shared)) {
            List<KernelLds> users = new ArrayList<>(layouts);
            users.removeIf(layout -> !layout.shared.contains(variable));
            long address = firstGap(variable, users);
            sharedAddresses.put(variable, address);
            for (KernelLds layout : users) {
                layout.put(variable, address);
            }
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

    /** The lowest address at which a variable is clear of all others in these layouts. */
    private static long firstGap(Variable variable, List<KernelLds> users) {
        List<Map.Entry<Variable, Long>> taken = new ArrayList<>();
        for (KernelLds layout : users) {
            taken.addAll(layout.addresses.entrySet());
        }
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
            if (dynamicAlignment(layout.shared) > 0) {
                commonStart = Math.max(commonStart, layout.end);
                commonAlignment = Math.max(
                        commonAlignment, Math.max(dynamicAlignment(layout.shared), dynamicAlignment(layout.own)));
            }
        }
        for (KernelLds layout : layouts) {
            boolean isCommon = dynamicAlignment(layout.shared) > 0;
            int alignment = isCommon ? commonAlignment : dynamicAlignment(layout.own);
            long start = Type.alignUp(isCommon ? commonStart : layout.end, Math.max(1, alignment));
            layout.startDynamicAt(start);
            for (Variable variable : layout.shared) {
                sharedAddresses.putIfAbsent(variable, start);
            }
            layout.kernel.resources().setLds(Math.clamp(start, 0, Integer.MAX_VALUE), alignment > 0);
        }
    }

    /** 0 if none is dynamic. */
    private static int dynamicAlignment(Set<Variable> variables) {
        int alignment = 0;
        for (Variable variable : variables) {
            alignment = LdsVariables.isDynamic(variable) ? Math.max(alignment, variable.alignment()) : alignment;
        }
        return alignment;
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
