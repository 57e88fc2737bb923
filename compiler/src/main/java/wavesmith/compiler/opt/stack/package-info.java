/** Turns stack slots into values. */
@NullMarked
package wavesmith.compiler.opt.stack;

import org.jspecify.annotations.NullMarked;
