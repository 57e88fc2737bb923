/** Turns the control flow of lanes into that of a wave, which switches lanes on and off with EXEC. */
@NullMarked
package wavesmith.compiler.machine.linearize;

import org.jspecify.annotations.NullMarked;
