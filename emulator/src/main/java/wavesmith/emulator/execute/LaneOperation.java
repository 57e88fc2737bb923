package wavesmith.emulator.execute;

import wavesmith.emulator.state.Wave;

/** A vector instruction, or half of one, that computes one value in each lane. */
record LaneOperation(LaneInputs inputs, LaneFunction function, LaneDestination destination) implements Operation {
    @Override
    public void execute(Wave wave) {
        destination.write(wave, wave.staging[3], compute(wave, wave.staging[3]));
    }

    /** Returns an operation in which both this one and another read their sources before either writes. */
    Operation alongside(LaneOperation other) {
        return wave -> {
            long lanes = compute(wave, wave.staging[4]);
            other.execute(wave);
            destination.write(wave, wave.staging[4], lanes);
        };
    }

    /** Returns an operation that also writes a lane mask, such as the carry. */
    Operation withFlag(LaneFunction flag, int maskOperand) {
        return wave -> {
            long lanes = compute(wave, wave.staging[3]);
            destination.write(wave, wave.staging[3], lanes);
            wave.setScalar(maskOperand, inputs.test(wave, flag, lanes));
        };
    }

    private long compute(Wave wave, long[] results) {
        long lanes = inputs.read(wave);
        inputs.apply(wave, function, lanes, results);
        return lanes;
    }
}
