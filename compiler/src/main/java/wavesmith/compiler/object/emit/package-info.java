/** Turns an allocated function into physical instructions, with its prologue, calls and inline assembly. */
@NullMarked
package wavesmith.compiler.object.emit;

import org.jspecify.annotations.NullMarked;
