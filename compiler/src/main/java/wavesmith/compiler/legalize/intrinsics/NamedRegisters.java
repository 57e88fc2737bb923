package wavesmith.compiler.legalize.intrinsics;

import static wavesmith.isa.Opcodes.S_GETREG_B32;
import static wavesmith.isa.Opcodes.S_MOV_B32;
import static wavesmith.isa.Opcodes.S_SETREG_B32;

import java.util.List;
import wavesmith.compiler.ir.AssemblyTemplate;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.isa.Feature;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;

/** {@code read_register} and {@code write_register}, for the registers that LLVM lets them name. */
final class NamedRegisters {
    /** The hardware register that has the low half of the scratch base, where no SGPR does. The high half is the next. */
    private static final int SCRATCH_BASE = 20;

    private final SizedBuilder code;
    private final Target target;
    private final IntrinsicCall call;
    private final String name;

    NamedRegisters(SizedBuilder code, IntrinsicCall call) {
        this.code = code;
        this.target = code.target();
        this.call = call;
        this.name = call.text(0);
    }

    void read() {
        call.expect("n:*");
        Node[] words = new Node[dwords("read", call.type())];
        for (int i = 0; i < words.length; i++) {
            words[i] = read(firstHalf() + i);
        }
        call.giveWords(words);
    }

    /** It is the statement of inline assembly that says the same, so that nothing moves across a write of EXEC. */
    void write() {
        call.expect(":*n");
        int dwords = dwords("write", call.type(1));
        if (isScratchBase() && target.has(Feature.ARCHITECTED_FLAT_SCRATCH)) {
            throw call.refusal("cannot write '" + name + "', which only the hardware sets on " + target.name());
        }
        if (isScratchBase() && !target.has(Feature.FLAT_SCRATCH_IN_SGPRS)) {
            for (int i = 0; i < dwords; i++) {
                code.effect(S_SETREG_B32, scratchField(firstHalf() + i), code.agreed(call.words(1)[i]));
            }
            return;
        }
        String move = "s_mov_b" + 32 * dwords + " " + name + ", " + AssemblyTemplate.hole(0);
        Bindings bindings =
                new Bindings(List.of(Bindings.Constraint.any(Bank.SCALAR, dwords)), List.of(), List.of(), move, null);
        code.withDetail(Op.INLINE_ASM, Type.VOID, bindings, code.agreed(call.argument(1)))
                .addFlags(Flags.EFFECTS);
    }

    private int dwords(String verb, Type type) {
        int dwords = switch (name) {
            case "exec", "flat_scratch" -> 2;
            case "m0", "exec_lo", "exec_hi", "flat_scratch_lo", "flat_scratch_hi" -> 1;
            default -> throw call.refusal("cannot " + verb + " the register '" + name + "'");
        };
        if (type.bits() != 32 * dwords) {
            throw call.refusal("cannot " + verb + " the register '" + name + "' as " + type);
        }
        if (isScratchBase() && !target.hasFlatAddresses()) {
            throw call.refusal("names '" + name + "', which " + target.name() + " does not have");
        }
        return dwords;
    }

    private boolean isScratchBase() {
        return name.startsWith("flat_scratch");
    }

    private int firstHalf() {
        return name.endsWith("_hi") ? 1 : 0;
    }

    private Node read(int half) {
        if (name.startsWith("exec")) {
            return half < target.laneMaskWidth() ? code.extract(code.ballot(code.bool(true)), half, 1) : code.i32(0);
        }
        if (isScratchBase() && !target.has(Feature.FLAT_SCRATCH_IN_SGPRS)) {
            return code.effect(S_GETREG_B32, scratchField(half));
        }
        int register = isScratchBase() ? Operand.part(target.flatScratch(), half, 1) : Operand.sgpr(Operand.M0, 1);
        return code.effect(S_MOV_B32, 0, code.function().register(register));
    }

    private static int scratchField(int half) {
        return SystemIntrinsics.hardwareField(SCRATCH_BASE + half, 32);
    }
}
