/** Whole-wave mode: the code that runs in every lane of a wave, active or not. */
@NullMarked
package wavesmith.compiler.machine.wholewave;

import org.jspecify.annotations.NullMarked;
