package wavesmith.emulator.execute;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.emulator.CaseFile;
import wavesmith.emulator.number.FloatMode;
import wavesmith.emulator.state.Registers;
import wavesmith.emulator.state.Wave;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;

/** Instructions on edge values, against results worked out from the manuals. */
class InstructionTest {
    static Stream<Arguments> cases() {
        return Stream.of("scalar.cases", "integer.cases", "float.cases")
                .flatMap(name -> CaseFile.read(InstructionTest.class, name));
    }

    @ParameterizedTest(name = "{0}: {2}")
    @MethodSource("cases")
    void computes(String target, String before, String instructions, String after) {
        Bench bench = new Bench(target);
        Arrays.stream(before.split(" ", -1))
                .filter(word -> !word.isEmpty())
                .forEach(word -> set(bench.wave, word.split("=", 2)));
        bench.run(instructions);
        String found = Arrays.stream(after.split(" ", -1))
                .map(word -> word.split("=", 2)[0])
                .map(name -> name + "=" + Integer.toHexString(get(bench.wave, name.split("@", 2))))
                .collect(Collectors.joining(" "));
        assertThat(found).isEqualTo(after);
    }

    /** Whatever the compiler can be taught to emit must be known here, or be listed as out of scope. */
    @ParameterizedTest
    @ValueSource(
            strings = {"gfx900", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1150", "gfx1201"})
    void knowsEveryComputeInstruction(String name) {
        String outOfScope =
                "s_(rfe|endpgm_saved|ttrace|sendmsg|(buffer_|scratch_)?(store|atomic)|scratch|atc|dcache_discard).*"
                        + "|ds_(gws|bvh|ordered|condxchg).*|.*_hi_format_x|image_.*"
                        + "|global_atomic_ordered.*";
        Target target = Target.named(name);
        List<String> unknown = IntStream.range(0, Opcode.count())
                .mapToObj(Opcode::of)
                .filter(opcode -> target.has(opcode) && !opcode.name().matches(outOfScope))
                .filter(opcode -> new Step(0, null, 4, sample(opcode, target), target).operation == Step.UNKNOWN)
                .map(Opcode::name)
                .toList();
        assertThat(unknown).isEmpty();
    }

    private static Instruction sample(Opcode opcode, Target target) {
        Instruction instruction = new Instruction(opcode);
        Arrays.setAll(instruction.defs, i -> Operand.vgpr(0, opcode.def(i).width(target)));
        Arrays.setAll(instruction.sources, i -> Operand.vgpr(0, opcode.source(i).width(target)));
        return instruction;
    }

    private static void set(Wave wave, String[] assignment) {
        int value = assignment[1].equals("lane") ? 0 : Integer.parseUnsignedInt(assignment[1], 16);
        switch (assignment[0]) {
            case "scc" -> wave.scc = value != 0;
            case "mode" -> wave.mode = new FloatMode(value);
            default -> {
                int register = Bench.register(assignment[0]);
                if (Registers.isVector(register)) {
                    Arrays.setAll(wave.vector(register), lane -> assignment[1].equals("lane") ? lane : value);
                } else {
                    wave.sgprs[register] = value;
                }
            }
        }
    }

    private static int get(Wave wave, String[] nameAndLane) {
        if (nameAndLane[0].equals("scc")) {
            return wave.scc ? 1 : 0;
        }
        int register = Bench.register(nameAndLane[0]);
        return Registers.isVector(register)
                ? wave.vector(register)[nameAndLane.length > 1 ? Integer.parseInt(nameAndLane[1]) : 0]
                : wave.sgprs[register];
    }
}
