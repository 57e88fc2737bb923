/** Everything after register allocation: peepholes, short encodings, dual issue, waits, hazard cures, hints, bytes. */
@NullMarked
package wavesmith.compiler.finish;

import org.jspecify.annotations.NullMarked;
