/** Reshapes control flow, and moves work along it. */
@NullMarked
package wavesmith.compiler.opt.flow;

import org.jspecify.annotations.NullMarked;
