package wavesmith.compiler.machine.finish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.FinishedFunction;
import wavesmith.compiler.object.link.Linker;
import wavesmith.compiler.pipeline.Passes;
import wavesmith.compiler.read.text.TextReader;
import wavesmith.emulator.Argument;
import wavesmith.emulator.EmulationException;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;
import wavesmith.isa.Feature;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Target;

/** Runs random code on the emulator, whose checks of waits and hazards share nothing with the steps under test. */
class ExecutionTest {
    private static final int KERNELS = Integer.getInteger("wavesmith.kernels", 15);

    @ParameterizedTest
    @CsvSource({
        "gfx1100, 32",
        "gfx1100, 64",
        "gfx942, 64",
        "gfx900, 64",
        "gfx908, 64",
        "gfx90a, 64",
        "gfx950, 64",
        "gfx1030, 32",
        "gfx1150, 32",
        "gfx1201, 32",
        "gfx1201, 64"
    })
    void finishedCodeGivesWhatCodeGivesThatWaitsForEverything(String name, int lanes) {
        Target target = Target.named(name).withWaveSize(lanes);

        for (int seed = 0; seed < KERNELS; seed++) {
            String text = String.join("\n", RandomCode.kernel(target, new Random(seed)));
            int[] expected = run(target, finishCautiously(Snippet.parse(target, true, text)));
            int[] actual = run(target, Snippet.finish(Snippet.parse(target, true, text)));
            assertThat(actual).as("seed %d", seed).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @CsvSource({"gfx1100, waits", "gfx1100, forwarding", "gfx942, waits", "gfx942, wait-states"})
    void theEmulatorNoticesAMissingStep(String name, String missing) {
        Target target = Target.named(name);
        assertThatExceptionOfType(EmulationException.class).isThrownBy(() -> {
            for (int seed = 0; seed < KERNELS; seed++) {
                String text = String.join("\n", RandomCode.kernel(target, new Random(seed)));
                CodeFunction function = Snippet.parse(target, true, text);
                Passes.finishing(target).stream()
                        .filter(step -> !step.name().equals(missing))
                        .forEach(step -> step.action().accept(function));
                run(target, ByteEmitter.emit(function));
            }
        });
    }

    /** Changes nothing, and lets everything settle before each instruction. */
    private static FinishedFunction finishCautiously(CodeFunction function) {
        List<Integer> waits = function.target().has(Feature.SPLIT_WAIT_COUNTERS)
                ? List.of(Opcodes.S_WAIT_LOADCNT_DSCNT, Opcodes.S_WAIT_KMCNT)
                : List.of(Opcodes.S_WAITCNT);
        Instruction pause = function.target().has(Feature.DELAY_ALU)
                ? Instruction.of(Opcodes.S_WAITCNT_DEPCTR)
                : Instruction.of(Opcodes.S_NOP).withOffset(15);
        for (CodeBlock block : function.layout()) {
            for (int i = block.size() - 1; i >= 0; i--) {
                for (int wait : waits) {
                    block.insert(i, Instruction.of(wait));
                }
                block.insert(i, pause);
            }
        }
        return ByteEmitter.emit(function);
    }

    private static int[] run(Target target, FinishedFunction code) {
        String declaration = "define amdgpu_kernel void @snippet(ptr addrspace(1) %buffer) { ret void }";
        Program program = TextReader.read(declaration.getBytes(UTF_8), target);
        Function kernel = program.functions().getFirst();
        kernel.setTarget(target);
        kernel.resources().inputs().addAll(List.of(Input.KERNARG_POINTER, Input.WORKITEM_ID_X));
        kernel.resources().setLds(16 * target.waveSize(), false);
        int[] buffer = new Random(0).ints(RandomCode.BUFFER_BYTES / 4).toArray();
        Emulator.load(Linker.link(program, List.of(code)).codeObject())
                .run(Launch.of("snippet")
                        .global(target.waveSize())
                        .local(target.waveSize())
                        .arguments(Argument.buffer(buffer)));
        return buffer;
    }
}
