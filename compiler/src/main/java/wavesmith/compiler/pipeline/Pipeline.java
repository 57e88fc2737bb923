package wavesmith.compiler.pipeline;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.abi.ConventionLowering;
import wavesmith.compiler.abi.InputNeeds;
import wavesmith.compiler.code.FinishedFunction;
import wavesmith.compiler.emit.Emitter;
import wavesmith.compiler.finish.Finisher;
import wavesmith.compiler.fold.OperandFolder;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.legalize.Legalizer;
import wavesmith.compiler.linearize.Linearizer;
import wavesmith.compiler.link.LinkedProgram;
import wavesmith.compiler.link.Linker;
import wavesmith.compiler.opt.Clobbers;
import wavesmith.compiler.opt.Combiner;
import wavesmith.compiler.opt.Hoisting;
import wavesmith.compiler.opt.LdsPairing;
import wavesmith.compiler.opt.Sinking;
import wavesmith.compiler.prepare.BlockMerging;
import wavesmith.compiler.prepare.Inliner;
import wavesmith.compiler.prepare.LdsLayout;
import wavesmith.compiler.prepare.MemoryObjects;
import wavesmith.compiler.prepare.NormalForm;
import wavesmith.compiler.prepare.ProcessorSettings;
import wavesmith.compiler.prepare.SlotPromotion;
import wavesmith.compiler.prepare.SpaceInference;
import wavesmith.compiler.prepare.StackLayout;
import wavesmith.compiler.read.TextReader;
import wavesmith.compiler.regalloc.ScalarAllocation;
import wavesmith.compiler.regalloc.VectorAllocation;
import wavesmith.compiler.regalloc.check.AllocationCheck;
import wavesmith.compiler.schedule.Scheduler;
import wavesmith.compiler.select.Selector;
import wavesmith.compiler.text.IrPrinter;
import wavesmith.compiler.uniformity.Banks;
import wavesmith.compiler.verify.Verifier;
import wavesmith.isa.Target;

/** Runs the passes, from the text of a module to a linked program. */
public final class Pipeline {
    private static final String READ = "read";

    /** What needs the whole program, before any function is compiled. */
    private static final List<Pass<Program>> PROGRAM_PASSES = List.of(
            new Pass<>("settings", ProcessorSettings::run),
            new Pass<>("inline", Inliner::run),
            forEachFunction("merge-blocks", BlockMerging::run),
            forEachFunction("normal-form", NormalForm::run),
            forEachFunction("promote-slots", SlotPromotion::run),
            forEachFunction("infer-spaces", SpaceInference::run),
            forEachFunction("lay-out-stack", StackLayout::run),
            forEachFunction("find-objects", MemoryObjects::run),
            new Pass<>("lay-out-lds", LdsLayout::run));

    /** From LLVM's operations to good sized ones. A function goes through them all while it is in the cache. */
    private static final List<Pass<Function>> EARLY_PASSES = List.of(
            new Pass<>("legalize", Legalizer::run),
            new Pass<>("derive-inputs", InputNeeds::derive),
            new Pass<>("clobbers", Clobbers::run),
            new Pass<>("combine", Combiner::run),
            new Pass<>("hoist", Hoisting::run),
            new Pass<>("sink", Sinking::run));

    /** From sized operations to instructions with registers. What each callee needs is known by then. */
    private static final List<Pass<Function>> LATE_PASSES = List.of(
            new Pass<>("convention", ConventionLowering::run),
            new Pass<>("banks", Banks::run),
            new Pass<>("select", Selector::run),
            new Pass<>("pair-lds", LdsPairing::run),
            new Pass<>("fold", OperandFolder::run),
            new Pass<>("schedule", Scheduler::run),
            new Pass<>("allocate-vectors", VectorAllocation::run, true),
            new Pass<>("linearize", Linearizer::run),
            new Pass<>("allocate-scalars", ScalarAllocation::run, true));

    private record Pass<T>(String name, Consumer<T> action, boolean allocates) {
        Pass(String name, Consumer<T> action) {
            this(name, action, false);
        }
    }

    private static Pass<Program> forEachFunction(String name, Consumer<Function> action) {
        return new Pass<>(name, program -> {
            for (Function function : program.functions()) {
                if (function.isDefined()) {
                    action.accept(function);
                }
            }
        });
    }

    private final boolean verifies;
    private final @Nullable String printedPass;
    private final Consumer<String> printer;
    private BiConsumer<String, Function> watcher = (pass, function) -> {};

    /** Sets up a pipeline that gives the printer the text after one pass, or after each for {@code all}. */
    public Pipeline(boolean verifies, @Nullable String printedPass, Consumer<String> printer) {
        this.verifies = verifies;
        this.printedPass = printedPass;
        this.printer = printer;
    }

    /** Shows each function to a watcher after each of its passes. Tests use this to put in code of their own. */
    public Pipeline watchedBy(BiConsumer<String, Function> newWatcher) {
        watcher = newWatcher;
        return this;
    }

    /** The names that can be printed after, in their order. */
    public static List<String> passNames() {
        List<String> names = new ArrayList<>(List.of(READ));
        PROGRAM_PASSES.forEach(pass -> names.add(pass.name));
        EARLY_PASSES.forEach(pass -> names.add(pass.name));
        LATE_PASSES.forEach(pass -> names.add(pass.name));
        return names.stream().distinct().toList();
    }

    /** Runs one pass by itself, on a program that is ready for it. */
    public void runPass(String name, Program program) {
        List<Pass<Program>> passes = new ArrayList<>(PROGRAM_PASSES);
        EARLY_PASSES.forEach(pass -> passes.add(forEachFunction(pass.name, pass.action)));
        LATE_PASSES.forEach(pass -> passes.add(forEachFunction(pass.name, pass.action)));
        passes.removeIf(pass -> !pass.name.equals(name));
        if (passes.isEmpty()) {
            throw new IllegalArgumentException("there is no pass named " + name);
        }
        passes.getFirst().action.accept(program);
        observe(name, program);
    }

    public LinkedProgram compile(byte[] text, Target target, int codeObjectVersion) {
        Program program = TextReader.read(text, target);
        program.preferCodeObjectVersion(codeObjectVersion);
        observe(READ, program);
        for (Pass<Program> pass : PROGRAM_PASSES) {
            pass.action.accept(program);
            observe(pass.name, program);
        }
        List<Function> functions =
                program.functions().stream().filter(Function::isDefined).toList();
        for (Function function : functions) {
            run(EARLY_PASSES, function);
        }
        InputNeeds.run(program);
        List<FinishedFunction> finished = new ArrayList<>();
        for (Function function : functions) {
            run(LATE_PASSES, function);
            finished.add(finish(function));
        }
        return Linker.link(program, finished);
    }

    private void run(List<Pass<Function>> passes, Function function) {
        for (Pass<Function> pass : passes) {
            AllocationCheck allocation = verifies && pass.allocates ? new AllocationCheck(function) : null;
            pass.action.accept(function);
            observe(pass.name, function);
            if (allocation != null) {
                allocation.check();
            }
        }
    }

    private FinishedFunction finish(Function function) {
        return Finisher.finish(Emitter.emit(function));
    }

    private void observe(String pass, Program program) {
        if (prints(pass)) {
            printer.accept("; after " + pass + "\n" + IrPrinter.print(program));
        }
        for (Function function : program.functions()) {
            if (function.isDefined()) {
                verify(pass, function);
            }
        }
    }

    private void observe(String pass, Function function) {
        watcher.accept(pass, function);
        if (prints(pass)) {
            printer.accept("; after " + pass + "\n" + IrPrinter.print(function));
        }
        verify(pass, function);
    }

    private boolean prints(String pass) {
        return pass.equals(printedPass) || "all".equals(printedPass);
    }

    private void verify(String pass, Function function) {
        if (verifies) {
            Verifier.verify(function, pass);
        }
    }
}
