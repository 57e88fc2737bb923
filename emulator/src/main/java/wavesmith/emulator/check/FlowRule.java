package wavesmith.emulator.check;

import java.util.List;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.isa.Target;

/**
 * A rule whose memory of earlier instructions does not fade with distance, and its state at one point of the code. The
 * states of several paths merge into one that covers them all.
 */
public interface FlowRule<R extends FlowRule<R>> {
    /** Fails with a {@link Fault} if an instruction breaks the rule. */
    void check(Step step);

    /** Moves past an instruction. */
    void advance(Step step);

    R copy();

    /** Takes in the state of another path, and returns whether that changed anything. */
    boolean merge(R other);

    /** Fails if a call or a return leaves something unfinished that the code at its other end cannot know of. */
    default void checkJump(Step jump) {}

    /** Assumes the worst that the calling convention allows of a caller, or of a callee that has returned. */
    void followUnseenCode();

    /** Forgets the cause of a fault that has been reported. */
    default void forgive() {
        followUnseenCode();
    }

    /** Returns a target's hazards of this kind, as they are when a wave starts. */
    static List<FlowRule<?>> hazardsOf(Target target) {
        return switch (target.generation()) {
            case GFX9 -> List.of(new StaleZeroFlag());
            case GFX10 -> List.of();
            case GFX11 -> target.waveSize() == 64 ? List.of(new MaskWriteHazards()) : List.of();
            case GFX12 -> List.of(new ScalarReadHazards());
        };
    }
}
