package wavesmith.emulator.execute;

import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.Wave;

/** What one instruction does, with all that its encoding fixes already worked out. */
@FunctionalInterface
public interface Operation {
    /** For instructions that only order, delay or hint. The checks give them their force. */
    Operation NOTHING = _ -> {};

    void execute(Wave wave);

    /** Returns an operation that fails. */
    static Operation failing(String reason) {
        return _ -> {
            throw new Fault(reason);
        };
    }
}
