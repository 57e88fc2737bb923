package wavesmith.emulator.inspect;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import wavesmith.emulator.execute.Step;
import wavesmith.isa.Instruction;
import wavesmith.isa.Operand;

/** Follows the idiom by which code finds a far address: {@code s_getpc_b64}, then the addition of a constant. */
final class RelativeAddresses {
    static final long UNKNOWN = -1;

    /** By the number of the pair's first SGPR. */
    private final Map<Integer, Long> values = new HashMap<>();

    /** Moves past an instruction, and reports an address that it completes. */
    void advance(Step step, Consumer<Long> completed) {
        if (step.writes.length == 0 || step.isVectorAlu) {
            return;
        }
        Instruction instruction = step.instruction;
        int register = step.writes[0];
        Long known = values.remove(register);
        if (step.stem.equals("getpc")) {
            values.put(register, step.address + step.size);
        } else if (known != null
                && (step.stem.equals("add") || step.stem.equals("add_nc"))
                && instruction.sources[0] == instruction.defs[0]
                && instruction.hasLiteral()) {
            values.put(register, known + instruction.literal);
            completed.accept(known + instruction.literal);
        }
    }

    long valueOf(int pair) {
        return values.getOrDefault(Operand.number(pair), UNKNOWN);
    }
}
