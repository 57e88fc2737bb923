/** The instruction set: targets, opcodes and operands, and their translation to and from bytes and assembly text. */
@NullMarked
package wavesmith.isa;

import org.jspecify.annotations.NullMarked;
