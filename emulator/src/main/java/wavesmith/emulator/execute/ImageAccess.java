package wavesmith.emulator.execute;

import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.number.FloatFormat;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.LaneAddress;
import wavesmith.emulator.state.Registers;
import wavesmith.emulator.state.Wave;
import wavesmith.emulator.texture.Image;
import wavesmith.emulator.texture.Sampler;
import wavesmith.isa.Feature;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/** Image loads, stores, atomics, samples and gathers, on images with one mip level. No page is missing, so none writes a status. */
final class ImageAccess {
    /** By dimension: 1D, 2D, 3D, cube, 1D array and 2D array. */
    private static final int[] COORDINATES = {1, 2, 3, 3, 2, 3};

    private static final int[] GRADIENTS = {1, 2, 3, 2, 1, 2};

    private static final int CUBE = 3;
    private static final int ARRAY_1D = 4;
    private static final int FACES = 6;

    /** What a sample's face number advances by from one cube to the next. */
    private static final int CUBE_STRIDE = 8;

    private interface LaneAction {
        void run(Wave wave, int lane, Image image);
    }

    private final Instruction instruction;
    private final Target target;
    private final int channels;

    /** The words of the opcode's name. Those of a sample say what comes before its coordinates. */
    private final List<String> words;

    private ImageAccess(Instruction instruction, Target target) {
        this.words = List.of(instruction.opcode.name().split("_", -1));
        this.instruction = instruction;
        this.target = target;
        this.channels = Modifiers.get(instruction.modifiers, Modifiers.DMASK);
    }

    static @Nullable Operation of(Instruction instruction, OpcodeName mnemonic, Target target) {
        ImageAccess access = new ImageAccess(instruction, target);
        if (access.has(Modifiers.R128)) {
            return null;
        }
        return switch (mnemonic.stem().replaceAll("_(lz?|c?d|cl?|b|o|g16)(?=_|$)", "")) {
            case "load", "load_mip" -> access.eachLane(access::load);
            case "store", "store_mip" -> access.eachLane(access::store);
            case "sample" -> access.eachLane(access::sample);
            case "gather4" -> access.eachLane(access::gather);
            case "bvh_intersect_ray", "bvh64_intersect_ray" -> RayIntersection.of(instruction, target);
            case "get_resinfo" -> access.eachLane(access::describe);
            default -> instruction.opcode.has(Trait.ATOMIC) ? access.atomic(mnemonic.without("atomic_")) : null;
        };
    }

    private Operation eachLane(LaneAction action) {
        return wave -> {
            if (wave.exec() != 0) {
                Image image = image(wave);
                Transfer.eachLane((_, lane) -> action.run(wave, lane, image)).execute(wave);
            }
        };
    }

    private void load(Wave wave, int lane, Image image) {
        data(instruction.defs[0])
                .write(wave, lane, image.format(), image.format().load(texel(wave, lane, image), image.selects()));
    }

    private void store(Wave wave, int lane, Image image) {
        LaneAddress texel = texel(wave, lane, image);
        if (texel != null) {
            image.format().store(texel, data(instruction.sources[2]).read(wave, lane, image.format()));
        }
    }

    private void sample(Wave wave, int lane, Image image) {
        float[] position = position(wave, lane, image);
        int axes = dimension(image) >= CUBE ? position.length - 1 : position.length;
        data(instruction.defs[0])
                .write(wave, lane, image.format(), sampler(wave, lane, image).sample(wave, image, position, axes));
    }

    private void gather(Wave wave, int lane, Image image) {
        float[] position = position(wave, lane, image);
        if (position.length < 2 || dimension(image) == ARRAY_1D || Integer.bitCount(channels) != 1) {
            throw new Fault("a gather needs two dimensions and one channel");
        }
        int[] values =
                sampler(wave, lane, image).gather(wave, image, position, Integer.numberOfTrailingZeros(channels));
        new TexelRegisters(instruction.defs[0], 15, has(Modifiers.D16), !target.has(Feature.UNPACKED_SHORT_TEXELS))
                .write(wave, lane, image.format(), values);
    }

    private void describe(Wave wave, int lane, Image image) {
        int[] sizes = {image.size()[0], image.size()[1], image.size()[2], 1};
        data(instruction.defs[0]).write(wave, lane, image.format(), sizes);
    }

    /** Most image atomics spell no types: "smin" is a signed minimum, and the channel mask gives the width. */
    private @Nullable Operation atomic(OpcodeName mnemonic) {
        String name = mnemonic.stem();
        int data = instruction.sources[2];
        boolean compares = name.endsWith("cmpswap");
        int dwords = Math.max(1, Integer.bitCount(channels) / (compares ? 2 : 1));
        boolean isFloat = name.startsWith("f") || name.endsWith("_flt");
        String kind = isFloat ? "f" : name.startsWith("sm") ? "i" : "u";
        DataType type = name.startsWith("pk") ? mnemonic.result() : new DataType(kind, Integer.SIZE * dwords);
        OpcodeName typed = new OpcodeName(name, name.replaceFirst("^[su](?=m)|^f|_flt$", ""), List.of(type));
        int def = instruction.defs[0] == Operand.NONE ? Operand.NONE : Operand.part(instruction.defs[0], 0, dwords);
        LaneAddressing addressing = (wave, lane, _, _) -> texel(wave, lane, image(wave));
        return AtomicUpdates.of(
                addressing,
                typed,
                def,
                Operand.part(data, 0, dwords),
                compares ? Operand.part(data, dwords, dwords) : Operand.NONE);
    }

    private Image image(Wave wave) {
        return Image.at(wave.sgprs, Operand.number(instruction.sources[0]), target);
    }

    private Sampler sampler(Wave wave, int lane, Image image) {
        int first = Operand.number(instruction.sources[1]);
        Sampler sampler = Sampler.at(wave.sgprs, first, real(level(wave, lane, image)) > 0);
        if ((words.contains("b") || words.contains("cl") || hasGradients())
                && !Sampler.at(wave.sgprs, first, true).equals(Sampler.at(wave.sgprs, first, false))) {
            throw new Fault(
                    "the emulator does not work out the level of detail, by which this sampler chooses its filter");
        }
        sampler = dimension(image) == CUBE ? sampler.withinFace() : sampler;
        sampler = words.contains("o") ? sampler.shifted(addressWord(wave, lane, 0)) : sampler;
        if (words.contains("c")) {
            sampler = sampler.comparing(
                    wave.sgprs[first], Float.intBitsToFloat(addressWord(wave, lane, arguments() - 1)));
        }
        return has(Modifiers.UNORM) ? sampler.unnormalized() : sampler;
    }

    /** The offsets, the bias and the reference lead the address, in this order and in a register each. */
    private int arguments() {
        return (words.contains("o") ? 1 : 0) + (words.contains("b") ? 1 : 0) + (words.contains("c") ? 1 : 0);
    }

    private boolean hasGradients() {
        return words.contains("d") || words.contains("cd");
    }

    /** Before gfx10 the gradients are as wide as the coordinates. */
    private int firstCoordinate(Image image) {
        int gradients = hasGradients() ? GRADIENTS[dimension(image)] : 0;
        boolean areShort = words.contains("g16") || (has(Modifiers.A16) && !target.has(Feature.IMAGE_DIMENSION_FIELD));
        return arguments() + 2 * (areShort ? Math.ceilDiv(gradients, 2) : gradients);
    }

    /** On gfx9 only the resource knows the dimension. */
    private int dimension(Image image) {
        int dimension = target.has(Feature.IMAGE_DIMENSION_FIELD)
                ? Modifiers.get(instruction.modifiers, Modifiers.DIM)
                : image.dimension();
        if (dimension >= COORDINATES.length) {
            throw new Fault("the emulator does not implement multisampled images");
        }
        return dimension;
    }

    private float[] position(Wave wave, int lane, Image image) {
        int[] bits = coordinates(wave, lane, image);
        float[] position = new float[COORDINATES[dimension(image)]];
        for (int axis = 0; axis < position.length; axis++) {
            position[axis] = real(bits[axis]);
        }
        return dimension(image) == CUBE ? onFace(position) : position;
    }

    /** A cube's coordinates run from 1 to 2 across a face. */
    private static float[] onFace(float[] position) {
        int face = (int) Math.rint(position[2]);
        int layer = face / CUBE_STRIDE * FACES + Math.min(face % CUBE_STRIDE, FACES - 1);
        return new float[] {position[0] - 1, position[1] - 1, (float) layer};
    }

    private float real(int word) {
        return (float) (has(Modifiers.A16) ? FloatFormat.F16 : FloatFormat.F32).value(word);
    }

    /** Returns null outside the image, which includes every level but the first. */
    private @Nullable LaneAddress texel(Wave wave, int lane, Image image) {
        return level(wave, lane, image) == 0 ? image.texel(wave, coordinates(wave, lane, image)) : null;
    }

    /** Returns the bits of the mip level or level of detail, which follows the coordinates. */
    private int level(Wave wave, int lane, Image image) {
        return instruction.opcode.has(Trait.LEVEL) ? addressPart(wave, lane, image, COORDINATES[dimension(image)]) : 0;
    }

    private int[] coordinates(Wave wave, int lane, Image image) {
        int[] coordinates = new int[3];
        for (int axis = 0; axis < COORDINATES[dimension(image)]; axis++) {
            coordinates[axis] = addressPart(wave, lane, image, axis);
        }
        return coordinates;
    }

    private int addressPart(Wave wave, int lane, Image image, int index) {
        int word = addressWord(wave, lane, firstCoordinate(image) + (has(Modifiers.A16) ? index / 2 : index));
        return has(Modifiers.A16) ? word >>> (16 * (index % 2)) & 0xffff : word;
    }

    /** The last address operand goes on for as many registers as are needed: gfx9 does not encode their number. */
    private int addressWord(Wave wave, int lane, int index) {
        int source = Math.min(3 + index, instruction.sources.length - 1);
        return wave.vector(Registers.first(instruction.sources[source]) + 3 + index - source)[lane];
    }

    private TexelRegisters data(int tuple) {
        return new TexelRegisters(tuple, channels, has(Modifiers.D16), !target.has(Feature.UNPACKED_SHORT_TEXELS));
    }

    private boolean has(long modifier) {
        return Modifiers.has(instruction.modifiers, modifier);
    }
}
