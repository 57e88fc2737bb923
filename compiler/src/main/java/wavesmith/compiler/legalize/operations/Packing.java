package wavesmith.compiler.legalize.operations;

import static wavesmith.isa.Opcodes.*;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;

/** Puts the elements of a vector side by side in dwords, and takes them out again. */
public final class Packing {
    /** The selector of {@link Op#PERM32} for a zero byte. */
    private static final long ZERO_BYTE = 0x0c;

    private Packing() {}

    /** The scalar of this many bits that starts at a bit of the words. */
    static Node field(SizedBuilder code, Node[] words, int start, int bits) {
        int first = start / 32;
        int shift = start % 32;
        if (bits == 1) {
            return code.testBits(words[first], 1L << shift);
        }
        if (shift + bits <= 32) {
            Node word = words[first];
            if (word.is(Op.PACK16) && shift % 16 + bits <= 16) {
                return code.lshr(word.arg(shift / 16), shift % 16);
            }
            return word.is(Op.UNDEF) ? word : code.lshr(word, shift);
        }
        Node[] parts = new Node[Math.ceilDiv(bits, 32)];
        for (int i = 0; i < parts.length; i++) {
            Node above = first + i + 1 < words.length ? words[first + i + 1] : code.i32(0);
            parts[i] = code.funnel(above, words[first + i], code.i32(shift));
        }
        return code.tuple(parts);
    }

    public static Node[] pack(SizedBuilder code, Node[] elements, int bits) {
        if (bits == 32) {
            return elements;
        }
        Node[] words = new Node[Math.ceilDiv(elements.length * bits, 32)];
        if (bits % 32 != 0 && bits != 16 && bits != 8) {
            packOdd(code, elements, bits, words);
            return words;
        }
        for (int i = 0; i < words.length; i++) {
            words[i] = switch (bits) {
                case 8 -> bytes(code, elements, 4 * i);
                case 16 -> halves(code, elements[2 * i], at(code, elements, 2 * i + 1));
                default -> code.word(elements[i / (bits / 32)], i % (bits / 32));
            };
        }
        return words;
    }

    private static Node at(SizedBuilder code, Node[] elements, int index) {
        return index < elements.length ? elements[index] : code.undef();
    }

    /** The low halves of two dwords. */
    static Node halves(SizedBuilder code, Node low, Node high) {
        if (high.is(Op.UNDEF)
                || (high.is(Op.LSHR32) && high.arg(0) == low && high.arg(1).isConstant(16))) {
            return low;
        }
        if (low.is(Op.UNDEF)) {
            return high.is(Op.LSHR32) && high.arg(1).isConstant(16) ? high.arg(0) : code.shl(high, 16);
        }
        if (low.isConstant() && high.isConstant()) {
            return code.i32((low.immediate() & 0xffff) | high.immediate() << 16);
        }
        return code.op(Op.PACK16, low, high);
    }

    private static Node bytes(SizedBuilder code, Node[] elements, int first) {
        Node whole = permute(code, elements, first, 4);
        if (whole != null) {
            return whole;
        }
        Node low = Objects.requireNonNull(permute(code, elements, first, 2));
        return halves(code, low, Objects.requireNonNull(permute(code, elements, first + 2, 2)));
    }

    /** Gathers bytes with at most one operation, which is possible if they come from two dwords. */
    private static @Nullable Node permute(SizedBuilder code, Node[] elements, int first, int count) {
        long constant = 0;
        for (int i = 0; i < count; i++) {
            Node element = at(code, elements, first + i);
            constant |= element.isConstant() ? (element.immediate() & 0xff) << (8 * i) : 0;
        }
        Node low = null;
        Node high = null;
        long selectors = 0;
        boolean isInPlace = true;
        for (int i = 0; i < 4; i++) {
            Node element = i < count ? at(code, elements, first + i) : code.undef();
            if (element.is(Op.UNDEF) || (element.isConstant() && constant == 0)) {
                selectors |= ZERO_BYTE << (8 * i);
                isInPlace &= element.is(Op.UNDEF);
                continue;
            }
            int position = element.isConstant() ? i : bytePosition(element);
            Node origin = element.isConstant() ? code.i32(constant) : position == 0 ? element : element.arg(0);
            if (low == null || low == origin) {
                low = origin;
            } else if (high == null || high == origin) {
                high = origin;
                position += 4;
            } else {
                return null;
            }
            selectors |= (long) position << (8 * i);
            isInPlace &= position == i;
        }
        if (low == null) {
            return isInPlace ? code.undef() : code.i32(0);
        }
        return isInPlace ? low : code.op(Op.PERM32, high == null ? low : high, low, code.i32(selectors));
    }

    /** The byte of its first argument that a shift brings to the bottom, or 0. */
    private static int bytePosition(Node element) {
        boolean isShift = element.is(Op.LSHR32) && element.arg(1).isConstant();
        return isShift && (element.arg(1).immediate() & ~24) == 0
                ? (int) element.arg(1).immediate() / 8
                : 0;
    }

    private static void packOdd(SizedBuilder code, Node[] elements, int bits, Node[] words) {
        Arrays.fill(words, code.i32(0));
        for (int i = 0; i < elements.length; i++) {
            for (int done = 0; done < bits && !elements[i].is(Op.UNDEF); done += 32) {
                int index = (i * bits + done) / 32;
                int shift = (i * bits + done) % 32;
                int length = Math.min(32, bits - done);
                if (bits == 1) {
                    words[index] = code.or(words[index], code.select(elements[i], 1L << shift, 0));
                    continue;
                }
                Node part = code.zeroExtend(code.word(elements[i], done / 32), length);
                words[index] = code.or(words[index], code.shl(part, shift));
                if (shift + length > 32) {
                    words[index + 1] = code.or(words[index + 1], code.lshr(part, 32 - shift));
                }
            }
        }
    }
}
