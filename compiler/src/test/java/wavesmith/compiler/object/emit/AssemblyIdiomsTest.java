package wavesmith.compiler.object.emit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.compiler.harness.Execution;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;
import wavesmith.testing.LlvmTool;

/** Runs inline assembly as clang writes it. */
class AssemblyIdiomsTest {
    private static final String SOURCE = "src/test/resources/wavesmith/compiler/object/emit/assembly-idioms.hip";
    private static final int LANES = 128;

    @ParameterizedTest
    @CsvSource({"gfx90a, -O0, -c", "gfx942, -O3, -S", "gfx1030, -O0, -S", "gfx1100, -O3, -c", "gfx1201, -O3, -S"})
    void eachStatementGivesWhatPlainCodeGives(String target, String level, String form) {
        String command = "-x hip --offload-device-only -nogpulib -nogpuinc -emit-llvm -o - --offload-arch=" + target;
        byte[] ir = LlvmTool.CLANG.bytes(
                new byte[0], String.join(" ", command, level, form, SOURCE).split(" ", -1));
        byte[] code = Compiler.forTarget(target)
                .verifying()
                .compile(Source.of("idioms", ir))
                .codeObject();
        Emulator emulator = Emulator.load(code);
        List<String> kernels = emulator.kernels();
        assertThat(kernels).hasSizeGreaterThan(12);
        int[] in = new Random(1).ints(2 * LANES).toArray();
        for (String kernel : kernels) {
            int[] pairs = new int[2 * LANES];
            Launch launch = Launch.of(kernel)
                    .global(LANES)
                    .local(LANES)
                    .arguments(Argument.buffer(pairs), Argument.buffer(in), Argument.value(3));
            emulator.run(launch);
            assertThat(IntStream.range(0, LANES).filter(lane -> pairs[2 * lane] != pairs[2 * lane + 1]))
                    .as("the lanes that are wrong in " + kernel)
                    .isEmpty();
            assertThat(IntStream.of(pairs).distinct().count()).as(kernel).isGreaterThan(1);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"s_mov_b32 m0, $0", "s_mov_b32 exec_lo, $0", "s_cmp_eq_u32 $0, 0\\0As_barrier"})
    void aStatementForTheWholeWaveTrapsIfItsLanesDisagree(String text) {
        String ir = """
            define i32 @f(i32 %%x) {
              call void asm sideeffect "%s", "s"(i32 %%x)
              ret i32 0
            }
            """.formatted(text);
        for (String target : Execution.TARGETS) {
            assertThatThrownBy(() -> Execution.values(ir, target, 2)).hasMessageContaining("trap");
        }
    }

    @Test
    void theHalvesOfARegisterAreOperandsOfTheirOwn() {
        String ir = """
            define i32 @f(i32 %x) {
              %low = trunc i32 %x to i16
              %pair = call {i16, i16} asm "v_add_nc_u16 $0, $2, $3\\0Av_mov_b16 $1, $3", "={v9.h},={v9.l},{v8.l},{v8.h}"(i16 %low, i16 -1)
              %a = extractvalue {i16, i16} %pair, 0
              %b = extractvalue {i16, i16} %pair, 1
              %c = mul i16 %a, %b
              %d = sext i16 %c to i32
              ret i32 %d
            }
            """;
        for (String target : List.of("gfx1100", "gfx1201")) {
            assertThat(Execution.values(ir, target, 4)).containsExactly(1, 0, -1, -2);
        }
    }
}
