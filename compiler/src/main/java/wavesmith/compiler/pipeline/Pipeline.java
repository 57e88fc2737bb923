package wavesmith.compiler.pipeline;

import java.util.List;
import java.util.function.Supplier;
import wavesmith.compiler.abi.InputNeeds;
import wavesmith.compiler.code.CodeFunction;
import wavesmith.compiler.code.FinishedFunction;
import wavesmith.compiler.emit.Emitter;
import wavesmith.compiler.finish.Finisher;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.library.ModuleLinker;
import wavesmith.compiler.link.LinkedProgram;
import wavesmith.compiler.link.Linker;
import wavesmith.compiler.pipeline.Passes.Pass;
import wavesmith.compiler.read.ModuleReader;
import wavesmith.isa.Target;

/** Runs the {@link Passes}, from the bytes of a module to a linked program. */
public final class Pipeline {
    private final List<Observer> observers;
    private final Crew crew;

    /** The functions of a module are compiled on up to this many threads. */
    public Pipeline(List<Observer> observers, int threads) {
        this.observers = observers;
        this.crew = new Crew(threads);
    }

    public LinkedProgram compile(byte[] text, Target target, Options options) {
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
        crew.map(functions, function -> run(Passes.EARLY, function));
        InputNeeds.run(program);
        List<FinishedFunction> finished = crew.map(functions, function -> finish(run(Passes.LATE, function)));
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

    private Function run(List<Pass<Function>> passes, Function function) {
        for (Pass<Function> pass : passes) {
            if (observers.isEmpty()) {
                pass.action().accept(function);
            } else {
                List<Runnable> checks = observers.stream()
                        .map(observer -> observer.before(pass.name(), function))
                        .toList();
                apply(pass, function);
                observers.forEach(observer -> observer.after(pass.name(), function));
                checks.forEach(Runnable::run);
            }
        }
        return function;
    }

    private FinishedFunction finish(Function function) {
        CodeFunction code = timed("emit", () -> Emitter.emit(function));
        return timed("finish", () -> Finisher.finish(code));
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
