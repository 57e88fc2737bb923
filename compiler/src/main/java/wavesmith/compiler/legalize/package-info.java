/** Replaces LLVM's operations and types with sized operations on dwords and with machine instructions. */
@NullMarked
package wavesmith.compiler.legalize;

import org.jspecify.annotations.NullMarked;
