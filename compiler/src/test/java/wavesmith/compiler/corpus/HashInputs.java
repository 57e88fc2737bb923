package wavesmith.compiler.corpus;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import wavesmith.emulator.EmulationException;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;
import wavesmith.isa.object.MetadataNode;

/**
 * Arguments for hashcat's kernels, which all take the same buffers. Most write nothing unless a password has the digest that
 * is searched for, so the digest of a random password is first drawn out of LLVM's code and then planted.
 */
final class HashInputs {
    // Positions among the arguments.
    private static final int PASSWORDS = 0;
    private static final int RULES = 1;
    private static final int FIRST_BITMAP = 6;
    private static final int BITMAPS = 8;
    private static final int RESULTS = 14;
    private static final int DIGESTS = 15;
    private static final int HITS = 16;
    private static final int SALTS = 17;
    private static final int RESULT_COUNT = 19;
    private static final int PARAMETERS = 24;

    private static final int PASSWORD_WORDS = 65;
    private static final int SALT_LENGTH_WORD = 128;
    private static final int DIGEST_WORDS = 4;
    private static final int BUFFER_WORDS = 1 << 16;
    private static final int WORK_ITEMS = 32;
    private static final Pattern FAULTY_OFFSET = Pattern.compile("at offset (\\d+) of the buffer of argument (\\d+)");

    private final List<Integer> requiredSize;
    private final int[][] buffers = new int[PARAMETERS + 1][];

    private HashInputs(MetadataNode.Mapping kernel) {
        this.requiredSize = kernel.counts(".reqd_workgroup_size");
        Random random = new Random(1);
        for (int i = 0; i < buffers.length; i++) {
            buffers[i] = i >= FIRST_BITMAP && i < FIRST_BITMAP + BITMAPS
                    ? fullBitmap()
                    : random.ints(BUFFER_WORDS).toArray();
        }
        for (int empty : new int[] {RULES, RESULTS, HITS, RESULT_COUNT}) {
            buffers[empty] = new int[BUFFER_WORDS];
        }
        // Reverse the password, and toggle its case.
        buffers[RULES][0] = 'r';
        buffers[RULES][1] = 't';
        buffers[SALTS][SALT_LENGTH_WORD] = 8;
        for (int item = 0; item < WORK_ITEMS; item++) {
            buffers[PASSWORDS][PASSWORD_WORDS * item + PASSWORD_WORDS - 1] = 7 + item % 8;
            if (item % 3 == 0) {
                System.arraycopy(buffers[PASSWORDS], 0, buffers[PASSWORDS], PASSWORD_WORDS * item, PASSWORD_WORDS);
            }
        }
    }

    static Inputs of(MetadataNode.Mapping kernel, Emulator llvms) {
        HashInputs source = new HashInputs(kernel);
        String name = kernel.text(".name");
        // A kernel for a single digest computes the same as its twin for many, but only that looks at the bitmaps.
        String twin = name.replaceFirst("_s(\\d+)$", "_m$1");
        for (int word = 0; word < DIGEST_WORDS && !name.matches(".*_(init|loop)"); word++) {
            source.buffers[DIGESTS][word] =
                    source.half(twin, word, 0, llvms) | source.half(twin, word, Short.SIZE, llvms) << Short.SIZE;
        }
        return source.inputs(name, 0, WORK_ITEMS);
    }

    /** Sixteen bits of each word of the digest index a bitmap. If that is too short, the emulator's error tells them. */
    private int half(String kernel, int word, int shift, Emulator llvms) {
        int position = FIRST_BITMAP + word;
        buffers[position] = new int[0];
        try {
            inputs(kernel, shift, 1).run(llvms);
            return 0;
        } catch (EmulationException fault) {
            Matcher offset = FAULTY_OFFSET.matcher(fault.reason());
            boolean tells = offset.find() && Integer.parseInt(offset.group(2)) == position;
            return tells ? Integer.parseInt(offset.group(1)) / Integer.BYTES : 0;
        } finally {
            buffers[position] = fullBitmap();
        }
    }

    private static int[] fullBitmap() {
        int[] bitmap = new int[BUFFER_WORDS];
        Arrays.fill(bitmap, -1);
        return bitmap;
    }

    private Inputs inputs(String kernel, int shift, int passwords) {
        // The bitmaps' mask and shifts; the first salt; two rounds from the first; two candidates; one digest.
        buffers[PARAMETERS] = new int[] {BUFFER_WORDS - 1, shift, shift, 0, 0, 2, 2, 1, 0, 0, 0, 0, 0, 0, passwords, 0};
        int size = requiredSize.isEmpty() ? WORK_ITEMS : requiredSize.getFirst();
        Inputs inputs = new Inputs(Launch.of(kernel).global(size).local(size));
        for (int[] buffer : buffers) {
            inputs.addBuffer(buffer, false);
        }
        return inputs;
    }
}
