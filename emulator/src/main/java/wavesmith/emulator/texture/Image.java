package wavesmith.emulator.texture;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.LaneAddress;
import wavesmith.emulator.state.Wave;
import wavesmith.isa.Feature;
import wavesmith.isa.Generation;
import wavesmith.isa.Target;

/**
 * An image resource with one mip level, whose rows follow each other in memory without tiling.
 *
 * @param dimension 0 to 5: 1D, 2D, 3D, cube, 1D array, 2D array
 * @param size the width, the height, and the depth or number of layers
 * @param selects the four {@code dst_sel} fields
 */
public record Image(long address, TexelFormat format, int dimension, int[] size, int selects) {
    private static final int LARGEST_SIZE = 1 << 14;
    private static final int LARGEST_DEPTH = 1 << 13;
    private static final int TYPE_1D = 8;
    private static final int TYPE_1D_ARRAY = 12;

    /** OpenCL reads a missing colour as zero, and a missing alpha as one. */
    private static final int[] SELECTS_BY_CHANNELS = {
        0, 0b001_000_000_100, 0b001_000_101_100, 0b001_110_101_100, TexelFormat.IN_ORDER
    };

    /** Reads the resource in the eight SGPRs from {@code first} on. */
    public static Image at(int[] sgprs, int first, Target target) {
        int[] words = Arrays.copyOfRange(sgprs, first, first + 8);
        int type = words[3] >>> 28;
        if (type < TYPE_1D || (words[3] >> 12 & 0x1fff) != 0) {
            throw new Fault("the resource is no image with one mip level and a linear layout");
        }
        long address = Wave.join(words[0], words[1] & 0xff) << 8;
        int width = (target.has(Feature.UNIFIED_FORMATS)
                        ? words[1] >>> 30 | (words[2] & 0xfff) << 2
                        : words[2] & (LARGEST_SIZE - 1))
                + 1;
        int height = (words[2] >> 14 & (LARGEST_SIZE - 1)) + 1;
        int depth = (words[4] & (LARGEST_DEPTH - 1)) + 1;
        int[] size = type == TYPE_1D_ARRAY ? new int[] {width, depth, 1} : new int[] {width, height, depth};
        int field = words[1] >> formatShift(target);
        int code = target.has(Feature.UNIFIED_FORMATS) ? field & 0xff : (field & 15) | (field >> 6 & 7) << 4;
        return new Image(address, TexelFormat.of(target, code), type - TYPE_1D, size, words[3] & 0xfff);
    }

    /** Returns what ROCm passes for an OpenCL image: the resource, then the channel type, the channel order and the width. */
    public static int[] describe(long address, TexelFormat format, int hsaType, List<Integer> size, Target target) {
        int[] last = new int[3];
        Arrays.setAll(last, axis -> axis < size.size() ? size.get(axis) - 1 : 0);
        if (last[0] >= LARGEST_SIZE || last[1] >= LARGEST_SIZE || last[2] >= LARGEST_DEPTH) {
            throw new Fault("an image of %s texels is too large".formatted(size));
        }
        int[] words = new int[12];
        words[0] = (int) (address >> 8);
        int code = format.code(target);
        if (!target.has(Feature.UNIFIED_FORMATS)) {
            words[1] = (int) (address >> 40) | ((code & 15) | code >> 4 << 6) << formatShift(target);
            words[2] = last[0] | last[1] << 14;
        } else {
            words[1] = (int) (address >> 40) | code << formatShift(target) | last[0] << 30;
            words[2] = last[0] >> 2 | last[1] << 14;
        }
        words[3] = SELECTS_BY_CHANNELS[format.channels()] | (TYPE_1D + size.size() - 1) << 28;
        words[4] = last[2];
        words[8] = hsaType;
        // HSA's numbers for the orders R, RG, RGB and RGBA.
        words[9] = new int[] {0, 1, 3, 6, 8}[format.channels()];
        words[10] = size.getFirst();
        return words;
    }

    /** Returns the texel at three coordinates, or null outside the image. */
    public @Nullable LaneAddress texel(Wave wave, int[] coordinates) {
        long index = 0;
        for (int axis = 2; axis >= 0; axis--) {
            if (coordinates[axis] < 0 || coordinates[axis] >= size[axis]) {
                return null;
            }
            index = index * size[axis] + coordinates[axis];
        }
        return LaneAddress.global(wave, address + index * format.size());
    }

    public int[] load(Wave wave, int[] coordinates) {
        return format.load(texel(wave, coordinates), selects);
    }

    private static int formatShift(Target target) {
        return target.generation().atLeast(Generation.GFX12) ? 17 : 20;
    }
}
