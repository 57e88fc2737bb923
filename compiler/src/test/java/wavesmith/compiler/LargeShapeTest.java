package wavesmith.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;
import wavesmith.testing.LlvmTool;

/** Shapes that are large enough for the compiler to change its method still give the right values. */
class LargeShapeTest {
    private static final int ITEMS = 40;

    @Test
    void thousandsOfSpilledValuesShareTheirSlots() {
        int values = 1200;
        String round = each(values, "%$v# = load volatile i32, ptr addrspace(1) %own\n%$w# = add i32 %$v#, #\n")
                + each(values, """
                    store volatile i32 %$w#, ptr addrspace(1) %own
                    %$r# = atomicrmw volatile add ptr addrspace(1) %sum, i32 %$w# monotonic
                    """);
        Compilation compilation = compile(round.replace("$", "a") + round.replace("$", "b"));
        assertThat(compilation.kernels().getFirst().scratchBytes()).isBetween(4 * (values - 256), 4 * values);

        int[] data = run(compilation);
        for (int item = 0; item < ITEMS; item++) {
            assertThat(data[ITEMS + item]).isEqualTo(values * (2 * item + values - 1) + values * (values - 1));
        }
    }

    @Test
    void aWideJoinTakesEachValueFromItsOwnEdge() {
        int cases = 30;
        int[] data = run(compile("switch i32 %item, label %join [" + each(cases, "i32 #, label %c# ") + "]\n"
                + each(cases, """
                    c#:
                    %l# = load volatile i32, ptr addrspace(1) %own
                    %m# = mul i32 %l#, #
                    %odd# = trunc i32 %l# to i1
                    br i1 %odd#, label %join, label %d#
                    d#:
                    store volatile i32 0, ptr addrspace(1) %own
                    br label %join
                    """)
                + "join:\n%result = phi i32 [-1, %entry]" + each(cases, ", [%m#, %c#], [#, %d#]")
                + "\nstore i32 %result, ptr addrspace(1) %sum\n"));
        for (int item = 0; item < ITEMS; item++) {
            assertThat(data[ITEMS + item]).isEqualTo(item >= cases ? -1 : item % 2 == 1 ? item * item : item);
        }
    }

    private static String each(int count, String pattern) {
        return IntStream.range(0, count)
                .mapToObj(i -> pattern.replace("#", Integer.toString(i)))
                .collect(Collectors.joining());
    }

    private static Compilation compile(String body) {
        return Compiler.forTarget("gfx1100").compile(Source.of("shape.ll", """
            define amdgpu_kernel void @k(ptr addrspace(1) %%data) #0 {
            entry:
            %%item = call i32 @llvm.amdgcn.workitem.id.x()
            %%own = getelementptr i32, ptr addrspace(1) %%data, i32 %%item
            %%sum = getelementptr i32, ptr addrspace(1) %%own, i32 %d
            %sret void
            }
            attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
            """.formatted(ITEMS, body)));
    }

    private static int[] run(Compilation compilation) {
        int[] data = IntStream.range(0, 2 * ITEMS).map(i -> i < ITEMS ? i : 0).toArray();
        Emulator.load(compilation.codeObject()).run(Launch.of("k").global(ITEMS).arguments(Argument.buffer(data)));
        return data;
    }

    /** The limits are those that LLVM reports. On gfx12 a wave's size is an 18-bit count of 256 bytes. */
    @ParameterizedTest
    @CsvSource({
        "gfx900, 64, 131056",
        "gfx1100, 64, 131068",
        "gfx1100, 32, 262136",
        "gfx1201, 64, 1048572",
        "gfx1201, 32, 2097144"
    })
    void allTheScratchOfAWaveCanBeUsed(String target, int waveSize, int limit) {
        Compiler compiler = Compiler.forTarget(target).withAttributes("+wavefrontsize" + waveSize);
        String module = """
            define amdgpu_kernel void @k(ptr addrspace(1) %data, i32 %last) {
              %bytes = alloca [# x i8], addrspace(5)
              %end = getelementptr i8, ptr addrspace(5) %bytes, i32 %last
              store volatile i32 7, ptr addrspace(5) %end
              %seven = load volatile i32, ptr addrspace(5) %end
              store i32 %seven, ptr addrspace(1) %data
              ret void
            }
            """;
        int size = limit - 16 & -16;
        Emulator emulator = Emulator.load(compiler.compile(Source.of("k.ll", module.replace("#", "" + size)))
                .codeObject());
        int[] data = {0};
        emulator.run(Launch.of("k").global(1).arguments(Argument.buffer(data), Argument.value(size - 4)));
        assertThat(data).containsExactly(7);
        assertThat(emulator.check()).isEmpty();
        assertThatThrownBy(() -> compiler.compile(Source.of("k.ll", module.replace("#", "" + (limit + 4)))))
                .hasMessageContaining("" + limit);

        String assembly = compiler.compileToAssembly(Source.of("k.ll", module.replace("#", "" + size)))
                .replaceAll("(private_segment_fixed_size:? +)\\d+", "$1" + (limit + 4));
        assertThat(Emulator.load(LlvmTool.link(LlvmTool.MC.bytes(
                                assembly.getBytes(UTF_8),
                                "-triple=amdgcn-amd-amdhsa",
                                "-mcpu=" + target,
                                "-mattr=+wavefrontsize" + waveSize,
                                "-filetype=obj")))
                        .check())
                .singleElement()
                .asString()
                .contains("at most " + limit);
    }
}
