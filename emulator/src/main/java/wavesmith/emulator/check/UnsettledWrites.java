package wavesmith.emulator.check;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.execute.Step;

/** The ALU's writes of scalar registers that a reader would have to wait for. */
final class UnsettledWrites {
    record Write(int register, AluCounter counter, Step step) {}

    /** At most one for each register and counter. */
    private final List<Write> writes = new ArrayList<>();

    void add(int register, Step step) {
        add(new Write(register, AluCounter.of(step, register), step));
    }

    /** Returns whether any was new. */
    boolean addAll(UnsettledWrites other) {
        int before = writes.size();
        other.writes.forEach(this::add);
        return writes.size() > before;
    }

    private void add(Write write) {
        if (find(write.register, write.counter) == null) {
            writes.add(write);
        }
    }

    @Nullable
    Write find(int register, AluCounter counter) {
        for (Write write : writes) {
            if (write.register == register && write.counter == counter) {
                return write;
            }
        }
        return null;
    }

    @Nullable
    Write find(int register) {
        for (Write write : writes) {
            if (write.register == register) {
                return write;
            }
        }
        return null;
    }

    @Nullable
    Write any() {
        return writes.isEmpty() ? null : writes.getFirst();
    }

    void settle(AluCounter counter) {
        writes.removeIf(write -> write.counter == counter);
    }

    void settleBy(Step wait) {
        writes.removeIf(write -> write.counter.isDrainedBy(wait));
    }

    void forget(int register) {
        writes.removeIf(write -> write.register == register);
    }

    void clear() {
        writes.clear();
    }
}
