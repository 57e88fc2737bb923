package wavesmith.emulator.execute;

import org.jspecify.annotations.Nullable;
import wavesmith.emulator.number.FloatFormat;
import wavesmith.emulator.state.Wave;

/** All sources of a vector instruction, of which DPP may take the first from other lanes. */
final class LaneInputs {
    private final LaneSource[] sources;
    private final @Nullable LaneShuffle shuffle;
    private final FloatFormat resultFormat;
    private final FloatFormat sourceFormat;

    LaneInputs(
            LaneSource[] sources, @Nullable LaneShuffle shuffle, FloatFormat resultFormat, FloatFormat sourceFormat) {
        this.sources = sources;
        this.shuffle = shuffle;
        this.resultFormat = resultFormat;
        this.sourceFormat = sourceFormat;
    }

    /** Reads the sources into the wave's first three staging rows, and returns the lanes that take part. */
    long read(Wave wave) {
        long exec = wave.exec();
        int count = shuffle != null ? wave.lanes : Long.SIZE - Long.numberOfLeadingZeros(exec);
        for (int i = 0; i < sources.length; i++) {
            sources[i].read(wave, wave.staging[i], count);
        }
        return shuffle == null ? exec : shuffle.apply(wave.staging[0], exec, sources[0].select(0));
    }

    /** Applies a function to the sources that were last read. */
    void apply(Wave wave, LaneFunction function, long lanes, long[] results) {
        long[] a = wave.staging[0];
        long[] b = wave.staging[1];
        long[] c = wave.staging[2];
        Lane lane = new Lane(wave, resultFormat, sourceFormat);
        int end = Long.SIZE - Long.numberOfLeadingZeros(lanes);
        for (int index = 0; index < end; index++) {
            if (Bits.isSet(lanes, index)) {
                lane.index = index;
                results[index] = function.apply(lane, a[index], b[index], c[index]);
            }
        }
    }

    /** Returns the mask of those lanes for which a function of the sources that were last read is not zero. */
    long test(Wave wave, LaneFunction predicate, long lanes) {
        long[] results = wave.staging[4];
        apply(wave, predicate, lanes, results);
        long mask = 0;
        for (int lane = 0; lane < results.length; lane++) {
            mask |= Bits.of(results[lane] != 0) << lane;
        }
        return mask & lanes;
    }
}
