package wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.testing.LlvmTool;

/** LLVM as a witness: its code passes every check, and fails once something that it needs is taken out. */
class LlvmCodeTest {
    private static final int ITEMS = 128;

    @ParameterizedTest
    @ValueSource(strings = {"gfx1100", "gfx942"})
    void passesAndNeedsItsWaits(String target) throws IOException {
        String assembly = LlvmTool.compileToAssembly(target, resource("exchange.ll"));
        float[] expected = new float[ITEMS];
        for (int i = 0; i < ITEMS; i++) {
            expected[i] = (ITEMS - i) / (i < 64 ? 3f : 1f);
        }
        assertThat(exchange(target, assembly)).isEqualTo(expected);
        for (String counter : List.of("lgkmcnt", "vmcnt")) {
            assertThatThrownBy(() -> exchange(target, without(assembly, "s_waitcnt " + counter)))
                    .hasMessageContaining("missing wait for " + counter);
        }
        String unfenced = assembly.replaceAll("s_waitcnt.*\\s+s_barrier", "s_barrier");
        assertThatThrownBy(() -> exchange(target, unfenced))
                .hasMessageContaining("did not wait for before the barrier");
        String cure = target.equals("gfx942") ? "s_nop" : "s_waitcnt_depctr";
        assertThatThrownBy(() -> exchange(target, without(assembly, cure))).hasMessageContaining("hazard");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx900", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201"})
    void callsRecursivelyAndStartsFromFreshGlobals(String target) throws IOException {
        Emulator emulator = Emulator.load(LlvmTool.compile(target, resource("recursion.ll")));
        assertThat(emulator.check()).isEmpty();
        for (int launch = 0; launch < 2; launch++) {
            int[] results = new int[9];
            emulator.run(Launch.of("fibonacci").global(8).arguments(Argument.buffer(results)));
            assertThat(results).containsExactly(0, 1, 1, 2, 3, 5, 8, 13, 43);
        }
    }

    @Test
    void eitherTheCallerOrTheCalleeMustWait() {
        String assembly = LlvmTool.compileToAssembly("gfx1100", """
            define internal i32 @twice(i32 %first, i32 %x) noinline {
              %y = shl i32 %x, 1
              ret i32 %y
            }
            define amdgpu_kernel void @k(ptr addrspace(1) %p) {
              %item = call i32 @llvm.amdgcn.workitem.id.x()
              %own = getelementptr i32, ptr addrspace(1) %p, i32 %item
              %x = load i32, ptr addrspace(1) %own
              %y = call i32 @twice(i32 %item, i32 %x)
              store i32 %y, ptr addrspace(1) %p
              ret void
            }
            """);
        assertThat(Emulator.load(LlvmTool.assemble("gfx1100", assembly)).check())
                .isEmpty();
        assertThat(Emulator.load(LlvmTool.assemble("gfx1100", without(assembly, "s_waitcnt vmcnt(0) expcnt(0)")))
                        .check())
                .singleElement()
                .satisfies(finding -> assertThat(finding.function()).isEqualTo("twice"));
    }

    private static float[] exchange(String target, String assembly) {
        float[] values = new float[ITEMS];
        for (int i = 0; i < ITEMS; i++) {
            values[i] = i + 1;
        }
        Emulator.load(LlvmTool.assemble(target, assembly))
                .run(Launch.of("exchange").global(ITEMS).arguments(Argument.buffer(values), Argument.value(3f)));
        return values;
    }

    private static String without(String assembly, String instruction) {
        return assembly.lines()
                .filter(line -> !line.strip().startsWith(instruction))
                .collect(Collectors.joining("\n"));
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = LlvmCodeTest.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
