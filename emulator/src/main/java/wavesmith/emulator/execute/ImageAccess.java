package wavesmith.emulator.execute;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.number.FloatFormat;
import wavesmith.emulator.state.Place;
import wavesmith.emulator.state.Registers;
import wavesmith.emulator.state.Wave;
import wavesmith.emulator.texture.Image;
import wavesmith.emulator.texture.Sampler;
import wavesmith.isa.Generation;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;

/** RDNA's plain image loads, stores and samples, on images with one mip level. */
final class ImageAccess {
    /** By dimension: 1D, 2D, 3D, cube, 1D array and 2D array. */
    private static final int[] COORDINATES = {1, 2, 3, 3, 2, 3};

    private static final int CUBE = 3;

    private final Instruction instruction;
    private final Generation generation;
    private final int dimension;
    private final int[] addressRegisters;

    private ImageAccess(Instruction instruction, Generation generation) {
        this.instruction = instruction;
        this.generation = generation;
        this.dimension = Modifiers.get(instruction.modifiers, Modifiers.DIM);
        this.addressRegisters = Arrays.stream(instruction.sources)
                .skip(3)
                .flatMap(operand -> Arrays.stream(Registers.of(operand)))
                .toArray();
    }

    static @Nullable Operation of(Instruction instruction, Mnemonic mnemonic, Target target) {
        ImageAccess access = new ImageAccess(instruction, target.generation());
        boolean unusual = access.dimension == CUBE
                || access.dimension >= COORDINATES.length
                || access.has(Modifiers.TFE | Modifiers.LWE | Modifiers.R128);
        if (unusual || target.generation() == Generation.GFX9) {
            return null;
        }
        return switch (mnemonic.stem()) {
            case "load", "load_mip" -> access.eachLane(access::load);
            case "store", "store_mip" -> access.eachLane(access::store);
            case "sample", "sample_lz", "sample_l" -> access.eachLane(access::sample);
            case "get_resinfo" -> access.eachLane(access::describe);
            default -> null;
        };
    }

    private interface LaneAction {
        void run(Wave wave, int lane, Image image);
    }

    private Operation eachLane(LaneAction action) {
        return wave -> {
            if (wave.exec() != 0) {
                Image image = Image.at(wave.sgprs, Operand.number(instruction.sources[0]), generation);
                Transfer.eachLane((_, lane) -> action.run(wave, lane, image)).execute(wave);
            }
        };
    }

    private void load(Wave wave, int lane, Image image) {
        data(instruction.defs[0]).write(wave, lane, image.format(), image.load(wave, coordinates(wave, lane)));
    }

    private void store(Wave wave, int lane, Image image) {
        Place texel = image.texel(wave, coordinates(wave, lane));
        if (texel != null) {
            image.format().store(texel, data(instruction.sources[2]).read(wave, lane, image.format()));
        }
    }

    private void sample(Wave wave, int lane, Image image) {
        Sampler given = Sampler.at(wave.sgprs, Operand.number(instruction.sources[1]));
        Sampler sampler = has(Modifiers.UNORM) ? new Sampler(given.wrapModes(), false, given.isLinear()) : given;
        FloatFormat format = has(Modifiers.A16) ? FloatFormat.F16 : FloatFormat.F32;
        int[] words = coordinates(wave, lane);
        float[] position = new float[COORDINATES[dimension]];
        for (int axis = 0; axis < position.length; axis++) {
            position[axis] = (float) format.value(words[axis]);
        }
        int axes = dimension > CUBE ? position.length - 1 : position.length;
        data(instruction.defs[0]).write(wave, lane, image.format(), sampler.sample(wave, image, position, axes));
    }

    private void describe(Wave wave, int lane, Image image) {
        int[] sizes = {image.size()[0], image.size()[1], image.size()[2], 1};
        data(instruction.defs[0]).write(wave, lane, image.format(), sizes);
    }

    private int[] coordinates(Wave wave, int lane) {
        int[] coordinates = new int[3];
        for (int axis = 0; axis < COORDINATES[dimension]; axis++) {
            coordinates[axis] = has(Modifiers.A16)
                    ? wave.vector(addressRegisters[axis / 2])[lane] >>> (16 * (axis % 2)) & 0xffff
                    : wave.vector(addressRegisters[axis])[lane];
        }
        return coordinates;
    }

    private TexelRegisters data(int tuple) {
        return new TexelRegisters(tuple, Modifiers.get(instruction.modifiers, Modifiers.DMASK), has(Modifiers.D16));
    }

    private boolean has(long modifier) {
        return Modifiers.has(instruction.modifiers, modifier);
    }
}
