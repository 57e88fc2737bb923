package wavesmith.emulator.state;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;

/** The contents of storage that nothing has written: the same in every run, and of use to no program. */
final class Garbage {
    /** A prime, so that no two registers or rows of a tile look alike. */
    private static final int PERIOD = 4099;

    private static final int[] WORDS = new SplittableRandom(1).ints(2 * PERIOD).toArray();
    private static final byte[] BYTES = asBytes();

    private Garbage() {}

    /** Returns at most a few thousand words, which differ with the seed. */
    static int[] words(int count, long seed) {
        int start = Math.floorMod(seed * 67, PERIOD);
        return Arrays.copyOfRange(WORDS, start, start + count);
    }

    static byte[] bytes(int count, long seed) {
        byte[] bytes = new byte[count];
        int start = Math.floorMod(seed * 67, PERIOD) * Integer.BYTES;
        for (long at = 0; at < count; at += PERIOD) {
            System.arraycopy(
                    BYTES, (start + (int) (at / PERIOD % PERIOD)), bytes, (int) at, (int) Math.min(PERIOD, count - at));
        }
        return bytes;
    }

    private static byte[] asBytes() {
        ByteBuffer bytes = ByteBuffer.allocate(WORDS.length * Integer.BYTES);
        bytes.asIntBuffer().put(WORDS);
        return bytes.array();
    }
}
