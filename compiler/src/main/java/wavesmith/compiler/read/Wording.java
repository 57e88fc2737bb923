package wavesmith.compiler.read;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import wavesmith.compiler.ir.Node;

/**
 * The text of the instruction that was scanned last, without its local names, and the values that those stand for. It
 * ends with the line, or before a debug location, which differs from one instruction to the next.
 */
final class Wording {
    private static final int MAX_WORDS = 64;
    private static final int MAX_DIGITS = 6;
    private static final long MIXER = 0x9e3779b97f4a7c15L;
    private static final long LOCATION = new PaddedText(", !dbg !".getBytes(StandardCharsets.US_ASCII)).word(0);

    private final PaddedText text;

    /** The text in pieces of up to eight bytes. A '%', a '!' or the end of the line is the last byte of its piece. */
    private final long[] words = new long[MAX_WORDS];

    private final Node[] operands = new Node[MAX_WORDS];
    private int wordCount;
    private int operandCount;
    private long hash;
    private int start;
    private int end;

    Wording(PaddedText text) {
        this.text = text;
    }

    /** Fails if the text is long, or if some name in it does not stand for the result of an earlier instruction. */
    boolean scan(int from, Locals locals) {
        start = from;
        operandCount = 0;
        long mixed = 0;
        int at = from;
        for (int count = 0; count < MAX_WORDS; count++) {
            long word = text.word(at);
            long stops = PaddedText.passing(
                    word, PaddedText.equal(word, '%') | PaddedText.equal(word, '!') | PaddedText.below(word, ' '));
            words[count] = word & (stops ^ (stops - 1));
            mixed = Long.rotateLeft(mixed + words[count], 29) * MIXER;
            if (stops == 0) {
                at += Long.BYTES;
                continue;
            }
            byte stop = (byte) (word >>> (8 * PaddedText.first(stops)));
            at += PaddedText.first(stops) + 1;
            if (stop == '%') {
                at = scanOperand(at, locals);
                if (at < 0) {
                    return false;
                }
            } else if (stop != '!' || text.word(at - ", !".length()) == LOCATION) {
                end = stop == '!' ? at - ", !".length() : at - 1;
                wordCount = count + 1;
                hash = mixed;
                return true;
            }
        }
        return false;
    }

    /** Gives the end of the name, or -1. */
    private int scanOperand(int from, Locals locals) {
        byte[] bytes = text.bytes;
        int number = 0;
        int at = from;
        for (int digit = bytes[at] - '0'; digit >= 0 && digit <= 9; digit = bytes[++at] - '0') {
            number = 10 * number + digit;
        }
        Node value = null;
        if (!PaddedText.isInName(bytes[at])) {
            value = at > from && at - from <= MAX_DIGITS ? locals.computedValue(number) : null;
        } else if (at == from) {
            at = text.endOfName(from);
            value = locals.computedValue(bytes, from, at);
        }
        if (value == null) {
            return -1;
        }
        operands[operandCount++] = value;
        return at;
    }

    int start() {
        return start;
    }

    int end() {
        return end;
    }

    boolean endsAtLocation() {
        return text.bytes[end] == ',';
    }

    int operandCount() {
        return operandCount;
    }

    /** The array has room after them for the nodes of a {@link Recipe}. */
    Node[] operands() {
        return operands;
    }

    int hash() {
        return Long.hashCode(Long.rotateLeft(hash, 29) * MIXER);
    }

    long[] words() {
        return Arrays.copyOf(words, wordCount);
    }

    boolean is(long[] other) {
        long difference = other.length ^ wordCount;
        for (int i = 0; i < other.length; i++) {
            difference |= other[i] ^ words[i];
        }
        return difference == 0;
    }
}
