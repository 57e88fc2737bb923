package wavesmith.compiler.machine.finish;

import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.Marks;
import wavesmith.isa.Generation;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Trait;

/** Announces each run of memory instructions of one type with {@code s_clause}, so that no other wave comes between. */
public final class Clauses {
    /** The field allows 63, but gfx11 can hang on more than this. */
    private static final int LONGEST = 32;

    private enum Type {
        NONE,
        SCALAR,
        LOAD,
        STORE,
        FLAT_LOAD,
        FLAT_STORE,
        IMAGE_LOAD,
        IMAGE_STORE,
        IMAGE_SAMPLE,
        RAY_TEST
    }

    private Clauses() {}

    public static void run(CodeFunction function) {
        boolean joinsStores = function.target().generation().atLeast(Generation.GFX11);
        for (CodeBlock block : function.layout()) {
            BlockEdit edit = new BlockEdit(block);
            for (int start = 0, end; start < block.size(); start = end) {
                Type type = joinsStores || block.get(start).opcode.has(Trait.LOAD) ? type(block.get(start)) : Type.NONE;
                end = start + 1;
                while (type != Type.NONE
                        && end < block.size()
                        && end - start < LONGEST
                        && type(block.get(end)) == type) {
                    end++;
                }
                if (end - start > 1) {
                    edit.at(start).add(Instruction.of(Opcodes.S_CLAUSE).withOffset(end - start - 1));
                }
            }
            edit.apply();
        }
    }

    private static Type type(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        boolean load = opcode.has(Trait.LOAD);
        if (load == opcode.has(Trait.STORE) || Marks.has(instruction, Marks.INLINE_ASSEMBLY)) {
            return Type.NONE;
        }
        return switch (opcode.format()) {
            case SMEM -> load ? Type.SCALAR : Type.NONE;
            case GLOBAL, SCRATCH, MUBUF, MTBUF -> load ? Type.LOAD : Type.STORE;
            case FLAT -> load ? Type.FLAT_LOAD : Type.FLAT_STORE;
            case MIMG ->
                opcode.has(Trait.BVH)
                        ? Type.RAY_TEST
                        : RegisterEffects.isSample(opcode)
                                ? Type.IMAGE_SAMPLE
                                : load ? Type.IMAGE_LOAD : Type.IMAGE_STORE;
            default -> Type.NONE;
        };
    }
}
