package wavesmith.emulator.state;

import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * Finds out whether workgroups that run at once use a region as they would one after another. This is basic timestamp
 * ordering (Bernstein and Goodman, "Concurrency Control in Distributed Database Systems", 1981), with a workgroup's number
 * as its timestamp. An access is stamped before it happens and validated after, so of two that race, one sees the other.
 */
final class Timestamps {
    /** For each dword, the last workgroup in the grid that has read it, and that has written it. */
    private final AtomicIntegerArray readers;

    private final AtomicIntegerArray writers;

    Timestamps(int bytes) {
        this.readers = new AtomicIntegerArray(Math.ceilDiv(bytes, Integer.BYTES));
        this.writers = new AtomicIntegerArray(readers.length());
    }

    void stamp(long offset, int bytes, long workgroup, boolean writes) {
        AtomicIntegerArray stamps = writes ? writers : readers;
        for (int dword = first(offset); dword < end(offset, bytes); dword++) {
            if (stamps.get(dword) < workgroup) {
                stamps.accumulateAndGet(dword, Math.toIntExact(workgroup), Math::max);
            }
        }
    }

    void validate(long offset, int bytes, long workgroup, boolean writes) {
        VarHandle.fullFence();
        for (int dword = first(offset); dword < end(offset, bytes); dword++) {
            if (writers.get(dword) > workgroup || (writes && readers.get(dword) > workgroup)) {
                throw new Fault("a later workgroup has overtaken this one");
            }
        }
    }

    /** An access may be out of bounds, which its region reports. */
    private int first(long offset) {
        return Math.clamp(offset / Integer.BYTES, 0, readers.length());
    }

    private int end(long offset, int bytes) {
        return first(offset + bytes + Integer.BYTES - 1);
    }
}
