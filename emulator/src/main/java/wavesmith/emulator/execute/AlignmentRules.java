package wavesmith.emulator.execute;

import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.LaneAddress;
import wavesmith.isa.Feature;
import wavesmith.isa.Opcode;
import wavesmith.isa.Target;

/** The addresses that some processors get wrong because they are not aligned. */
final class AlignmentRules {
    private AlignmentRules() {}

    /** Returns an addressing that fails for those addresses. */
    static LaneAddressing enforce(LaneAddressing addressing, Opcode opcode, Target target) {
        int size = opcode.accessBytes();
        if (size <= 1 || !(target.has(Feature.ALIGNED_SEGMENTS) || target.has(Feature.WIDE_LDS_ALIGNMENT_BUG))) {
            return addressing;
        }
        return (wave, lane, distance, bytes) -> {
            LaneAddress place = addressing.locate(wave, lane, distance, bytes);
            int unit = place == null ? 1 : unit(place, size, target);
            if (place != null && (place.address() - distance) % unit != 0) {
                throw new Fault("on this processor the address 0x%x must be a multiple of %d"
                        .formatted(place.address() - distance, unit));
            }
            return place;
        };
    }

    private static int unit(LaneAddress place, int size, Target target) {
        boolean isStrict = target.has(Feature.ALIGNED_SEGMENTS);
        return switch (place.space()) {
            case LDS ->
                isStrict || (size > Integer.BYTES && place.wave().workgroup.spansComputeUnits())
                        ? (size == 12 ? 16 : size)
                        : 1;
            case GLOBAL -> target.has(Feature.ALIGNED_GLOBAL_MEMORY) ? Math.min(size, Integer.BYTES) : 1;
            case SCRATCH -> {
                if (isStrict && size > Integer.BYTES) {
                    throw new Fault("on this processor an access to scratch memory has at most a dword");
                }
                yield isStrict ? size : 1;
            }
        };
    }
}
