package wavesmith.emulator.execute;

import wavesmith.emulator.state.Wave;
import wavesmith.isa.Feature;
import wavesmith.isa.Generation;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;

/** The fields of the four SGPRs that describe a buffer. */
record BufferResource(long low, long high, boolean isWide) {
    private static final int[] STRIDE_SCALES = {1, 4, 8, 32};

    static BufferResource at(Wave wave, int sgpr, Target target) {
        return new BufferResource(
                wave.scalar(Operand.sgpr(sgpr, 2)),
                wave.scalar(Operand.sgpr(sgpr + 2, 2)),
                target.has(Feature.WIDE_BUFFER_RESOURCES));
    }

    long base() {
        return low & Bits.mask(isWide ? 57 : 48);
    }

    long stride() {
        return isWide
                ? Bits.field(high, 44, 14, false) * STRIDE_SCALES[(int) Bits.field(high, 58, 2, false)]
                : Bits.field(low, 48, 14, false);
    }

    long records() {
        return isWide ? low >>> 57 | (high & Bits.mask(38)) << 7 : high & Bits.mask(32);
    }

    /** Returns the bytes of one record that stay together, or 0 for a buffer that is not swizzled. */
    int swizzledElement(Target target) {
        if (isWide) {
            return Bits.isSet(high, 60) ? 16 : 0;
        }
        if (target.generation().atLeast(Generation.GFX11)) {
            return low >>> 62 == 0 ? 0 : low >>> 62 == 3 ? 16 : 4;
        }
        return low < 0 ? 4 : 0;
    }

    int indexStride() {
        return isWide ? 32 : 8 << Bits.field(high, 53, 2, false);
    }

    boolean addsLane() {
        return !isWide && Bits.isSet(high, 55);
    }

    /** Returns OOB_SELECT, which RDNA has. */
    int rangeCheck() {
        return (int) (isWide ? Bits.field(high, 61, 1, false) : Bits.field(high, 60, 2, false));
    }

    /** Returns the four {@code dst_sel} fields. */
    int selects() {
        return (int) Bits.field(high, 32, 12, false);
    }

    /** Returns the format's number; on gfx9 that is {@code dfmt | nfmt << 4}. */
    int format(Target target) {
        int field = (int) Bits.field(high, 44, target.generation().atLeast(Generation.GFX11) ? 6 : 7, false);
        return target.has(Feature.UNIFIED_FORMATS) ? field : field >> 3 | (field & 7) << 4;
    }

    /** A resource without a data format reads zeros and drops writes. */
    boolean isBound(Target target) {
        return isWide || addsLane() || (format(target) & (target.has(Feature.UNIFIED_FORMATS) ? -1 : 15)) != 0;
    }
}
