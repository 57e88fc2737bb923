package wavesmith.compiler.read;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Node;

/**
 * The text of the instruction that was scanned last, without its local names, and the values that those stand for. It
 * ends with the line, or before a debug location, which differs from one instruction to the next.
 */
final class Wording {
    private static final int MAX_WORDS = 64;
    private static final String LOCATION = ", !dbg ";
    private static final int BANG = LOCATION.indexOf('!');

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
            long stops = PaddedText.equal(word, '%') | PaddedText.equal(word, '!') | PaddedText.below(word, ' ');
            words[count] = word & (stops ^ (stops - 1));
            mixed = (mixed + words[count]) * 0x9e3779b97f4a7c15L;
            at += PaddedText.first(stops);
            if (stops == 0) {
                continue;
            }
            byte stop = text.bytes[at++];
            if (stop == '%') {
                int name = at;
                at = text.endOfName(name);
                if (!addOperand(locals.computedValue(text.bytes, name, at))) {
                    return false;
                }
            } else if (stop != '!' || isLocation(at - 1 - BANG)) {
                end = stop == '!' ? at - 1 - BANG : at - 1;
                wordCount = count + 1;
                hash = mixed;
                return true;
            }
        }
        return false;
    }

    private boolean addOperand(@Nullable Node value) {
        if (value != null) {
            operands[operandCount++] = value;
        }
        return value != null;
    }

    private boolean isLocation(int at) {
        for (int i = LOCATION.length() - 1; i >= 0; i--) {
            if (text.bytes[at + i] != LOCATION.charAt(i)) {
                return false;
            }
        }
        return true;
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

    Node operand(int index) {
        return operands[index];
    }

    int hash() {
        return (int) (hash >>> 33);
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
