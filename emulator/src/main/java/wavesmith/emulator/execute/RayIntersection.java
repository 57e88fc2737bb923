package wavesmith.emulator.execute;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import wavesmith.emulator.number.FloatFormat;
import wavesmith.emulator.state.Registers;
import wavesmith.emulator.state.Wave;
import wavesmith.emulator.texture.Bvh;
import wavesmith.emulator.texture.Ray;
import wavesmith.isa.Format;
import wavesmith.isa.Generation;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;

/** The instructions that test each lane's ray against one BVH node: a triangle, or four boxes. */
final class RayIntersection {
    private final Instruction instruction;
    private final int[] addresses;
    private final int pointerDwords;
    private final boolean pairsAxes;

    private RayIntersection(Instruction instruction, Target target) {
        this.instruction = instruction;
        this.addresses = Arrays.stream(instruction.sources, Format.IMAGE_ADDRESS, instruction.sources.length)
                .flatMap(operand -> Arrays.stream(Registers.of(operand)))
                .toArray();
        this.pointerDwords = instruction.opcode.id() == Opcodes.IMAGE_BVH64_INTERSECT_RAY ? 2 : 1;
        this.pairsAxes = target.generation().atLeast(Generation.GFX11);
    }

    static Operation of(Instruction instruction, Target target) {
        return Transfer.eachLane(new RayIntersection(instruction, target)::test);
    }

    private void test(Wave wave, int lane) {
        int[] words = Arrays.stream(addresses)
                .map(register -> wave.vector(register)[lane])
                .toArray();
        int resource = instruction.sources[0];
        Bvh bvh = new Bvh(wave.scalar(Operand.part(resource, 0, 2)), wave.scalar(Operand.part(resource, 2, 2)));
        long pointer = Wave.join(words[0], pointerDwords == 2 ? words[1] : 0);
        int[] result = bvh.test(wave, pointer, ray(Arrays.copyOfRange(words, pointerDwords, words.length)));
        for (int i = 0; i < result.length; i++) {
            wave.setLane(Operand.part(instruction.defs[0], i, 1), lane, result[i]);
        }
    }

    private Ray ray(int[] words) {
        return new Ray(
                Float.intBitsToFloat(words[0]),
                vector(axis -> Float.intBitsToFloat(words[1 + axis])),
                vector(axis -> direction(words, 0, axis)),
                vector(axis -> direction(words, 1, axis)));
    }

    /** Returns an axis of the direction (0) or of its inverse (1). From gfx11 on, short ones share a register by axis. */
    private double direction(int[] words, int which, int axis) {
        if (!Modifiers.has(instruction.modifiers, Modifiers.A16)) {
            return Float.intBitsToFloat(words[4 + 3 * which + axis]);
        }
        int half = pairsAxes ? 2 * axis + which : 3 * which + axis;
        return FloatFormat.F16.value(Bits.field(words[4 + half / 2], 16 * (half % 2), 16, false));
    }

    private static double[] vector(IntToDoubleFunction axis) {
        return IntStream.range(0, 3).mapToDouble(axis).toArray();
    }
}
