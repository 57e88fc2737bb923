package wavesmith.cli.launch;

import java.util.Arrays;
import java.util.StringJoiner;

/**
 * An array of numbers as it lies in the GPU's memory: little-endian, with the last index running fastest.
 *
 * @param bytes may end in a part of an element, if they were given in hexadecimal
 */
record Elements(ElementType type, int[] shape, byte[] bytes) {
    static final int MOST_BYTES = 1 << 30;
    static final int MOST_DIMENSIONS = 32;

    private static final int SHOWN = 16;

    static Elements flat(ElementType type, byte[] bytes) {
        return new Elements(type, new int[] {bytes.length / type.size()}, bytes);
    }

    /** The bytes of an array of this shape. It is a double, so that no shape can overflow it. */
    static double size(int elementSize, int[] shape) {
        return Arrays.stream(shape).asDoubleStream().reduce(elementSize, (product, extent) -> product * extent);
    }

    int count() {
        return bytes.length / type.size();
    }

    /** The bits of an element. */
    long get(int index) {
        return type.element(bytes, index);
    }

    String format(int index) {
        return type.format(get(index));
    }

    /** Where an element is, as NumPy would index it: {@code 7} or {@code [1, 3]}. */
    String position(int index) {
        if (shape.length < 2) {
            return Integer.toString(index);
        }
        int[] indices = new int[shape.length];
        int rest = index;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            indices[axis] = rest % shape[axis];
            rest /= shape[axis];
        }
        return Arrays.toString(indices);
    }

    /** The type and the first few values. */
    @Override
    public String toString() {
        StringJoiner values = new StringJoiner(", ", type + " [", "]");
        for (int i = 0; i < Math.min(count(), SHOWN); i++) {
            values.add(format(i));
        }
        if (count() > SHOWN) {
            values.add("... " + (count() - SHOWN) + " more");
        }
        return values.toString();
    }
}
