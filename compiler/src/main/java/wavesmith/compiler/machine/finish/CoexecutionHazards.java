package wavesmith.compiler.machine.finish;

import static wavesmith.isa.Opcodes.V_NOP;
import static wavesmith.isa.Opcodes.V_WMMA_F32_16X16X4_F32;

import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.isa.Encoding;
import wavesmith.isa.Feature;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/**
 * Cures the hazards of gfx125x, where other VALU instructions run beside a matrix product or a transcendental one and nothing
 * compares their registers. For some VALU instructions after it, none may touch its result or overwrite its sources, and
 * {@code v_nop} fills the places that are left. See "Requirements for WMMA data hazards" in the CDNA 5 manual.
 */
public final class CoexecutionHazards extends ForwardFlow<Window> {
    private final Target target;
    /** The facts of an entry are the number of instructions that run beside it. */
    private final Window window = new Window();

    private CoexecutionHazards(Target target) {
        this.target = target;
    }

    public static void run(CodeFunction function) {
        new CoexecutionHazards(function.target()).flow(function, new Window());
    }

    @Override
    Window join(Window known, Window incoming) {
        return known.join(incoming);
    }

    @Override
    Window rewrite(CodeBlock block, Window entry, BlockEdit edit) {
        window.restore(entry);
        for (int i = 0; i < block.size(); i++) {
            Instruction instruction = block.get(i);
            for (int missing = missingBefore(instruction); missing > 0; missing--) {
                edit.at(i).add(Instruction.of(V_NOP).withEncoding(Encoding.E32));
                window.advance(1);
            }
            if (RegisterEffects.isValu(instruction)) {
                window.advance(1);
                int shadow = shadowOf(instruction);
                if (shadow > 0) {
                    window.add(instruction, shadow, instruction.opcode.has(Trait.MATRIX) ? shadow + 1 : shadow);
                }
            }
        }
        return window.size() == 0 && entry.size() == 0 ? entry : window.copy();
    }

    /** The first stepping of gfx1250 is the slowest at products of 8-bit floats in chosen formats, and code must run on it too. */
    private int shadowOf(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        if (!opcode.has(Trait.MATRIX) || opcode.id() == V_WMMA_F32_16X16X4_F32) {
            return opcode.has(Trait.TRANS) ? 1 : 0;
        }
        int passes = opcode.passes(target, instruction.modifiers);
        if (target.has(Feature.SLOW_MATRIX_UNIT)) {
            return 2 * passes;
        } else if (opcode.tiedSource() >= 0) {
            return passes;
        }
        boolean hasBytes = opcode.has(Trait.CHOSEN_FORMATS)
                && Math.max(Opcode.chosenBits(instruction.modifiers, 0), Opcode.chosenBits(instruction.modifiers, 1))
                        == Byte.SIZE;
        return Math.max(hasBytes ? 8 : 4, 2 * passes);
    }

    private int missingBefore(Instruction next) {
        int missing = 0;
        for (int i = 0; i < window.size(); i++) {
            missing = Math.max(missing, distance(window.instruction(i), next, (int) window.facts(i)) - window.age(i));
        }
        return missing;
    }

    private static int distance(Instruction first, Instruction next, int shadow) {
        Opcode opcode = next.opcode;
        boolean isProduct = first.opcode.has(Trait.MATRIX);
        if (opcode.has(Trait.JUMP)) {
            // The code at the other end knows nothing of this window.
            return isProduct ? shadow + 1 : shadow;
        } else if (isProduct && opcode.has(Trait.MATRIX) && opcode.id() != V_WMMA_F32_16X16X4_F32) {
            return multiplies(next, first.defs[0]) ? shadow + 1 : 0;
        }
        boolean runsBeside = opcode.isVectorAlu() ? isProduct || !opcode.has(Trait.TRANS) : opcode.has(Trait.ASYNC);
        return runsBeside
                        && (RegisterEffects.reads(next, first.defs[0])
                                || (isProduct && RegisterEffects.writes(next, first.defs[0]))
                                || RegisterEffects.changesSourceOf(next, first))
                ? shadow
                : 0;
    }

    /** Only the accumulator passes from one product to the next in time. */
    private static boolean multiplies(Instruction product, int result) {
        for (int i = 0; i < product.sources.length; i++) {
            if (i != product.opcode.accumulatorSource() && Operand.overlap(product.sources[i], result)) {
                return true;
            }
        }
        return false;
    }
}
