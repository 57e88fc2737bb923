package wavesmith.emulator.execute;

import java.math.BigInteger;
import java.util.Objects;
import wavesmith.emulator.state.LaneAddress;
import wavesmith.emulator.state.Wave;
import wavesmith.isa.Instruction;
import wavesmith.isa.Operand;
import wavesmith.isa.Trait;

/** A copy of a tile of up to five dimensions between memory and LDS. See "Tensor Data Mover Instructions" in the CDNA 5 manual. */
final class TensorCopy implements Operation {
    private static final int DIMENSIONS = 5;
    // Where the groups of the descriptor start, in bits.
    private static final int SHAPE = 128;
    private static final int THIRD = 384;
    private static final int FOURTH = 512;
    private static final int[] EXTENTS = {SHAPE + 48, SHAPE + 80, THIRD, THIRD + 32, FOURTH + 48};
    private static final int[] TILE_SIZES = {SHAPE + 112, SHAPE + 128, SHAPE + 144, THIRD + 112, FOURTH + 80};
    /** From the second dimension on. */
    private static final int[] STRIDES = {SHAPE + 160, SHAPE + 208, THIRD + 64, FOURTH};

    private final Instruction instruction;

    TensorCopy(Instruction instruction) {
        this.instruction = instruction;
    }

    private record Descriptor(BigInteger bits) {
        long get(int first, int width) {
            return bits.shiftRight(first).longValue() & Bits.mask(width);
        }

        boolean gathers() {
            return bits.testBit(31);
        }

        boolean iterates() {
            return bits.testBit(SHAPE + 19) && !gathers();
        }

        int elementBytes() {
            return 1 << get(SHAPE + 16, 2);
        }
        /** The fields of the outer dimensions have other uses in a gather and in an iteration. */
        long tileSize(int dimension) {
            return dimension < (gathers() ? 2 : iterates() ? 3 : DIMENSIONS) ? get(TILE_SIZES[dimension], 16) : 0;
        }
    }

    @Override
    public void execute(Wave wave) {
        Descriptor descriptor = read(wave);
        if (descriptor.get(0, 2) == 0) {
            return;
        }
        int bytes = descriptor.elementBytes();
        long iterations = descriptor.iterates() ? descriptor.get(THIRD + 112, 16) + 1 : 1;
        for (long i = 0; i < iterations; i++) {
            copyTile(
                    wave,
                    descriptor,
                    descriptor.get(64, 57) + i * bytes * descriptor.get(THIRD + 64, 48),
                    descriptor.get(32, 32) + i * bytes * descriptor.get(THIRD + 32, 32));
        }
        if (descriptor.get(SHAPE + 18, 1) != 0) {
            LdsBarrier.arrive(wave, (int) descriptor.get(SHAPE + 32, 16) * Long.BYTES, 1);
            Objects.requireNonNull(wave.memoryAccess).complete(wave);
        }
    }

    private Descriptor read(Wave wave) {
        BigInteger bits = BigInteger.ZERO;
        for (int group = instruction.sources.length - 1; group >= 0; group--) {
            int operand = instruction.sources[group];
            for (int word = instruction.opcode.source(group).dwords() - 1; word >= 0; word--) {
                long value = Operand.isRegister(operand) ? wave.scalar(Operand.part(operand, word, 1)) : 0;
                bits = bits.shiftLeft(Integer.SIZE).or(BigInteger.valueOf(value));
            }
        }
        return new Descriptor(bits);
    }

    private void copyTile(Wave wave, Descriptor descriptor, long memory, long lds) {
        boolean loads = instruction.opcode.has(Trait.LOAD);
        int bytes = descriptor.elementBytes();
        long padInterval = 8L << descriptor.get(SHAPE + 22, 3);
        long padding =
                loads && descriptor.get(SHAPE + 20, 1) != 0 ? Integer.BYTES * (descriptor.get(SHAPE + 25, 7) + 1) : 0;
        long width = descriptor.tileSize(0);
        long validWidth = descriptor.get(EXTENTS[0], 32);
        long rows = width == 0 ? 0 : 1;
        for (int dimension = 1; dimension < DIMENSIONS; dimension++) {
            rows *= Math.max(1, descriptor.tileSize(dimension));
        }
        for (long row = 0; row < rows; row++) {
            long start = startOf(descriptor, row);
            for (long column = 0; column < width; column++) {
                long packed = (row * width + column) * bytes;
                LaneAddress near = LaneAddress.lds(wave, (int) (lds + packed + packed / padInterval * padding));
                LaneAddress far = start >= 0 && column < validWidth
                        ? LaneAddress.global(wave, memory + (start + column) * bytes)
                        : null;
                if (loads) {
                    near.store(bytes, far == null ? 0 : far.load(bytes));
                } else {
                    long value = near.load(bytes);
                    if (far != null) {
                        far.store(bytes, value);
                    }
                }
            }
        }
    }

    /** Returns how many elements into the tensor a row of the tile starts, or -1 if it lies outside. */
    private static long startOf(Descriptor descriptor, long row) {
        long start = 0;
        long rest = row;
        int indexBits = descriptor.get(30, 1) == 0 ? 16 : 32;
        for (int dimension = 1; dimension < DIMENSIONS; dimension++) {
            long size = descriptor.tileSize(dimension);
            if (size > 0) {
                long index =
                        descriptor.gathers() ? descriptor.get(THIRD + (int) row * indexBits, indexBits) : rest % size;
                if (index >= descriptor.get(EXTENTS[dimension], 32)) {
                    return -1;
                }
                start += index * descriptor.get(STRIDES[dimension - 1], 48);
                rest /= size;
            }
        }
        return start;
    }
}
