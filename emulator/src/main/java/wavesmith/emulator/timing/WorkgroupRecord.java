package wavesmith.emulator.timing;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** What the waves of one workgroup executed. When it outgrows its room, it drops half of its stretches. */
public final class WorkgroupRecord {
    final List<WaveRecord> waves = new ArrayList<>();
    final TrafficMeter meter;
    private final int room;
    private int size;
    private int thinnings;

    WorkgroupRecord(TrafficMeter meter, int room) {
        this.meter = meter;
        this.room = room;
    }

    public WaveRecord addWave() {
        waves.add(new WaveRecord(this));
        return waves.getLast();
    }

    int thinnings() {
        return thinnings;
    }

    void grew() {
        if (++size > room) {
            thinnings++;
            size = 0;
            for (WaveRecord wave : waves) {
                wave.thin(thinnings);
                size += wave.size();
            }
        }
    }

    /** Returns a position in each wave, such that together they are a state that the workgroup might pass through. */
    int[] positionsAt(double progress) {
        int[] positions = new int[waves.size()];
        WaveRecord longest =
                waves.stream().max(Comparator.comparingInt(WaveRecord::size)).orElseThrow();
        int[] leader = longest.intervals();
        int position = (int) (progress * longest.size());
        int interval = 0;
        while (interval + 2 < leader.length && leader[interval + 1] <= position) {
            interval++;
        }
        double within = (position - leader[interval]) / Math.max(1.0, leader[interval + 1] - leader[interval]);
        for (int i = 0; i < positions.length; i++) {
            int[] own = waves.get(i).intervals();
            positions[i] = interval + 1 < own.length
                    ? own[interval] + (int) (within * (own[interval + 1] - own[interval]))
                    : waves.get(i).size();
        }
        return positions;
    }
}
