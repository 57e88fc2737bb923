package wavesmith.compiler.read.bitcode;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.read.build.AliasMetadata;
import wavesmith.compiler.read.build.Keyword;
import wavesmith.compiler.read.build.Metadata;
import wavesmith.compiler.read.build.NameTable;

/** The numbered metadata of a bitcode module and of the function being read. */
final class BitcodeMetadata {
    private static final int VALUE = 2;
    private static final int NODE = 3;
    private static final int NAME = 4;
    private static final int DISTINCT_NODE = 5;
    private static final int KIND = 6;
    private static final int NAMED_NODE = 10;
    private static final int STRINGS = 35;
    private static final int GLOBAL_ATTACHMENT = 36;
    private static final int INDEX_OFFSET = 38;
    private static final int INDEX = 39;

    /** A named list of nodes, such as llvm.module.flags. */
    record Named(String name, Metadata node, int location) {}

    /** The operands of a node are one more than their numbers, and 0 is null; a named node's are the numbers. */
    private final class Tuple implements Metadata {
        private final BitRecord record;

        Tuple(BitRecord record) {
            this.record = record.copy();
        }

        @Override
        public List<Metadata> operands() {
            List<Metadata> operands = new ArrayList<>();
            for (int i = 0; i < record.remaining(); i++) {
                long id = record.at(i) - (record.code() == NAMED_NODE ? 0 : 1);
                operands.add(id < 0 ? new Metadata.Text("") : get(id, record));
            }
            return operands;
        }
    }

    private final BitcodeValues values;
    /** A {@link Metadata}, or the record of a value or of debug information. */
    private final List<Object> entries = new ArrayList<>();

    private final BitcodePlaces places = new BitcodePlaces(this);
    private final AliasMetadata aliases = new AliasMetadata();
    private final List<Named> named = new ArrayList<>();
    private final List<BitRecord> globalAttachments = new ArrayList<>();
    private final Map<Long, String> kinds = new HashMap<>();
    private final Map<Long, Keyword> keywords = new HashMap<>();

    BitcodeMetadata(BitcodeValues values) {
        this.values = values;
    }

    /** Reads a block of metadata, or of its kinds. */
    void read(BitStream stream) {
        stream.enterBlock();
        String name = "";
        while (stream.nextRecord()) {
            BitRecord record = stream.record();
            switch (record.code()) {
                case STRINGS -> readStrings(record, stream.blob());
                case NODE, DISTINCT_NODE -> entries.add(new Tuple(record));
                case NAME -> name = record.remainingText();
                case NAMED_NODE -> named.add(new Named(name, new Tuple(record), record.location()));
                case KIND -> readKind(record);
                case GLOBAL_ATTACHMENT -> globalAttachments.add(record.copy());
                case INDEX_OFFSET, INDEX -> {}
                default -> entries.add(record.copy());
            }
        }
    }

    private void readKind(BitRecord record) {
        long id = record.next();
        byte[] name = record.bytes(record.remaining());
        kinds.put(id, new String(name, StandardCharsets.UTF_8));
        keywords.put(id, Keyword.find(name, 0, name.length, NameTable.hash(name, 0, name.length)));
    }

    /** The blob holds the lengths of all strings, and then their characters. */
    private void readStrings(BitRecord record, byte[] blob) {
        long count = record.next();
        int start = record.nextBelow(blob.length + 1, "offset");
        BitStream lengths = new BitStream(blob, 0, start);
        for (long i = 0; i < count; i++) {
            int length = record.checked(lengths.variable(6), blob.length - start + 1, "length");
            entries.add(new Metadata.Text(new String(blob, start, length, StandardCharsets.UTF_8)));
            start += length;
        }
    }

    int count() {
        return entries.size();
    }

    void truncate(int kept) {
        entries.subList(kept, entries.size()).clear();
    }

    List<Named> named() {
        return named;
    }

    /** Each record has the number of a variable or a declaration, and then pairs of a kind and a node. */
    List<BitRecord> globalAttachments() {
        return globalAttachments;
    }

    String kindName(long kind) {
        return kinds.getOrDefault(kind, "");
    }

    Keyword kind(long kind) {
        return keywords.getOrDefault(kind, Keyword.UNKNOWN);
    }

    Metadata get(long id, BitRecord user) {
        return switch (entries.get(user.checked(id, entries.size(), "metadata"))) {
            case Metadata known -> known;
            case BitRecord record
            when record.code() == VALUE -> new Metadata.Value(values.constant(record.at(1), record));
            default -> new Metadata.Text("");
        };
    }

    BitcodePlaces places() {
        return places;
    }

    /** The string that an operand of debug information names, or an empty one. */
    String string(long operand) {
        return operand > 0 && operand <= entries.size() && entries.get((int) operand - 1) instanceof Metadata.Text text
                ? text.text()
                : "";
    }

    @Nullable
    BitRecord debugRecord(long operand) {
        return operand > 0 && operand <= entries.size() && entries.get((int) operand - 1) instanceof BitRecord record
                ? record
                : null;
    }

    AliasMetadata aliases() {
        return aliases;
    }
}
