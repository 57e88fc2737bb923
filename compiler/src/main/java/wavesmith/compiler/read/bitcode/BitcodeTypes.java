package wavesmith.compiler.read.bitcode;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.read.build.Types;

/** The type table of a bitcode module. A type that is not supported is refused only when something uses it. */
final class BitcodeTypes {
    private static final int COUNT = 1;
    private static final int VOID = 2;
    private static final int FLOAT = 3;
    private static final int DOUBLE = 4;
    private static final int LABEL = 5;
    private static final int OPAQUE = 6;
    private static final int INTEGER = 7;
    private static final int TYPED_POINTER = 8;
    private static final int HALF = 10;
    private static final int ARRAY = 11;
    private static final int VECTOR = 12;
    private static final int X86_FP80 = 13;
    private static final int FP128 = 14;
    private static final int METADATA = 16;
    private static final int STRUCT = 18;
    private static final int STRUCT_NAME = 19;
    private static final int TARGET = 26;
    private static final int NAMED_STRUCT = 20;
    private static final int FUNCTION = 21;
    private static final int TOKEN = 22;
    private static final int BFLOAT = 23;
    private static final int POINTER = 25;
    private static final int BYTE = 27;

    private record Entry(
            Type type,
            int depth,
            Types.@Nullable Prototype prototype,
            @Nullable Refusal refusal) {}

    private final List<Entry> entries = new ArrayList<>();
    private final Types types = new Types();
    private int depth;
    /** That of the next named type. */
    private String name = "";

    void read(BitStream stream) {
        stream.enterBlock();
        while (stream.nextRecord()) {
            BitRecord record = stream.record();
            if (record.code() == STRUCT_NAME) {
                name = record.remainingText();
            } else if (record.code() != COUNT) {
                entries.add(entry(record));
            }
        }
    }

    private Entry entry(BitRecord record) {
        try {
            depth = 0;
            if (record.code() == FUNCTION) {
                boolean isVariadic = record.next() != 0;
                return new Entry(
                        Types.FUNCTION, 0, new Types.Prototype(any(record), members(record), isVariadic), null);
            }
            Type type = type(record);
            return new Entry(type, Types.deeper(depth, record.location()), null, null);
        } catch (Refusal refusal) {
            return new Entry(Types.OPAQUE, 0, null, refusal);
        }
    }

    private Type type(BitRecord record) {
        int location = record.location();
        return switch (record.code()) {
            case VOID -> Type.VOID;
            case HALF -> Type.HALF;
            case BFLOAT -> Type.BFLOAT;
            case FLOAT -> Type.FLOAT;
            case DOUBLE -> Type.DOUBLE;
            case FP128 -> Type.QUAD;
            case LABEL -> Types.LABEL;
            case METADATA -> Types.METADATA;
            case TOKEN -> Types.TOKEN;
            case OPAQUE -> Types.OPAQUE;
            case INTEGER, BYTE -> Types.integer(record.next(), location);
            case POINTER -> pointer(record.at(0), record);
            case TYPED_POINTER -> pointer(record.at(1), record);
            case ARRAY, VECTOR -> {
                long count = record.next();
                Type element = any(record);
                if (count < 0 || record.optional() != 0) {
                    throw Types.unsupported("<vscale x ...>", location);
                }
                yield record.code() == ARRAY
                        ? Types.array(element, count, location)
                        : types.vector(element, count, location);
            }
            case STRUCT, NAMED_STRUCT -> {
                boolean isPacked = record.next() != 0;
                yield Types.struct(members(record), isPacked, location);
            }
            case TARGET -> Types.target(name, location);
            case X86_FP80 -> throw Types.unsupported("x86_fp80", location);
            default -> throw Types.unsupported("with code " + record.code(), location);
        };
    }

    static Type pointer(long space, BitRecord record) {
        return Type.pointer(record.checked(space, Types.MAX_ADDRESS_SPACE + 1, "address space"));
    }

    private List<Type> members(BitRecord record) {
        List<Type> members = new ArrayList<>();
        while (record.hasMore()) {
            members.add(any(record));
        }
        return members;
    }

    private Entry usable(long id, BitRecord record) {
        Entry entry = entries.get(record.checked(id, entries.size(), "type"));
        if (entry.refusal() != null) {
            throw new Refusal(record.location(), String.valueOf(entry.refusal().getMessage()));
        }
        depth = Math.max(depth, entry.depth());
        return entry;
    }

    Type get(long id, BitRecord record) {
        return usable(id, record).type();
    }

    /** The type that a record's next operand names. */
    Type any(BitRecord record) {
        return get(record.next(), record);
    }

    Type sized(BitRecord record) {
        return Types.requireSized(any(record), record.location());
    }

    Types.Prototype prototype(BitRecord record) {
        Types.Prototype prototype = usable(record.next(), record).prototype();
        if (prototype == null) {
            throw record.malformed("a function has a type of another kind");
        }
        return prototype;
    }
}
