/** Instruction selection: sized operations become machine instructions. */
@NullMarked
package wavesmith.compiler.select;

import org.jspecify.annotations.NullMarked;
