/** Which values are the same in all lanes, and what follows from that: the bank of each value. */
@NullMarked
package wavesmith.compiler.uniformity;

import org.jspecify.annotations.NullMarked;
