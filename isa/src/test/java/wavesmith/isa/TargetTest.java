package wavesmith.isa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import wavesmith.isa.object.CodeObject;
import wavesmith.testing.LlvmTool;

class TargetTest {
    private static final Pattern OCCUPANCY = Pattern.compile("; Occupancy: (\\d+)");
    private static final int[] VGPR_COUNTS = {24, 25, 64, 65, 73, 96, 97, 129, 256};

    static List<Target> targets() {
        return Target.all();
    }

    @ParameterizedTest
    @MethodSource("targets")
    void machineNumberAndOccupancyAreLlvms(Target target) {
        String kernels = IntStream.of(VGPR_COUNTS)
                .mapToObj(count ->
                        "define amdgpu_kernel void @k%d() \"amdgpu-flat-work-group-size\"=\"1,256\" \"amdgpu-agpr-alloc\"=\"0\" {\n call void asm sideeffect \"\", \"~{v%d}\"()\n ret void\n}\n"
                                .formatted(count, count - 1))
                .collect(Collectors.joining());
        String assembly = LlvmTool.compileToAssembly(target.name(), kernels);
        assertThat(IntStream.of(VGPR_COUNTS).map(target.simd()::occupancyForVgprs))
                .containsExactlyElementsOf(OCCUPANCY
                        .matcher(assembly)
                        .results()
                        .map(match -> Integer.valueOf(match.group(1)))
                        .toList());
        assertThat(CodeObject.read(LlvmTool.assemble(target.name(), assembly)).flags())
                .isEqualTo(target.elfFlags());
    }

    @Test
    void settingsGoFromAnIdToTheFlagsAndBack() {
        Target target = Target.parse("gfx90a:xnack-:sramecc+");
        assertThat(target.elfFlags()).isEqualTo(0xe3f);
        assertThat(target.has(Feature.XNACK)).isFalse();
        assertThat(target.id()).isEqualTo("gfx90a:sramecc+:xnack-");
        assertThat(Target.forElfFlags(0xe3f)).isEqualTo(target);
        assertThatThrownBy(() -> Target.parse("gfx1100:xnack+")).hasMessage("gfx1100 has no setting 'xnack+'");
        assertThatThrownBy(() -> target.with("+wavefrontsize32")).hasMessage("gfx90a has no waves of 32 lanes");
        assertThat(Target.named("gfx1100").with("+cumode").simd().minOccupancy(1024))
                .isEqualTo(16);
    }

    @Test
    void aBudgetIsTheMostThatKeepsItsOccupancy() {
        for (Target target : Target.all()) {
            int most = target.vectorRegisters(target.addressableVgprs(), target.addressableAgprs());
            for (int occupancy = 1; occupancy <= target.simd().maxOccupancy(); occupancy++) {
                int budget = target.simd().vgprBudget(occupancy);
                assertThat(target.simd().occupancyForVgprs(budget)).isGreaterThanOrEqualTo(occupancy);
                assertThat(budget == most || target.simd().occupancyForVgprs(budget + 1) < occupancy)
                        .isTrue();
                assertThat(target.simd().occupancyForSgprs(target.simd().sgprBudget(occupancy)))
                        .isGreaterThanOrEqualTo(occupancy);
            }
        }
    }

    @Test
    void waitCountsUnpackAsTheyWerePacked() {
        for (Target target : Target.all()) {
            int immediate = WaitCounter.pack(target, 37, 1000, 9);
            assertThat(WaitCounter.VM.unpack(target, immediate))
                    .isEqualTo(target.generation().atLeast(Generation.GFX9) ? 37 : 15);
            assertThat(WaitCounter.EXP.unpack(target, immediate)).isEqualTo(7);
            assertThat(WaitCounter.LGKM.unpack(target, immediate)).isEqualTo(9);
        }
    }
}
