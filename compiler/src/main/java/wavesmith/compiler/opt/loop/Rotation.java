package wavesmith.compiler.opt.loop;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.analysis.Loops;
import wavesmith.compiler.analysis.Sizes;
import wavesmith.compiler.analysis.TripCount;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.opt.flow.Duplication;

/**
 * Turns a loop that tests at its top into one that tests at its bottom, behind a copy of the test. An iteration then has
 * one branch, and what the body does in each is sure to be done once the loop is entered.
 */
public final class Rotation {
    private static final int MAX_TEST_SIZE = 16;

    private Rotation() {}

    /** Gives whether a loop was rotated. Control flow must be in normal form. */
    public static boolean run(Function function) {
        Duplication duplication = new Duplication(function);
        List<Block> tests = new ArrayList<>();
        List<UnrollRequest> requests = new ArrayList<>();
        for (Loop loop : Loops.innerFirst(function)) {
            Block test = loop.header();
            if (Loops.isExiting(test, loop)
                    && !Loops.isExiting(Loops.latchOf(loop), loop)
                    && Sizes.upTo(test, MAX_TEST_SIZE + 1) <= MAX_TEST_SIZE
                    && Duplication.isSeparable(test)) {
                stepAtBottom(loop);
                duplication.request(loop.preheader(), List.of(test));
                tests.add(test);
                requests.add(UnrollRequest.of(loop));
                UnrollRequest.NONE.attachTo(Loops.latchOf(loop));
            }
        }
        duplication.finish();
        for (int i = 0; i < tests.size(); i++) {
            requests.get(i).attachTo(tests.get(i));
        }
        return !tests.isEmpty();
    }

    /**
     * A counter that is stepped beside its test would come out as two, one an iteration ahead. And a step by one that follows
     * a strict test cannot overflow, which is harder to see once the test follows the step.
     */
    private static void stepAtBottom(Loop loop) {
        TripCount count = TripCount.of(loop, loop.header());
        if (count == null || count.tested() != count.counter().phi()) {
            return;
        }
        Node next = count.counter().next();
        Block latch = Loops.latchOf(loop);
        if (next.block() == loop.header() && next.uses() == 1) {
            latch.insertBefore(latch.terminator(), next);
        }
        if (next.block() != loop.header() && next.is(Op.ADD) && count.step() == 1) {
            next.addFlags(
                    switch (count.predicate()) {
                        case Predicate.SLT -> Flags.NO_SIGNED_WRAP;
                        case Predicate.ULT -> Flags.NO_UNSIGNED_WRAP;
                        default -> 0;
                    });
        }
    }
}
