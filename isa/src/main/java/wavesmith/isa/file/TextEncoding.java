package wavesmith.isa.file;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

/** Reads text as UTF-8, unless its byte order mark says UTF-16, as that of Windows shells does. */
public final class TextEncoding {
    private TextEncoding() {}

    /** The characters, without a byte order mark. */
    public static String decode(byte[] file) {
        int start = startsWith(file, "\357\273\277") ? 3 : 0;
        return new String(file, start, file.length - start, isUtf16(file) ? UTF_16 : UTF_8);
    }

    /** UTF-16 turned into UTF-8; any other file as it is, with no copy made. */
    public static byte[] asUtf8(byte[] file) {
        return isUtf16(file) ? decode(file).getBytes(UTF_8) : file;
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

    private static boolean isUtf16(byte[] file) {
        return startsWith(file, "\377\376") || startsWith(file, "\376\377");
    }
}
