package wavesmith.cli.offload;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.airlift.compress.zstd.ZstdInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.InflaterInputStream;
import wavesmith.isa.file.HeapShare;
import wavesmith.isa.object.Bytes;
import wavesmith.isa.object.ObjectFormatException;

/** Reads and writes clang's offload bundles, which hold the same code for several targets. */
public final class OffloadBundle {
    /** Code objects start at multiples of this, so that a runtime can map them in place. */
    public static final int ALIGNMENT = 4096;

    static final String MAGIC = "__CLANG_OFFLOAD_BUNDLE__";
    private static final String SYSTEM = "-amd-amdhsa-";
    private static final String COMPRESSED = "CCOB";
    private static final int ENTRY_HEADER_BYTES = 3 * Long.BYTES;
    private static final int ZLIB = 0;
    private static final int ZSTD = 1;

    /** The id is a kind, a triple and a target id, as in {@code hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+}. */
    public record Entry(String id, byte[] contents) {}

    private OffloadBundle() {}

    public static byte[] write(List<Entry> entries) {
        Bytes bundle = new Bytes();
        bundle.put(MAGIC.getBytes(UTF_8));
        bundle.putLong(entries.size());
        int[] offsetFields = new int[entries.size()];
        for (int i = 0; i < entries.size(); i++) {
            // The host's id has an empty target id after its triple.
            String id = entries.get(i).id();
            byte[] name = (id.startsWith("host-") && !id.endsWith("-") ? id + "-" : id).getBytes(UTF_8);
            offsetFields[i] = bundle.skip(Long.BYTES);
            bundle.putLong(entries.get(i).contents().length);
            bundle.putLong(name.length);
            bundle.put(name);
        }
        for (int i = 0; i < entries.size(); i++) {
            bundle.align(ALIGNMENT);
            bundle.set(offsetFields[i], bundle.size(), Long.BYTES);
            bundle.put(entries.get(i).contents());
        }
        return bundle.toArray();
    }

    /** The target id at the end of an entry's id, fit to be shown; empty unless that is for an AMD GPU. */
    static String targetOf(String id) {
        int system = id.indexOf(SYSTEM);
        return system < 0
                ? ""
                : id.substring(system + SYSTEM.length())
                        .replaceFirst("^(unknown)?-", "")
                        .replaceAll("[^\\w:+-]", "?");
    }

    static boolean startsAt(FileRange bytes) {
        return bytes.startsWith(MAGIC) || bytes.startsWith(COMPRESSED);
    }

    /** The entries of all bundles that follow one another, as a linker leaves them, with zeros between. */
    static List<Entry> readAll(FileRange bytes) {
        List<Entry> entries = new ArrayList<>();
        for (long at = 0; at < bytes.size(); ) {
            if (bytes.number(at, 1) == 0) {
                at++;
            } else {
                FileRange rest = bytes.from(at);
                at += rest.startsWith(COMPRESSED) ? readCompressed(rest, entries) : readPlain(rest, entries);
            }
        }
        return entries;
    }

    /** Returns the bundle's size. */
    private static long readPlain(FileRange bundle, List<Entry> entries) {
        if (!bundle.startsWith(MAGIC)) {
            throw new ObjectFormatException(
                    "it is damaged: something other than an offload bundle lies where one should");
        }
        long at = MAGIC.length() + 8L;
        long end = 0;
        for (long left = bundle.number(MAGIC.length(), 8); left != 0; left--) {
            long offset = bundle.number(at, 8);
            FileRange contents = bundle.part(offset, bundle.number(at + 8, 8));
            FileRange id = bundle.part(at + ENTRY_HEADER_BYTES, bundle.number(at + 16, 8));
            // Each entry is copied, so many that share their bytes could fill any heap.
            if (contents.size() > 0 && offset < end) {
                throw new ObjectFormatException("the offload bundle is damaged: its entries overlap");
            }
            entries.add(new Entry(id.text(), contents.bytes()));
            at += ENTRY_HEADER_BYTES + id.size();
            end = Math.max(end, offset + contents.size());
        }
        return Math.max(at, end);
    }

    /** Version 2 has sizes of four bytes and version 3 of eight: the whole's and the plain bundle's. A hash follows. */
    private static long readCompressed(FileRange bundle, List<Entry> entries) {
        long version = bundle.number(4, 2);
        long method = bundle.number(6, 2);
        if ((version != 2 && version != 3) || method > ZSTD) {
            throw new ObjectFormatException("compressed bundles of version " + version + " and method " + method
                    + " are not supported; versions 2 and 3 are, with zlib or zstd");
        }
        int width = version == 2 ? 4 : 8;
        FileRange whole = bundle.part(0, bundle.number(8, width));
        long plainSize = whole.number(8 + width, width);
        if (plainSize < 0 || plainSize > Math.min(1 << 30, HeapShare.bytes())) {
            throw new ObjectFormatException("the bundle unpacks to " + Long.toUnsignedString(plainSize)
                    + " bytes, more than 1 GiB or the memory allows");
        }
        readPlain(new FileRange(unpack(whole.from(16 + 2L * width), method, (int) plainSize)), entries);
        return whole.size();
    }

    private static byte[] unpack(FileRange packed, long method, int size) {
        InputStream bytes = new ByteArrayInputStream(packed.bytes());
        try (InputStream plain = method == ZLIB ? new InflaterInputStream(bytes) : new ZstdInputStream(bytes)) {
            return plain.readNBytes(size);
        } catch (IOException | RuntimeException e) {
            // The zstd decoder reports damage with unchecked exceptions of several kinds.
            throw new ObjectFormatException("the compressed bundle is damaged: it does not unpack");
        }
    }
}
