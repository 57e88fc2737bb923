package wavesmith.compiler.machine.finish;

import static wavesmith.isa.Opcodes.GLOBAL_PREFETCH_B8;
import static wavesmith.isa.Opcodes.S_MOV_B64;
import static wavesmith.isa.Opcodes.S_SETREG_IMM32_B32;
import static wavesmith.isa.Opcodes.V_NOP;

import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.isa.Encoding;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Operand;

/** The instructions with which every kernel of gfx125x starts, in the form that AMD's own libraries give them. */
public final class WaveStart {
    /** No SGPR from here up arrives filled. */
    private static final int FIRST_FREE_SGPR = 64;

    private static final int SHADER_ENGINE_SCOPE = 1;
    /** Bit 25 of the mode register, under which {@link TranslationWaits} decide how far a replay reaches. */
    private static final int REPLAY_MODE = 1 | 25 << 6;

    private WaveStart() {}

    public static void run(CodeFunction function) {
        if (!function.isKernel()) {
            return;
        }
        int zero = Operand.sgpr(Math.min(FIRST_FREE_SGPR, (function.registers(Operand.SGPR) + 1) & ~1), 2);
        function.reserve(zero);
        CodeBlock start = function.newBlock();
        // A wave's first vector access must stand alone. This one is speculative, so it cannot fault.
        start.add(Instruction.of(S_MOV_B64, zero, Operand.inlineInteger(0)));
        start.add(Instruction.of(V_NOP).withEncoding(Encoding.E32));
        start.add(Instruction.of(GLOBAL_PREFETCH_B8, Operand.vgpr(0, 1), zero)
                .withModifiers(Modifiers.of(Modifiers.SCOPE, SHADER_ENGINE_SCOPE)));
        start.add(Instruction.of(S_SETREG_IMM32_B32, Operand.LITERAL_MARKER)
                .withLiteral(1)
                .withOffset(REPLAY_MODE));
        function.layout().addFirst(start);
    }
}
