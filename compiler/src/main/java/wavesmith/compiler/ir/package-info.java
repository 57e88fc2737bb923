/** The one representation that every pass works on, from LLVM's operations to machine instructions. */
@NullMarked
package wavesmith.compiler.ir;

import org.jspecify.annotations.NullMarked;
