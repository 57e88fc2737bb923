package wavesmith.cli.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import wavesmith.isa.file.FileKind;
import wavesmith.isa.file.TextEncoding;

/** NumPy's file format for one array, versions 1 to 3, as the documentation of {@code numpy.lib.format} defines it. */
final class Npy {
    private static final String MAGIC = "\223NUMPY";
    private static final int LENGTH_POSITION = MAGIC.length() + 2;
    private static final int HEADER_ALIGNMENT = 64;
    private static final int LONGEST_HEADER = 10_000;
    private static final Pattern DTYPE = Pattern.compile("([<>|=]?)([biufc])(\\d\\d?)");

    /** Says what is wrong with a file. */
    static final class Malformed extends Exception {
        private static final long serialVersionUID = 1;

        Malformed(String cause) {
            super(cause);
        }
    }

    private Npy() {}

    /** Bools become {@code u8}, and complex numbers get a last dimension of two. */
    static Elements read(byte[] file) throws Malformed {
        int start = endOfHeader(file);
        String header = new String(file, 0, start, ISO_8859_1);
        String name = field(header, "descr", "['\"]([^'\"]*+)|\\[");
        Matcher dtype = DTYPE.matcher(name);
        if (!dtype.matches()) {
            throw unsupported(name);
        }
        int parts = dtype.group(2).equals("c") ? 2 : 1;
        int itemSize = Integer.parseInt(dtype.group(3));
        ElementType type = type(dtype.group(2).charAt(0), itemSize, parts, name);
        int[] shape = shape(field(header, "shape", "\\(([^)]*+)\\)"));
        double size = Elements.size(itemSize, shape);
        if (size != file.length - start) {
            throw new Malformed(
                    "its header promises %.0f bytes of data, but it has %d".formatted(size, file.length - start));
        }
        byte[] bytes = Arrays.copyOfRange(file, start, file.length);
        if (field(header, "fortran_order", "(True|False)").equals("True")) {
            bytes = inRowOrder(bytes, shape, itemSize);
        }
        if (dtype.group(1).equals(">")) {
            reverseEach(bytes, type.size());
        }
        if (parts > 1) {
            shape = Arrays.copyOf(shape, shape.length + 1);
            shape[shape.length - 1] = parts;
        }
        return new Elements(type, shape, bytes);
    }

    private static int endOfHeader(byte[] file) throws Malformed {
        if (TextEncoding.startsWith(file, "PK\3\4")) {
            throw new Malformed("this is an .npz archive; write one array with numpy.save");
        }
        if (!TextEncoding.startsWith(file, MAGIC) || file.length < LENGTH_POSITION + Integer.BYTES) {
            FileKind kind = FileKind.of(file);
            throw new Malformed(
                    kind == null || kind == FileKind.NUMPY
                            ? "it does not start as the files of numpy.save do"
                            : kind.report("a NumPy array"));
        }
        int version = file[MAGIC.length()];
        if (version < 1 || version > 3) {
            throw new Malformed("its format has version " + version + "; 1 to 3 are known");
        }
        ByteBuffer in = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).position(LENGTH_POSITION);
        int length = version == 1 ? in.getChar() : in.getInt();
        if (length < 0 || length > Math.min(LONGEST_HEADER, in.remaining())) {
            throw new Malformed("its header is cut short, or longer than " + LONGEST_HEADER + " bytes");
        }
        return in.position() + length;
    }

    /** The first group of a value in the header, which is a Python dictionary; empty if the value has none. */
    private static String field(String header, String key, String value) throws Malformed {
        Matcher matcher = Pattern.compile("['\"]" + key + "['\"]\\s*+:\\s*+(?:" + value + ")")
                .matcher(header);
        if (!matcher.find()) {
            throw new Malformed("its header has no valid '" + key + "'");
        }
        return matcher.group(1) == null ? "" : matcher.group(1);
    }

    private static ElementType type(char kind, int itemSize, int parts, String name) throws Malformed {
        char letter = kind == 'b' ? 'u' : kind == 'c' ? 'f' : kind;
        for (ElementType type : ElementType.values()) {
            if (type.letter() == letter && type.size() * parts == itemSize) {
                return type;
            }
        }
        throw unsupported(name);
    }

    private static Malformed unsupported(String name) {
        return new Malformed((name.isEmpty() ? "a structured dtype" : "the dtype '" + name + "'")
                + " is not supported; pass the bits, as with array.view(numpy.uint8)");
    }

    private static int[] shape(String tuple) throws Malformed {
        String[] extents = Arrays.stream(tuple.split(",", -1))
                .map(String::strip)
                .filter(extent -> !extent.isEmpty())
                .toArray(String[]::new);
        try {
            int[] shape = Arrays.stream(extents).mapToInt(Integer::parseInt).toArray();
            if (shape.length <= Elements.MOST_DIMENSIONS && Arrays.stream(shape).allMatch(extent -> extent >= 0)) {
                return shape;
            }
        } catch (NumberFormatException _) {
            // Reported below, as any other shape that is not valid.
        }
        throw new Malformed("its header has no valid 'shape'");
    }

    /** NumPy saves a transposed array as it lies, with the first index running fastest. */
    private static byte[] inRowOrder(byte[] columns, int[] shape, int itemSize) {
        byte[] rows = new byte[columns.length];
        for (int from = 0; from < columns.length / itemSize; from++) {
            int to = 0;
            int rest = from;
            for (int extent : shape) {
                to = to * extent + rest % extent;
                rest /= extent;
            }
            System.arraycopy(columns, from * itemSize, rows, to * itemSize, itemSize);
        }
        return rows;
    }

    private static void reverseEach(byte[] bytes, int size) {
        for (int start = 0; start < bytes.length; start += size) {
            for (int low = start, high = start + size - 1; low < high; low++, high--) {
                byte swapped = bytes[low];
                bytes[low] = bytes[high];
                bytes[high] = swapped;
            }
        }
    }

    /** Bytes that are no whole number of elements are written as bytes, so that none is lost. */
    static byte[] write(Elements array) {
        ElementType type = array.type();
        if (array.bytes().length % type.size() != 0) {
            return write(Elements.flat(ElementType.U8, array.bytes()));
        }
        String shape = Arrays.stream(array.shape()).mapToObj(Integer::toString).collect(Collectors.joining(", "));
        String fields = "{'descr': '" + (type.size() == 1 ? '|' : '<') + type.letter() + type.size()
                + "', 'fortran_order': False, 'shape': (" + shape + (array.shape().length == 1 ? "," : "") + "), }";
        int start = LENGTH_POSITION + Short.BYTES;
        String header = fields + " ".repeat(Math.floorMod(-(start + fields.length() + 1), HEADER_ALIGNMENT)) + "\n";
        return ByteBuffer.allocate(start + header.length() + array.bytes().length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put((MAGIC + "\1\0").getBytes(ISO_8859_1))
                .putShort((short) header.length())
                .put(header.getBytes(ISO_8859_1))
                .put(array.bytes())
                .array();
    }
}
