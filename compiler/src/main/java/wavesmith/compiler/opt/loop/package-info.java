/** Reshapes and unrolls loops, and tidies what they compute. */
@NullMarked
package wavesmith.compiler.opt.loop;

import org.jspecify.annotations.NullMarked;
