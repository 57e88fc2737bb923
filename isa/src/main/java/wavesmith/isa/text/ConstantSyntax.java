package wavesmith.isa.text;

import java.util.List;
import wavesmith.isa.InlineConstants;
import wavesmith.isa.Operand;
import wavesmith.isa.Slot;
import wavesmith.isa.SlotType;

/** How numbers in the text stand for inline constants and literals, which depends on the slot's type. */
final class ConstantSyntax {
    private static final List<String> FLOATS =
            List.of("0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494");
    private static final String DOUBLE_INVERSE_TWO_PI = "0.15915494309189532";

    /** An inline operand, or the literal marker with the literal's value. */
    record Constant(int operand, long literal, boolean isWide) {
        Constant(int operand, int literal) {
            this(operand, literal, false);
        }

        static Constant literal(int value) {
            return new Constant(Operand.LITERAL_MARKER, value);
        }

        static Constant wideLiteral(long value) {
            return new Constant(Operand.LITERAL_MARKER, value, true);
        }
    }

    private ConstantSyntax() {}

    static void printInline(SlotType type, int operand, StringBuilder out) {
        int index = Operand.number(operand) - InlineConstants.FIRST_FLOAT;
        if (index < 0) {
            out.append(InlineConstants.value(SlotType.I64, operand));
        } else {
            out.append(
                    index == FLOATS.size() - 1 && type.constantBits() == 64
                            ? DOUBLE_INVERSE_TWO_PI
                            : FLOATS.get(index));
        }
    }

    /** Prints a literal so that it reads back as the same word: in lit() if the bare number would not. */
    static void printLiteral(Slot slot, int literal, boolean isModified, StringBuilder out) {
        if (slot.type() == SlotType.B16 && literal < 0 && fits(slot.type(), literal)) {
            boolean hasTwin = !Operand.isLiteral(ofInteger(slot, literal).operand);
            out.append(hasTwin ? "lit(" : "").append(literal).append(hasTwin ? ")" : "");
            return;
        }
        double real = Double.longBitsToDouble((long) literal << 32);
        if (slot.type() == SlotType.F64
                && isModified
                && Double.isFinite(real)
                && InlineConstants.find(SlotType.F64, (long) literal << 32) == Operand.NONE) {
            // LLVM takes neg and abs on an f64 literal only if it is written as a real number.
            out.append(real);
            return;
        }
        long bits = Integer.toUnsignedLong(literal);
        boolean bare = !slot.allows(Operand.INLINE)
                || (fits(slot.type(), bits) && Operand.isLiteral(ofInteger(slot, bits).operand));
        out.append(bare ? "0x" : "lit(0x").append(Integer.toHexString(literal)).append(bare ? "" : ")");
    }

    /** Prints a literal of two words, in lit64() if the bare number would be read as something shorter. */
    static void printWideLiteral(Slot slot, long value, StringBuilder out) {
        boolean isImplied = !slot.allows(Operand.INLINE);
        boolean isHighWord = isImplied && (int) value == 0;
        boolean bare = isHighWord
                || (needsWideLiteral(slot.type(), value) && value >>> Integer.SIZE != 0)
                || (isImplied && !fitsWord(value));
        out.append(bare ? "0x" : "lit64(0x")
                .append(Long.toHexString(isHighWord ? value >>> Integer.SIZE : value))
                .append(bare ? "" : ")");
    }

    /** Whether an integer in the text becomes a literal of two words where there are such. No sign is ever extended. */
    static boolean needsWideLiteral(SlotType type, long value) {
        return type.constantBits() == 64
                && InlineConstants.find(type, value) == Operand.NONE
                && (type == SlotType.F64 ? !fits(type, value) : value >>> 31 != 0);
    }

    /** Whether {@link #ofInteger} can express the value. */
    static boolean fits(SlotType type, long value) {
        if (type.isHalf()) {
            return value >= Short.MIN_VALUE && value <= 0xffff;
        }
        return fitsWord(value)
                || (type == SlotType.F64 && (int) value == 0)
                || (type.constantBits() == 64 && InlineConstants.find(type, value) != Operand.NONE);
    }

    static boolean fitsWord(long value) {
        return value >= Integer.MIN_VALUE && value <= 0xffffffffL;
    }

    /** The constant for an integer. In an f64 slot, one that fits a word and is not inline is the high word. */
    static Constant ofInteger(Slot slot, long value) {
        SlotType type = slot.type();
        boolean highWord = type == SlotType.F64 && fitsWord(value) && InlineConstants.find(type, value) == Operand.NONE;
        long bits = highWord ? value << 32 : type.isHalf() && type.isFloat() ? value & 0xffff : value;
        int inline = slot.allows(Operand.INLINE) ? InlineConstants.find(type, bits) : Operand.NONE;
        return inline != Operand.NONE
                ? new Constant(inline, 0)
                : Constant.literal((int) (type == SlotType.F64 ? bits >>> 32 : bits));
    }

    /** The constant for a number with a decimal point. */
    static Constant ofReal(Slot slot, double value, boolean mayBeWide, TextPosition place) {
        SlotType type = slot.type();
        if (type.constantBits() == 64) {
            long bits = Double.doubleToRawLongBits(value);
            if (InlineConstants.find(type, bits) != Operand.NONE) {
                return ofInteger(slot, bits);
            }
            if (type != SlotType.F64 || (int) bits != 0) {
                if (mayBeWide) {
                    return Constant.wideLiteral(bits);
                }
                throw place.error("a literal cannot hold this 64-bit value");
            }
            return Constant.literal((int) (bits >>> 32));
        }
        int single = Float.floatToRawIntBits((float) value);
        int inline = InlineConstants.find(SlotType.F32, single);
        if (inline != Operand.NONE && slot.allows(Operand.INLINE)) {
            return new Constant(inline, 0);
        }
        boolean toHalf = type == SlotType.B16 || type == SlotType.F16 || type == SlotType.PACKED_F16;
        short half = Float.floatToFloat16((float) value);
        if (Float.isInfinite(toHalf ? Float.float16ToFloat(half) : (float) value)) {
            throw place.error("the number is too large for this operand");
        }
        if (type == SlotType.BF16 || type == SlotType.PACKED_BF16) {
            return ofInteger(slot, (single + 0x7fff + (single >>> 16 & 1)) >>> 16);
        }
        return ofInteger(slot, toHalf ? half & 0xffff : single);
    }
}
