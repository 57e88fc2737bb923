package wavesmith.isa.object;

import static java.nio.charset.StandardCharsets.UTF_8;

/** An ELF string table in the making. */
final class StringTable {
    private final Bytes bytes = new Bytes(256);

    StringTable() {
        bytes.putByte(0);
    }

    /** Returns where the string starts. */
    int add(String string) {
        int start = bytes.size();
        bytes.put(string.getBytes(UTF_8));
        bytes.putByte(0);
        return start;
    }

    Bytes bytes() {
        return bytes;
    }
}
