package wavesmith.emulator;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.timing.Attribution;
import wavesmith.emulator.timing.Timing;
import wavesmith.isa.Trait;

/**
 * Where the {@linkplain LaunchResult#cycles() cycles} of a launch go.
 *
 * @param workgroups how many a compute unit holds at once
 * @param limit what keeps it from holding more
 * @param instructions those that were executed, by ascending address
 * @param timeline what one SIMD issues during one trip of a wave through the hot loop; empty without a loop
 */
public record Profile(int workgroups, String limit, List<Cost> instructions, List<Issued> timeline) {
    /**
     * What one instruction costs.
     *
     * @param line its file and line, if the code object has a line table
     * @param executed how often, by all waves together
     * @param causes its cycles, by cause
     */
    public record Cost(long address, String text, @Nullable String line, long executed, Map<String, Double> causes) {
        /** Returns the cycles of all causes together. */
        public double cycles() {
            return causes.values().stream().mapToDouble(cycles -> cycles).sum();
        }
    }

    /**
     * An instruction in the timeline.
     *
     * @param waited the cause for which its wave waited before it
     * @param work the cause that its own cycles count under
     */
    public record Issued(int wave, long address, String waited, String work, long start, long end) {}

    static Profile of(Timing timing, long instructions) {
        Attribution attribution = new Attribution();
        long cycles = timing.replay(instructions, attribution);
        List<Cost> costs = new ArrayList<>();
        List<Step> steps = List.copyOf(timing.executed().keySet());
        for (Step step : steps) {
            Map<String, Double> causes = new LinkedHashMap<>();
            attribution.shares(step.address).forEach((cause, share) -> causes.put(cause.label(), share * cycles));
            String line = step.line == null ? null : step.line.path() + ":" + step.line.line();
            long executed = Objects.requireNonNull(timing.executed().get(step));
            costs.add(new Cost(step.address, step.text(), line, executed, Collections.unmodifiableMap(causes)));
        }
        List<Attribution.Event> trip = attribution.trip(hotLoop(steps, costs));
        long origin = trip.isEmpty() ? 0 : trip.getFirst().start();
        List<Issued> timeline = trip.stream()
                .map(event -> new Issued(
                        event.wave(),
                        event.address(),
                        event.delay().label(),
                        event.work().label(),
                        event.start() - origin,
                        event.end() - origin))
                .toList();
        String limit = timing.residency().limit().name().toLowerCase(Locale.ROOT);
        return new Profile(timing.residency().workgroups(), limit, List.copyOf(costs), timeline);
    }

    /** Returns the address of the backward branch whose loop has the most cycles outside its inner loops, or -1. */
    private static long hotLoop(List<Step> steps, List<Cost> costs) {
        long hottest = -1;
        double most = 0;
        for (int end = 0; end < steps.size(); end++) {
            Step branch = steps.get(end);
            if (branch.opcode.has(Trait.BRANCH)) {
                long head = branch.address + branch.size + 4L * (short) branch.instruction.offset;
                double cycles = 0;
                for (int i = end; i >= 0 && steps.get(i).address >= head; i--) {
                    cycles += costs.get(i).executed < 2 * costs.get(end).executed
                            ? costs.get(i).cycles()
                            : 0;
                }
                hottest = cycles > most ? branch.address : hottest;
                most = Math.max(most, cycles);
            }
        }
        return hottest;
    }
}
