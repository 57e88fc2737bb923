/** Removes, moves and merges loads and stores. */
@NullMarked
package wavesmith.compiler.opt.memory;

import org.jspecify.annotations.NullMarked;
