package wavesmith.isa.file;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** Reads text as people save it: in UTF-8, or in the UTF-16 of Windows shells, with or without a byte order mark. */
public final class TextEncoding {
    private TextEncoding() {}

    /** The characters, without a byte order mark. */
    public static String decode(byte[] file) {
        String text = new String(file, charsetOf(file));
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    /** UTF-16 turned into UTF-8; any other file as it is, with no copy made. */
    public static byte[] asUtf8(byte[] file) {
        return charsetOf(file).equals(StandardCharsets.UTF_8)
                ? file
                : decode(file).getBytes(StandardCharsets.UTF_8);
    }

    /** Whether the first bytes are these, given as one character each. */
    public static boolean startsWith(byte[] file, String bytes) {
        for (int i = 0; i < bytes.length(); i++) {
            if (i == file.length || file[i] != (byte) bytes.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private static Charset charsetOf(byte[] file) {
        if (startsWith(file, "\377\376") || hasAsciiPairs(file, 1)) {
            return StandardCharsets.UTF_16LE;
        }
        return startsWith(file, "\376\377") || hasAsciiPairs(file, 0)
                ? StandardCharsets.UTF_16BE
                : StandardCharsets.UTF_8;
    }

    private static boolean hasAsciiPairs(byte[] file, int high) {
        return file.length >= 4 && file[high] == 0 && file[high + 2] == 0 && file[1 - high] > 0 && file[3 - high] > 0;
    }
}
