/** Turns the control flow of lanes into that of a wave, which switches lanes on and off with EXEC. */
@NullMarked
package wavesmith.compiler.linearize;

import org.jspecify.annotations.NullMarked;
