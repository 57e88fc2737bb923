package wavesmith.emulator.timing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Charges each cycle of each SIMD to one instruction. Work goes to the instruction that does it, and idleness to the
 * one that ends it, so a wait that other waves hide costs nothing.
 */
public final class Attribution implements Simd.Observer {
    /** An instruction on the first SIMD: what its wave had waited for, and when it started and ended. */
    public record Event(int wave, long address, Cause delay, Cause work, long start, long end) {}

    private static final int MOST_EVENTS = 1 << 17;

    private final Map<Long, Map<Cause, Long>> charges = new HashMap<>();
    private final long[] chargedUntil = new long[Residency.SIMDS];
    private final List<Event> events = new ArrayList<>();
    private long total;
    private boolean keepsEvents;

    /** Prepares for a replay whose clock starts anew. Only the first gives events. */
    void restart() {
        Arrays.fill(chargedUntil, 0);
        keepsEvents = events.isEmpty();
    }

    @Override
    public void issued(ReplayedWave wave, TimedInstruction instruction, Cause delay, long time, long start, long end) {
        int simd = wave.simd.number;
        long address = instruction.step.address;
        Cause work = instruction.kind == TimedInstruction.Kind.MATRIX
                ? Cause.MATRIX
                : instruction.isVectorAlu() ? Cause.VALU : Cause.ISSUE;
        if (chargedUntil[simd] == 0) {
            chargedUntil[simd] = time;
        }
        charge(simd, address, delay, time);
        charge(simd, address, Cause.DEPENDENCES, start);
        // Other waves may work while this one sleeps.
        charge(simd, address, work, instruction.isVectorAlu() ? end : start + 1);
        if (keepsEvents && simd == 0 && events.size() < MOST_EVENTS) {
            events.add(new Event(wave.slot, address, delay, work, start, end));
        }
    }

    /** Returns the parts of all cycles that go to an address. */
    public Map<Cause, Double> shares(long address) {
        Map<Cause, Double> shares = new EnumMap<>(Cause.class);
        charges.getOrDefault(address, Map.of()).forEach((cause, cycles) -> shares.put(cause, (double) cycles / total));
        return shares;
    }

    /** Returns what issued while one wave went from an address to the same again; nothing if none did. */
    public List<Event> trip(long address) {
        Map<Integer, Integer> previous = new HashMap<>();
        for (int i = 0; i < events.size(); i++) {
            Event event = events.get(i);
            Integer first = event.address == address ? previous.put(event.wave, i) : null;
            if (first != null) {
                return events.subList(first, i + 1);
            } else if (event.delay == Cause.LAUNCH) {
                previous.remove(event.wave);
            }
        }
        return List.of();
    }

    private void charge(int simd, long address, Cause cause, long until) {
        long cycles = until - chargedUntil[simd];
        if (cycles > 0) {
            charges.computeIfAbsent(address, _ -> new EnumMap<>(Cause.class)).merge(cause, cycles, Long::sum);
            chargedUntil[simd] = until;
            total += cycles;
        }
    }
}
