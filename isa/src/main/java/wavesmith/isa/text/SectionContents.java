package wavesmith.isa.text;

import java.util.Arrays;
import wavesmith.isa.file.HeapShare;
import wavesmith.isa.object.ObjectUnit;
import wavesmith.isa.object.ObjectUnit.Section;

/** The bytes of one section while a file is assembled. They can be patched once later labels are known. */
final class SectionContents {
    private static final long MOST_BYTES = 1L << 28;
    private static final long MOST_ZEROED_BYTES = 1L << 40;
    private static final int SHARES = 8;

    final Section section;
    private byte[] bytes = new byte[256];
    private long size;
    private int alignment = 1;

    SectionContents(Section section) {
        this.section = section;
    }

    long size() {
        return size;
    }

    byte[] bytes(long start, long end) {
        return Arrays.copyOfRange(bytes, (int) start, (int) end);
    }

    /** Appends zeros, and gives the offset of the first. */
    long reserve(long count, TextPosition place) {
        long most = section == Section.ZEROED ? MOST_ZEROED_BYTES : MOST_BYTES;
        if (count > most - size) {
            throw place.error("the section grows too large: the most is " + most + " bytes");
        }
        // Linking holds several copies of each of several sections.
        if (section != Section.ZEROED && size + count > HeapShare.bytes() / SHARES) {
            throw place.error("the section grows too large for this heap\n  note: " + HeapShare.ADVICE);
        }
        long start = size;
        size += count;
        if (section != Section.ZEROED && size > bytes.length) {
            bytes = Arrays.copyOf(bytes, (int) Math.max(size, 2L * bytes.length));
        }
        return start;
    }

    /** Appends copies of a value of {@code width} bytes. */
    void fill(long count, int width, long value, TextPosition place) {
        long start = reserve(Math.min(count, MOST_ZEROED_BYTES + 1) * width, place);
        for (long at = start; at < size && value != 0; at += width) {
            patch(at, width, value, place);
        }
    }

    void patch(long at, int width, long value, TextPosition place) {
        if (section == Section.ZEROED && value != 0) {
            throw place.error(section.elfName() + " can hold only zeros");
        }
        for (int i = 0; i < width && section != Section.ZEROED; i++) {
            bytes[(int) at + i] = (byte) (value >> (i * Byte.SIZE));
        }
    }

    void patch(long at, byte[] values, TextPosition place) {
        for (int i = 0; i < values.length; i++) {
            patch(at + i, 1, values[i], place);
        }
    }

    void alignStart(int boundary) {
        alignment = Math.max(alignment, boundary);
    }

    /** Pads to a power of two with copies of a value, after as many zeros as those need to fit exactly. */
    void align(int boundary, int width, long value, TextPosition place) {
        alignStart(boundary);
        long missing = -size & (boundary - 1);
        reserve(missing % width, place);
        fill(missing / width, width, value, place);
    }

    void copyTo(ObjectUnit unit) {
        unit.align(section, alignment);
        if (section == Section.ZEROED) {
            unit.appendZeros(section, size);
        } else {
            unit.contents(section).put(Arrays.copyOf(bytes, (int) size));
        }
    }
}
