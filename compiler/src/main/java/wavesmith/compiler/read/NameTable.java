package wavesmith.compiler.read;

import java.util.Arrays;

/** Numbers distinct names from 0 up. A name is a slice of an array, so that looking one up makes no string. */
final class NameTable {
    private int[] buckets; // One more than a name's number; 0 if empty.
    private byte[][] owners;
    private int[] slices; // Start, end and hash of each name.
    private int size;

    NameTable(int capacity) {
        int rounded = Integer.highestOneBit(capacity);
        buckets = new int[2 * rounded];
        owners = new byte[rounded][];
        slices = new int[3 * rounded];
    }

    static int extend(int hash, int next) {
        return hash * 131 + next;
    }

    static int hash(byte[] bytes, int start, int end) {
        int hash = 0;
        for (int i = start; i < end; i++) {
            hash = extend(hash, bytes[i]);
        }
        return hash;
    }

    int size() {
        return size;
    }

    /** The name's number, or -1. */
    int find(byte[] bytes, int start, int end, int hash) {
        return buckets[bucket(bytes, start, end, hash)] - 1;
    }

    /** The name's number, which is {@link #size()} before the call if the name is new. */
    int add(byte[] bytes, int start, int end, int hash) {
        if (size == owners.length) {
            grow();
        }
        int bucket = bucket(bytes, start, end, hash);
        if (buckets[bucket] == 0) {
            owners[size] = bytes;
            slices[3 * size] = start;
            slices[3 * size + 1] = end;
            slices[3 * size + 2] = hash;
            buckets[bucket] = ++size;
        }
        return buckets[bucket] - 1;
    }

    private int bucket(byte[] bytes, int start, int end, int hash) {
        int mask = buckets.length - 1;
        int bucket = (hash * 0x9e3779b9) >>> Integer.numberOfLeadingZeros(mask);
        while (buckets[bucket] != 0 && !matches(buckets[bucket] - 1, bytes, start, end, hash)) {
            bucket = (bucket + 1) & mask;
        }
        return bucket;
    }

    private boolean matches(int name, byte[] bytes, int start, int end, int hash) {
        int from = slices[3 * name];
        if (slices[3 * name + 2] != hash || slices[3 * name + 1] - from != end - start) {
            return false;
        }
        byte[] owner = owners[name];
        for (int i = start; i < end; i++) {
            if (owner[from++] != bytes[i]) {
                return false;
            }
        }
        return true;
    }

    private void grow() {
        owners = Arrays.copyOf(owners, 4 * size);
        slices = Arrays.copyOf(slices, 12 * size);
        buckets = new int[8 * size];
        for (int name = 0; name < size; name++) {
            buckets[bucket(owners[name], slices[3 * name], slices[3 * name + 1], slices[3 * name + 2])] = name + 1;
        }
    }
}
