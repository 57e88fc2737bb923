package wavesmith.emulator.check;

import java.util.ArrayList;
import java.util.List;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.isa.Feature;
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
        List<FlowRule<?>> rules = new ArrayList<>();
        if (target.has(Feature.STALE_VCCZ_BUG)) {
            rules.add(new StaleZeroFlag());
        }
        if (target.has(Feature.SCALAR_LOAD_VCCZ_BUG)) {
            rules.add(new CorruptZeroFlag(target));
        }
        if (target.has(Feature.STORES_COUNT_AS_EXPORTS)) {
            rules.add(new UnreadStoreData(target));
        }
        if (target.has(Feature.WAVE64_FORWARDING_HAZARDS) && target.waveSize() == 64) {
            rules.add(new MaskWriteHazards());
        }
        if (target.has(Feature.OVERWRITE_HAZARDS)) {
            rules.add(new LateReaders(target));
        }
        if (target.has(Feature.SGPR_READ_HAZARD)) {
            rules.add(new ScalarReadHazards());
        }
        if (target.has(Feature.TRANSLATION_COUNTER)) {
            rules.add(new PendingTranslations());
        }
        return rules;
    }
}
