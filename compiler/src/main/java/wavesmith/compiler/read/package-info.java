/** Reads and checks LLVM IR. */
@NullMarked
package wavesmith.compiler.read;

import org.jspecify.annotations.NullMarked;
