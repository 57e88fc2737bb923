package wavesmith.compiler.machine.finish;

import static wavesmith.isa.Opcodes.*;

import java.util.List;
import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.isa.Feature;
import wavesmith.isa.Instruction;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/** Cures each {@link Hazard} with {@code s_nop}. The facts in the window are sets of rows of the table. */
public final class NopInsertion extends ForwardFlow<Window> {
    private static final int MOST_PER_NOP = 16;

    /** What a caller does before a call is this far from its callee's code: the call itself, and the opening wait. */
    private static final int CALL_WAIT_STATES = 2;

    private final List<Hazard> table;
    // For each role, the rows in which it comes first and second.
    private final long[] rowsAsFirst = new long[HazardRole.COUNT];
    private final long[] rowsAsSecond = new long[HazardRole.COUNT];

    private final Target target;
    private final Window window = new Window();
    /** Stands for the last instruction of a callee, which may have written any of the result registers. */
    private final Instruction calleeResult = Instruction.of(V_MOV_B32, Operand.vgpr(0, 32));

    private NopInsertion(Target target) {
        this.target = target;
        table = HazardTables.of(target);
        for (int row = 0; row < table.size(); row++) {
            enter(row, table.get(row).first(), rowsAsFirst);
            enter(row, table.get(row).second(), rowsAsSecond);
        }
    }

    private static void enter(int row, int roles, long[] rowsByRole) {
        for (int left = roles; left != 0; left &= left - 1) {
            rowsByRole[Integer.numberOfTrailingZeros(left)] |= 1L << row;
        }
    }

    /** For a family, each design adds what the others have left missing. */
    public static void run(CodeFunction function) {
        List<Hazard> obeyed = List.of();
        for (Target member : function.target().members().reversed()) {
            NopInsertion design = new NopInsertion(member);
            // Equal rows may still differ where they count the passes of a matrix instruction.
            if (member.has(Feature.AGPRS) || !design.table.equals(obeyed)) {
                design.flow(function, new Window());
            }
            obeyed = design.table;
        }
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
            int roles = HazardRole.of(instruction);
            boolean leaves = instruction.opcode.has(Trait.JUMP);
            int missing = leaves ? missingBeforeLeaving(instruction) : missing(instruction, roles);
            for (int left = missing; left > 0; left -= MOST_PER_NOP) {
                edit.at(i).add(Instruction.of(S_NOP).withOffset(Math.min(left, MOST_PER_NOP) - 1));
            }

            window.advance(missing + (instruction.opcode.id() == S_NOP ? instruction.offset % MOST_PER_NOP + 1 : 1));
            if (leaves) {
                window.clear();
                remember(calleeResult, HazardRole.VALU);
                window.advance(1);
            } else {
                remember(instruction, roles);
            }
        }
        return window.copy();
    }

    private static long rows(long[] rowsByRole, int roles) {
        long rows = 0;
        for (int left = roles; left != 0; left &= left - 1) {
            rows |= rowsByRole[Integer.numberOfTrailingZeros(left)];
        }
        return rows;
    }

    private void remember(Instruction instruction, int roles) {
        long rows = rows(rowsAsFirst, roles);
        int lifetime = 0;
        for (long left = rows; left != 0; left &= left - 1) {
            lifetime = Math.max(lifetime, firstRow(left).waitStatesAfter(instruction, target));
        }
        if (lifetime > 0) {
            window.add(instruction, rows, lifetime);
        }
    }

    private int missing(Instruction instruction, int roles) {
        long rows = window.size() == 0 ? 0 : rows(rowsAsSecond, roles);
        int missing = 0;
        for (int i = 0; i < window.size(); i++) {
            Instruction earlier = window.instruction(i);
            for (long left = window.facts(i) & rows; left != 0; left &= left - 1) {
                Hazard hazard = firstRow(left);
                int wanted = hazard.waitStatesAfter(earlier, target) - window.age(i);
                if (wanted > missing && hazard.links(earlier, instruction, target)) {
                    missing = wanted;
                }
            }
        }
        return missing;
    }

    /** The code at the other end of a call or return is unknown, so whatever it could trip over has to be past. */
    private int missingBeforeLeaving(Instruction jump) {
        int missing = 0;
        for (int i = 0; i < window.size(); i++) {
            Instruction earlier = window.instruction(i);
            boolean expected = window.facts(i) == rows(rowsAsFirst, HazardRole.VALU | HazardRole.NOT_TRANS);
            boolean madeAddress = earlier.defs.length == 1 && Operand.overlap(earlier.defs[0], jump.sources[0]);
            if (!expected && !madeAddress) {
                int passing = jump.opcode.id() == S_SETPC_B64 ? 1 : CALL_WAIT_STATES;
                missing = Math.max(missing, window.lifetime(i) - window.age(i) - passing);
            }
        }
        return missing;
    }

    private Hazard firstRow(long rows) {
        return table.get(Long.numberOfTrailingZeros(rows));
    }
}
