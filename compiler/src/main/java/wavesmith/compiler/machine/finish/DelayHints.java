package wavesmith.compiler.machine.finish;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.machine.model.MachineModel;
import wavesmith.compiler.machine.model.Pipe;
import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.Marks;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/**
 * Tells the hardware with {@code s_delay_alu} which recent ALU instruction the next one depends on, so that it runs
 * another wave instead of stalling. The hints affect speed only, so a block takes over the state of the one that falls
 * into it and ignores its other predecessors.
 */
public final class DelayHints {
    /** A pipeline whose instructions finish in order, and the codes that name its most recent ones. */
    private static final class Unit {
        final int firstCode;
        final int reach;
        int issued;
        /** The last instruction known to be complete. */
        int finished;
        /** The youngest instruction that the one in hand has to wait for. */
        int awaited;

        Unit(int firstCode, int reach) {
            this.firstCode = firstCode;
            this.reach = reach;
        }

        /** The code for the awaited instruction, or 0 if there is none within reach. */
        int takeCode() {
            int back = issued - awaited;
            boolean needed = awaited > finished && back < reach;
            finished = Math.max(finished, awaited);
            return needed ? firstCode + back : 0;
        }
    }

    private static final int SALU_CYCLE_1 = 9;
    private static final int SKIP_SHIFT = 4;
    private static final int SECOND_SHIFT = 7;
    private static final int MOST_SKIPPED = 5;

    private final MachineModel model;
    private final Target target;
    private final Unit valu = new Unit(1, 4);
    private final Unit trans = new Unit(5, 3);

    // For each register slot: the cycle in which its value is ready, and the number of its writer in its unit. That is
    // negated for a transcendental instruction, and 0 for SALU.
    private final int[] readyAt;
    private final int[] serial;
    private int cycle;
    private boolean awaitsAny;
    private boolean awaitsSalu;
    /** The last hint, while it has room for a second dependency. */
    private @Nullable Instruction halfFull;

    private int sinceHint;

    private DelayHints(Target target, int slots) {
        this.target = target;
        model = new MachineModel(target);
        readyAt = new int[slots];

        serial = new int[slots];
    }

    public static void run(CodeFunction function) {
        DelayHints hints = new DelayHints(function.target(), RegisterEffects.slots(function));
        for (CodeBlock block : function.layout()) {
            hints.sweep(block);
        }
    }

    private void sweep(CodeBlock block) {
        CodeBlock out = CodeBlock.buffer(block.size() + block.size() / 2);
        halfFull = null;
        for (int i = 0; i < block.size(); i++) {
            Instruction instruction = block.get(i);
            boolean vector = RegisterEffects.isValu(instruction);
            boolean scalar = RegisterEffects.isSalu(instruction);
            if (Marks.has(instruction, Marks.INLINE_ASSEMBLY)) {
                halfFull = null;
            } else if (scalar || (vector && instruction.opcode.id() != Opcodes.V_NOP)) {
                findDependencies(instruction, vector);
                if (awaitsAny) {
                    announce(out);
                }
            }
            out.add(instruction);
            issue(instruction, vector, scalar);
            sinceHint += instruction.opcode.id() == Opcodes.S_SET_VGPR_MSB ? 0 : 1;
            cycle++;
        }
        block.adopt(out);
    }

    private void findDependencies(Instruction instruction, boolean vector) {
        for (Instruction half = instruction; half != null; half = half.partner) {
            // Writing one lane does not read the others.
            int count = half.opcode.id() == Opcodes.V_WRITELANE_B32 ? 2 : half.sources.length;
            for (int i = 0; i < count; i++) {
                int slot = RegisterEffects.slot(half.sources[i]);
                int end = slot + RegisterEffects.width(half.sources[i]);
                do {
                    depend(slot, vector);
                } while (++slot < end);
            }
        }
        if (vector) {
            depend(Operand.EXEC_LO, true);
        }
        if (instruction.opcode.has(Trait.READS_VCC)) {
            depend(Operand.VCC_LO, vector);
        }
    }

    private void depend(int slot, boolean vector) {
        if (readyAt[slot] <= cycle) {
            return;
        }
        awaitsAny = true;
        int writer = serial[slot];
        awaitsSalu |= writer == 0;
        // The hardware itself holds back a scalar instruction that reads a vector result.
        if (vector) {
            valu.awaited = Math.max(valu.awaited, writer);
            trans.awaited = Math.max(trans.awaited, -writer);
        }
    }

    private void announce(CodeBlock out) {
        int codes = trans.takeCode();
        int valuCode = valu.takeCode();
        codes |= codes == 0 ? valuCode : valuCode << SECOND_SHIFT;
        if (awaitsSalu && codes >> SECOND_SHIFT == 0) {
            codes |= codes == 0 ? SALU_CYCLE_1 : SALU_CYCLE_1 << SECOND_SHIFT;
        }
        awaitsAny = false;
        awaitsSalu = false;
        if (codes == 0) {
            return;
        }
        boolean single = codes >> SECOND_SHIFT == 0;
        if (single && halfFull != null && sinceHint <= MOST_SKIPPED) {
            halfFull.offset |= sinceHint << SKIP_SHIFT | codes << SECOND_SHIFT;
            halfFull = null;
        } else {
            Instruction hint = Instruction.of(Opcodes.S_DELAY_ALU).withOffset(codes);
            out.add(hint);
            halfFull = single ? hint : null;
            sinceHint = 0;
        }
    }

    private void issue(Instruction instruction, boolean vector, boolean scalar) {
        Opcode opcode = instruction.opcode;
        if (vector) {
            Unit unit = opcode.has(Trait.TRANS) ? trans : valu;
            unit.issued++;
            write(instruction, unit == trans ? -unit.issued : unit.issued, latency(opcode));
        } else if (ForwardingHazards.drainsValu(instruction)
                || opcode.has(Trait.JUMP)
                || opcode.id() == Opcodes.S_BRANCH) {
            valu.finished = valu.issued;
            trans.finished = trans.issued;
        } else if (scalar) {
            write(instruction, 0, model.latency(Pipe.SALU));
        }
    }

    private void write(Instruction instruction, int writer, int latency) {
        for (Instruction half = instruction; half != null; half = half.partner) {
            for (int def : half.defs) {
                for (int slot = RegisterEffects.slot(def), end = slot + RegisterEffects.width(def);
                        slot < end;
                        slot++) {
                    readyAt[slot] = cycle + latency;
                    serial[slot] = writer;
                }
            }
        }
    }

    private int latency(Opcode opcode) {
        Pipe pipe = Pipe.of(opcode);
        return model.latency(pipe) + (pipe == Pipe.MATRIX ? model.matrixCycles(opcode.passes(target)) : 0);
    }
}
