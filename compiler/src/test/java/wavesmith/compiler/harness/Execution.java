package wavesmith.compiler.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;

/** Compiles LLVM IR with every check on, and runs it on the emulator. */
public final class Execution {
    /** One target with 32 lanes and one with 64. */
    public static final List<String> TARGETS = List.of("gfx1100", "gfx942");

    private static final int LANES = 8;
    private static final int INSTRUCTION_LIMIT = 2_000_000;
    private static final String CALLER = """
        define amdgpu_kernel void @test(ptr addrspace(1) %out) {
          %lane = call i32 @llvm.amdgcn.workitem.id.x()
          %value = call i32 @f(i32 %lane)
          %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
          store i32 %value, ptr addrspace(1) %slot
          ret void
        }
        """;

    private Execution() {}

    public static void launch(String ir, String target, Launch launch) {
        byte[] code = Compiler.forTarget(target)
                .verifying()
                .compile(Source.of("test.ll", ir))
                .codeObject();
        Emulator.load(code).run(launch.instructionLimit(INSTRUCTION_LIMIT));
    }

    /** What the function {@code i32 @f(i32)} of a module gives for the number of each lane of one workgroup. */
    public static int[] values(String ir, String target, int lanes) {
        int[] values = new int[lanes];
        launch(ir + CALLER, target, Launch.of("test").global(lanes).local(lanes).arguments(Argument.buffer(values)));
        return values;
    }

    /** The {@link #values} of eight lanes, which must be the same on all targets. */
    public static String agreedValues(String ir) {
        int[] first = values(ir, TARGETS.getFirst(), LANES);
        for (String target : TARGETS.subList(1, TARGETS.size())) {
            assertThat(values(ir, target, LANES)).as(target).isEqualTo(first);
        }
        return Arrays.stream(first).mapToObj(Integer::toString).collect(Collectors.joining(" "));
    }
}
