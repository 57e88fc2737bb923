/** The floating-point arithmetic of the hardware, on bit patterns, under every mode. */
@NullMarked
package wavesmith.emulator.number;

import org.jspecify.annotations.NullMarked;
