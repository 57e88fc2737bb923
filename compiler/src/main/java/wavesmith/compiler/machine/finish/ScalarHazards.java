package wavesmith.compiler.machine.finish;

import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.isa.Format;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/**
 * Cures gfx12's hazard on SGPRs (RDNA4 instruction set manual, section 5.7). Once a VALU instruction has read from a
 * pair of SGPRs, it may keep a copy, and a later value in that pair is safe to read only after {@code s_wait_alu} has
 * waited for its writer.
 */
public final class ScalarHazards extends ForwardFlow<ScalarHazards.State> {
    /**
     * @param exposed the pairs that VALU has read
     * @param surelyExposed those that it has read on every path
     * @param fromSalu those of the first whose write by SALU may not have settled, and {@code fromValu} likewise
     */
    record State(ScalarSet exposed, ScalarSet surelyExposed, ScalarSet fromSalu, ScalarSet fromValu) {
        State copy() {
            return new State(exposed.copy(), surelyExposed.copy(), fromSalu.copy(), fromValu.copy());
        }
    }

    // The fields of s_wait_alu; a field waits when it is zero.
    private static final int SALU_FIELD = 0x0001;
    private static final int VCC_FIELD = 0x0002;
    private static final int VALU_FIELD = 0x0e00;
    private static final int NO_WAIT = 0xffff;

    private static final int ANTICIPATED = 6;

    private final int vcc;
    private State state = new State(new ScalarSet(), new ScalarSet(), new ScalarSet(), new ScalarSet());

    private ScalarHazards(Target target) {
        vcc = target.vcc();
    }

    public static void run(CodeFunction function) {
        ScalarHazards hazards = new ScalarHazards(function.target());
        if (!function.isKernel()) {
            hazards.state.exposed.addEveryRegister();
        }
        hazards.flow(function, hazards.state);
    }

    @Override
    State join(State known, State incoming) {
        State joined = known.copy();
        boolean grows = joined.exposed.addAll(incoming.exposed);
        grows |= joined.fromSalu.addAll(incoming.fromSalu);
        grows |= joined.fromValu.addAll(incoming.fromValu);
        grows |= !incoming.surelyExposed.containsAll(known.surelyExposed);
        joined.surelyExposed.retainAll(incoming.surelyExposed);
        return grows ? joined : known;
    }

    @Override
    State rewrite(CodeBlock block, State entry, BlockEdit edit) {
        state = entry.copy();
        for (int i = 0; i < block.size(); i++) {
            Instruction instruction = block.get(i);
            Format format = instruction.opcode.format();
            if (instruction.opcode.id() == Opcodes.S_WAITCNT_DEPCTR) {
                settle(~instruction.offset);
            } else if (format == Format.SMEM || (format.isVectorMemory() && !format.isFlatFamily())) {
                // These issue only when all writes of SGPRs are done.
                settle(NO_WAIT);
            } else if (format.isVectorAlu()
                    || RegisterEffects.isSalu(instruction)
                    || instruction.opcode.has(Trait.READS_VCC)) {
                int fields = fieldsFor(instruction);
                if (fields != 0) {
                    waitFor(fields | neededSoon(block, i), edit.at(i));
                }
                record(instruction);
            }
        }
        return state;
    }

    /** A scalar write settles within a few cycles, so any wait takes those along, and what the next instructions need. */
    private int neededSoon(CodeBlock block, int index) {
        int fields = state.fromSalu.isEmpty() ? 0 : SALU_FIELD;
        for (int i = index + 1; i < Math.min(block.size(), index + 1 + ANTICIPATED); i++) {
            fields |= fieldsFor(block.get(i));
        }
        return fields;
    }

    private int fieldsFor(Instruction instruction) {
        if (instruction.opcode.has(Trait.JUMP)) {
            // The code at the other end may read anything.
            return fieldsFor(RegisterEffects.VCC, true)
                    | (state.fromSalu.isEmpty() ? 0 : SALU_FIELD)
                    | (valuWroteSgpr() ? VALU_FIELD : 0);
        }
        boolean vector = RegisterEffects.isValu(instruction);
        int fields = instruction.opcode.has(Trait.READS_VCC) ? fieldsFor(vcc, vector) : 0;
        for (Instruction half = instruction; half != null; half = half.partner) {
            for (int source : half.sources) {
                fields |= isTracked(source) ? fieldsFor(source, vector) : 0;
            }
        }
        return fields;
    }

    private int fieldsFor(int register, boolean vector) {
        int fields = state.fromSalu.containsAny(register) ? SALU_FIELD : 0;
        if (vector && state.fromValu.containsAny(register)) {
            fields |= Operand.overlap(register, RegisterEffects.VCC) ? VCC_FIELD : VALU_FIELD;
        }
        return fields;
    }

    private boolean valuWroteSgpr() {
        ScalarSet others = state.fromValu.copy();
        others.remove(RegisterEffects.VCC);
        return !others.isEmpty();
    }

    private void waitFor(int fields, BlockEdit out) {
        out.add(Instruction.of(Opcodes.S_WAITCNT_DEPCTR).withOffset(NO_WAIT & ~fields));
        settle(fields);
    }

    private void settle(int fields) {
        if ((fields & SALU_FIELD) != 0) {
            state.fromSalu.clear();
        }
        if ((fields & VCC_FIELD) != 0) {
            state.fromValu.remove(RegisterEffects.VCC);
        }
        if ((fields & VALU_FIELD) == VALU_FIELD) {
            state.fromValu.retain(RegisterEffects.VCC);
        }
    }

    private void record(Instruction instruction) {
        boolean vector = RegisterEffects.isValu(instruction);
        for (Instruction half = instruction; half != null; half = half.partner) {
            for (int source : half.sources) {
                if (isTracked(source)) {
                    noteRead(source, vector);
                }
            }
        }
        if (vector && instruction.opcode.has(Trait.READS_VCC)) {
            noteRead(vcc, true);
        }
        if (instruction.opcode.has(Trait.JUMP)) {
            state.exposed.addEveryRegister();
            return;
        }
        for (int def : instruction.defs) {
            if (isTracked(def) && state.exposed.containsAny(def)) {
                // As in LLVM's code, a write by VALU does not settle an earlier one by SALU.
                state.fromValu.remove(def);
                (vector ? state.fromValu : state.fromSalu).add(def);
            }
        }
    }

    private void noteRead(int register, boolean vector) {
        if (vector) {
            int first = Operand.number(register) & -2;
            int end = (Operand.number(register) + Operand.width(register) + 1) & -2;
            state.exposed.add(Operand.sgpr(first, end - first));
            state.surelyExposed.add(Operand.sgpr(first, end - first));
        } else if (state.surelyExposed.containsAny(register)) {
            // SALU reads such an SGPR only when VALU has finished writing any, and VCC likewise.
            settle(Operand.overlap(register, RegisterEffects.VCC) ? VCC_FIELD : VALU_FIELD);
        }
    }

    private static boolean isTracked(int operand) {
        return Operand.isSgpr(operand) && Operand.number(operand) < Operand.NULL;
    }
}
