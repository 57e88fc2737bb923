package wavesmith.emulator.timing;

import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Touches;
import wavesmith.isa.Format;
import wavesmith.isa.Trait;

/** Turns the addresses that the lanes of one workgroup touch into {@link Traffic}. Its caches start empty. */
final class TrafficMeter {
    private static final int SCALAR_LINE_BYTES = 64;

    private final Architecture architecture;
    private final int lanes;
    private final int lineBytes;
    private final LdsBanks banks;
    private final LineCache vectorCache;
    private final LineCache scalarCache;

    TrafficMeter(Architecture architecture, int lanes) {
        this.architecture = architecture;
        this.lanes = lanes;
        this.lineBytes = architecture.get(Figure.LINE_BYTES);
        this.banks = new LdsBanks(architecture, lanes);
        this.vectorCache = new LineCache(architecture.get(Figure.VECTOR_CACHE_KILOBYTES), lineBytes);
        this.scalarCache = new LineCache(architecture.get(Figure.SCALAR_CACHE_KILOBYTES), SCALAR_LINE_BYTES);
    }

    int measure(Step step, Touches touches) {
        Format format = step.opcode.format();
        if (format == Format.SMEM) {
            return scalar(touches.global);
        }
        int traffic = format == Format.DS || touches.lds.count() > 0 ? banks.traffic(step, touches.lds) : 0;
        if (touches.scratch.count() > 0) {
            return traffic | scratch(touches.scratch);
        }
        return format == Format.DS ? traffic : traffic | global(step, touches.global);
    }

    private int scalar(Touches.Addresses touched) {
        scalarCache.nextInstruction();
        int bytes = 0;
        for (int i = 0; i < touched.count(); i++) {
            if (scalarCache.touch(touched.address(i) / SCALAR_LINE_BYTES) == LineCache.Lookup.MISS) {
                bytes += SCALAR_LINE_BYTES;
            }
        }
        return Traffic.ofMemory(0, bytes);
    }

    private int global(Step step, Touches.Addresses touched) {
        vectorCache.nextInstruction();
        int shift = Integer.numberOfTrailingZeros(lineBytes);
        int lines = 0;
        int misses = 0;
        long previous = -1;
        for (int i = 0; i < touched.count(); i++) {
            long line = touched.address(i) >>> shift;
            if (line != previous) {
                LineCache.Lookup found = vectorCache.touch(line);
                lines += found == LineCache.Lookup.COALESCED ? 0 : 1;
                misses += found == LineCache.Lookup.MISS ? 1 : 0;
                previous = line;
            }
        }
        // Stores and atomics go through to L2.
        int written =
                Math.max(touched.count() * Math.clamp(step.opcode.accessBytes(), 1, 4), lines * Traffic.SECTOR_BYTES);
        return Traffic.ofMemory(
                cacheCycles(touched, lines), step.opcode.has(Trait.STORE) ? written : misses * lineBytes);
    }

    /**
     * Scratch interleaves the lanes by dwords, so lanes at one offset share lines. The scratch of a full unit's waves
     * outgrows the vector cache, so all of it is taken to move to and from L2.
     */
    private int scratch(Touches.Addresses touched) {
        int perLane = 1;
        while (perLane < touched.count() && touched.lane(perLane) == touched.lane(0)) {
            perLane++;
        }
        int lanesPerLine = lineBytes / Integer.BYTES;
        int lines = 0;
        for (int i = 0; i < touched.count(); i += perLane) {
            boolean isNew = true;
            int block = touched.lane(i) / lanesPerLine;
            for (int j = i - perLane; isNew && j >= 0 && touched.lane(j) / lanesPerLine == block; j -= perLane) {
                isNew = touched.address(j) >> 2 != touched.address(i) >> 2;
            }
            lines += isNew ? perLane : 0;
        }
        return Traffic.SCRATCH | Traffic.ofMemory(cacheCycles(touched, lines), lines * lineBytes);
    }

    private int cacheCycles(Touches.Addresses touched, int lines) {
        int addressing = lanes / architecture.get(Figure.ADDRESSES_PER_CYCLE);
        int data = Math.ceilDiv(touched.count() * Integer.BYTES, architecture.get(Figure.CACHE_BYTES_PER_CYCLE));
        return Math.max(lines, Math.max(addressing, data));
    }
}
