package wavesmith.emulator.dispatch;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.state.Fault;

/** One attempt to run the rest of a grid on several threads. The first thing that goes wrong ends it. */
final class Shift {
    private final Function<Position, @Nullable Position> successor;
    private final NavigableSet<Long> running = new TreeSet<>();
    private @Nullable Position next;
    private volatile boolean hasFailed;

    Shift(Position first, Function<Position, @Nullable Position> successor) {
        this.next = first;
        this.successor = successor;
    }

    /** Returns whether all workgroups ran to their ends. The calling thread takes part. */
    boolean run(int threads, Consumer<Position> workgroup) {
        List<Thread> others = new ArrayList<>();
        for (int i = 1; i < threads; i++) {
            others.add(
                    Thread.ofPlatform().daemon().name("wavesmith-emulator-" + i).start(() -> work(workgroup)));
        }
        work(workgroup);
        boolean interrupted = false;
        while (!others.isEmpty()) {
            try {
                others.getLast().join();
                others.removeLast();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return !hasFailed;
    }

    /** Fails once the attempt has, so that no workgroup goes on, or waits for one that has given up. */
    void requireAlive() {
        if (hasFailed) {
            throw new Fault("another workgroup has failed");
        }
    }

    /** Waits until all earlier workgroups have ended. */
    synchronized void awaitTurn(long workgroup) {
        try {
            while (running.first() < workgroup && !hasFailed) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            hasFailed = true;
        }
        requireAlive();
    }

    private void work(Consumer<Position> workgroup) {
        for (Position position = take(); position != null; position = take()) {
            try {
                workgroup.accept(position);
            } catch (RuntimeException | Error e) {
                // It may come of a race. If not, it comes again when the workgroups run in order.
                hasFailed = true;
            }
            end(position);
        }
    }

    private synchronized @Nullable Position take() {
        Position taken = hasFailed ? null : next;
        if (taken != null) {
            running.add(taken.workgroup());
            next = successor.apply(taken);
        }
        return taken;
    }

    private synchronized void end(Position position) {
        running.remove(position.workgroup());
        notifyAll();
    }
}
