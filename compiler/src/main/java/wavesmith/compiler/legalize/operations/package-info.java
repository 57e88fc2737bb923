/** Splits and widens types, and expands the operations on them. */
@NullMarked
package wavesmith.compiler.legalize.operations;

import org.jspecify.annotations.NullMarked;
