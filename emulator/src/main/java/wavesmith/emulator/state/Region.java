package wavesmith.emulator.state;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A stretch of memory with checked bounds: a buffer, a segment of the code object, LDS, or one lane's scratch. */
public final class Region {
    private final String name;
    private final long base;
    private final int size;
    private final boolean writable;
    private final ByteBuffer bytes;

    /** The latest store to each dword, once there has been any. */
    private @Nullable IssuedAccess @Nullable [] writers;

    /** While several threads use the region: the order of their accesses, and the contents before them. */
    private @Nullable Timestamps timestamps;

    private byte @Nullable [] snapshot;

    /** Wraps these contents, without a copy. */
    public Region(String name, long base, byte[] contents, boolean writable) {
        this.name = name;
        this.base = base;
        this.size = contents.length;
        this.writable = writable;
        this.bytes = ByteBuffer.wrap(contents).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Returns memory at address zero that nothing has written yet. */
    public static Region uninitialized(String name, int size, long seed) {
        return new Region(name, 0, Garbage.bytes(size, seed), true);
    }

    public long base() {
        return base;
    }

    public int size() {
        return size;
    }

    boolean isWritable() {
        return writable;
    }

    public boolean contains(long address) {
        return address >= base && address - base < size;
    }

    /** Loads 1, 2, 4 or 8 bytes, extended with zeros. */
    public long load(long address, int count) {
        int at = require(address, count, "reads");
        return switch (count) {
            case 1 -> Byte.toUnsignedLong(bytes.get(at));
            case 2 -> bytes.getChar(at);
            case 4 -> Integer.toUnsignedLong(bytes.getInt(at));
            default -> bytes.getLong(at);
        };
    }

    /** Loads a dword whose bytes past the end are garbage, for loads that a compiler may have widened. */
    public int loadPadded(long address) {
        if (contains(address + 3)) {
            return (int) load(address, 4);
        }
        int word = Garbage.words(1, address)[0];
        for (int i = 0; contains(address + i); i++) {
            word = (word & ~(0xff << (8 * i))) | (int) load(address + i, 1) << (8 * i);
        }
        return word;
    }

    /** Stores the low 1, 2, 4 or 8 bytes of a value. */
    public void store(long address, int count, long value) {
        int at = require(address, count, "writes");
        if (!writable) {
            throw new Fault("writes at offset %d of %s, which is read-only".formatted(at, name));
        }
        switch (count) {
            case 1 -> bytes.put(at, (byte) value);
            case 2 -> bytes.putShort(at, (short) value);
            case 4 -> bytes.putInt(at, (int) value);
            default -> bytes.putLong(at, value);
        }
    }

    @Nullable
    IssuedAccess writer(long address) {
        return writers == null ? null : writers[(int) (address - base) / Integer.BYTES];
    }

    void forgetWriters() {
        writers = null;
    }

    void setWriter(long address, IssuedAccess access) {
        writers()[(int) (address - base) / Integer.BYTES] = access;
    }

    private @Nullable IssuedAccess[] writers() {
        if (writers == null) {
            writers = new IssuedAccess[Math.ceilDiv(size, Integer.BYTES)];
        }
        return writers;
    }

    void beginSharing() {
        timestamps = new Timestamps(size);
        snapshot = bytes.array().clone();
        writers = writers(); // Threads would race to make the table.
    }

    void endSharing(boolean keepsStores) {
        if (!keepsStores && snapshot != null) {
            bytes.put(0, snapshot);
            forgetWriters();
        }
        timestamps = null;
        snapshot = null;
    }

    /** Comes before each access by a workgroup, as {@link #validate} comes after. */
    void stamp(long address, int count, Workgroup by, boolean writes) {
        if (timestamps != null) {
            timestamps.stamp(address - base, count, by.number(), writes);
        }
    }

    void validate(long address, int count, Workgroup by, boolean writes) {
        if (timestamps != null) {
            timestamps.validate(address - base, count, by.number(), writes);
        }
    }

    /** Fails unless some bytes lie within the bounds, and returns their offset. */
    public int require(long address, int count, String verb) {
        long offset = address - base;
        if (offset < 0 || offset > size - count) {
            throw new Fault("out of bounds: %s %d bytes at offset %d of %s, which has %d bytes"
                    .formatted(verb, count, offset, name, size));
        }
        return (int) offset;
    }
}
