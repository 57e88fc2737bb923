package wavesmith.compiler.machine.finish;

import static wavesmith.isa.Opcodes.*;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/**
 * Lets a compare switch off lanes itself, as {@code v_cmpx}, where its mask serves only to narrow EXEC. That spares the
 * scalar unit the wait for a vector result, and mostly an instruction too.
 */
final class ExecCompares {
    private static final int NONE = -1;
    private static final int LOOK_BACK = 12;

    /** Conditions of which exactly one holds: for floats, and for integers. */
    private static final String[] FLOAT_OPPOSITES = {
        "lt", "nlt", "le", "nle", "gt", "ngt", "ge", "nge", "eq", "neq", "lg", "nlg", "o", "u"
    };

    private static final String[] INTEGER_OPPOSITES = {"lt", "ge", "le", "gt", "eq", "ne"};

    /** What {@link #findTwin} has given, by opcode and negation. Threads that race for an entry write the same. */
    private static final @Nullable Opcode[] TWINS = new Opcode[2 * Opcode.count()];

    private final Target target;
    private final int exec;

    ExecCompares(Target target) {
        this.target = target;
        this.exec = target.exec();
    }

    /**
     * Looks at a scalar instruction, and may rearrange the block up to it.
     *
     * @param live what is live after it
     * @return whether the instructions before it now do its work
     */
    boolean fold(CodeBlock block, int index, ScalarSet live) {
        Instruction narrowing = block.get(index);
        int source = maskSource(narrowing);
        // Where v_cmpx also writes a mask, or must wait for earlier readers of EXEC, it costs more than it saves.
        if (source == NONE
                || target.has(Feature.CMPX_WRITES_MASK)
                || target.has(Feature.OVERWRITE_HAZARDS)
                || (narrowing.opcode.has(Trait.WRITES_SCC) && live.containsAny(ScalarSet.SCC))) {
            return false;
        }
        int at = findMovableDef(block, index, NONE, narrowing.sources[source], live);
        if (at == NONE) {
            return false;
        }
        if (isAndNot(narrowing)) {
            return replace(block, at, index, true);
        }
        Instruction def = block.get(at);
        boolean isMove = !narrowing.opcode.has(Trait.WRITES_SCC);
        if (!isMove && (isAnd(def) || isAndNot(def))) {
            return split(block, at, index, 1, live) || (isAnd(def) && split(block, at, index, 0, live));
        }
        return replace(block, at, index, false);
    }

    /** The source that says which lanes stay on, or go off, if the instruction can only narrow EXEC. */
    private int maskSource(Instruction instruction) {
        int[] sources = instruction.sources;
        return switch (instruction.opcode.id()) {
            case S_AND_SAVEEXEC_B32, S_AND_SAVEEXEC_B64 -> Operand.width(sources[0]) == Operand.width(exec) ? 0 : NONE;
            // A compare leaves the bits of inactive lanes clear, so moving its mask narrows too.
            case S_MOV_B32, S_MOV_B64 -> instruction.defs[0] == exec ? 0 : NONE;
            case S_AND_B32, S_AND_B64 ->
                instruction.defs[0] != exec ? NONE : sources[0] == exec ? 1 : sources[1] == exec ? 0 : NONE;
            case S_AND_NOT1_B32, S_AND_NOT1_B64 -> instruction.defs[0] == exec && sources[0] == exec ? 1 : NONE;
            default -> NONE;
        };
    }

    /** Puts the compare in the place of the narrowing. One that saves EXEC leaves a move behind. */
    private boolean replace(CodeBlock block, int at, int index, boolean negated) {
        Instruction compare = block.get(at);
        int saved = block.get(index).defs[0];
        if (!makeNarrowing(compare, negated, saved)) {
            return false;
        }
        if (saved == exec) {
            block.sink(at, index - 1);
            return true;
        }
        block.set(index, Instruction.of(target.waveSize() == 32 ? S_MOV_B32 : S_MOV_B64, saved, exec));
        block.sink(at, index);
        return false;
    }

    /** Narrowing by {@code a and b}, where b comes from a compare, becomes narrowing by a and then that compare. */
    private boolean split(CodeBlock block, int at, int index, int source, ScalarSet live) {
        Instruction narrowing = block.get(index);
        Instruction conjunction = block.get(at);
        int other = conjunction.sources[1 - source];
        int mask = conjunction.sources[source];
        int compareAt = other == mask || !Operand.isSgpr(other) ? NONE : findMovableDef(block, index, at, mask, live);
        if (compareAt == NONE
                || compareAt > at
                || !makeNarrowing(block.get(compareAt), isAndNot(conjunction), narrowing.defs[0])) {
            return false;
        }
        narrowing.sources[maskSource(narrowing)] = other;
        block.sink(compareAt, index);
        block.sink(at - 1, index);
        return true;
    }

    /**
     * The index of the instruction that makes a mask, if that can move down to the narrowing and nothing else reads the
     * mask. The instruction at {@code vanishing} does not count.
     */
    private int findMovableDef(CodeBlock block, int index, int vanishing, int mask, ScalarSet live) {
        boolean needed = live.containsAny(mask) && mask != block.get(index).defs[0];
        if (!Operand.isSgpr(mask) || Operand.overlap(mask, exec) || needed) {
            return NONE;
        }
        for (int at = index - 1; at >= Math.max(0, index - LOOK_BACK); at--) {
            Instruction instruction = block.get(at);
            if (at == vanishing) {
                continue;
            }
            if (instruction.marks != 0
                    || RegisterEffects.isOpaque(instruction)
                    || RegisterEffects.writes(instruction, exec)) {
                return NONE;
            }
            if (RegisterEffects.writes(instruction, mask)) {
                return instruction.defs[0] == mask && keepsItsSources(block, at, index, vanishing) ? at : NONE;
            }
            if (RegisterEffects.reads(instruction, mask) || instruction.opcode.has(Trait.READS_SCC)) {
                return NONE;
            }
        }
        return NONE;
    }

    private static boolean keepsItsSources(CodeBlock block, int at, int index, int vanishing) {
        for (int between = at + 1; between < index; between++) {
            if (between != vanishing && RegisterEffects.changesSourceOf(block.get(between), block.get(at))) {
                return false;
            }
        }
        return true;
    }

    /** Turns a compare into its twin that writes EXEC, if it has one and does not read what is written before it. */
    private boolean makeNarrowing(Instruction compare, boolean negated, int writtenBefore) {
        if (compare.opcode.format() != Format.VOPC
                || !Shrinker.isPlain(compare)
                || RegisterEffects.overlapsAny(compare.sources, writtenBefore)
                || (target.issuesInHalves() && RegisterEffects.overlapsAny(compare.sources, exec))) {
            return false;
        }
        Opcode twin = twin(compare.opcode, negated);
        if (twin == null || !target.has(twin)) {
            return false;
        }
        compare.opcode = twin;
        compare.defs[0] = Operand.NONE;
        return true;
    }

    private static @Nullable Opcode findTwin(String compare, boolean negated) {
        int typeStart = compare.lastIndexOf('_');
        String condition = compare.substring("v_cmp_".length(), typeStart);
        String type = compare.substring(typeStart);
        String[] opposites = type.charAt(1) == 'f' ? FLOAT_OPPOSITES : INTEGER_OPPOSITES;
        for (int i = 0; negated && i < opposites.length; i++) {
            if (opposites[i].equals(condition)) {
                return Opcode.named("v_cmpx_" + opposites[i ^ 1] + type);
            }
        }
        return negated ? null : Opcode.named("v_cmpx_" + condition + type);
    }

    private static @Nullable Opcode twin(Opcode compare, boolean negated) {
        int index = 2 * compare.id() + (negated ? 1 : 0);
        if (TWINS[index] == null) {
            TWINS[index] = findTwin(compare.name(), negated);
        }
        return TWINS[index];
    }

    private static boolean isAnd(Instruction instruction) {
        return instruction.opcode.id() == S_AND_B32 || instruction.opcode.id() == S_AND_B64;
    }

    private static boolean isAndNot(Instruction instruction) {
        return instruction.opcode.id() == S_AND_NOT1_B32 || instruction.opcode.id() == S_AND_NOT1_B64;
    }
}
