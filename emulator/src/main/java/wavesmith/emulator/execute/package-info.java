/** Gives each instruction its meaning, by turning it into an operation on a wave. */
@NullMarked
package wavesmith.emulator.execute;

import org.jspecify.annotations.NullMarked;
