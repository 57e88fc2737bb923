/** Inlines calls, and drops the functions and variables that nothing needs. */
@NullMarked
package wavesmith.compiler.opt.inline;

import org.jspecify.annotations.NullMarked;
