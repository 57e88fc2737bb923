package wavesmith.emulator.inspect;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.check.Counting;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.inspect.Removal.Kind;
import wavesmith.isa.Format;
import wavesmith.isa.Generation;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Trait;

/**
 * Why LLVM wrote an instruction that no rule asks for. Each is told from the neighbouring code alone, without the
 * check's help. docs/checking.md says why each is safe to leave unreported.
 */
enum Reason {
    CONVENTION(Kind.COUNTER_WAIT, "opens or closes a function", Reason::isConventional),
    OTHER_HALF(Kind.COUNTER_WAIT, "precedes a load into the other half of a register", Reason::precedesHalfLoad),
    VOLATILE(Kind.COUNTER_WAIT, "orders a volatile or atomic access", Reason::ordersAccess),
    FENCE(Kind.COUNTER_WAIT, "belongs to a fence", Reason::isInFence),
    PADDING(Kind.NOP, "aligns a loop", Reason::isPadding),
    REPLAYABLE(Kind.NOP, "parts memory instructions that are safe to replay together", Reason::partsAccesses),
    CARRY(Kind.NOP, "precedes a carry-in", Reason::precedesCarryIn),
    WHOLE_RESULT(Kind.NOP, "follows a packed instruction or inline assembly", Reason::followsWholeResult);

    private static final int LOOP_ALIGNMENT = 32;

    final String text;
    private final Kind kind;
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

    private static boolean precedesHalfLoad(Removal removal) {
        return nearest(removal.after(), step -> step.opcode.has(Trait.LOAD) && step.stem.contains("d16"));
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
        return nearest(removal.before(), fences) || nearest(removal.after(), fences);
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
