package wavesmith.compiler.machine.finish;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.Listing;
import wavesmith.isa.Feature;
import wavesmith.isa.Opcode;
import wavesmith.isa.Target;

class GenericTargetTest {
    static Stream<Target> families() {
        return Target.all().stream().filter(Target::isGeneric);
    }

    private static Stream<Opcode> opcodes(Target target) {
        return IntStream.range(0, Opcode.count()).mapToObj(Opcode::of).filter(target::has);
    }

    @ParameterizedTest
    @MethodSource("families")
    void aFamilyHasEveryFaultAndOnlyTheCommonInstructions(Target family) {
        assertThat(family.members()).hasSizeGreaterThan(1).allSatisfy(member -> {
            for (Feature feature : Feature.values()) {
                if (feature.name().matches(".*_(BUG|HAZARDS?|SHORTCUT|IN_TURN)|LATE_.*") && member.has(feature)) {
                    assertThat(family.has(feature))
                            .as("%s of %s", feature, member)
                            .isTrue();
                }
            }
            assertThat(opcodes(family))
                    .allMatch(member::has)
                    .allMatch(opcode -> opcode.passes(family) >= opcode.passes(member));
            assertThat(family.ldsBytes()).isLessThanOrEqualTo(member.ldsBytes());
            assertThat(family.simd().vgprBudget(8))
                    .isLessThanOrEqualTo(member.simd().vgprBudget(8));
            assertThat(family.halfLoadsOverwrite() || !member.halfLoadsOverwrite())
                    .isTrue();
        });
    }

    @Test
    void afterEachMatrixProductAFamilyWaitsAsLongAsItsSlowestMember() {
        Target family = Target.named("gfx9-4-generic");
        List<String> products = opcodes(family)
                .filter(Opcode::isMfma)
                .map(GenericTargetTest::product)
                .toList();
        List<String> followers = new ArrayList<>(products);
        followers.addAll(List.of("v_add_f32 v90, v0, v1", "v_mov_b32 v1, 0", "ds_write_b32 v90, v0"));
        assertThat(products).hasSizeGreaterThan(20);
        for (String product : products) {
            for (String follower : followers) {
                String code = product + "\n" + follower;
                assertThat(waitStates(family, code))
                        .as(code)
                        .isEqualTo(family.members().stream()
                                .mapToInt(member -> waitStates(member, code))
                                .max()
                                .orElseThrow());
            }
        }
    }

    private static String product(Opcode opcode) {
        String result = registers(0, opcode.def(0).dwords());
        return "%s %s, %s, %s, %s"
                .formatted(
                        opcode.name(),
                        result,
                        registers(40, opcode.source(0).dwords()),
                        registers(50, opcode.source(1).dwords()),
                        opcode.tiedSource() < 0 ? result : "v60");
    }

    private static String registers(int first, int count) {
        return "v[%d:%d]".formatted(first, first + count - 1);
    }

    private static int waitStates(Target target, String code) {
        CodeFunction function = Snippet.parse(target, true, code);
        NopInsertion.run(function);
        return Listing.of(function)
                .lines()
                .map(String::strip)
                .filter(line -> line.startsWith("s_nop "))
                .mapToInt(nop -> Integer.parseInt(nop.substring("s_nop ".length())) + 1)
                .sum();
    }
}
