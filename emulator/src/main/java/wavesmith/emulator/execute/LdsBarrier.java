package wavesmith.emulator.execute;

import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.Region;
import wavesmith.emulator.state.Wave;
import wavesmith.isa.Instruction;

/** gfx125x's barriers in LDS. The low dword holds a phase above a count of pending arrivals, and the high one the count's start. */
final class LdsBarrier {
    /** The manual leaves the width of the count open. This is the one that AMD's back end of Triton assumes. */
    private static final int COUNT_BITS = 29;

    private LdsBarrier() {}

    static Operation of(Instruction instruction) {
        boolean returns = instruction.defs.length > 0;
        return Transfer.eachLane((wave, lane) -> {
            int address = (int) wave.lane(instruction.sources[0], lane) + instruction.offset;
            long old = arrive(wave, address, returns ? wave.lane(instruction.sources[1], lane) : 1);
            if (returns) {
                wave.setLane(instruction.defs[0], lane, old);
            }
        });
    }

    /** Returns the old state. Waves poll it, so this write is no access that they would have to wait for. */
    static long arrive(Wave wave, int address, long count) {
        if (address % Long.BYTES != 0) {
            throw new Fault("the address of a barrier must be a multiple of 8");
        }
        Region lds = wave.workgroup.lds();
        long old = lds.load(address, Long.BYTES);
        long state = old - count;
        if (Bits.isSet(state, COUNT_BITS - 1)) {
            state = (state & ~Bits.mask(COUNT_BITS)) | Bits.field(old, Integer.SIZE, 16, false);
        }
        lds.store(address, Integer.BYTES, state);
        wave.workgroup.barriers().noteArrivalInLds();
        return old;
    }
}
