package wavesmith.compiler.read.bitcode;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.read.build.LlvmVersions;

/** Walks the nested blocks and abbreviated records of the container that LLVM's "Bitcode File Format" describes. */
final class BitStream {
    /** What {@link #advance} has come to. */
    enum Entry {
        END,
        BLOCK,
        RECORD
    }

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final String CHAR6 = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    private static final int BLOCK_INFO = 0;

    // How an abbreviation stores an operand.
    private static final int LITERAL = 0;
    private static final int FIXED = 1;
    private static final int VARIABLE = 2;
    private static final int ARRAY = 3;
    private static final int CHARACTER = 4;
    private static final int BLOB = 5;

    private record Field(int encoding, long value) {}

    private record Scope(int width, List<Field[]> abbreviations) {}

    private final byte[] bytes; // With eight more at the end, so that a word can be read anywhere.
    private final long end;
    private final Map<Integer, List<Field[]>> standardAbbreviations = new HashMap<>();
    private final List<Scope> outerScopes = new ArrayList<>();
    private final BitRecord record = new BitRecord();
    private Scope scope = new Scope(2, new ArrayList<>());
    private long position;
    private int blockId;
    private int blobStart;
    private int blobEnd;

    BitStream(byte[] input, int start, int end) {
        this.bytes = Arrays.copyOf(input, end + Long.BYTES);
        this.position = 8L * start;
        this.end = 8L * end;
    }

    static Refusal malformed(int location, String what) {
        return new Refusal(location, LlvmVersions.MALFORMED + what, "the file may be damaged or cut short");
    }

    int location() {
        return (int) (position >>> 3);
    }

    void seek(int offset) {
        position = 8L * offset;
    }

    /** The place of the block that {@link #advance} has come to. */
    long mark() {
        return position;
    }

    /** Comes back to a block that was skipped, from wherever reading has stopped. */
    void returnTo(long mark, int id) {
        outerScopes.clear();
        position = mark;
        blockId = id;
    }

    /** Whether there is room for another block. */
    boolean hasMore() {
        return end - position >= 96;
    }

    /** The last record; the next one overwrites it. */
    BitRecord record() {
        return record;
    }

    int blockId() {
        return blockId;
    }

    byte[] blob() {
        return Arrays.copyOfRange(bytes, blobStart, blobEnd);
    }

    /** After {@link Entry#BLOCK}, the caller enters or skips the block. */
    Entry advance() {
        while (true) {
            int location = location();
            long id = fixed(scope.width());
            if (id == 0) {
                leave();
                return Entry.END;
            } else if (id == 1) {
                blockId = (int) variable(8);
                if (blockId != BLOCK_INFO || outerScopes.isEmpty()) {
                    return Entry.BLOCK;
                }
                readBlockInfo();
            } else if (id == 2) {
                scope.abbreviations().add(abbreviation());
            } else {
                readRecord(id, location);
                return Entry.RECORD;
            }
        }
    }

    /** Goes to the next record of a block whose inner blocks do not matter; false at its end. */
    boolean nextRecord() {
        Entry entry = advance();
        for (; entry == Entry.BLOCK; entry = advance()) {
            skipBlock();
        }
        return entry == Entry.RECORD;
    }

    void enterBlock() {
        long width = variable(4);
        align();
        fixed(32);
        if (width < 2 || width > 32) {
            throw malformed(location(), "a block has a bad header");
        }
        outerScopes.add(scope);
        scope = new Scope((int) width, new ArrayList<>(standardAbbreviations.getOrDefault(blockId, List.of())));
    }

    void skipBlock() {
        variable(4);
        align();
        long words = fixed(32);
        skip(32 * words);
    }

    private void leave() {
        if (outerScopes.isEmpty()) {
            throw malformed(location(), "a block ends that never began");
        }
        align();
        scope = outerScopes.removeLast();
    }

    private void readBlockInfo() {
        enterBlock();
        List<Field[]> described = new ArrayList<>();
        for (long id = fixed(scope.width()); id != 0; id = fixed(scope.width())) {
            if (id == 2) {
                described.add(abbreviation());
                continue;
            }
            readRecord(id, location());
            if (record.code() == 1) {
                described = standardAbbreviations.computeIfAbsent((int) record.next(), _ -> new ArrayList<>());
            }
        }
        leave();
    }

    private Field[] abbreviation() {
        Field[] fields = new Field[length(variable(5))];
        for (int i = 0; i < fields.length; i++) {
            int encoding = fixed(1) == 1 ? -1 : (int) fixed(3);
            if (encoding == FIXED || encoding == VARIABLE) {
                long width = variable(5);
                if (width < 0 || width > 32 || (width == 1 && encoding == VARIABLE)) {
                    throw malformed(location(), "an abbreviation has a bad width");
                }
                fields[i] = new Field(width == 0 ? LITERAL : encoding, width);
            } else if (encoding == 0 || encoding > BLOB || (encoding == ARRAY && i != fields.length - 2)) {
                throw malformed(location(), "an abbreviation has a bad operand");
            } else {
                fields[i] = encoding < 0 ? new Field(LITERAL, variable(8)) : new Field(encoding, 0);
            }
        }
        return fields;
    }

    private void readRecord(long id, int location) {
        if (id == 3) {
            record.start((int) variable(6), location);
            for (int count = length(variable(6)); count > 0; count--) {
                record.add(variable(6));
            }
            return;
        }
        if (id < 4
                || id - 4 >= scope.abbreviations().size()
                || scope.abbreviations().get((int) id - 4).length == 0) {
            throw malformed(location, "a record uses an abbreviation that is not defined");
        }
        Field[] fields = scope.abbreviations().get((int) id - 4);
        record.start((int) scalar(fields[0]), location);
        for (int i = 1; i < fields.length; i++) {
            if (fields[i].encoding() == ARRAY) {
                for (int count = length(variable(6)); count > 0; count--) {
                    record.add(scalar(fields[i + 1]));
                }
                return;
            } else if (fields[i].encoding() == BLOB) {
                readBlob();
            } else {
                record.add(scalar(fields[i]));
            }
        }
    }

    private void readBlob() {
        int size = length(variable(6));
        align();
        blobStart = location();
        skip(8L * size);
        blobEnd = location();
        align();
    }

    private long scalar(Field field) {
        return switch (field.encoding()) {
            case LITERAL -> field.value();
            case FIXED -> fixed((int) field.value());
            case VARIABLE -> variable((int) field.value());
            case CHARACTER -> CHAR6.charAt((int) fixed(6));
            default -> throw malformed(location(), "an abbreviation has a bad operand");
        };
    }

    /** Nothing can have more parts than there are bits left. */
    private int length(long count) {
        if (count < 0 || count > Math.min(end - position, Integer.MAX_VALUE / 4)) {
            throw malformed(location(), "a length reaches past the end of the file");
        }
        return (int) count;
    }

    private long fixed(int width) {
        long word = (long) WORDS.get(bytes, location()) >>> (position & 7);
        skip(width);
        return word & ((1L << width) - 1);
    }

    long variable(int width) {
        long more = 1L << (width - 1);
        long value = 0;
        for (int shift = 0; ; shift += width - 1) {
            long chunk = fixed(width);
            value |= (chunk & (more - 1)) << shift;
            if ((chunk & more) == 0) {
                return value;
            }
        }
    }

    private void align() {
        skip(-position & 31);
    }

    private void skip(long bits) {
        if (position + bits > end) {
            throw malformed(location(), "it ends too early");
        }
        position += bits;
    }
}
