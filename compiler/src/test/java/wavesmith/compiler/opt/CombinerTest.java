package wavesmith.compiler.opt;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.opt.flow.Sinking;
import wavesmith.compiler.opt.loop.Hoisting;
import wavesmith.compiler.text.IrPrinter;

/** Runs random functions, with branches, loops and memory, before and after the optimizer. */
class CombinerTest {
    private static final int FUNCTIONS = Integer.getInteger("wavesmith.functions", 1000);
    private static final int RUNS = 6;

    @Test
    void optimizedFunctionsDoTheSame() {
        for (int seed = 0; seed < FUNCTIONS; seed++) {
            Function original = RandomFunction.standalone(seed);
            Function optimized = RandomFunction.standalone(seed);
            Combiner.run(optimized);
            Hoisting.run(optimized);
            Sinking.run(optimized);
            Random random = new Random(seed);
            for (int run = 0; run < RUNS; run++) {
                long[] parameters = RandomFunction.arguments(random);
                byte[] wanted = new byte[RandomFunction.MEMORY];
                random.nextBytes(wanted);
                byte[] actual = wanted.clone();
                List<Long> results = new Interpreter(parameters, wanted, 0).run(original);
                if (!results.equals(new Interpreter(parameters, actual, random.nextInt()).run(optimized))
                        || !Arrays.equals(wanted, actual)) {
                    throw new AssertionError(
                            "seed " + seed + "\n" + IrPrinter.print(original) + IrPrinter.print(optimized));
                }
            }
        }
    }

    @Test
    void knownBitsHoldInEveryRun() {
        for (int seed = 0; seed < FUNCTIONS; seed++) {
            Function function = RandomFunction.standalone(seed);
            ControlFlow.analyse(function);
            KnownBits known = new KnownBits(function);
            Interpreter interpreter =
                    new Interpreter(RandomFunction.arguments(new Random(seed)), new byte[] {-1, 7, -128, 0}, 0);
            interpreter.run(function);
            for (Node node = function.entry().first(); node != null; node = node.next()) {
                int width = node.type().bits();
                if (width == 32 || width == 64) {
                    long bits = interpreter.bits(node);
                    long signed = bits << -width >> -width;
                    assertThat((bits & known.zeros(node)) | (~bits & known.ones(node)))
                            .as("seed %d, %s", seed, node)
                            .isZero();
                    assertThat(signed >> (width - known.signBits(node)))
                            .as("seed %d, %s", seed, node)
                            .isBetween(-1L, 0L);
                }
            }
        }
    }
}
