package wavesmith.emulator.check;

import wavesmith.emulator.execute.Step;
import wavesmith.isa.Feature;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/** The wait states around matrix and dot instructions from CDNA 2 on, from the manuals' table "VOP3P-Matrix Opcodes Required NOPs". */
final class MatrixWaitStates implements MatrixRules {
    private static final int DOT_RESULT = 3;

    private final Target target;

    /** From CDNA 3 on, single precision has a unit of its own that is done one state sooner. */
    private final boolean separatesSingles;

    /** CDNA 4 is one state later with narrow types. */
    private final boolean isSlower;

    MatrixWaitStates(Target target) {
        this.isSlower = target.has(Feature.OCP_BYTE_FLOATS);
        this.target = target;

        this.separatesSingles = target.has(Feature.SCOPE_CACHE_BITS);
    }

    @Override
    public int beforeRead(Step writer, Step reader, int register) {
        boolean intoMatrix = reader.opcode.has(Trait.MATRIX);
        if (writer.opcode.has(Trait.DOT)) {
            return writer.opcode == reader.opcode && !MatrixRules.isFactor(reader, register) ? 0 : DOT_RESULT;
        } else if (!writer.opcode.has(Trait.MATRIX)) {
            return intoMatrix ? 2 : 0;
        } else if (intoMatrix && !MatrixRules.isFactor(reader, register)) {
            return beforeAccumulating(writer, reader);
        }
        return writer.isDouble && reader.isMemory ? (isSmall(writer) ? 9 : 18) : untilCommitted(writer);
    }

    @Override
    public int beforeOverwrite(Step writer, Step next) {
        if (next.opcode.has(Trait.MATRIX)) {
            return 0;
        } else if (writer.opcode.has(Trait.DOT)) {
            return writer.opcode == next.opcode ? 0 : DOT_RESULT;
        }
        if (writer.opcode.has(Trait.MATRIX) && writer.isDouble) {
            return isSmall(writer) ? 6 : 11;
        }
        return writer.opcode.has(Trait.MATRIX) ? untilCommitted(writer) : 0;
    }

    @Override
    public int beforeOverwritingAccumulator(Step reader, Step next) {
        return !next.opcode.has(Trait.MATRIX) && isXdl(reader) ? passes(reader) - 1 : 0;
    }

    /** CDNA 4's manual asks for more after the large product of doubles than CDNA 3's, which LLVM follows. */
    int safelyBeforeOverwrite(Step writer, Step next) {
        return writer.opcode.has(Trait.MATRIX) && !next.opcode.has(Trait.MATRIX) ? untilCommitted(writer) : 0;
    }

    /**
     * The manuals forward a whole accumulator only between products of equally many passes, and gfx950 is reported to need
     * the same instruction. CDNA 3's also asks for the passes of a single-precision product before an XDL reader.
     */
    int safelyBeforeAccumulating(Step writer, Step reader) {
        boolean isAlike = passes(writer) == passes(reader) && (!isSlower || isSameProduct(writer, reader));
        boolean isSingle = !writer.isDouble && !isXdl(writer);
        if (MatrixRules.accumulator(reader) == writer.instruction.defs[0] && isAlike) {
            return 0;
        }
        return isSingle && !isSlower ? passes(writer) : beforeOverlapping(writer, reader);
    }

    private static boolean isSameProduct(Step first, Step second) {
        long formats = first.opcode.has(Trait.CHOSEN_FORMATS) ? Modifiers.CBSZ | Modifiers.BLGP : 0;
        return first.opcode == second.opcode
                && ((first.instruction.modifiers ^ second.instruction.modifiers) & formats) == 0;
    }

    private int beforeAccumulating(Step writer, Step reader) {
        if (MatrixRules.accumulator(reader) == writer.instruction.defs[0]) {
            return writer.isDouble && isSmall(writer) ? 4 : separatesSingles && passes(writer) == 2 ? 2 : 0;
        }
        return beforeOverlapping(writer, reader);
    }

    private int beforeOverlapping(Step writer, Step reader) {
        if (writer.isDouble) {
            return isXdl(reader) ? 0 : isSmall(writer) ? 4 : passes(writer) + 1;
        } else if (!separatesSingles) {
            return passes(writer) + (reader.isDouble ? 1 : 0);
        }
        int later = isSlower && isXdl(reader) ? 1 : extra(writer);
        return isXdl(writer) ? passes(writer) + 1 + later : isXdl(reader) ? 0 : passes(writer);
    }

    private int untilCommitted(Step writer) {
        return writer.isDouble
                ? (isSmall(writer) ? 6 : passes(writer) + 3)
                : passes(writer) + (isXdl(writer) ? 3 + extra(writer) : 2);
    }

    private int extra(Step writer) {
        return isSlower && passes(writer) > 2 ? 1 : 0;
    }

    /** Whether the instruction runs on the unit for narrow types. */
    private boolean isXdl(Step step) {
        return !step.isDouble && !(separatesSingles && step.opcode.name().endsWith("_f32"));
    }

    private int passes(Step step) {
        return step.opcode.passes(target, step.instruction.modifiers);
    }

    private static boolean isSmall(Step step) {
        return step.stem.contains("_4x4");
    }
}
