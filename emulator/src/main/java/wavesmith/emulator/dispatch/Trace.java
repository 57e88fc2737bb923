package wavesmith.emulator.dispatch;

import java.util.StringJoiner;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Registers;
import wavesmith.emulator.state.Wave;
import wavesmith.isa.Trait;

/** Describes an instruction that has executed, with the values that it wrote. */
final class Trace {
    private Trace() {}

    static String line(Wave wave, Step step) {
        StringJoiner values = new StringJoiner(" ", " ; ", "").setEmptyValue("");
        for (int register : step.writes) {
            String value = Registers.isVector(register)
                    ? lanes(wave.vector(register), wave.exec())
                    : Integer.toHexString(wave.sgprs[register]);
            values.add(Registers.name(register) + "=" + value);
        }
        if (step.opcode.has(Trait.WRITES_SCC)) {
            values.add(wave.scc ? "scc=1" : "scc=0");
        }
        return "%6x  %-56s%s".formatted(step.address, step.text(), values).stripTrailing();
    }

    /** Lists the lanes up to the last active one, with a dot for an inactive lane and a count after a run of equal ones. */
    private static String lanes(int[] words, long exec) {
        StringJoiner lanes = new StringJoiner(" ", "[", "]");
        int end = Long.SIZE - Long.numberOfLeadingZeros(exec);
        int lane = 0;
        while (lane < end) {
            String text = lane(words, exec, lane);
            int first = lane;
            while (lane < end && lane(words, exec, lane).equals(text)) {
                lane++;
            }
            lanes.add(lane - first > 1 ? text + "*" + (lane - first) : text);
        }
        return lanes.toString();
    }

    private static String lane(int[] words, long exec, int lane) {
        return (exec >>> lane & 1) == 0 ? "." : Integer.toHexString(words[lane]);
    }
}
