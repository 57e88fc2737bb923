package wavesmith.emulator.inspect;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import wavesmith.emulator.check.Allocation;
import wavesmith.emulator.check.Counting;
import wavesmith.emulator.check.DescriptorRules;
import wavesmith.emulator.check.Hazards;
import wavesmith.emulator.dispatch.LoadedObject;
import wavesmith.emulator.execute.Program;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.isa.Format;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.object.CodeObject;
import wavesmith.isa.object.KernelDescriptor;

/** Examines every kernel and function of a code object. */
public final class Inspection {
    private record Function(String name, FlowGraph graph) {}

    private final LoadedObject object;
    private final boolean hasSizes;
    private final Map<Long, Function> functions = new TreeMap<>();

    /** The first defect at each address. */
    private final Map<Long, Defect> defects = new TreeMap<>();

    /** The calls that are made with loads in flight. */
    private final List<Step> hastyCalls = new ArrayList<>();

    private Inspection(LoadedObject object) {
        this.object = object;
        this.hasSizes = object.functions().values().stream().anyMatch(symbol -> symbol.size() > 0);
    }

    /** Returns the defects by ascending address. */
    public static List<Defect> of(LoadedObject object) {
        Inspection inspection = new Inspection(object);
        inspection.examine();
        return List.copyOf(inspection.defects.values());
    }

    private void examine() {
        List<CodeObject.Kernel> kernels = object.kernels();
        for (CodeObject.Kernel kernel : kernels) {
            examine(kernel.metadata().name(), kernel.entryAddress(), object.program(kernel));
        }
        // Nothing records the wave size of a function, but it has to be that of its callers.
        Program program =
                kernels.isEmpty() ? object.program(object.target().waveSize()) : object.program(kernels.getFirst());
        for (CodeObject.Symbol symbol : object.functions().values()) {
            examine(symbol.name(), symbol.address(), program);
        }
        kernels.forEach(this::examineResources);
        if (!hastyCalls.isEmpty()) {
            kernels.forEach(kernel -> functions.remove(kernel.entryAddress()));
            functions.values().forEach(this::examineEntry);
        }
    }

    private void examineEntry(Function function) {
        List<Step> steps = function.graph.steps();
        if (!steps.isEmpty() && !new Counting(object.target()).startsWithFullWait(steps)) {
            report(
                    function.name,
                    steps.getFirst(),
                    "missing wait: the function does not wait for its caller's loads, and calls such as "
                            + hastyCalls.getFirst().get() + " leave that to the callee");
        }
    }

    private void examine(String name, long address, Program program) {
        if (functions.containsKey(address)) {
            return;
        }
        CodeObject.Symbol symbol = object.functions().get(address);
        // Assembly written by hand often gives no sizes.
        long size = symbol != null && hasSizes ? symbol.size() : Integer.MAX_VALUE;
        FlowGraph graph = new FlowGraph(program, new CodeObject.Range(address, size));
        functions.put(address, new Function(name, graph));
        graph.invalid().forEach((at, reason) -> defects.putIfAbsent(at, new Defect(name, at, null, reason)));
        BiConsumer<Step, Fault> report = (step, fault) -> report(name, step, fault.reason());
        hastyCalls.addAll(WaitPaths.check(graph, new Counting(program.target()), report));
        new HazardPaths(() -> Hazards.of(program.target()), report).check(graph);
    }

    /** Holds the kernel, and the functions that it calls directly or through others, against its descriptor. */
    private void examineResources(CodeObject.Kernel kernel) {
        String name = kernel.metadata().name();
        Target target = object.program(kernel).target();
        try {
            DescriptorRules.check(kernel, target);
        } catch (Fault fault) {
            defects.put(kernel.descriptorAddress(), new Defect(name, kernel.descriptorAddress(), null, fault.reason()));
        }
        Allocation allocation = Allocation.of(kernel.descriptor(), target);
        for (Function function : reachable(kernel.entryAddress())) {
            for (Step step : function.graph.steps()) {
                try {
                    allocation.check(step);
                    checkScratch(step, kernel.descriptor());
                } catch (Fault fault) {
                    report(
                            function.name,
                            step,
                            function.name.equals(name)
                                    ? fault.reason()
                                    : "when called by " + name + ": " + fault.reason());
                    break;
                }
            }
        }
    }

    private Set<Function> reachable(long entry) {
        Set<Function> found = new LinkedHashSet<>();
        ArrayDeque<Long> work = new ArrayDeque<>(List.of(entry));
        while (!work.isEmpty()) {
            Function function = functions.get(work.pop());
            if (function != null && found.add(function) && function.graph.calls()) {
                work.addAll(function.graph.referenced());
            }
        }
        return found;
    }

    private static void checkScratch(Step step, KernelDescriptor descriptor) {
        if (step.opcode.format() != Format.SCRATCH || descriptor.has(KernelDescriptor.Field.USES_DYNAMIC_STACK)) {
            return;
        }
        boolean isFixed =
                !Operand.isRegister(step.instruction.sources[0]) && !Operand.isRegister(step.instruction.sources[1]);
        int size = descriptor.has(KernelDescriptor.Field.ENABLE_PRIVATE_SEGMENT)
                ? descriptor.get(KernelDescriptor.Field.PRIVATE_SEGMENT_FIXED_SIZE)
                : 0;
        if (isFixed && step.instruction.offset + step.opcode.accessBytes() > size) {
            throw new Fault("reaches past the %d bytes of scratch that the kernel descriptor grants".formatted(size));
        }
    }

    private void report(String function, Step step, String reason) {
        defects.putIfAbsent(step.address, new Defect(function, step.address, step, reason));
    }
}
