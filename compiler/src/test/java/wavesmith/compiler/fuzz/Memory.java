package wavesmith.compiler.fuzz;

import java.math.BigInteger;
import java.util.Arrays;
import wavesmith.compiler.ir.Type;

/** The interpreter's memory. All address spaces share it, so a program must not look at a pointer's bits. */
final class Memory {
    private byte[] bytes = new byte[1 << 18];
    private int top;

    /** Copies bytes into memory, and gives their address. */
    int place(byte[] object) {
        int address = top;
        top += object.length + 1;
        if (top > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * top);
        }
        System.arraycopy(object, 0, bytes, address, object.length);
        return address;
    }

    byte[] bytesAt(int address, int length) {
        return Arrays.copyOfRange(bytes, address, address + length);
    }

    void copy(int to, int from, int length) {
        System.arraycopy(bytes, from, bytes, to, length);
    }

    void fill(int to, byte value, int length) {
        Arrays.fill(bytes, to, to + length, value);
    }

    void write(int address, int bits, BigInteger value) {
        Integers.write(bytes, address, bits, value);
    }

    BigInteger[] load(int address, Type type) {
        int bits = width(type.scalar());
        if (bits % 8 != 0) {
            return split(Integers.read(bytes, address, type.bits()), type);
        }
        BigInteger[] elements = new BigInteger[type.lanes()];
        for (int i = 0; i < elements.length; i++) {
            elements[i] = Integers.read(bytes, address + i * bits / 8, bits);
        }
        return elements;
    }

    void store(int address, Type type, BigInteger[] elements) {
        int bits = width(type.scalar());
        if (bits % 8 != 0) {
            Integers.write(bytes, address, type.bits(), joined(elements, type));
            return;
        }
        for (int i = 0; i < elements.length; i++) {
            Integers.write(bytes, address + i * bits / 8, bits, elements[i]);
        }
    }

    static int width(Type type) {
        return type.isAggregate() ? 8 * (int) type.size() : type.bits();
    }

    static BigInteger[] struct(Type type, BigInteger... fields) {
        BigInteger image = BigInteger.ZERO;
        for (int i = 0; i < fields.length; i++) {
            image = image.or(fields[i].shiftLeft(8 * (int) type.offsetOf(i)));
        }
        return new BigInteger[] {image};
    }

    /** A vector's first element is its lowest bits. */
    static BigInteger[] split(BigInteger whole, Type type) {
        int bits = width(type.scalar());
        BigInteger[] elements = new BigInteger[type.lanes()];
        for (int i = 0; i < elements.length; i++) {
            elements[i] = Integers.wrap(whole.shiftRight(bits * i), bits);
        }
        return elements;
    }

    static BigInteger joined(BigInteger[] elements, Type type) {
        BigInteger whole = elements[0];
        for (int i = 1; i < elements.length; i++) {
            whole = whole.or(elements[i].shiftLeft(type.scalar().bits() * i));
        }
        return whole;
    }
}
