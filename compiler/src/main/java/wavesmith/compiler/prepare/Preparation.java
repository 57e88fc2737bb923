package wavesmith.compiler.prepare;

import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Program;

/** Runs the passes of this package in their order. */
public final class Preparation {
    private Preparation() {}

    public static void run(Program program) {
        inline(program);
        for (Function function : program.functions()) {
            if (function.isDefined()) {
                run(function);
            }
        }
        LdsLayout.run(program);
    }

    /** The first step, for the whole program. */
    public static void inline(Program program) {
        DeadSymbols.remove(program);
        Inliner.run(program);
        DeadSymbols.remove(program);
    }

    /** The second step, for each function. {@link LdsLayout} is the third. */
    public static void run(Function function) {
        BlockMerging.run(function);
        NormalForm.run(function);
        SlotPromotion.run(function);
        SpaceInference.run(function);
        StackLayout.run(function);
        MemoryObjects.run(function);
    }
}
