/** Compiles LLVM IR to AMD GPU code objects. Start at {@link wavesmith.compiler.Compiler}. */
@NullMarked
package wavesmith.compiler;

import org.jspecify.annotations.NullMarked;
