package wavesmith.compiler.pipeline;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import wavesmith.compiler.abi.ConventionLowering;
import wavesmith.compiler.abi.InputNeeds;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.layout.LdsLayout;
import wavesmith.compiler.layout.MemoryObjects;
import wavesmith.compiler.layout.SectionBounds;
import wavesmith.compiler.layout.SpaceInference;
import wavesmith.compiler.layout.StackLayout;
import wavesmith.compiler.legalize.Legalizer;
import wavesmith.compiler.machine.linearize.Linearizer;
import wavesmith.compiler.machine.operands.OperandFolder;
import wavesmith.compiler.machine.pair.Pairing;
import wavesmith.compiler.machine.regalloc.ScalarAllocation;
import wavesmith.compiler.machine.regalloc.VectorAllocation;
import wavesmith.compiler.machine.regalloc.WholeWaveAllocation;
import wavesmith.compiler.machine.schedule.Scheduler;
import wavesmith.compiler.machine.select.Selector;
import wavesmith.compiler.machine.wholewave.LaneSwitches;
import wavesmith.compiler.machine.wholewave.WholeWaveCode;
import wavesmith.compiler.opt.Combiner;
import wavesmith.compiler.opt.Optimizer;
import wavesmith.compiler.opt.flow.BlockMerging;
import wavesmith.compiler.opt.flow.NormalForm;
import wavesmith.compiler.opt.flow.Sinking;
import wavesmith.compiler.opt.inline.Inliner;
import wavesmith.compiler.opt.loop.Hoisting;
import wavesmith.compiler.opt.memory.BufferMerging;
import wavesmith.compiler.opt.memory.Clobbers;
import wavesmith.compiler.opt.memory.LdsPairing;
import wavesmith.compiler.opt.stack.SlotPromotion;
import wavesmith.compiler.settings.FloatModes;
import wavesmith.compiler.settings.ProcessorSettings;
import wavesmith.compiler.uniformity.Banks;

/** The passes between reading a module and emitting its functions, in their order. */
public final class Passes {
    /** What needs the whole program, before any function is compiled. */
    static final List<Pass<Program>> PROGRAM = List.of(
            new Pass<>("settings", ProcessorSettings::run),
            new Pass<>("bound-sections", SectionBounds::run),
            new Pass<>("float-modes", FloatModes::run),
            new Pass<>("inline", Inliner::run),
            forEachFunction("shape-loops", Optimizer::shapeLoops),
            forEachFunction("merge-blocks", BlockMerging::run),
            forEachFunction("normal-form", NormalForm::run),
            forEachFunction("promote-slots", SlotPromotion::run),
            forEachFunction("infer-spaces", SpaceInference::run),
            forEachFunction("lay-out-stack", StackLayout::run),
            forEachFunction("find-objects", MemoryObjects::run),
            new Pass<>("lay-out-lds", LdsLayout::run));

    /** From LLVM's operations to good sized ones. */
    static final List<Pass<Function>> EARLY = List.of(
            new Pass<>("legalize", Legalizer::run),
            new Pass<>("derive-inputs", InputNeeds::derive),
            new Pass<>("clobbers", Clobbers::run),
            new Pass<>("combine", Combiner::run),
            new Pass<>("hoist", Hoisting::run),
            new Pass<>("sink", Sinking::run));

    /** From sized operations to instructions with registers. What each callee needs is known by then. */
    static final List<Pass<Function>> LATE = List.of(
            new Pass<>("convention", ConventionLowering::run),
            new Pass<>("banks", Banks::run),
            new Pass<>("pair", Pairing::run),
            new Pass<>("select", Selector::run),
            new Pass<>("pair-lds", LdsPairing::run),
            new Pass<>("merge-buffers", BufferMerging::run),
            new Pass<>("fold", OperandFolder::run),
            new Pass<>("schedule", Scheduler::run),
            new Pass<>("whole-wave", WholeWaveCode::run),
            new Pass<>("allocate-vectors", VectorAllocation::run, Set.of(Bank.VECTOR, Bank.ACCUMULATOR)),
            new Pass<>("linearize", Linearizer::run),
            new Pass<>("allocate-whole-wave", WholeWaveAllocation::run, Set.of(Bank.WHOLE_WAVE)),
            new Pass<>("switch-lanes", LaneSwitches::run),
            new Pass<>("allocate-scalars", ScalarAllocation::run, Set.of(Bank.SCALAR)));

    /** The step before the first pass, after which a program can be printed too. */
    public static final String READ = "read";

    /** @param allocates the banks whose values get their registers in this pass */
    record Pass<T>(String name, Consumer<T> action, Set<Bank> allocates) {
        Pass(String name, Consumer<T> action) {
            this(name, action, Set.of());
        }
    }

    private Passes() {}

    private static Pass<Program> forEachFunction(String name, Consumer<Function> action) {
        return new Pass<>(name, program -> program.definitions().forEach(action));
    }

    static Set<Bank> banksAllocatedBy(String name) {
        return LATE.stream()
                .filter(pass -> pass.name.equals(name))
                .findFirst()
                .map(Pass::allocates)
                .orElse(Set.of());
    }

    /** Every pass, as one over a whole program. */
    static List<Pass<Program>> all() {
        List<Pass<Program>> passes = new ArrayList<>(PROGRAM);
        EARLY.forEach(pass -> passes.add(forEachFunction(pass.name, pass.action)));
        LATE.forEach(pass -> passes.add(forEachFunction(pass.name, pass.action)));
        return passes;
    }

    /** The names that can be printed after. */
    public static List<String> names() {
        return Stream.concat(Stream.of(READ), all().stream().map(Pass::name))
                .distinct()
                .toList();
    }
}
