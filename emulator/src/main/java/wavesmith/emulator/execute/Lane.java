package wavesmith.emulator.execute;

import wavesmith.emulator.number.FloatFormat;
import wavesmith.emulator.number.FloatUnit;
import wavesmith.emulator.state.Wave;

/** What a {@link LaneFunction} may need besides its operands. */
final class Lane {
    final Wave wave;

    /** Arithmetic in the result's format. */
    final FloatUnit unit;

    /** Arithmetic in the sources' format. */
    final FloatUnit sourceUnit;

    int index;

    Lane(Wave wave, FloatFormat result, FloatFormat source) {
        this.wave = wave;
        this.unit = wave.mode.unit(result);
        this.sourceUnit = wave.mode.unit(source);
    }

    Lane(Wave wave, OpcodeName mnemonic) {
        this(wave, mnemonic.result().format(), mnemonic.source().format());
    }
}
