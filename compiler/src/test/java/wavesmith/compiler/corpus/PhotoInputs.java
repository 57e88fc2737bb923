package wavesmith.compiler.corpus;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Launch;
import wavesmith.isa.object.MetadataNode;

/**
 * Arguments for darktable's kernels, made up from their types: a small picture of random pixels, and modest parameters. The
 * first two integers are nearly always the width and the height.
 */
final class PhotoInputs {
    private static final int WIDTH = 24;
    private static final int HEIGHT = 20;
    private static final int ATTEMPTS = 6;
    private static final int LDS_BYTES = 12 * 1024;
    private static final int NEAREST_CLAMPED = 0x12;

    /** Enough for the lookup tables of 65,536 entries, with four floats each. */
    private static final int BUFFER_WORDS = 1 << 18;

    private final int attempt;
    private final Random random;
    private int integers;

    private PhotoInputs(int attempt) {
        this.attempt = attempt;
        this.random = new Random(attempt);
    }

    /** Returns launches to try in turn, since some lead a kernel out of its buffers or give it nothing to do. */
    static Stream<Inputs> attempts(MetadataNode.Mapping kernel) {
        return IntStream.range(0, ATTEMPTS).mapToObj(attempt -> new PhotoInputs(attempt).inputs(kernel));
    }

    private Inputs inputs(MetadataNode.Mapping kernel) {
        Launch launch = Launch.of(kernel.text(".name")).instructionLimit(3_000_000);
        Inputs inputs = new Inputs(
                attempt % 3 == 2
                        ? launch.global(64).local(64)
                        : launch.global(32, 24).local(8, 8));
        for (MetadataNode.Mapping argument : kernel.mappings(".args")) {
            boolean isFloat =
                    String.valueOf(argument.optionalText(".type_name")).startsWith("float");
            switch (argument.text(".value_kind")) {
                case "image" -> inputs.addBuffer(floats(4 * WIDTH * HEIGHT), true, WIDTH, HEIGHT);
                case "global_buffer" ->
                    inputs.addBuffer(
                            isFloat
                                    ? floats(BUFFER_WORDS)
                                    : random.ints(BUFFER_WORDS / 4, 0, 3).toArray(),
                            isFloat);
                case "dynamic_shared_pointer" -> inputs.add(Argument.local(LDS_BYTES));
                case "sampler" -> inputs.add(Argument.sampler(NEAREST_CLAMPED));
                case "by_value" -> inputs.add(value(argument.count(".size"), isFloat));
                default -> {}
            }
        }
        return inputs;
    }

    private int[] floats(int count) {
        return IntStream.range(0, count)
                .map(_ -> Float.floatToRawIntBits(random.nextFloat(0.02f, 0.98f)))
                .toArray();
    }

    private Argument value(int size, boolean isFloat) {
        ByteBuffer bytes = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
        while (bytes.remaining() >= Integer.BYTES) {
            bytes.putInt(isFloat ? Float.floatToRawIntBits(random.nextFloat(0.3f, 1.3f)) : integer());
        }
        return Argument.value(bytes.array());
    }

    private int integer() {
        integers++;
        if (attempt % 2 == 1) {
            return integers <= 2 && attempt > 1 ? 1 : random.nextInt(8, 12);
        }
        return integers == 1 ? WIDTH - 1 : integers == 2 ? HEIGHT - 1 : random.nextInt(1, 3);
    }
}
