/** Instruction selection: sized operations become machine instructions. */
@NullMarked
package wavesmith.compiler.machine.select;

import org.jspecify.annotations.NullMarked;
