package wavesmith.isa;

import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds a target's opcodes by the numbers in their opcode fields. */
final class OpcodeIndex {
    private static final int NUMBERS = 1024;
    private static final int DUAL_NUMBERS = 64;

    private final Target target;
    private final Map<Format, @Nullable Opcode[]> byFormat = new EnumMap<>(Format.class);
    private final @Nullable Opcode[] duals = new Opcode[DUAL_NUMBERS];

    OpcodeIndex(Target target) {
        this.target = target;
        AluLayouts layouts = AluLayouts.of(target);
        for (int id = 0; id < Opcode.count(); id++) {
            Opcode opcode = Opcode.of(id);
            if (!target.has(opcode)) {
                continue;
            }
            Format format = opcode.format(target);
            numbered(layouts.isInOneWord(opcode) ? Format.VOP2 : format)[opcode.number(target)] = opcode;
            if (format.hasShortEncoding() && target.has(opcode, Encoding.E64)) {
                numbered(Format.VOP3)[layouts.wideNumber(opcode, target)] = opcode;
            }
            int dual =
                    Math.max(opcode.dualNumber(target, Encoding.DUAL), opcode.dualNumber(target, Encoding.WIDE_DUAL));
            if (dual >= 0) {
                duals[dual] = opcode;
            }
        }
    }

    Opcode find(Format format, int number) {
        return known(numbered(format)[number], format.name(), number);
    }

    Opcode findDual(int number) {
        return known(duals[number], "VOPD", number);
    }

    private Opcode known(@Nullable Opcode opcode, String format, int number) {
        if (opcode == null) {
            throw new IsaException("unknown " + format + " opcode 0x" + Integer.toHexString(number) + " on " + target);
        }
        return opcode;
    }

    private @Nullable Opcode[] numbered(Format format) {
        @Nullable Opcode[] opcodes = byFormat.get(format);
        if (opcodes == null) {
            opcodes = new Opcode[NUMBERS];
            byFormat.put(format, opcodes);
        }
        return opcodes;
    }
}
