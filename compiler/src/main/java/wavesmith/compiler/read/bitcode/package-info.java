/** Decodes LLVM bitcode. */
@NullMarked
package wavesmith.compiler.read.bitcode;

import org.jspecify.annotations.NullMarked;
