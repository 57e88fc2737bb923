/** Turns an allocated function into physical instructions, with its prologue, calls and inline assembly. */
@NullMarked
package wavesmith.compiler.emit;

import org.jspecify.annotations.NullMarked;
