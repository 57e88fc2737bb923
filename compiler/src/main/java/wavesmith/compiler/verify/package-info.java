/** Checks that a pass left a function as its stage requires. */
@NullMarked
package wavesmith.compiler.verify;

import org.jspecify.annotations.NullMarked;
