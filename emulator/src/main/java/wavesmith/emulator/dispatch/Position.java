package wavesmith.emulator.dispatch;

/** A workgroup's place in the order of a grid: its own number, and that of its first wave. */
record Position(long workgroup, long firstWave) {}
