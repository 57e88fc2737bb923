/** Lowers the constraints of inline assembly. */
@NullMarked
package wavesmith.compiler.legalize.assembly;

import org.jspecify.annotations.NullMarked;
