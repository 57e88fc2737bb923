package wavesmith.emulator.execute;

import java.util.List;
import java.util.stream.IntStream;
import wavesmith.emulator.Snippet;
import wavesmith.emulator.number.FloatMode;
import wavesmith.emulator.state.Barriers;
import wavesmith.emulator.state.GlobalDataShare;
import wavesmith.emulator.state.GlobalMemory;
import wavesmith.emulator.state.Region;
import wavesmith.emulator.state.Registers;
import wavesmith.emulator.state.Wave;
import wavesmith.emulator.state.Workgroup;
import wavesmith.isa.Target;
import wavesmith.isa.object.CodeObject;
import wavesmith.isa.object.LineTable;

/** One wave, with all lanes on, whose registers a test sets and reads directly. */
final class Bench {
    final Wave wave;
    private final Target target;

    Bench(String target) {
        this.target = Snippet.target(target);
        Workgroup workgroup = new Workgroup(
                0,
                new GlobalMemory(List.of()),
                new GlobalDataShare(),
                new Barriers(0, null, 0),
                Region.uninitialized("LDS", 0, 0),
                0,
                false,
                false);
        this.wave = new Wave(workgroup, 0, this.target.waveSize(), FloatMode.STANDARD);
        wave.setExec(-1);
    }

    void run(String lines) {
        byte[] code = Snippet.encode(target, lines);
        DecodedCode program =
                new DecodedCode(code, List.of(new CodeObject.Range(0, code.length)), new LineTable(), target);
        for (wave.pc = 0; wave.pc < code.length; ) {
            Step step = program.at(wave.pc).in(wave);
            wave.pc += step.size;
            step.operation.execute(wave);
        }
    }

    static int register(String name) {
        return IntStream.range(0, Registers.COUNT)
                .filter(register -> Registers.name(register).equals(name))
                .findFirst()
                .orElseThrow();
    }
}
