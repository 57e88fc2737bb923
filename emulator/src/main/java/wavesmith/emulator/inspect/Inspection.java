package wavesmith.emulator.inspect;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import wavesmith.emulator.check.Channel;
import wavesmith.emulator.check.Errata;
import wavesmith.emulator.dispatch.LoadedObject;
import wavesmith.emulator.execute.DecodedCode;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.isa.Target;
import wavesmith.isa.object.CodeObject;

/** Examines every kernel and function of a code object. */
public final class Inspection {
    private final LoadedObject object;
    private final boolean hasSizes;
    private final Map<Long, Routine> routines = new TreeMap<>();

    public Inspection(LoadedObject object) {
        this.object = object;
        this.hasSizes = object.functions().values().stream().anyMatch(symbol -> symbol.size() > 0);
        List<CodeObject.Kernel> kernels = object.kernels();
        for (CodeObject.Kernel kernel : kernels) {
            decode(kernel.metadata().name(), true, kernel.entryAddress(), object.program(kernel));
        }
        // Nothing records the wave size of a function, but it has to be that of its callers.
        DecodedCode program =
                kernels.isEmpty() ? object.program(object.target().waveSize()) : object.program(kernels.getFirst());
        for (CodeObject.Symbol symbol : object.functions().values()) {
            decode(symbol.name(), false, symbol.address(), program);
        }
    }

    private void decode(String name, boolean isKernel, long address, DecodedCode program) {
        CodeObject.Symbol symbol = object.functions().get(address);
        // Assembly written by hand often gives no sizes.
        CodeObject.Range range =
                new CodeObject.Range(address, symbol != null && hasSizes ? symbol.size() : Integer.MAX_VALUE);
        Target target = program.target();
        routines.computeIfAbsent(
                address, _ -> new Routine(name, isKernel, new FlowGraph(program, range), target, new Errata(target)));
    }

    /** Returns what is wrong whatever the addresses are: the first fault and all errata at each address, in ascending order. */
    public List<Defect> errors() {
        Map<Long, Defect> defects = new TreeMap<>();
        Map<Channel, Step> hastyCalls = hastyCalls();
        for (Routine routine : routines()) {
            routine.graph()
                    .invalid()
                    .forEach((address, reason) ->
                            defects.putIfAbsent(address, new Defect(routine.name(), address, null, reason)));
            routine.checkWaits(hastyCalls, reporter(routine, defects));
            routine.checkHazards(reporter(routine, defects));
            routine.checkInstructions();
        }
        Callees callees = new Callees(routines);
        for (CodeObject.Kernel kernel : object.kernels()) {
            new Grants(kernel, Objects.requireNonNull(routines.get(kernel.entryAddress())), callees)
                    .check(defect -> defects.putIfAbsent(defect.address(), defect));
        }
        List<Defect> all = new ArrayList<>(defects.values());
        for (Routine routine : routines()) {
            routine.errata().found().forEach(occurrence -> all.add(new Defect(routine.name(), occurrence)));
        }
        all.sort(Comparator.comparingLong(Defect::address));
        return all;
    }

    /** Returns the places where a fence would wait and the code does not. */
    public List<Defect> warnings() {
        Map<Long, Defect> defects = new TreeMap<>();
        routines().forEach(routine -> routine.checkOrdering(reporter(routine, defects)));
        return List.copyOf(defects.values());
    }

    Collection<Routine> routines() {
        return routines.values();
    }

    Map<Channel, Step> hastyCalls() {
        Map<Channel, Step> calls = new EnumMap<>(Channel.class);
        routines().forEach(routine -> routine.collectHastyCalls(calls));
        return calls;
    }

    private static BiConsumer<Step, Fault> reporter(Routine routine, Map<Long, Defect> defects) {
        return (step, fault) ->
                defects.putIfAbsent(step.address, new Defect(routine.name(), step.address, step, fault.reason()));
    }
}
