package wavesmith.emulator.inspect;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.check.Counting;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.inspect.FlowGraph.Block;
import wavesmith.emulator.inspect.Removal.Kind;
import wavesmith.isa.Format;
import wavesmith.isa.Generation;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.Trait;

/**
 * Why LLVM wrote an instruction that no rule asks for. Each is told from the neighbouring code alone, without the
 * check's help. docs/contributing/hazard-evidence.md says why each is safe to leave unreported.
 */
@SuppressWarnings("ImmutableEnumChecker") // The predicates hold no state.
enum Reason {
    CONVENTION(Kind.COUNTER_WAIT, "opens or closes a function", Reason::isConventional),
    REPEATED(Kind.COUNTER_WAIT, "repeats a wait on every path", Reason::isRepeated),
    LOAD_IN_TURN(Kind.COUNTER_WAIT, "parts two loads into one register", Reason::partsLoads),
    VOLATILE(Kind.COUNTER_WAIT, "orders a volatile or atomic access", Reason::ordersAccess),
    FENCE(Kind.COUNTER_WAIT, "belongs to a fence", Reason::isInFence),
    PADDING(Kind.NOP, "aligns a loop", Reason::isPadding),
    REPLAYABLE(Kind.NOP, "parts memory instructions that are safe to replay together", Reason::partsAccesses),
    LANE_WRITE(Kind.NOP, "follows v_writelane", Reason::followsLaneWrite),
    CARRY(Kind.NOP, "precedes a carry-in", Reason::precedesCarryIn),
    WHOLE_RESULT(Kind.NOP, "follows a packed instruction or inline assembly", Reason::followsWholeResult);

    private static final int LOOP_ALIGNMENT = 32;

    final String text;
    private final Kind kind;

    @SuppressWarnings("ImmutableEnumChecker") // Each is a static method.
    private final Predicate<Removal> applies;

    Reason(Kind kind, String text, Predicate<Removal> applies) {
        this.kind = kind;
        this.text = text;
        this.applies = applies;
    }

    static @Nullable Reason of(Removal removal) {
        return Arrays.stream(values())
                .filter(reason -> reason.kind == Kind.of(removal.step()) && reason.applies.test(removal))
                .findFirst()
                .orElse(null);
    }

    private static boolean isConventional(Removal removal) {
        boolean opens = removal.block() == removal.routine().graph().entry()
                && removal.before().stream().allMatch(Reason::isWait);
        return !removal.routine().isKernel() && (opens || nearest(removal.after(), Counting::returns));
    }

    private static boolean isRepeated(Removal removal) {
        return hasWaited(removal, removal.block(), removal.before(), new HashSet<>());
    }

    /** Walks backward from the given instructions of a block, which come nearest first. */
    private static boolean hasWaited(Removal removal, Block block, List<Step> steps, Set<Block> seen) {
        for (Step step : steps) {
            if (step.isMemory || step.text().equals(removal.step().text())) {
                return !step.isMemory;
            }
        }
        FlowGraph graph = removal.routine().graph();
        return block != graph.entry()
                && graph.blocks().stream()
                        .filter(earlier -> earlier.successors.contains(block) && seen.add(earlier))
                        .allMatch(earlier -> hasWaited(removal, earlier, earlier.steps.reversed(), seen));
    }

    private static boolean partsLoads(Removal removal) {
        return nearest(
                removal.after(), next -> removal.before().stream().anyMatch(earlier -> loadOneRegister(earlier, next)));
    }

    private static boolean loadOneRegister(Step first, Step second) {
        return first.isMemory
                && first.opcode.format() == second.opcode.format()
                && first.writes.length > 0
                && second.writes.length > 0
                && Operand.overlap(first.instruction.defs[0], second.instruction.defs[0]);
    }

    private static boolean ordersAccess(Removal removal) {
        // On older processors a volatile store has no cache bit.
        boolean afterStore = removal.routine().target().generation().compareTo(Generation.GFX11) < 0
                && nearest(removal.before(), step -> step.opcode.has(Trait.STORE) && step.opcode.format() != Format.DS);
        return afterStore
                || nearest(removal.before(), Reason::isCoherent)
                || nearest(removal.after(), Reason::isCoherent);
    }

    private static boolean isInFence(Removal removal) {
        Predicate<Step> fences = step -> step.stem.startsWith("barrier") || step.opcode.has(Trait.CACHE_CONTROL);
        return nearest(removal.before(), fences)
                || nearest(
                        removal.after().stream()
                                .dropWhile(step -> step.isVectorAlu || isWait(step))
                                .toList(),
                        fences);
    }

    private static boolean isPadding(Removal removal) {
        Step last = removal.block().steps.getLast();
        return removal.routine().target().generation() != Generation.GFX9
                && removal.after().stream().allMatch(step -> step.opcode.id() == Opcodes.S_NOP)
                && (last.address + last.size) % LOOP_ALIGNMENT == 0;
    }

    /** LLVM also counts registers that an instruction only keeps alive, and parts runs before it has put in its waits. */
    private static boolean partsAccesses(Removal removal) {
        return removal.step().waitStates == 1
                && nearest(removal.before(), step -> step.isMemory)
                && nearest(removal.after(), step -> step.isMemory);
    }

    private static boolean followsLaneWrite(Removal removal) {
        return nearest(removal.before(), step -> step.opcode.id() == Opcodes.V_WRITELANE_B32);
    }

    private static boolean precedesCarryIn(Removal removal) {
        return nearest(removal.after(), step -> step.stem.endsWith("co_ci"));
    }

    /** The only inline assembly of the corpus that writes a VGPR is hashcat's {@code v_perm_b32}. */
    private static boolean followsWholeResult(Removal removal) {
        return removal.step().waitStates == 1
                && nearest(
                        removal.before(),
                        step -> step.opcode.has(Trait.PACKED) || step.opcode.id() == Opcodes.V_PERM_B32);
    }

    private static boolean isCoherent(Step step) {
        return step.opcode.has(Trait.ATOMIC)
                || (step.opcode.format().isVectorMemory()
                        && Modifiers.has(step.instruction.modifiers, Modifiers.GLC | Modifiers.DLC | Modifiers.SCOPE));
    }

    private static boolean isWait(Step step) {
        return step.opcode.has(Trait.WAIT) || step.isHint;
    }

    /** Tests the first instruction that is neither a wait nor a hint. */
    private static boolean nearest(List<Step> steps, Predicate<Step> test) {
        return steps.stream().dropWhile(Reason::isWait).limit(1).anyMatch(test);
    }
}
