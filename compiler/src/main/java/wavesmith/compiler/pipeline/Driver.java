package wavesmith.compiler.pipeline;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.machine.regalloc.LaneShortage;
import wavesmith.compiler.object.link.LinkedProgram;
import wavesmith.compiler.read.ModuleReader;
import wavesmith.isa.Target;

/** Takes the bytes of a module through the reader and the {@link Pipeline}. */
public record Driver(Target target, Options options, int threads, List<Observer> observers) {
    /**
     * A {@link LaneShortage} is rare, and shows when the function is past repair. Starting again from the bytes costs the
     * other compiles nothing, whereas a copy of each function to go back to would slow them all.
     */
    public LinkedProgram compile(byte[] input) {
        Set<String> shortOfLanes = new HashSet<>();
        while (true) {
            try {
                return new Pipeline(observers, threads, shortOfLanes).compile(read(input), options);
            } catch (LaneShortage shortage) {
                shortOfLanes.add(shortage.function());
            }
        }
    }

    private Program read(byte[] input) {
        long start = System.nanoTime();
        Program program = ModuleReader.read(input, target);
        long nanoseconds = System.nanoTime() - start;
        observers.forEach(observer -> observer.accept(Passes.READ, nanoseconds));
        return program;
    }
}
