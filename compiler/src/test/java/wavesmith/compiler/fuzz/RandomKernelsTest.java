package wavesmith.compiler.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import wavesmith.testing.LlvmTool;

class RandomKernelsTest {
    private static final int SEEDS = 30;
    private static final int TANGLED_SEEDS = 150;

    private static void check(String target, long seed, Contender contender) {
        Trial trial = new Trial(target, seed);
        assertThat(trial.fault(contender)
                        .filter(fault -> !fault.kind().equals(Trial.NO_VERDICT))
                        .map(fault -> trial.shrunk(fault, contender)))
                .as("seed %d on %s", seed, target)
                .isEmpty();
    }

    @ParameterizedTest
    @FieldSource("wavesmith.compiler.fuzz.Campaign#TARGETS")
    void compiledCodeAgreesWithTheInterpreter(String target) {
        for (long turn = 0; turn < SEEDS; turn++) {
            check(target, turn * Campaign.TARGETS.size() + Campaign.TARGETS.indexOf(target), Contender.WAVESMITH);
        }
    }

    @ParameterizedTest
    @FieldSource("wavesmith.compiler.harness.Execution#TARGETS")
    void eachLaneFindsItsOwnWayThroughAnyGraph(String target) {
        for (long turn = 0; turn < TANGLED_SEEDS; turn++) {
            check(target, (turn + target.hashCode()) * RandomKernel.TANGLED, Contender.WAVESMITH);
        }
    }

    @Test
    void llvmsCodeAgreesWithTheInterpreter() {
        LlvmTool.LLC.require();
        LlvmTool.LLD.require();
        for (long seed = 0; seed < 8; seed++) {
            check("gfx1100", seed, Contender.LLVM);
        }
    }

    @Test
    void everyFaultCanStillBePlanted() throws IOException {
        for (PlantedFault fault : PlantedFault.ALL) {
            assertThat(fault.plantedIn(Path.of("."))).as(fault.name()).doesNotContain(fault.right());
        }
    }

    @Test
    void aMiscompileIsFoundAndShrunk() {
        Contender faulty =
                (text, target, modes) -> Contender.WAVESMITH.compile(text.replace("= xor", "= or"), target, modes);
        long seed = 0;
        while (new Trial("gfx1100", seed).fault(faulty).isEmpty()) {
            assertThat(seed++).isLessThan(20);
        }
        Trial trial = new Trial("gfx1100", seed);
        String report = trial.shrunk(trial.fault(faulty).orElseThrow(), faulty);
        assertThat(report).contains("wrong result", "= xor");
        assertThat(report.lines().count()).isLessThan(200);
    }
}
