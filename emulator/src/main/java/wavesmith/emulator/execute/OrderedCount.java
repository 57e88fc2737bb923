package wavesmith.emulator.execute;

import org.jspecify.annotations.Nullable;
import wavesmith.emulator.state.Region;
import wavesmith.emulator.state.Wave;
import wavesmith.isa.Instruction;

/** {@code ds_ordered_count} in a wave whose turn has come: one update of a counter, with the first active lane's value. */
record OrderedCount(Instruction instruction) implements Operation {
    private static final int COUNTER_OFFSET = 0xfc;
    private static final int RELEASES = 1 << 8;
    private static final int SWAPS = 1 << 12;

    /** The wrapping update, and the number of further dwords, on which the manuals are silent. */
    private static final int UNIMPLEMENTED = 0b111 << 13;

    static @Nullable Operation of(Instruction instruction) {
        return (instruction.offset & UNIMPLEMENTED) == 0 ? new OrderedCount(instruction) : null;
    }

    @Override
    public void execute(Wave wave) {
        Region counters = wave.workgroup.gds().counters();
        int address = (wave.m0() >>> 16 & -Integer.BYTES) + (instruction.offset & COUNTER_OFFSET);
        long value = wave.exec() == 0 ? 0 : wave.lane(instruction.sources[0], Long.numberOfTrailingZeros(wave.exec()));
        long old = counters.load(address, Integer.BYTES);
        counters.store(address, Integer.BYTES, (instruction.offset & SWAPS) != 0 ? value : old + value);
        Transfer.eachLane((_, lane) -> wave.setLane(instruction.defs[0], lane, old))
                .execute(wave);
        if ((instruction.offset & RELEASES) != 0) {
            wave.orderedReleases++;
        }
    }
}
