/** Links a module with libraries of IR, such as AMD's device libraries, by copying in the definitions that it uses. */
@NullMarked
package wavesmith.compiler.library;

import org.jspecify.annotations.NullMarked;
