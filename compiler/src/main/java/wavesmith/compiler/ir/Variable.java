package wavesmith.compiler.ir;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A global variable, with its initial value laid out as bytes. */
public final class Variable extends Symbol {
    /**
     * The address of a symbol, plus an addend, in the 4 or 8 {@code bytes} at {@code offset} of the initial value.
     *
     * @param base a symbol whose address is subtracted
     */
    public record Reference(
            int offset,
            int bytes,
            Symbol symbol,
            long addend,
            @Nullable Symbol base) {
        public Reference(int offset, int bytes, Symbol symbol, long addend) {
            this(offset, bytes, symbol, addend, null);
        }

        private boolean isAbsolute() {
            return addressOf(symbol) >= 0 && addressOf(base) >= 0;
        }
    }

    private final Type type;
    private final int addressSpace;
    private final List<Reference> references = new ArrayList<>();
    private byte[] contents = {};
    private boolean isDefined;
    private boolean isConstant;
    private long absoluteAddress = -1;

    public Variable(String name, int location, Type type, int addressSpace) {
        super(name, location);
        this.type = type;
        this.addressSpace = addressSpace;
        setAlignment(type.alignment());
    }

    public Type type() {
        return type;
    }

    public int addressSpace() {
        return addressSpace;
    }

    /** Whether the input has given a variable in LDS its address already, as link-time optimization does. */
    public boolean hasAbsoluteAddress() {
        return absoluteAddress >= 0;
    }

    public long absoluteAddress() {
        return absoluteAddress;
    }

    public void setAbsoluteAddress(long address) {
        absoluteAddress = address;
    }

    /** Gives the variable its initial value. Bytes past the end of {@code contents} are zero. */
    public void define(byte[] contents, boolean isConstant) {
        this.contents = contents;
        this.isConstant = isConstant;
        this.isDefined = true;
    }

    @Override
    public boolean isDefined() {
        return isDefined;
    }

    /** Whether the initial value stays: neither the program nor the host changes it. */
    public boolean isConstant() {
        return isConstant;
    }

    /** The first bytes of the initial value; the rest are zero. */
    public byte[] contents() {
        return contents;
    }

    /** Up to eight bytes of the initial value, as a number. */
    public long bitsAt(long start, int count) {
        long bits = 0;
        for (int i = 0; i < count && start + i < contents.length; i++) {
            bits |= (contents[(int) start + i] & 0xffL) << (8 * i);
        }
        return bits;
    }

    public List<Reference> references() {
        return references;
    }

    /** Turns the references that involve only absolute addresses into the numbers that they are. */
    public void resolveAbsoluteAddresses() {
        for (Reference reference : references) {
            if (reference.isAbsolute()) {
                long value = addressOf(reference.symbol) + reference.addend - addressOf(reference.base);
                if (contents.length < reference.offset + reference.bytes) {
                    contents = Arrays.copyOf(contents, reference.offset + reference.bytes);
                }
                for (int i = 0; i < reference.bytes; i++) {
                    contents[reference.offset + i] = (byte) (value >> (8 * i));
                }
            }
        }
        references.removeIf(Reference::isAbsolute);
    }

    /** Negative if only a linker or a loader will know it; no symbol counts for 0. */
    private static long addressOf(@Nullable Symbol symbol) {
        return symbol instanceof Variable variable ? variable.absoluteAddress : symbol == null ? 0 : -1;
    }
}
