package wavesmith.compiler.pipeline;

import static wavesmith.compiler.ir.Function.Stage.ALLOCATED;
import static wavesmith.compiler.ir.Function.Stage.LINEAR;
import static wavesmith.compiler.ir.Function.Stage.MACHINE;
import static wavesmith.compiler.ir.Function.Stage.SIZED;
import static wavesmith.compiler.ir.Function.Stage.SOURCE;
import static wavesmith.compiler.ir.Function.Stage.VECTORS_ALLOCATED;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import wavesmith.compiler.abi.ConventionLowering;
import wavesmith.compiler.abi.HiddenReads;
import wavesmith.compiler.abi.InputNeeds;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Function.Stage;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.layout.LdsLayout;
import wavesmith.compiler.layout.MemoryObjects;
import wavesmith.compiler.layout.NamedBarriers;
import wavesmith.compiler.layout.SectionBounds;
import wavesmith.compiler.layout.SpaceInference;
import wavesmith.compiler.layout.StackLayout;
import wavesmith.compiler.legalize.Legalizer;
import wavesmith.compiler.machine.finish.BankSwitches;
import wavesmith.compiler.machine.finish.BranchDistances;
import wavesmith.compiler.machine.finish.ByteEmitter;
import wavesmith.compiler.machine.finish.Clauses;
import wavesmith.compiler.machine.finish.CoexecutionHazards;
import wavesmith.compiler.machine.finish.DelayHints;
import wavesmith.compiler.machine.finish.DualIssue;
import wavesmith.compiler.machine.finish.ForwardingHazards;
import wavesmith.compiler.machine.finish.Jumps;
import wavesmith.compiler.machine.finish.LdsLimit;
import wavesmith.compiler.machine.finish.LongBranches;
import wavesmith.compiler.machine.finish.NopInsertion;
import wavesmith.compiler.machine.finish.OverwriteHazards;
import wavesmith.compiler.machine.finish.RegisterIndexing;
import wavesmith.compiler.machine.finish.ReplayBreaks;
import wavesmith.compiler.machine.finish.ScalarHazards;
import wavesmith.compiler.machine.finish.ScalarPeepholes;
import wavesmith.compiler.machine.finish.ScalarRepeats;
import wavesmith.compiler.machine.finish.Shrinker;
import wavesmith.compiler.machine.finish.SourceTwins;
import wavesmith.compiler.machine.finish.StateHazards;
import wavesmith.compiler.machine.finish.TranslationWaits;
import wavesmith.compiler.machine.finish.WaitInsertion;
import wavesmith.compiler.machine.finish.WaveStart;
import wavesmith.compiler.machine.finish.Workarounds;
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
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.emit.Emitter;
import wavesmith.compiler.object.link.Linker;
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
import wavesmith.compiler.opt.memory.UnreadVariables;
import wavesmith.compiler.opt.stack.SlotPromotion;
import wavesmith.compiler.settings.FloatModes;
import wavesmith.compiler.settings.ProcessorSettings;
import wavesmith.compiler.uniformity.Banks;
import wavesmith.isa.Feature;
import wavesmith.isa.Generation;
import wavesmith.isa.Target;
import wavesmith.isa.VgprBanks;

/** Every step from a module that was read to a linked program, in order. */
public final class Passes {
    /** What comes before the first pass. A program can be printed after it too. */
    public static final String READ = "read";

    /** After this pass the program holds all its input. */
    public static final String LIBRARIES = "libraries";

    static final List<Pass> TABLE = inOrder(
            new Pass.OnProgram("options", SOURCE, (program, options) -> options.applyTo(program)),
            new Pass.OnProgram(LIBRARIES, SOURCE, (program, options) -> options.linkLibraries(program)),
            onProgram("settings", SOURCE, ProcessorSettings::run),
            onProgram("bound-sections", SOURCE, SectionBounds::run),
            onProgram("float-modes", SOURCE, FloatModes::run),
            onProgram("inline", SOURCE, Inliner::run),
            onFunction("shape-loops", SOURCE, Optimizer::shapeLoops),
            onFunction("merge-blocks", SOURCE, BlockMerging::run),
            onFunction("normal-form", SOURCE, NormalForm::run),
            onFunction("promote-slots", SOURCE, SlotPromotion::run),
            onProgram("drop-unread", SOURCE, UnreadVariables::run),
            onFunction("infer-spaces", SOURCE, SpaceInference::run),
            onFunction("lay-out-stack", SOURCE, StackLayout::run),
            onFunction("find-objects", SOURCE, MemoryObjects::run),
            onProgram("name-barriers", SOURCE, NamedBarriers::run),
            onProgram("lay-out-lds", SOURCE, LdsLayout::run),
            onProgram("find-hidden-reads", SOURCE, HiddenReads::run),

            // From LLVM's operations to good sized ones.
            onFunction("legalize", SOURCE, Legalizer::run).giving(SIZED),
            onFunction("derive-inputs", SIZED, InputNeeds::derive),
            onFunction("clobbers", SIZED, Clobbers::run),
            onFunction("combine", SIZED, Combiner::run),
            onFunction("hoist", SIZED, Hoisting::run),
            onFunction("sink", SIZED, Sinking::run),
            onProgram("find-inputs", SIZED, InputNeeds::run),

            // To instructions with registers. What each callee needs is known by now.
            onFunction("convention", SIZED, ConventionLowering::run),
            onFunction("banks", SIZED, Banks::run),
            onFunction("pair", SIZED, Pairing::run),
            onFunction("select", SIZED, Selector::run).giving(MACHINE),
            onFunction("pair-lds", MACHINE, LdsPairing::run),
            onFunction("merge-buffers", MACHINE, BufferMerging::run),
            onFunction("fold", MACHINE, OperandFolder::run),
            onFunction("schedule", MACHINE, Scheduler::run),
            onFunction("whole-wave", MACHINE, WholeWaveCode::run),
            onFunction("allocate-vectors", MACHINE, VectorAllocation::run)
                    .allocating(Bank.VECTOR, Bank.ACCUMULATOR)
                    .giving(VECTORS_ALLOCATED),
            onFunction("linearize", VECTORS_ALLOCATED, Linearizer::run).giving(LINEAR),
            onFunction("allocate-whole-wave", LINEAR, WholeWaveAllocation::run).allocating(Bank.WHOLE_WAVE),
            onFunction("switch-lanes", LINEAR, LaneSwitches::run),
            onFunction("allocate-scalars", LINEAR, ScalarAllocation::run)
                    .allocating(Bank.SCALAR)
                    .giving(ALLOCATED),
            new Pass.Emit("emit", Emitter::emit),

            // To bytes. Nothing moves or goes once the waits are in, so each later step keeps true what the earlier
            // ones arranged.
            onCode("jumps", Jumps::run),
            onCode("lds-limit", LdsLimit::run, having(Feature.LDS_LIMIT_IN_M0)),
            onCode("repeats", ScalarRepeats::run),
            onCode("peepholes", ScalarPeepholes::run),
            onCode("shrink", Shrinker::run),
            onCode(
                    "twins",
                    SourceTwins::run,
                    target -> target.issuesPairs() && target.has(Feature.DUAL_SOURCE_PARITY_BUG)),
            onCode("dual-issue", DualIssue::run, Target::issuesPairs),
            onCode("errata", Workarounds::run),
            onCode("waits", WaitInsertion::run),
            onCode("replay", ReplayBreaks::run, having(Feature.XNACK)),
            onCode("coexecution", CoexecutionHazards::run, having(Feature.COEXECUTION_HAZARDS)),
            onCode("wait-states", NopInsertion::run, having(Feature.MANUAL_WAIT_STATES)),
            onCode(
                    "forwarding",
                    ForwardingHazards::run,
                    target -> target.generation().atLeast(Generation.GFX11)),
            onCode("overwrites", OverwriteHazards::run, having(Feature.OVERWRITE_HAZARDS)),
            onCode("scalar-hazards", ScalarHazards::run, having(Feature.SGPR_READ_HAZARD)),
            onCode("state-hazards", StateHazards::run, having(Feature.MODE_WRITE_HAZARD)),
            onCode("vgpr-banks", BankSwitches::run, target -> target.addressableVgprs() > VgprBanks.SIZE),
            onCode("translations", TranslationWaits::run, having(Feature.TRANSLATION_COUNTER)),
            onCode("clauses", Clauses::run, target -> target.generation().atLeast(Generation.GFX10)),
            onCode("delays", DelayHints::run, having(Feature.DELAY_ALU)),
            onCode("index-registers", RegisterIndexing::run),
            onCode("wave-start", WaveStart::run, having(Feature.FIRST_CLAUSE_BUG)),
            onCode("long-branches", LongBranches::run),
            onCode("branch-distances", BranchDistances::run, having(Feature.BRANCH_DISTANCE_BUG)),
            new Pass.Encode("encode", ByteEmitter::emit),
            new Pass.Link("link", Linker::link));

    private Passes() {}

    /** The names that can be printed after. */
    public static List<String> names() {
        Stream<String> printable =
                TABLE.stream().filter(pass -> pass.gives() != Stage.ENCODED).map(Pass::name);
        return Stream.concat(Stream.of(READ), printable).distinct().toList();
    }

    /** The steps between emitting and encoding that a target needs. */
    public static List<Pass.OnCode> finishing(Target target) {
        List<Pass.OnCode> steps = new ArrayList<>();
        for (Pass pass : TABLE) {
            if (pass instanceof Pass.OnCode step && step.applies().test(target)) {
                steps.add(step);
            }
        }
        return steps;
    }

    /** Checks that each pass finds the stage that it needs. */
    static List<Pass> inOrder(Pass... passes) {
        Stage stage = SOURCE;
        for (Pass pass : passes) {
            if (pass.needs() != stage) {
                throw new IllegalStateException(
                        pass.name() + " needs stage " + pass.needs() + ", but comes at " + stage);
            }
            stage = pass.gives();
        }
        return List.of(passes);
    }

    private static Pass onProgram(String name, Stage needs, Consumer<Program> action) {
        return new Pass.OnProgram(name, needs, (program, _) -> action.accept(program));
    }

    private static Pass.OnFunction onFunction(String name, Stage needs, Consumer<Function> action) {
        return new Pass.OnFunction(name, needs, needs, Set.of(), action);
    }

    private static Pass onCode(String name, Consumer<CodeFunction> action) {
        return onCode(name, action, _ -> true);
    }

    private static Pass onCode(String name, Consumer<CodeFunction> action, Predicate<Target> applies) {
        return new Pass.OnCode(name, applies, action);
    }

    private static Predicate<Target> having(Feature feature) {
        return target -> target.has(feature);
    }
}
