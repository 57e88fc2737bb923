package wavesmith.isa.object;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import wavesmith.isa.object.MetadataNode.Flag;
import wavesmith.isa.object.MetadataNode.Mapping;
import wavesmith.isa.object.MetadataNode.Sequence;
import wavesmith.isa.object.MetadataNode.Text;
import wavesmith.isa.object.MetadataNode.Whole;

/** The binary form of metadata: the part of MessagePack that has maps, arrays, strings, integers and booleans. */
final class MessagePack {
    static final int SHORT_MAP = 0x80;
    private static final int SHORT_ARRAY = 0x90;
    private static final int SHORT_STRING = 0xa0;
    private static final int FALSE = 0xc2;
    static final int TRUE = 0xc3;
    private static final int UNSIGNED_8 = 0xcc;
    private static final int SIGNED_8 = 0xd0;
    private static final int STRING_8 = 0xd9;
    private static final int ARRAY_16 = 0xdc;
    private static final int MAP_16 = 0xde;
    private static final int SHORT_NEGATIVE = 0xe0;
    private static final int DEEPEST = 64;

    private final byte[] bytes;
    private int position;

    private MessagePack(byte[] bytes) {
        this.bytes = bytes;
    }

    static Mapping decode(byte[] bytes) {
        if (new MessagePack(bytes).node(0) instanceof Mapping root) {
            return root;
        }
        throw new ObjectFormatException("the metadata is not a map");
    }

    private MetadataNode node(int depth) {
        if (depth > DEEPEST) {
            throw malformed("it nests more than " + DEEPEST + " deep");
        }
        int tag = (int) unsigned(1);
        if (tag < SHORT_MAP || tag >= SHORT_NEGATIVE) {
            return new Whole((byte) tag);
        } else if (tag < SHORT_ARRAY) {
            return mapping(tag - SHORT_MAP, depth);
        } else if (tag < SHORT_STRING) {
            return sequence(tag - SHORT_ARRAY, depth);
        } else if (tag < SHORT_STRING + 32) {
            return text(tag - SHORT_STRING);
        }
        return switch (tag) {
            case FALSE, TRUE -> new Flag(tag == TRUE);
            case UNSIGNED_8, UNSIGNED_8 + 1, UNSIGNED_8 + 2, UNSIGNED_8 + 3 ->
                new Whole(unsigned(1 << (tag - UNSIGNED_8)));
            case SIGNED_8, SIGNED_8 + 1, SIGNED_8 + 2, SIGNED_8 + 3 -> new Whole(signed(1 << (tag - SIGNED_8)));
            case STRING_8, STRING_8 + 1, STRING_8 + 2 -> text(unsigned(1 << (tag - STRING_8)));
            case ARRAY_16, ARRAY_16 + 1 -> sequence(unsigned(2 << (tag - ARRAY_16)), depth);
            case MAP_16, MAP_16 + 1 -> mapping(unsigned(2 << (tag - MAP_16)), depth);
            default -> throw malformed("MessagePack type 0x" + Integer.toHexString(tag) + " has no use in it");
        };
    }

    private Mapping mapping(long size, int depth) {
        Mapping mapping = new Mapping();
        for (long i = 0; i < size; i++) {
            if (!(node(depth + 1) instanceof Text(String key))) {
                throw malformed("a key is not a string");
            }
            mapping.put(key, node(depth + 1));
        }
        return mapping;
    }

    private Sequence sequence(long size, int depth) {
        List<MetadataNode> items = new ArrayList<>();
        for (long i = 0; i < size; i++) {
            items.add(node(depth + 1));
        }
        return new Sequence(items);
    }

    private Text text(long size) {
        return new Text(new String(bytes, take(size), (int) size, UTF_8));
    }

    private long signed(int size) {
        int unused = Long.SIZE - 8 * size;
        return (unsigned(size) << unused) >> unused;
    }

    private long unsigned(int size) {
        long value = 0;
        for (int at = take(size); at < position; at++) {
            value = value << 8 | Byte.toUnsignedLong(bytes[at]);
        }
        return value;
    }

    private int take(long size) {
        if (size > bytes.length - position) {
            throw malformed("it ends too early");
        }
        int start = position;
        position += (int) size;
        return start;
    }

    private ObjectFormatException malformed(String cause) {
        return new ObjectFormatException("the metadata is malformed at byte " + position + ": " + cause);
    }

    /** Appends the shortest encoding of the node. */
    static void encode(MetadataNode node, Bytes out) {
        if (node instanceof Flag flag) {
            out.putByte(flag.value() ? TRUE : FALSE);
        } else if (node instanceof Whole whole) {
            encodeNumber(whole.value(), out);
        } else if (node instanceof Text text) {
            encodeText(text.value(), out);
        } else if (node instanceof Sequence sequence) {
            encodeSize(sequence.items().size(), SHORT_ARRAY, ARRAY_16, out);
            if (sequence.items() instanceof PackedMappings packed) {
                out.put(packed.bytes());
                return;
            }
            for (MetadataNode item : sequence.items()) {
                encode(item, out);
            }
        } else {
            Map<String, MetadataNode> entries = ((Mapping) node).entries();
            encodeSize(entries.size(), SHORT_MAP, MAP_16, out);
            for (Map.Entry<String, MetadataNode> entry : entries.entrySet()) {
                encodeText(entry.getKey(), out);
                encode(entry.getValue(), out);
            }
        }
    }

    static void encodeNumber(long value, Bytes out) {
        if (value >= -32 && value < SHORT_MAP) {
            out.putByte((int) value);
        } else if (value > 0) {
            encodeTagged(UNSIGNED_8, 0, sizeClass(value), value, out);
        } else {
            encodeTagged(SIGNED_8, 0, sizeClass(~value << 1), value, out);
        }
    }

    static void encodeText(String text, Bytes out) {
        byte[] utf8 = text.getBytes(UTF_8);
        if (utf8.length < 32) {
            out.putByte(SHORT_STRING + utf8.length);
        } else {
            encodeTagged(STRING_8, 0, sizeClass(utf8.length), utf8.length, out);
        }
        out.put(utf8);
    }

    private static void encodeSize(int size, int shortTag, int tag16, Bytes out) {
        if (size < 16) {
            out.putByte(shortTag + size);
        } else {
            encodeTagged(tag16, 1, Math.max(1, sizeClass(size)), size, out);
        }
    }

    /** The logarithm of the bytes that an unsigned value needs. */
    private static int sizeClass(long value) {
        return value >>> 8 == 0 ? 0 : value >>> 16 == 0 ? 1 : value >>> 32 == 0 ? 2 : 3;
    }

    /** Tags of one type are consecutive, each for twice the bytes of the one before. */
    private static void encodeTagged(int firstTag, int firstClass, int sizeClass, long value, Bytes out) {
        out.putByte(firstTag + sizeClass - firstClass);
        for (int shift = (8 << sizeClass) - 8; shift >= 0; shift -= 8) {
            out.putByte((int) (value >> shift));
        }
    }
}
