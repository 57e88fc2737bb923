/** Everything after register allocation: peepholes, short encodings, dual issue, waits, hazard cures, hints, bytes. */
@NullMarked
package wavesmith.compiler.machine.finish;

import org.jspecify.annotations.NullMarked;
