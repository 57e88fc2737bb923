package wavesmith.compiler.read.bitcode;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.read.build.Constant;
import wavesmith.compiler.read.build.ModuleBuilder;

/** The functions of a library in bitcode, each of which stays a record and a place in the file until it is asked for. */
public final class PostponedFunctions {
    private final class Entry implements BitcodeValues.Postponed {
        private final String name;
        private final BitRecord record;
        private long body = -1;
        private Constant.@Nullable Address address;
        private Map<String, String> attributes = Map.of();
        private @Nullable Refusal failure;

        Entry(String name, BitRecord record) {
            this.name = name;
            this.record = record;
        }

        @Override
        public Constant.Address make() {
            if (address == null) {
                BitRecord operands = record.copy();
                operands.skip(2); // The name.
                Deque<BitcodeReader.Definition> defined = new ArrayDeque<>(1);
                address = reader.declare(name, operands, defined);
                if (!defined.isEmpty()) {
                    attributes = defined.getFirst().attributes();
                    unread.put(defined.getFirst().function(), this);
                }
            }
            return address;
        }
    }

    private final BitcodeReader reader;
    private final BitStream stream;
    private final Map<String, Entry> exported = new HashMap<>();
    private final Deque<Entry> awaitingBodies = new ArrayDeque<>();
    private final Map<Function, Entry> unread = new HashMap<>();

    PostponedFunctions(BitcodeReader reader, BitStream stream) {
        this.reader = reader;
        this.stream = stream;
    }

    BitcodeValues.Postponed add(String name, BitRecord record, boolean isDefinition, boolean isLocal) {
        Entry entry = new Entry(name, record);
        if (isDefinition) {
            awaitingBodies.add(entry);
        }
        if (isDefinition && !isLocal) {
            exported.put(ModuleBuilder.symbolName(name), entry);
        }
        return entry;
    }

    /** Notes where the next body is; false if no function waits for one. */
    boolean skipBody() {
        Entry entry = awaitingBodies.poll();
        if (entry != null) {
            entry.body = stream.mark();
            stream.skipBlock();
        }
        return entry != null;
    }

    public void checkAllHaveBodies() {
        if (!awaitingBodies.isEmpty()) {
            Entry entry = awaitingBodies.getFirst();
            throw entry.record.malformed("@" + entry.name + " has no body");
        }
    }

    /** The definition that other modules know by this name. */
    public @Nullable Function find(String name) {
        Entry entry = exported.get(name);
        return entry == null ? null : (Function) entry.make().symbol();
    }

    /** A body that cannot be read is refused each time, and leaves the others readable. */
    public void readBody(Function function) {
        Entry entry = unread.get(function);
        if (entry == null) {
            return;
        }
        if (entry.failure != null) {
            throw entry.failure;
        }
        int values = reader.values().count();
        int metadata = reader.metadata().count();
        try {
            stream.returnTo(entry.body, BitcodeReader.FUNCTION_BODY);
            new BitcodeBody(reader, stream, function).read(entry.attributes);
            unread.remove(function);
        } catch (Refusal refusal) {
            reader.values().abandon(values);
            reader.metadata().truncate(metadata);
            entry.failure = refusal;
            throw refusal;
        }
    }
}
