package wavesmith.emulator.timing;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import wavesmith.emulator.check.Counting;
import wavesmith.emulator.execute.Step;
import wavesmith.isa.Target;

/** The instructions in some records, by address. The instruction cache is taken to hold those that run most often. */
final class TimedCode {
    private final long base;
    private final TimedInstruction[] byDword;
    private final List<TimedInstruction> all = new ArrayList<>();

    TimedCode(List<WorkgroupRecord> records, Target target, Counting counting) {
        List<WaveRecord> waves =
                records.stream().flatMap(record -> record.waves.stream()).toList();
        long lowest = Long.MAX_VALUE;
        long highest = 0;
        for (WaveRecord wave : waves) {
            for (int i = 0; i < wave.size(); i++) {
                lowest = Math.min(lowest, wave.step(i).address);
                highest = Math.max(highest, wave.step(i).address);
            }
        }
        this.base = lowest;
        this.byDword = new TimedInstruction[(int) (highest - lowest) / Integer.BYTES + 1];
        for (WaveRecord wave : waves) {
            for (int i = 0; i < wave.size(); i++) {
                Step step = wave.step(i);
                if (byDword[index(step)] == null) {
                    byDword[index(step)] = new TimedInstruction(step, target, counting);
                    all.add(of(step));
                }
                of(step).recorded++;
            }
        }
        chargeFetches(Architecture.of(target));
    }

    TimedInstruction of(Step step) {
        return byDword[index(step)];
    }

    /** Returns how many instructions the records hold, without hints. */
    long instructions() {
        return all.stream()
                .mapToLong(timed -> timed.step.isHint ? 0 : timed.recorded)
                .sum();
    }

    private int index(Step step) {
        return (int) (step.address - base) >> 2;
    }

    private void chargeFetches(Architecture architecture) {
        all.sort(Comparator.comparingLong(timed -> -timed.recorded));
        long room = 1024L * architecture.get(Figure.INSTRUCTION_CACHE_KILOBYTES);
        for (TimedInstruction timed : all) {
            room -= timed.step.size;
            if (room < 0) {
                timed.fetchCycles =
                        timed.step.size * architecture.get(Figure.L2_LATENCY) / architecture.get(Figure.FETCH_BYTES);
            }
        }
    }
}
