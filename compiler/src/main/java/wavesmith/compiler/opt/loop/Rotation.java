package wavesmith.compiler.opt.loop;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.analysis.Loops;
import wavesmith.compiler.analysis.Sizes;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Loop;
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
        List<Runnable> afterwards = new ArrayList<>();
        for (Loop loop : Loops.innerFirst(function)) {
            List<Block> test = List.of(loop.header());
            if (Loops.isExiting(loop.header(), loop)
                    && !Loops.isExiting(Loops.latchOf(loop), loop)
                    && Sizes.of(test) <= MAX_TEST_SIZE
                    && Duplication.isSeparable(loop.header())) {
                duplication.request(loop.preheader(), test);
                UnrollRequest request = UnrollRequest.of(loop);
                UnrollRequest.NONE.attachTo(Loops.latchOf(loop));
                afterwards.add(() -> request.attachTo(loop.header()));
            }
        }
        boolean hasRotated = duplication.finish();
        afterwards.forEach(Runnable::run);
        return hasRotated;
    }
}
