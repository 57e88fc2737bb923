package wavesmith.compiler.read.bitcode;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.read.build.BlockAddresses;
import wavesmith.compiler.read.build.Constant;
import wavesmith.compiler.read.build.ConstantExpressions;
import wavesmith.compiler.read.build.TypeRules;
import wavesmith.compiler.read.build.Types;

/**
 * The numbered values of a bitcode module and of the function being read. A constant may refer to later ones, so it is
 * kept as its record until it is used.
 */
final class BitcodeValues {
    private static final int SET_TYPE = 1;
    private static final int NULL = 2;
    private static final int UNDEF = 3;
    private static final int INTEGER = 4;
    private static final int WIDE_INTEGER = 5;
    private static final int FLOAT = 6;
    private static final int AGGREGATE = 7;
    private static final int STRING = 8;
    private static final int TERMINATED_STRING = 9;
    private static final int BINARY = 10;
    private static final int CAST = 11;
    private static final int OLD_ELEMENT = 12;
    private static final int SELECT = 13;
    private static final int COMPARISON = 17;
    private static final int OLD_ELEMENT_IN_BOUNDS = 20;
    private static final int BLOCK_ADDRESS = 21;
    private static final int DATA = 22;
    private static final int OLD_ELEMENT_IN_RANGE = 24;
    private static final int POISON = 26;
    private static final int LOCAL_EQUIVALENT = 27;
    private static final int OLD_ASSEMBLY = 28;
    private static final int WITHOUT_CFI = 29;
    private static final int ASSEMBLY = 30;
    private static final int ELEMENT_IN_RANGE = 31;
    private static final int ELEMENT = 32;
    private static final int BYTE = 35;
    private static final int WIDE_BYTE = 36;

    /** The callee of an inline assembly statement. */
    record Assembly(String template, String constraints, boolean hasSideEffects) {}

    /** A further name of the constant with this number. */
    record Alias(long aliasee) {}

    /** A symbol that is only made when something refers to it. */
    interface Postponed {
        Constant make();
    }

    private record Unread(BitRecord record, long type) {}

    private final BitcodeTypes types;
    private final BlockAddresses blockAddresses = new BlockAddresses();
    private @Nullable Object[] entries = new Object[256];
    private int count;
    private int nesting;

    BitcodeValues(BitcodeTypes types) {
        this.types = types;
    }

    BlockAddresses blockAddresses() {
        return blockAddresses;
    }

    /** The number that the next value gets. */
    int count() {
        return count;
    }

    void add(Object value) {
        set(count++, value);
    }

    /** A number past the count holds what stands for a value until it is defined. */
    void set(int id, Object value) {
        if (id >= entries.length) {
            entries = Arrays.copyOf(entries, 2 * id);
        }
        entries[id] = value;
    }

    @Nullable
    Object get(int id) {
        Object entry = id >= 0 && id < entries.length ? entries[id] : null;
        return entry instanceof Postponed postponed ? postponed.make() : entry;
    }

    /** Forgets the values of a function. */
    void truncate(int kept) {
        Arrays.fill(entries, kept, count, null);
        count = kept;
    }

    /** Forgets the values of a function that could not be read to its end. */
    void abandon(int kept) {
        count = entries.length;
        nesting = 0;
        truncate(kept);
    }

    void readConstants(BitStream stream) {
        stream.enterBlock();
        long type = -1;
        while (stream.nextRecord()) {
            BitRecord record = stream.record();
            switch (record.code()) {
                case SET_TYPE -> type = record.next();
                case ASSEMBLY, OLD_ASSEMBLY -> add(assembly(record));
                default -> add(new Unread(record.copy(), type));
            }
        }
    }

    private static Assembly assembly(BitRecord record) {
        record.skip(record.code() == ASSEMBLY ? 1 : 0);
        boolean hasSideEffects = (record.next() & 1) != 0;
        return new Assembly(record.text(record.next()), record.text(record.next()), hasSideEffects);
    }

    /** The constant with a number that a record gives. */
    Constant constant(long id, BitRecord user) {
        Object entry = get(user.checked(id, count, "constant"));
        if (entry instanceof Constant known) {
            return known;
        }
        nesting = Types.deeper(nesting, user.location());
        Constant constant = switch (entry) {
            case Alias alias -> constant(alias.aliasee(), user);
            case Unread unread -> read(unread.record(), unread.type(), user.location());
            case null, default -> throw user.malformed("value number " + id + " is not a constant");
        };
        nesting--;
        entries[(int) id] = constant;
        return constant;
    }

    private Constant read(BitRecord unread, long typeId, int location) {
        BitRecord record = unread.copy();
        // The first constants of a block are i32 unless it says otherwise.
        Type type = typeId < 0 ? Type.I32 : Types.requireSized(types.get(typeId, record), location);
        Constant constant = switch (record.code()) {
            case NULL -> Constant.zero(type);
            case UNDEF, POISON -> new Constant.Undefined(type);
            case INTEGER, WIDE_INTEGER, BYTE, WIDE_BYTE, FLOAT -> {
                Constant number = number(record, type.scalar());
                yield type.isVector() ? new Constant.Members(type, Collections.nCopies(type.lanes(), number)) : number;
            }
            case AGGREGATE, DATA -> members(record, type);
            case STRING, TERMINATED_STRING -> {
                int length = record.remaining() + (record.code() == STRING ? 0 : 1);
                yield new Constant.Bytes(
                        Type.array(Type.I8, length), Arrays.copyOf(record.bytes(record.remaining()), length));
            }
            case BINARY ->
                ConstantExpressions.binary(
                        BitcodeOperations.binary(record, type), next(record), next(record), location);
            case CAST -> ConstantExpressions.cast(BitcodeOperations.cast(record), typed(record), type, location);
            case OLD_ELEMENT, OLD_ELEMENT_IN_BOUNDS, OLD_ELEMENT_IN_RANGE, ELEMENT_IN_RANGE, ELEMENT ->
                element(record, location);
            case SELECT -> ConstantExpressions.select(next(record), next(record), next(record), location);
            case COMPARISON -> comparison(record);
            case BLOCK_ADDRESS -> {
                Function owner = BlockAddresses.owner(typed(record), type, location);
                yield new Constant.Bits(type, blockAddresses.of(owner, Long.toString(record.next())));
            }
            case LOCAL_EQUIVALENT, WITHOUT_CFI -> typed(record);
            default -> throw new Refusal(location, "constants of kind " + record.code() + " are not supported");
        };
        TypeRules.checkSame(type, constant.type(), "this constant", location);
        return constant;
    }

    private Constant comparison(BitRecord record) {
        Constant left = typed(record);
        Constant right = next(record);
        Op op = left.type().scalar().isFloatingPoint() ? Op.FCMP : Op.ICMP;
        return new Constant.Comparison(op, BitcodeOperations.predicate(record, op), left, right);
    }

    private Constant next(BitRecord record) {
        return constant(record.next(), record);
    }

    private Constant typed(BitRecord record) {
        record.skip(1);
        return next(record);
    }

    private static Constant number(BitRecord record, Type type) {
        if (record.code() == FLOAT ? !type.isFloatingPoint() && !type.isQuad() : !type.isInteger()) {
            throw record.malformed("a number has type " + type);
        }
        if (type.bits() <= 64) {
            return new Constant.Bits(type, record.code() == FLOAT ? record.next() : record.nextSigned());
        }
        if (record.code() == INTEGER || record.code() == BYTE) {
            return new Constant.Wide(type, BigInteger.valueOf(record.nextSigned()));
        }
        BigInteger value = BigInteger.ZERO;
        for (int shift = 0; record.hasMore() && shift < type.bits(); shift += 64) {
            long word = record.code() == FLOAT ? record.next() : record.nextSigned();
            value = value.or(new BigInteger(Long.toUnsignedString(word)).shiftLeft(shift));
        }
        return new Constant.Wide(type, value);
    }

    private Constant members(BitRecord record, Type type) {
        if (!(type.isAggregate() || type.isVector()) || record.remaining() != type.count()) {
            throw record.malformed("a constant does not have the members of " + type);
        }
        List<Constant> members = new ArrayList<>(record.remaining());
        while (record.hasMore()) {
            Type expected = type.member(members.size());
            if (record.code() == DATA && (expected.isVector() || expected.bits() < 8 || expected.bits() > 64)) {
                throw record.malformed("a number has type " + expected);
            }
            Constant member = record.code() == DATA ? new Constant.Bits(expected, record.next()) : next(record);
            TypeRules.checkSame(expected, member.type(), "a member of this constant", record.location());
            members.add(member);
        }
        return new Constant.Members(type, members);
    }

    private Constant element(BitRecord record, int location) {
        Type indexed = types.sized(record);
        record.skip(record.code() == OLD_ELEMENT || record.code() == OLD_ELEMENT_IN_BOUNDS ? 0 : 1);
        if (record.code() == ELEMENT_IN_RANGE) {
            record.skipRange(record.next());
        }
        List<Constant> operands = new ArrayList<>();
        do {
            operands.add(typed(record));
        } while (record.hasMore());
        return ConstantExpressions.element(indexed, operands, location);
    }
}
