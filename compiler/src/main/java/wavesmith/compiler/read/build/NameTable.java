package wavesmith.compiler.read.build;

import java.util.Arrays;

/**
 * Numbers distinct names from 0 up. A name is a slice of an array, so that looking one up makes no string. Names of up
 * to eight bytes have hashes of their own, so that most names are never compared.
 */
public final class NameTable {
    private static final long SCRAMBLER = 0x9e3779b97f4a7c15L;

    private int[] buckets; // One more than a name's number; 0 if empty.
    private long[] hashes;
    private byte[][] owners;
    private int[] starts;
    private int[] lengths;
    private int size;

    public NameTable(int capacity) {
        int rounded = Integer.highestOneBit(capacity);
        buckets = new int[2 * rounded];
        hashes = new long[rounded];
        owners = new byte[rounded][];
        starts = new int[rounded];
        lengths = new int[rounded];
    }

    /** Takes in eight bytes, of which the first is the lowest. The last word of a name has fewer, perhaps none. */
    public static long extend(long hash, long word) {
        return Long.rotateLeft(hash * SCRAMBLER, 29) + word;
    }

    public static long hash(byte[] bytes, int start, int end) {
        long hash = 0;
        for (int at = start; at <= end; at += Long.BYTES) {
            long word = 0;
            for (int i = Math.min(end, at + Long.BYTES) - 1; i >= at; i--) {
                word = word << Byte.SIZE | (bytes[i] & 0xff);
            }
            hash = extend(hash, word);
        }
        return hash;
    }

    /** The name's number, or -1. */
    public int find(byte[] bytes, int start, int end, long hash) {
        return buckets[bucket(bytes, start, end, hash)] - 1;
    }

    /** The name's number, which for a new name is the next one. */
    public int add(byte[] bytes, int start, int end, long hash) {
        if (size == owners.length) {
            grow();
        }
        int bucket = bucket(bytes, start, end, hash);
        if (buckets[bucket] == 0) {
            hashes[size] = hash;
            owners[size] = bytes;
            starts[size] = start;
            lengths[size] = end - start;
            buckets[bucket] = ++size;
        }
        return buckets[bucket] - 1;
    }

    private int bucket(byte[] bytes, int start, int end, long hash) {
        int mask = buckets.length - 1;
        int bucket = (int) ((hash * SCRAMBLER) >>> Long.numberOfLeadingZeros(mask));
        while (buckets[bucket] != 0 && !matches(buckets[bucket] - 1, bytes, start, end, hash)) {
            bucket = (bucket + 1) & mask;
        }
        return bucket;
    }

    private boolean matches(int name, byte[] bytes, int start, int end, long hash) {
        int length = end - start;
        return hashes[name] == hash
                && lengths[name] == length
                && (length <= Long.BYTES
                        || Arrays.equals(owners[name], starts[name], starts[name] + length, bytes, start, end));
    }

    private void grow() {
        hashes = Arrays.copyOf(hashes, 4 * size);
        owners = Arrays.copyOf(owners, 4 * size);
        starts = Arrays.copyOf(starts, 4 * size);
        lengths = Arrays.copyOf(lengths, 4 * size);
        buckets = new int[8 * size];
        for (int name = 0; name < size; name++) {
            buckets[bucket(owners[name], starts[name], starts[name] + lengths[name], hashes[name])] = name + 1;
        }
    }
}
