package wavesmith.compiler.read.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.read.build.NameTable;

/** A text with zeros after it, which stop every scan. Finds where names, strings, comments and brackets end. */
final class PaddedText {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101_0101_0101_0101L;
    private static final long HIGH_BITS = EACH_BYTE << 7;
    private static final boolean[] IN_NAME =
            characters("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-$._");

    final byte[] bytes;
    final int length;

    PaddedText(byte[] input) {
        length = input.length;
        bytes = Arrays.copyOf(input, length + 2 * Long.BYTES);
    }

    private static boolean[] characters(String members) {
        boolean[] set = new boolean[256];
        for (int i = 0; i < members.length(); i++) {
            set[members.charAt(i)] = true;
        }
        return set;
    }

    static boolean isInName(byte character) {
        return IN_NAME[character & 0xff];
    }

    // Eight bytes at a time. Tests for ASCII characters are joined by "or", and then given to passing().

    /** The first byte is the lowest. */
    private long word(int at) {
        return (long) WORDS.get(bytes, at);
    }

    private static long below(long word, int limit) {
        return word - limit * EACH_BYTE;
    }

    private static long equal(long word, int character) {
        return below(word ^ character * EACH_BYTE, 1);
    }

    /** Has the high bit of the first byte that passes one of the tests, and perhaps those of later bytes. */
    private static long passing(long word, long tests) {
        return tests & ~word & HIGH_BITS;
    }

    /** As {@link NameTable#hash}. */
    long hash(int from, int to) {
        long hash = 0;
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            hash = NameTable.extend(hash, word(at));
        }
        return NameTable.extend(hash, word(at) & ~(-1L << (Byte.SIZE * (to - at))));
    }

    /** The position of the first byte that is not zero; 8 if there is none. */
    private static int first(long word) {
        return Long.numberOfTrailingZeros(word) >>> 3;
    }

    /** The offset of the first of these characters, or the length if there is none. */
    private int find(int from, int a, int b, int c, int d) {
        for (int at = from; at < length; at += Long.BYTES) {
            long word = word(at);
            long found = passing(word, equal(word, a) | equal(word, b) | equal(word, c) | equal(word, d));
            if (found != 0) {
                return at + first(found);
            }
        }
        return length;
    }

    int find(int from, int a, int b) {
        return find(from, a, b, a, b);
    }

    /** The offset of a character if it comes before the end of the line and a limit, or else -1. */
    int findInLine(int from, int character, int limit) {
        for (int at = from; at < Math.min(limit, length); at += Long.BYTES) {
            long word = word(at);
            long found = passing(word, equal(word, character) | equal(word, '\n'));
            if (found != 0) {
                return bytes[at + first(found)] == character ? at + first(found) : -1;
            }
        }
        return -1;
    }

    // Ends.

    /** The offset of the partner of an opening bracket of any kind, or -1. */
    int endOfGroup(int start) {
        int open = bytes[start];
        int close = open == '(' ? ')' : open + 2;
        int depth = 1;
        for (int at = start; at < length; ) {
            at = find(at + 1, open, close, '"', ';');
            byte c = bytes[at];
            if (c == close && --depth == 0) {
                return at;
            } else if (c == open) {
                depth++;
            } else if (c == '"') {
                at = endOfString(at);
            } else if (c == ';') {
                at = endOfLine(at);
            }
        }
        return -1;
    }

    int skipBlank(int from) {
        int at = from;
        while (true) {
            byte c = bytes[at];
            if (c == ' ') {
                at += first(word(at) ^ ' ' * EACH_BYTE);
            } else if (c == '\n' || c == '\t' || c == '\r') {
                at++;
            } else if (c == ';') {
                at = endOfLine(at);
            } else if (c == '/' && bytes[at + 1] == '*') {
                at = afterComment(at);
            } else {
                return at;
            }
        }
    }

    private int endOfLine(int from) {
        return find(from, '\n', '\r');
    }

    private int afterComment(int from) {
        for (int at = from + 2; at < length; at++) {
            if (bytes[at] == '*' && bytes[at + 1] == '/') {
                return at + 2;
            }
        }
        throw new Refusal(from, "this comment is never closed");
    }

    /** LLVM writes a line break in a string as \0A, so a real one most likely means that a quote is missing. */
    int endOfString(int quote) {
        int end = find(quote + 1, '"', '\n');
        if (bytes[end] == '"') {
            return end;
        }
        end = find(end, '"', '"');
        if (end == length || isInName(bytes[end + 1])) {
            throw new Refusal(quote, "this string is never closed");
        }
        return end;
    }
}
