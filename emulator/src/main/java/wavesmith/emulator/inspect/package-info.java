/** Applies the checks to every path through a code object, without running it. */
@NullMarked
package wavesmith.emulator.inspect;

import org.jspecify.annotations.NullMarked;
