package wavesmith.compiler.prepare;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Refusal;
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

    /** The addresses of the variables that one kernel can reach. */
    private static final class Layout {
        final Function kernel;
        final Set<Variable> own;
        final Set<Variable> shared = new LinkedHashSet<>();
        final Map<Variable, Long> addresses = new LinkedHashMap<>();

        /** Stands for the start of the dynamic LDS in a table, and moves on if variables are added before it. */
        final @Nullable Variable dynamicStart;

        long end;

        Layout(Function kernel, @Nullable Variable dynamicStart) {
            this.kernel = kernel;
            this.own = variablesOf(kernel);
            this.dynamicStart = dynamicStart;
            Integer size = LdsSettings.size(kernel);
            if (size != null && size > 0) {
                put(unnamed(kernel, size), 0);
            }
            if (dynamicStart != null) {
                own.add(dynamicStart);
            }
            addTables(kernel);
            kernel.resources().setLdsKernelId(Objects.requireNonNullElse(LdsSettings.kernelId(kernel), 0));
        }

        /** A kernel that does not state its size may use any row of a table. */
        void addTables(Function function) {
            if (LdsSettings.size(kernel) == null) {
                own.addAll(tabulatedBy(function));
            }
        }

        void putPlaced() {
            for (Set<Variable> variables : List.of(own, shared)) {
                for (Variable variable : variables) {
                    if (variable.hasAbsoluteAddress()) {
                        put(variable, variable.absoluteAddress());
                    }
                }
            }
        }

        void startDynamicAt(long start) {
            if (dynamicStart != null) {
                dynamicStart.setAbsoluteAddress(start);
            }
            for (Variable variable : addresses.keySet()) {
                if (isDynamic(variable) && variable.hasAbsoluteAddress() && variable.absoluteAddress() != start) {
                    throw new Refusal(
                            variable.location(),
                            variable + " is dynamic LDS at address " + variable.absoluteAddress() + ", but that of "
                                    + kernel + " starts at " + start);
                }
            }
            for (Variable variable : own) {
                addresses.putIfAbsent(variable, start);
            }
        }

        void put(Variable variable, long address) {
            addresses.put(variable, address);
            end = Math.max(end, address + variable.type().size());
        }
    }

    private final List<Layout> layouts = new ArrayList<>();
    private final Map<Variable, Long> sharedAddresses = new HashMap<>();

    private LdsLayout() {}

    public static void run(Program program) {
        LdsLayout pass = new LdsLayout();
        Map<String, Variable> placed = new HashMap<>();
        for (Variable variable : program.variables()) {
            if (variable.hasAbsoluteAddress()) {
                placed.put(variable.name(), variable);
            }
        }
        List<Function> callables = new ArrayList<>();
        for (Function function : program.definitions()) {
            if (function.isKernel()) {
                pass.layouts.add(new Layout(function, placed.get(LdsSettings.dynamicStart(function))));
            } else {
                askKernelForStaticSize(function);
                callables.add(function);
            }
        }
        callables.removeIf(function ->
                variablesOf(function).isEmpty() && tabulatedBy(function).isEmpty());
        if (!callables.isEmpty()) {
            pass.share(program, callables);
        }
        pass.layouts.forEach(Layout::putPlaced);
        pass.placeShared();
        pass.layouts.forEach(LdsLayout::placeOwn);
        pass.placeDynamic();
        for (Layout layout : pass.layouts) {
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
        for (Layout layout : layouts) {
            for (Function callee : calls.reachableFrom(layout.kernel)) {
                layout.shared.addAll(variablesOf(callee));
                layout.addTables(callee);
            }
        }
        if (program.isRelocatable()) {
            List<Function> unplaced = new ArrayList<>(users);
            unplaced.removeIf(function -> variablesOf(function).stream().allMatch(Variable::hasAbsoluteAddress));
            ExportedLds.protect(program, calls, unplaced);
        }
    }

    private static void placeOwn(Layout layout) {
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
            Node end = function.global(Type.pointer(AddressSpace.LDS), unnamed(function, 0), 0);
            call.replaceWith(builder.add(Op.PTRTOINT, call.type(), 0, end));
        }
    }

    private static List<Node> staticSizes(Function function) {
        List<Node> calls = function.find(Op.INTRINSIC);
        calls.removeIf(call -> !call.intrinsic().equals("amdgcn.groupstaticsize"));
        return calls;
    }

    private static Variable unnamed(Function owner, long bytes) {
        return new Variable("", owner.location(), Type.array(Type.I8, bytes), AddressSpace.LDS);
    }

    /** The static variables whose addresses a function can load from a table. */
    private static List<Variable> tabulatedBy(Function function) {
        List<Variable> variables = new ArrayList<>();
        for (Node global : function.globals()) {
            if (global.detail() instanceof Variable table) {
                for (Variable.Reference reference : table.references()) {
                    if (reference.symbol() instanceof Variable variable
                            && variable.hasAbsoluteAddress()
                            && !isDynamic(variable)) {
                        variables.add(variable);
                    }
                }
            }
        }
        return variables;
    }

    /** An external array without elements starts where the static LDS ends; the launch gives it its size. */
    static boolean isDynamic(Variable variable) {
        return !variable.isDefined() && variable.type().size() == 0;
    }

    /** Raised to what the widest access to the variable needs. */
    static int alignment(Variable variable) {
        if (variable.hasAbsoluteAddress()) {
            // Dynamic LDS may move, though only by a multiple of its own alignment.
            return Alignments.of(variable.absoluteAddress() | (isDynamic(variable) ? variable.alignment() : 16));
        }
        long size = variable.type().size();
        return Math.max(variable.alignment(), size > 8 ? 16 : size > 4 ? 8 : size > 2 ? 4 : (int) Math.max(1, size));
    }

    private static Set<Variable> variablesOf(Function function) {
        Set<Variable> variables = new LinkedHashSet<>();
        for (Node global : function.globals()) {
            if (!(global.detail() instanceof Variable variable)) {
                continue;
            }
            if (variable.addressSpace() == AddressSpace.REGION) {
                throw new Refusal(
                        variable.location(), variable + " is in the global data share, which is not supported");
            }
            if (variable.addressSpace() == AddressSpace.LDS) {
                if (variable.type().size() > function.target().ldsBytes()) {
                    throw new Refusal(
                            variable.location(),
                            variable + " takes " + variable.type().size() + " bytes of LDS, but "
                                    + function.target().name() + " has "
                                    + function.target().ldsBytes());
                }
                variables.add(variable);
            }
        }
        return variables;
    }

    /** The static variables that have no address yet, the most aligned first. */
    private static List<Variable> inOrder(Set<Variable> variables) {
        List<Variable> order = new ArrayList<>(variables);
        if (!order.isEmpty()) {
            order.removeIf(variable -> isDynamic(variable) || variable.hasAbsoluteAddress());
            order.sort(LdsLayout::compareForPacking);
        }
        return order;
    }

    private void placeShared() {
        Set<Variable> shared = new LinkedHashSet<>();
        for (Layout layout : layouts) {
            shared.addAll(layout.shared);
        }
        for (Variable variable : inOrder(shared)) {
            List<Layout> users = new ArrayList<>(layouts);
            users.removeIf(layout -> !layout.shared.contains(variable));
            long address = firstGap(variable, users);
            sharedAddresses.put(variable, address);
            for (Layout layout : users) {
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
    private static long firstGap(Variable variable, List<Layout> users) {
        List<Map.Entry<Variable, Long>> taken = new ArrayList<>();
        for (Layout layout : users) {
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
        for (Layout layout : layouts) {
            if (dynamicAlignment(layout.shared) > 0) {
                commonStart = Math.max(commonStart, layout.end);
                commonAlignment = Math.max(
                        commonAlignment, Math.max(dynamicAlignment(layout.shared), dynamicAlignment(layout.own)));
            }
        }
        for (Layout layout : layouts) {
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
            alignment = isDynamic(variable) ? Math.max(alignment, variable.alignment()) : alignment;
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
