package wavesmith.compiler.machine.regalloc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.compiler.Compilation;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;
import wavesmith.testing.LlvmTool;

/** Spills, reloads and saved registers keep every lane's values, whichever lanes are active when they run. */
class CrowdedExecutionTest {
    private static final int PROGRAMS = Integer.getInteger("wavesmith.seeds", 4);
    private static final int ITEMS = 70;
    private static final long INPUT = 12345;

    @ParameterizedTest
    @CsvSource({
        "gfx1100,+wavefrontsize32",
        "gfx1100,+wavefrontsize64",
        "gfx1030,",
        "gfx1201,",
        "gfx900,",
        "gfx908,",
        "gfx942,"
    })
    void lanesAgreeWithJava(String target, String attributes) {
        Compiler compiler = Compiler.forTarget(target).verifying();
        compiler = attributes == null ? compiler : compiler.withAttributes(attributes);
        int spilling = 0;
        for (int seed = 0; seed < PROGRAMS; seed++) {
            CrowdedProgram program = new CrowdedProgram(seed);
            Compilation compilation = compiler.compile(Source.of("crowded.ll", program.text()));
            check(program, compilation.codeObject());
            spilling += compilation.kernels().getFirst().scratchBytes() > 0 ? 1 : 0;
        }
        assertThat(spilling).isGreaterThanOrEqualTo(PROGRAMS / 2);
    }

    @ParameterizedTest
    @CsvSource({"gfx1100,true", "gfx1100,false", "gfx942,true", "gfx942,false"})
    void callsToAndFromLlvmsCodeWork(String target, boolean oursCalls, @TempDir Path directory) throws IOException {
        CrowdedProgram program = new CrowdedProgram(38);
        String kernel =
                program.kernelAlone(Target.named(target).has(Feature.AGPRS) ? "~{v95},~{a47},~{s93}" : "~{v95},~{s93}");
        String[] assembly = {
            Compiler.forTarget(target)
                    .verifying()
                    .compileToAssembly(Source.of("ours.ll", oursCalls ? kernel : program.calleeAlone())),
            LlvmTool.compileToAssembly(target, oursCalls ? program.calleeAlone() : kernel)
        };
        String[] objects = new String[assembly.length];
        for (int i = 0; i < objects.length; i++) {
            objects[i] = directory.resolve(i + ".o").toString();
            LlvmTool.MC.text(
                    assembly[i], "-triple=amdgcn-amd-amdhsa", "-mcpu=" + target, "-filetype=obj", "-o", objects[i]);
        }
        Path linked = directory.resolve("both.hsaco");
        // The first object's metadata is the one that counts.
        LlvmTool.LLD.text(
                "", "-shared", objects[oursCalls ? 0 : 1], objects[oursCalls ? 1 : 0], "-o", linked.toString());
        check(program, Files.readAllBytes(linked));
    }

    private static void check(CrowdedProgram program, byte[] codeObject) {
        long[] output = new long[ITEMS * CrowdedProgram.VARIABLES];
        Emulator.load(codeObject)
                .run(Launch.of("crowded")
                        .global(ITEMS)
                        .local(ITEMS)
                        .arguments(Argument.buffer(output), Argument.value(INPUT)));
        for (int item = 0; item < ITEMS; item++) {
            int first = item * CrowdedProgram.VARIABLES;
            assertThat(Arrays.copyOfRange(output, first, first + CrowdedProgram.VARIABLES))
                    .as("work item %d of%n%s", item, program.text())
                    .isEqualTo(program.evaluate(item, INPUT));
        }
    }
}
