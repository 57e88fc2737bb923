/** Pairs separate operations into packed ones. */
@NullMarked
package wavesmith.compiler.machine.pair;

import org.jspecify.annotations.NullMarked;
