package wavesmith.compiler.pipeline;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import wavesmith.compiler.abi.InputNeeds;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.library.ModuleLinker;
import wavesmith.compiler.machine.finish.Finisher;
import wavesmith.compiler.machine.regalloc.LaneShortage;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.FinishedFunction;
import wavesmith.compiler.object.emit.Emitter;
import wavesmith.compiler.object.link.LinkedProgram;
import wavesmith.compiler.object.link.Linker;
import wavesmith.compiler.pipeline.Passes.Pass;
import wavesmith.compiler.read.ModuleReader;
import wavesmith.isa.Target;

/** Runs the {@link Passes}, from the bytes of a module to a linked program. */
public final class Pipeline {
    private static final int BATCH_NODES = 8000;

    private final List<Observer> observers;
    private final Crew crew;

    /** The functions of a module are compiled on up to this many threads. */
    public Pipeline(List<Observer> observers, int threads) {
        this.observers = observers;
        this.crew = new Crew(threads);
    }

    public LinkedProgram compile(byte[] text, Target target, Options options) {
        List<String> shortOfLanes = new ArrayList<>();
        while (true) {
            try {
                return compile(text, target, options, shortOfLanes);
            } catch (LaneShortage shortage) {
                shortOfLanes.add(shortage.function());
            }
        }
    }

    private LinkedProgram compile(byte[] text, Target target, Options options, List<String> shortOfLanes) {
        Program program = timed(Passes.READ, () -> ModuleReader.read(text, target));
        options.applyTo(program);
        if (!options.libraries().all().isEmpty()) {
            long start = System.nanoTime();
            ModuleLinker.run(program, options.libraries(), !options.isRelocatable());
            reportTime("libraries", start);
        }
        observers.forEach(observer -> observer.after(Passes.READ, program));
        Passes.PROGRAM.forEach(pass -> run(pass, program));
        List<Function> functions = program.definitions();
        for (Function function : functions) {
            function.frame().setShortOfLanes(shortOfLanes.contains(function.name()));
        }
        crew.map(batches(functions), batch -> run(Passes.EARLY, batch));
        InputNeeds.run(program);
        List<FinishedFunction> finished = new ArrayList<>();
        crew.map(batches(functions), batch -> finish(run(Passes.LATE, batch))).forEach(finished::addAll);
        LinkedProgram linked = timed("link", () -> Linker.link(program, finished));
        for (Observer observer : observers) {
            observer.linked(linked);
        }
        return linked;
    }

    /** Runs one pass by itself, on a program that is ready for it. */
    public void runPass(String name, Program program) {
        run(
                Passes.all().stream()
                        .filter(pass -> pass.name().equals(name))
                        .findFirst()
                        .orElseThrow(),
                program);
    }

    private void run(Pass<Program> pass, Program program) {
        apply(pass, program);
        observers.forEach(observer -> observer.after(pass.name(), program));
    }

    /**
     * Small functions go through each pass together, while its code is in the processor's cache, and their own nodes still
     * fit there too. The batches do not depend on the number of threads, so neither does the error that is reported.
     */
    private static List<List<Function>> batches(List<Function> functions) {
        List<List<Function>> batches = new ArrayList<>();
        int start = 0;
        int nodes = 0;
        for (int i = 0; i < functions.size(); i++) {
            nodes += functions.get(i).nodeCount();
            if (i + 1 == functions.size() || nodes + functions.get(i + 1).nodeCount() > BATCH_NODES) {
                batches.add(functions.subList(start, i + 1));
                start = i + 1;
                nodes = 0;
            }
        }
        return batches;
    }

    private List<Function> run(List<Pass<Function>> passes, List<Function> batch) {
        for (Pass<Function> pass : passes) {
            for (Function function : batch) {
                run(pass, function);
            }
        }
        return batch;
    }

    private void run(Pass<Function> pass, Function function) {
        if (observers.isEmpty()) {
            pass.action().accept(function);
            return;
        }
        List<Runnable> checks = observers.stream()
                .map(observer -> observer.before(pass.name(), function))
                .toList();
        apply(pass, function);
        observers.forEach(observer -> observer.after(pass.name(), function));
        checks.forEach(Runnable::run);
    }

    private List<FinishedFunction> finish(List<Function> batch) {
        List<CodeFunction> emitted = new ArrayList<>();
        for (Function function : batch) {
            emitted.add(timed("emit", () -> Emitter.emit(function)));
        }
        return timed("finish", () -> Finisher.finish(emitted));
    }

    private <T> void apply(Pass<T> pass, T subject) {
        long start = System.nanoTime();
        pass.action().accept(subject);
        reportTime(pass.name(), start);
    }

    private <T> T timed(String step, Supplier<T> work) {
        long start = System.nanoTime();
        T result = work.get();
        reportTime(step, start);
        return result;
    }

    private void reportTime(String step, long start) {
        long nanoseconds = System.nanoTime() - start;
        observers.forEach(observer -> observer.took(step, nanoseconds));
    }
}
