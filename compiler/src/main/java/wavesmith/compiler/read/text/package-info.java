/** Parses LLVM IR as text. */
@NullMarked
package wavesmith.compiler.read.text;

import org.jspecify.annotations.NullMarked;
