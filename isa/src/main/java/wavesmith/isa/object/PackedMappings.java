package wavesmith.isa.object;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.Objects;

/**
 * The items of a sequence of small mappings, kept in their binary form from the start. A kernel's arguments are most of
 * all metadata, and a tree of them would only be built to be encoded.
 */
public final class PackedMappings extends AbstractList<MetadataNode> {
    /** A key with its binary form. */
    public static final class PackedKey {
        private final String name;
        private final byte[] packed;

        public PackedKey(String name) {
            Bytes out = new Bytes();
            MessagePack.encodeText(name, out);
            this.name = name;
            this.packed = out.toArray();
        }
    }

    private final Bytes bytes = new Bytes(1024);
    private int[] starts = new int[32];
    private int size;
    private int entries;
    private String lastKey = "";

    /** Adds an empty mapping. It takes up to 15 entries, in the order of their keys. */
    public void start() {
        if (size == starts.length) {
            starts = Arrays.copyOf(starts, 2 * size);
        }
        starts[size++] = bytes.size();
        bytes.putByte(MessagePack.SHORT_MAP);
        entries = 0;
    }

    public void put(PackedKey key, String value) {
        putKey(key);
        MessagePack.encodeText(value, bytes);
    }

    public void put(PackedKey key, long value) {
        putKey(key);
        MessagePack.encodeNumber(value, bytes);
    }

    public void putTrue(PackedKey key) {
        putKey(key);
        bytes.putByte(MessagePack.TRUE);
    }

    private void putKey(PackedKey key) {
        assert entries == 0 || (entries < 15 && lastKey.compareTo(key.name) < 0) : key.name + " is out of place";
        lastKey = key.name;
        bytes.setByte(starts[size - 1], MessagePack.SHORT_MAP + ++entries);
        bytes.put(key.packed);
    }

    /** The binary forms of all the mappings in a row. */
    Bytes bytes() {
        return bytes;
    }

    @Override
    public MetadataNode get(int index) {
        int start = starts[Objects.checkIndex(index, size)];
        return MessagePack.decode(bytes.toArray(start, index + 1 < size ? starts[index + 1] : bytes.size()));
    }

    @Override
    public int size() {
        return size;
    }
}
