package wavesmith.emulator.execute;

import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.number.FloatFormat;
import wavesmith.emulator.state.Fault;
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
import wavesmith.isa.Trait;

/** Image loads, stores, atomics, samples and gathers, on images with one mip level. */
final class ImageAccess {
    /** By dimension: 1D, 2D, 3D, cube, 1D array and 2D array. */
    private static final int[] COORDINATES = {1, 2, 3, 3, 2, 3};

    private static final int CUBE = 3;

    private interface LaneAction {
        void run(Wave wave, int lane, Image image);
    }

    private final Instruction instruction;
    private final Generation generation;
    private final int channels;

    private ImageAccess(Instruction instruction, Generation generation) {
        this.instruction = instruction;
        this.generation = generation;
        this.channels = Modifiers.get(instruction.modifiers, Modifiers.DMASK);
    }

    static @Nullable Operation of(Instruction instruction, Mnemonic mnemonic, Target target) {
        ImageAccess access = new ImageAccess(instruction, target.generation());
        if (access.has(Modifiers.TFE | Modifiers.LWE | Modifiers.R128)) {
            return null;
        }
        return switch (mnemonic.stem()) {
            case "load", "load_mip" -> access.eachLane(access::load);
            case "store", "store_mip" -> access.eachLane(access::store);
            case "sample", "sample_lz", "sample_l" -> access.eachLane(access::sample);
            case "gather4", "gather4_lz", "gather4_l" -> access.eachLane(access::gather);
            case "get_resinfo" -> access.eachLane(access::describe);
            default ->
                instruction.opcode.has(Trait.ATOMIC)
                        ? access.atomic(mnemonic.without("atomic_").stem())
                        : null;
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
        data(instruction.defs[0]).write(wave, lane, image.format(), image.load(wave, coordinates(wave, lane, image)));
    }

    private void store(Wave wave, int lane, Image image) {
        Place texel = image.texel(wave, coordinates(wave, lane, image));
        if (texel != null) {
            image.format().store(texel, data(instruction.sources[2]).read(wave, lane, image.format()));
        }
    }

    private void sample(Wave wave, int lane, Image image) {
        float[] position = position(wave, lane, image);
        int axes = dimension(image) > CUBE ? position.length - 1 : position.length;
        data(instruction.defs[0])
                .write(wave, lane, image.format(), sampler(wave).sample(wave, image, position, axes));
    }

    private void gather(Wave wave, int lane, Image image) {
        float[] position = position(wave, lane, image);
        if (position.length < 2 || Integer.bitCount(channels) != 1) {
            throw new Fault("a gather needs two dimensions and one channel");
        }
        int[] values = sampler(wave).gather(wave, image, position, Integer.numberOfTrailingZeros(channels));
        new TexelRegisters(instruction.defs[0], 15, has(Modifiers.D16)).write(wave, lane, image.format(), values);
    }

    private void describe(Wave wave, int lane, Image image) {
        int[] sizes = {image.size()[0], image.size()[1], image.size()[2], 1};
        data(instruction.defs[0]).write(wave, lane, image.format(), sizes);
    }

    /** The names of image atomics spell no types: "smin" is a signed minimum, and the channel mask gives the width. */
    private @Nullable Operation atomic(String name) {
        int data = instruction.sources[2];
        boolean compares = name.equals("cmpswap");
        int dwords = Math.max(1, Integer.bitCount(channels) / (compares ? 2 : 1));
        ElementType type = new ElementType(name.startsWith("sm") ? "i" : "u", Integer.SIZE * dwords);
        Mnemonic typed = new Mnemonic(name, name.replaceFirst("^[su]m", "m"), List.of(type));
        int def = instruction.defs[0] == Operand.NONE ? Operand.NONE : Operand.part(instruction.defs[0], 0, dwords);
        Addressing addressing = (wave, lane, _, _) -> image(wave).texel(wave, coordinates(wave, lane, image(wave)));
        return Atomics.of(
                addressing,
                typed,
                def,
                Operand.part(data, 0, dwords),
                compares ? Operand.part(data, dwords, dwords) : Operand.NONE);
    }

    private Image image(Wave wave) {
        return Image.at(wave.sgprs, Operand.number(instruction.sources[0]), generation);
    }

    private Sampler sampler(Wave wave) {
        Sampler given = Sampler.at(wave.sgprs, Operand.number(instruction.sources[1]));
        return has(Modifiers.UNORM) ? new Sampler(given.wrapModes(), false, given.isLinear()) : given;
    }

    /** On gfx9 only the resource knows the dimension. */
    private int dimension(Image image) {
        int dimension =
                generation == Generation.GFX9 ? image.dimension() : Modifiers.get(instruction.modifiers, Modifiers.DIM);
        if (dimension == CUBE || dimension >= COORDINATES.length) {
            throw new Fault("the emulator implements neither cube maps nor multisampled images");
        }
        return dimension;
    }

    private float[] position(Wave wave, int lane, Image image) {
        FloatFormat format = has(Modifiers.A16) ? FloatFormat.F16 : FloatFormat.F32;
        int[] words = coordinates(wave, lane, image);
        float[] position = new float[COORDINATES[dimension(image)]];
        for (int axis = 0; axis < position.length; axis++) {
            position[axis] = (float) format.value(words[axis]);
        }
        return position;
    }

    private int[] coordinates(Wave wave, int lane, Image image) {
        int[] coordinates = new int[3];
        for (int axis = 0; axis < COORDINATES[dimension(image)]; axis++) {
            int word = wave.vector(addressRegister(has(Modifiers.A16) ? axis / 2 : axis))[lane];
            coordinates[axis] = has(Modifiers.A16) ? word >>> (16 * (axis % 2)) & 0xffff : word;
        }
        return coordinates;
    }

    /** The last address operand goes on for as many registers as are needed: gfx9 does not encode their number. */
    private int addressRegister(int index) {
        int source = Math.min(3 + index, instruction.sources.length - 1);
        return Registers.first(instruction.sources[source]) + 3 + index - source;
    }

    private TexelRegisters data(int tuple) {
        return new TexelRegisters(tuple, channels, has(Modifiers.D16));
    }

    private boolean has(long modifier) {
        return Modifiers.has(instruction.modifiers, modifier);
    }
}
