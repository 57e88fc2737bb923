package wavesmith.emulator.texture;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.Wave;

/** A sampler resource: how coordinates wrap, and whether neighbouring texels are blended. Borders are transparent black.
 *
 * @param offsets what an instruction adds to the texel's coordinates: six signed bits in each byte
 * @param comparison what becomes of the first channel of each texel, if an instruction compares depths
 */
public record Sampler(
        int wrapModes,
        boolean isNormalized,
        boolean isLinear,
        int offsets,
        @Nullable IntUnaryOperator comparison) {
    private static final int WRAP = 0;
    private static final int MIRROR = 1;
    private static final int CLAMP_TO_EDGE = 2;
    private static final int CLAMP_TO_BORDER = 6;
    /** The first of three bits that pass a reference which is less, equal and greater. */
    private static final int COMPARISONS = 12;

    private static final int UNNORMALIZED = 1 << 15;
    private static final int MAGNIFY_LINEAR = 1 << 20;
    private static final int MINIFY_LINEAR = 1 << 22;
    private static final int EVERY_AXIS = 0b001_001_001;

    /** The hardware keeps this many steps between two texels. */
    private static final double SUBTEXELS = 256;

    /** Reads the resource in the four SGPRs from {@code first} on, with its filter for minifying or for magnifying. */
    public static Sampler at(int[] sgprs, int first, boolean minifies) {
        int linear = minifies ? MINIFY_LINEAR : MAGNIFY_LINEAR;
        return new Sampler(
                sgprs[first] & 0x1ff, (sgprs[first] & UNNORMALIZED) == 0, (sgprs[first + 2] & linear) != 0, 0, null);
    }

    /** Returns this sampler as it applies to a face of a cube, which has no border and does not repeat. */
    public Sampler withinFace() {
        return new Sampler(CLAMP_TO_EDGE * EVERY_AXIS, isNormalized, isLinear, offsets, comparison);
    }

    public Sampler unnormalized() {
        return new Sampler(wrapModes, false, isLinear, offsets, comparison);
    }

    public Sampler shifted(int packedOffsets) {
        return new Sampler(wrapModes, isNormalized, isLinear, packedOffsets, comparison);
    }

    /** Returns a sampler that sees 1 where a reference stands to a texel as the resource's first word asks, and else 0. */
    public Sampler comparing(int firstWord, float reference) {
        return new Sampler(wrapModes, isNormalized, isLinear, offsets, bits -> {
            float depth = Float.intBitsToFloat(bits);
            int outcome = reference < depth ? 0 : reference == depth ? 1 : 2;
            return Float.floatToRawIntBits(firstWord >> (COMPARISONS + outcome) & 1);
        });
    }

    /** Returns the resource for the bits of an OpenCL {@code sampler_t}. */
    public static int[] describe(int openClBits) {
        int wrap = switch (openClBits & 0xe) {
            case 2 -> CLAMP_TO_EDGE;
            case 6 -> WRAP;
            case 8 -> MIRROR;
            default -> CLAMP_TO_BORDER;
        };
        // The filters for magnifying, for minifying and for depth.
        int filters = (openClBits & 0x20) != 0 ? MAGNIFY_LINEAR | MINIFY_LINEAR | 2 << 24 : 1 << 24;
        return new int[] {wrap * EVERY_AXIS | ((openClBits & 1) == 0 ? UNNORMALIZED : 0), 0, filters, 0};
    }

    /**
     * Returns the four values at a position.
     *
     * @param axes how many coordinates are filtered; one that follows them is a layer
     */
    public int[] sample(Wave wave, Image image, float[] position, int axes) {
        boolean blends = isLinear && !image.format().isInteger();
        double[] sums = new double[4];
        for (int corner = 0; corner < 1 << axes; corner++) {
            int[] texel = new int[3];
            double weight = 1;
            for (int axis = 0; axis < position.length; axis++) {
                int size = image.size()[axis];
                if (axis == axes) {
                    texel[axis] = layer(image, position, axis);
                } else {
                    double exact = texels(image, position, axis);
                    double left = Math.floor(blends ? exact - 0.5 : exact);
                    int step = corner >> axis & 1;
                    texel[axis] = wrap(wrapModes >> (3 * axis) & 7, (int) (left + step), size);
                    weight *= 1 - Math.abs(exact - 0.5 - (left + step));
                }
            }
            int[] values = load(wave, image, texel);
            if (!blends) {
                return values;
            }
            for (int i = 0; weight > 0 && i < 4; i++) {
                sums[i] += weight * Float.intBitsToFloat(values[i]);
            }
        }
        return Arrays.stream(sums)
                .mapToInt(sum -> Float.floatToRawIntBits((float) sum))
                .toArray();
    }

    /** Returns one channel of the four texels around a position in two dimensions, anticlockwise from the lower left. */
    public int[] gather(Wave wave, Image image, float[] position, int channel) {
        int[] values = new int[4];
        for (int corner = 0; corner < 4; corner++) {
            int[] texel = {0, 0, position.length > 2 ? layer(image, position, 2) : 0};
            for (int axis = 0; axis < 2; axis++) {
                int step = (axis == 0 ? 0b0110 : 0b0011) >> corner & 1;
                int left = (int) Math.floor(texels(image, position, axis) - 0.5);
                texel[axis] = wrap(wrapModes >> (3 * axis) & 7, left + step, image.size()[axis]);
            }
            values[corner] = load(wave, image, texel)[channel];
        }
        return values;
    }

    private int[] load(Wave wave, Image image, int[] texel) {
        int[] values = image.load(wave, texel);
        if (comparison != null) {
            Arrays.fill(values, comparison.applyAsInt(values[0]));
        }
        return values;
    }

    private double texels(Image image, float[] position, int axis) {
        int offset = offsets << (26 - Byte.SIZE * axis) >> 26;
        return offset + Math.rint(position[axis] * (isNormalized ? image.size()[axis] : 1.0) * SUBTEXELS) / SUBTEXELS;
    }

    private static int layer(Image image, float[] position, int axis) {
        return Math.clamp((long) Math.rint(position[axis]), 0, image.size()[axis] - 1);
    }

    private static int wrap(int mode, int texel, int size) {
        return switch (mode) {
            case WRAP -> Math.floorMod(texel, size);
            case MIRROR -> Math.min(Math.floorMod(texel, 2 * size), Math.floorMod(~texel, 2 * size));
            case CLAMP_TO_EDGE -> Math.clamp(texel, 0, size - 1);
            case CLAMP_TO_BORDER -> texel;
            default -> throw new Fault("the emulator does not implement the sampler's clamp mode " + mode);
        };
    }
}
