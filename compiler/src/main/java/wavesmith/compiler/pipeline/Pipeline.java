package wavesmith.compiler.pipeline;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.object.code.FinishedFunction;
import wavesmith.compiler.object.link.LinkedProgram;

/** Runs the {@link Passes}. Those between two that need the whole program take one {@link Batch} after the other. */
public final class Pipeline {
    private final List<Observer> observers;
    private final Crew crew;
    private final Set<String> shortOfLanes;

    /** The functions of a module are compiled on up to this many threads. */
    public Pipeline(List<Observer> observers, int threads) {
        this(observers, threads, Set.of());
    }

    /** {@code shortOfLanes} names the functions that an earlier attempt showed to be so. */
    Pipeline(List<Observer> observers, int threads, Set<String> shortOfLanes) {
        this.shortOfLanes = shortOfLanes;
        this.observers = observers;
        this.crew = new Crew(threads);
    }

    public LinkedProgram compile(Program program, Options options) {
        observers.forEach(observer -> observer.after(Passes.READ, program));
        List<Pass> pending = new ArrayList<>();
        for (Pass pass : Passes.TABLE) {
            if (pass instanceof Pass.OnProgram whole) {
                runInBatches(pending, program);
                pending.clear();
                run(whole, program, options);
            } else if (pass instanceof Pass.Link link) {
                return link(link, program, runInBatches(pending, program));
            } else {
                pending.add(pass);
            }
        }
        throw new IllegalStateException("no pass links the program");
    }

    /** Runs one pass by itself, on a program that is ready for it. */
    public void runPass(String name, Program program) {
        Pass pass = Passes.TABLE.stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow();
        if (pass instanceof Pass.OnProgram whole) {
            run(whole, program, Options.DEFAULT);
        } else {
            runInBatches(List.of(pass), program);
        }
    }

    private void run(Pass.OnProgram pass, Program program, Options options) {
        long start = System.nanoTime();
        pass.action().accept(program, options);
        reportTime(pass, start);
        observers.forEach(observer -> observer.after(pass.name(), program));
    }

    private LinkedProgram link(Pass.Link pass, Program program, List<Batch> batches) {
        List<FinishedFunction> functions = new ArrayList<>();
        batches.forEach(batch -> functions.addAll(batch.encoded));
        long start = System.nanoTime();
        LinkedProgram linked = pass.action().apply(program, functions);
        reportTime(pass, start);
        observers.forEach(observer -> observer.linked(linked));
        return linked;
    }

    private List<Batch> runInBatches(List<Pass> passes, Program program) {
        if (passes.isEmpty()) {
            return List.of();
        }
        List<Function> functions = program.definitions();
        functions.forEach(function -> function.frame().setShortOfLanes(shortOfLanes.contains(function.name())));
        return crew.map(Batch.of(functions), batch -> {
            for (Pass pass : passes) {
                for (int i = 0; i < batch.functions.size(); i++) {
                    run(pass, batch, i);
                }
            }
            return batch;
        });
    }

    private void run(Pass pass, Batch batch, int index) {
        Function function = batch.functions.get(index);
        if (pass instanceof Pass.OnCode step && !step.applies().test(function.target())) {
            return;
        }
        if (observers.isEmpty()) {
            apply(pass, batch, index);
            return;
        }
        List<Runnable> checks = observers.stream()
                .map(observer -> observer.before(pass, function))
                .toList();
        long start = System.nanoTime();
        apply(pass, batch, index);
        reportTime(pass, start);
        for (Observer observer : observers) {
            if (pass instanceof Pass.OnFunction) {
                observer.after(pass.name(), function);
            } else if (pass.gives() == Function.Stage.EMITTED) {
                observer.after(pass.name(), batch.emitted.get(index));
            }
        }
        checks.forEach(Runnable::run);
    }

    private static void apply(Pass pass, Batch batch, int index) {
        if (pass instanceof Pass.OnFunction step) {
            step.action().accept(batch.functions.get(index));
        } else if (pass instanceof Pass.Emit step) {
            batch.emitted.add(step.action().apply(batch.functions.get(index)));
        } else if (pass instanceof Pass.OnCode step) {
            step.action().accept(batch.emitted.get(index));
        } else {
            batch.encoded.add(((Pass.Encode) pass).action().apply(batch.emitted.get(index)));
        }
    }

    private void reportTime(Pass pass, long start) {
        long nanoseconds = System.nanoTime() - start;
        observers.forEach(observer -> observer.accept(pass.name(), nanoseconds));
    }
}
