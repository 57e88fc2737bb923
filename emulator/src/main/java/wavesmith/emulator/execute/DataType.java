package wavesmith.emulator.execute;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.number.ByteFloat;
import wavesmith.emulator.number.FloatFormat;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;

/**
 * A data type as a mnemonic spells it, such as {@code u24} or {@code bf16}.
 *
 * @param kind the letters
 */
record DataType(String kind, int bits) {
    static final DataType UNTYPED = new DataType("b", 32);

    private static final Set<String> KINDS = Set.of("b", "i", "u", "iu", "f", "bf", "fp", "xf");

    /** Returns the type that a word of a mnemonic names, if it names one. */
    static @Nullable DataType parse(String word) {
        int digits = word.length();
        while (digits > 0 && Character.isDigit(word.charAt(digits - 1))) {
            digits--;
        }
        String kind = word.substring(0, digits);
        return digits < word.length() && KINDS.contains(kind)
                ? new DataType(kind, Integer.parseInt(word.substring(digits)))
                : null;
    }

    boolean isSigned() {
        return kind.startsWith("i");
    }

    boolean isFloat() {
        return kind.contains("f");
    }

    /** Returns the format of a float of 16 bits or more. Other types get single precision, and make no use of it. */
    FloatFormat format() {
        if (!isFloat() || bits == 32 || bits < 16) {
            return FloatFormat.F32;
        }
        return bits == 64 ? FloatFormat.F64 : kind.equals("bf") ? FloatFormat.BF16 : FloatFormat.F16;
    }

    ByteFloat byteFormat(Target target) {
        if (target.has(Feature.OCP_BYTE_FLOATS)) {
            return kind.equals("bf") ? ByteFloat.OCP_BF8 : ByteFloat.OCP_FP8;
        }
        return kind.equals("bf") ? ByteFloat.BF8 : ByteFloat.FP8;
    }

    boolean isByteFloat() {
        return bits == 8 && isFloat();
    }

    /** Returns the value of a float in the low bits. */
    double value(long pattern, Target target) {
        return bits == 8 ? byteFormat(target).value(pattern) : format().value(pattern);
    }

    /** Returns the integer in the low bits. */
    long extend(long value) {
        return Bits.field(value, 0, bits, isSigned());
    }

    /** Returns the nearest integer that this type, of at most 32 bits, can hold. */
    long saturate(long value) {
        return isSigned()
                ? Math.clamp(value, -1L << (bits - 1), Bits.mask(bits - 1))
                : Math.clamp(value, 0, Bits.mask(bits));
    }
}
