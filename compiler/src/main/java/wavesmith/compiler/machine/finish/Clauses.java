package wavesmith.compiler.machine.finish;

import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.Marks;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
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
        boolean joinsLongImages = !function.target().has(Feature.IMAGE_CLAUSE_BUG);
        for (CodeBlock block : function.layout()) {
            BlockEdit edit = new BlockEdit(block);
            for (int start = 0, end; start < block.size(); start = end) {
                Type type = joinsStores || block.get(start).opcode.has(Trait.LOAD)
                        ? type(block.get(start), joinsLongImages)
                        : Type.NONE;
                end = start + 1;
                while (type != Type.NONE
                        && end < block.size()
                        && end - start < LONGEST
                        && type(block.get(end), joinsLongImages) == type) {
                    end++;
                }
                if (end - start > 1) {
                    edit.at(start).add(Instruction.of(Opcodes.S_CLAUSE).withOffset(end - start - 1));
                }
            }
            edit.apply();
        }
    }

    private static Type type(Instruction instruction, boolean joinsLongImages) {
        Opcode opcode = instruction.opcode;
        boolean load = opcode.has(Trait.LOAD);
        if (load == opcode.has(Trait.STORE)
                || opcode.has(Trait.HINT)
                || opcode.has(Trait.ASYNC)
                || Marks.has(instruction, Marks.INLINE_ASSEMBLY)) {
            return Type.NONE;
        }
        return switch (opcode.format()) {
            case SMEM -> load ? Type.SCALAR : Type.NONE;
            case GLOBAL, SCRATCH, MUBUF, MTBUF -> load ? Type.LOAD : Type.STORE;
            case FLAT -> load ? Type.FLAT_LOAD : Type.FLAT_STORE;
            case MIMG ->
                joinsLongImages || instruction.sources.length == Format.IMAGE_ADDRESS + 1
                        ? imageType(opcode)
                        : Type.NONE;
            default -> Type.NONE;
        };
    }

    private static Type imageType(Opcode opcode) {
        if (opcode.has(Trait.BVH)) {
            return Type.RAY_TEST;
        }
        return RegisterEffects.isSample(opcode)
                ? Type.IMAGE_SAMPLE
                : opcode.has(Trait.LOAD) ? Type.IMAGE_LOAD : Type.IMAGE_STORE;
    }
}
