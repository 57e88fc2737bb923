package wavesmith.emulator.dispatch;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A user's array of any kind of number, seen as the GPU's bytes. Two are equal if they hold the very same array. */
public record HostArray(Object elements, int elementSize) {
    public long byteSize() {
        return (long) Array.getLength(elements) * elementSize;
    }

    byte[] read() {
        ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(byteSize())).order(ByteOrder.LITTLE_ENDIAN);
        switch (elements) {
            case short[] shorts -> bytes.asShortBuffer().put(shorts);
            case int[] ints -> bytes.asIntBuffer().put(ints);
            case long[] longs -> bytes.asLongBuffer().put(longs);
            case float[] floats -> bytes.asFloatBuffer().put(floats);
            case double[] doubles -> bytes.asDoubleBuffer().put(doubles);
            default -> bytes.put((byte[]) elements);
        }
        return bytes.array();
    }

    void write(byte[] contents) {
        ByteBuffer bytes = ByteBuffer.wrap(contents).order(ByteOrder.LITTLE_ENDIAN);
        switch (elements) {
            case short[] shorts -> bytes.asShortBuffer().get(shorts);
            case int[] ints -> bytes.asIntBuffer().get(ints);
            case long[] longs -> bytes.asLongBuffer().get(longs);
            case float[] floats -> bytes.asFloatBuffer().get(floats);
            case double[] doubles -> bytes.asDoubleBuffer().get(doubles);
            default -> bytes.get((byte[]) elements);
        }
    }
}
