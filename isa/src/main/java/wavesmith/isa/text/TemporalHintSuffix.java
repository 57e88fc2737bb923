package wavesmith.isa.text;

import java.util.List;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Trait;

/** gfx12's {@code th:TH_LOAD_NT}. A value's name depends on the kind of access, and for one value on the scope. */
record TemporalHintSuffix() implements Suffix {
    private static final List<String> LOADS = List.of("RT", "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT");
    private static final List<String> STORES = List.of("RT", "NT", "HT", "WB", "NT_RT", "RT_NT", "NT_HT", "NT_WB");
    private static final List<String> ATOMICS =
            List.of("RT", "RETURN", "NT", "NT_RETURN", "CASCADE_RT", "", "CASCADE_NT");
    private static final int BYPASS = 3;
    private static final int SYSTEM_SCOPE = 3;

    @Override
    public void print(Instruction instruction, StringBuilder out) {
        int hint = Modifiers.get(instruction.modifiers, Modifiers.TEMPORAL_HINT);
        if (hint == 0) {
            return;
        }
        List<String> names = names(instruction.opcode);
        boolean bypasses = hint == BYPASS
                && !instruction.opcode.has(Trait.ATOMIC)
                && Modifiers.get(instruction.modifiers, Modifiers.SCOPE) == SYSTEM_SCOPE;
        String name = bypasses ? "BYPASS" : hint < names.size() ? names.get(hint) : "";
        out.append(" th:").append(name.isEmpty() ? "0x" + hint : prefix(instruction.opcode) + name);
    }

    @Override
    public boolean parse(Cursor in, Instruction instruction) {
        if (!Suffix.acceptKey(in, "th")) {
            return false;
        }
        Opcode opcode = instruction.opcode;
        int hint;
        if (Cursor.isDigit(in.peek())) {
            hint = in.integer(0, Modifiers.get(-1L, Modifiers.TEMPORAL_HINT));
        } else if (in.acceptWord("TH_DEFAULT")) {
            hint = 0;
        } else if (in.accept(prefix(opcode))) {
            hint = !opcode.has(Trait.ATOMIC) && in.acceptWord("BYPASS")
                    ? BYPASS
                    : in.choice(names(opcode), "a temporal hint");
        } else {
            throw in.error("expected a hint that starts with " + prefix(opcode));
        }
        instruction.modifiers = Modifiers.with(instruction.modifiers, Modifiers.TEMPORAL_HINT, hint);
        return true;
    }

    private static List<String> names(Opcode opcode) {
        return opcode.has(Trait.ATOMIC) ? ATOMICS : opcode.has(Trait.STORE) ? STORES : LOADS;
    }

    private static String prefix(Opcode opcode) {
        return opcode.has(Trait.ATOMIC) ? "TH_ATOMIC_" : opcode.has(Trait.STORE) ? "TH_STORE_" : "TH_LOAD_";
    }
}
