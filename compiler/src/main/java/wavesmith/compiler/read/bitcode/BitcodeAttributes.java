package wavesmith.compiler.read.bitcode;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.read.build.DenormalModes;
import wavesmith.compiler.read.build.Types;
import wavesmith.compiler.read.build.Vocabulary;

/** The attribute lists of a bitcode module. One that is not supported is refused only when something has it. */
final class BitcodeAttributes {
    private static final long FUNCTION_PLACE = 0xffffffffL;

    // The forms of an attribute.
    private static final int FLAG = 0;
    private static final int NUMBER = 1;
    private static final int STRING = 3;
    private static final int STRING_WITH_VALUE = 4;
    private static final int TYPE_ABSENT = 5;
    private static final int TYPE = 6;
    private static final int RANGE = 7;
    private static final int RANGE_LIST = 8;

    private static final int ALIGNMENT = 1;
    private static final int ELEMENT_TYPE = 77;
    private static final int MEMORY = 86;
    private static final int PASSED_IN_MEMORY = Parameter.BY_VALUE | Parameter.BY_REFERENCE;

    /** The attributes of a function, its result or one parameter. */
    private static final class Group {
        final long place;
        final Map<String, String> named = new LinkedHashMap<>();
        int bits;
        int alignment;
        long pointee = -1;

        @Nullable
        Refusal refusal;

        Group(long place) {
            this.place = place;
        }
    }

    private final BitcodeTypes types;
    private final Map<Long, Group> groups = new HashMap<>();
    private final List<List<Group>> lists = new ArrayList<>(List.of(List.of()));

    BitcodeAttributes(BitcodeTypes types) {
        this.types = types;
    }

    void readGroups(BitStream stream) {
        stream.enterBlock();
        while (stream.nextRecord()) {
            BitRecord record = stream.record();
            long id = record.next();
            Group group = new Group(record.next());
            try {
                while (record.hasMore()) {
                    readAttribute(record, group);
                }
            } catch (Refusal refusal) {
                group.refusal = refusal;
            }
            groups.put(id, group);
        }
    }

    private static void readAttribute(BitRecord record, Group group) {
        int form = (int) record.next();
        if (form == STRING || form == STRING_WITH_VALUE) {
            String name = record.terminatedText();
            String value = form == STRING ? "" : record.terminatedText();
            group.named.put(name, Vocabulary.checkString(name, value, record.location()));
            return;
        }
        int key = (int) record.next();
        String name = Vocabulary.keyword(key, record.location());
        Vocabulary.checkKeyword(name, record.location());
        long value = form == NUMBER || form == TYPE || form == RANGE || form == RANGE_LIST ? record.next() : 0;
        group.bits |= parameterBit(key);
        if (form == RANGE) {
            record.skipRange(value);
        } else if (form == RANGE_LIST) {
            long bits = record.next();
            for (long i = 0; i < value; i++) {
                record.skipRange(bits);
            }
        } else if (form == TYPE && (key == ELEMENT_TYPE || (parameterBit(key) & PASSED_IN_MEMORY) != 0)) {
            group.pointee = value;
        } else if (key == ALIGNMENT) {
            group.alignment = Integer.lowestOneBit(Math.clamp(value, 0, 1 << 30));
        } else if (key == MEMORY && (int) value == 0) { // The highest byte holds a version.
            group.named.put("memory", "none");
        } else if (name.equals(Vocabulary.DENORMAL_ENVIRONMENT)) {
            group.named.put(name, DenormalModes.spell(value));
        } else if (form == FLAG) {
            group.named.put(name, "");
        } else if (form != NUMBER && form != TYPE_ABSENT && form != TYPE) {
            throw record.malformed("an attribute has an unknown form");
        }
    }

    private static int parameterBit(int key) {
        return switch (key) {
            case 3 -> Parameter.BY_VALUE;
            case 5 -> Parameter.IN_REGISTER;
            case 9 -> Parameter.NO_ALIAS;
            case 20 -> Parameter.READ_NONE;
            case 21 -> Parameter.READ_ONLY;
            case 24 -> Parameter.SIGN_EXTEND;
            case 34 -> Parameter.ZERO_EXTEND;
            case 39 -> Parameter.NON_NULL;
            case 52 -> Parameter.WRITE_ONLY;
            case 69 -> Parameter.BY_REFERENCE;
            default -> 0;
        };
    }

    void readLists(BitStream stream) {
        stream.enterBlock();
        while (stream.nextRecord()) {
            List<Group> list = new ArrayList<>();
            while (stream.record().hasMore()) {
                Group group = groups.get(stream.record().next());
                if (group == null) {
                    throw stream.record().malformed("an attribute group is missing");
                }
                list.add(group);
            }
            lists.add(list);
        }
    }

    /** The list that a record's next operand names. */
    int list(BitRecord record) {
        return record.nextBelow(lists.size(), "attribute list");
    }

    private @Nullable Group group(int list, long place, BitRecord user) {
        for (Group group : lists.get(list)) {
            if (group.refusal != null) {
                throw new Refusal(user.location(), String.valueOf(group.refusal.getMessage()), group.refusal.note());
            }
            if (group.place == place) {
                return group;
            }
        }
        return null;
    }

    Map<String, String> ofFunction(int list, BitRecord user) {
        Group group = group(list, FUNCTION_PLACE, user);
        return group == null ? Map.of() : group.named;
    }

    /** Index -1 is the result. */
    Parameter parameter(int list, int index, Type type, BitRecord record) {
        Group group = group(list, index + 1L, record);
        if (group == null) {
            return Parameter.of(type);
        }
        Type pointee = null;
        if (group.pointee >= 0 || (group.bits & PASSED_IN_MEMORY) != 0) {
            pointee = Types.requirePointee(type, types.get(group.pointee, record), record.location());
        }
        return new Parameter("", type, group.bits, pointee, group.alignment);
    }
}
