package wavesmith.emulator.inspect;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.check.Channel;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.inspect.FlowGraph.Block;
import wavesmith.emulator.state.Fault;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.Trait;

/** One wait or hazard cure of a function, to be taken out. */
record Removal(Routine routine, Block block, int index) {
    enum Kind {
        COUNTER_WAIT("memory wait"),
        NOP("s_nop"),
        ALU_WAIT("ALU wait"),
        VECTOR_NOP("v_nop"),
        SELF_MOVE("move to itself");

        final String title;

        Kind(String title) {
            this.title = title;
        }

        static @Nullable Kind of(Step step) {
            return switch (step.opcode.id()) {
                case Opcodes.S_NOP -> NOP;
                case Opcodes.V_NOP -> VECTOR_NOP;
                case Opcodes.S_WAITCNT_DEPCTR -> ALU_WAIT;
                case Opcodes.S_MOV_B64 ->
                    step.instruction.defs[0] == step.instruction.sources[0]
                                    && Operand.number(step.instruction.defs[0]) == Operand.VCC_LO
                            ? SELF_MOVE
                            : null;
                default -> step.opcode.has(Trait.WAIT) ? COUNTER_WAIT : null;
            };
        }
    }

    static List<Removal> in(Inspection inspection, Kind kind) {
        List<Removal> removals = new ArrayList<>();
        for (Routine routine : inspection.routines()) {
            for (Block block : routine.graph().blocks()) {
                for (int index = 0; index < block.steps.size(); index++) {
                    if (Kind.of(block.steps.get(index)) == kind) {
                        removals.add(new Removal(routine, block, index));
                    }
                }
            }
        }
        return removals;
    }

    Step step() {
        return block.steps.get(index);
    }

    /** Returns the earlier instructions of the block, the nearest first. */
    List<Step> before() {
        return block.steps.subList(0, index).reversed();
    }

    List<Step> after() {
        return block.steps.subList(index + 1, block.steps.size());
    }

    /** Checks the function without the instruction, by the rules that this kind of instruction can satisfy. */
    boolean isCaught(Map<Channel, Step> hastyCalls) {
        List<Fault> faults = new ArrayList<>();
        Step removed = block.steps.remove(index);
        if (Kind.of(removed) == Kind.COUNTER_WAIT) {
            routine.checkWaits(hastyCalls, (_, fault) -> faults.add(fault));
            if (faults.isEmpty()) {
                routine.checkOrdering((_, fault) -> faults.add(fault));
            }
        }
        if (faults.isEmpty()) {
            routine.checkHazards((_, fault) -> faults.add(fault));
        }
        block.steps.add(index, removed);
        return !faults.isEmpty();
    }

    /** Returns the instruction among its neighbours. */
    String context() {
        StringBuilder text = new StringBuilder("%s at 0x%x:".formatted(routine.name(), step().address));
        for (int i = Math.max(0, index - 4); i < Math.min(block.steps.size(), index + 4); i++) {
            text.append(i == index ? "\n  > " : "\n    ")
                    .append(block.steps.get(i).text());
        }
        return text.toString();
    }
}
