package wavesmith.emulator.execute;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import wavesmith.isa.Opcode;

/**
 * An opcode's name, taken apart so that one rule can serve every width of an operation:
 * {@code v_mad_u64_u32} has the stem {@code mad}, the result type u64 and the source type u32.
 *
 * @param stem the words that are neither the unit's prefix nor types
 */
record OpcodeName(String name, String stem, List<DataType> types) {
    static OpcodeName of(Opcode opcode) {
        String[] words = opcode.name().split("_", -1);
        StringJoiner stem = new StringJoiner("_");
        List<DataType> types = new ArrayList<>();
        for (int i = 1; i < words.length; i++) {
            DataType type = DataType.parse(words[i]);
            if (type == null) {
                stem.add(words[i]);
            } else {
                types.add(type);
            }
        }
        return new OpcodeName(opcode.name(), stem.toString(), types.isEmpty() ? List.of(DataType.UNTYPED) : types);
    }

    DataType result() {
        return types.getFirst();
    }

    DataType source() {
        return types.getLast();
    }

    /** Returns this mnemonic with a part of its stem left out. */
    OpcodeName without(String part) {
        return new OpcodeName(name, stem.replace(part, ""), types);
    }
}
