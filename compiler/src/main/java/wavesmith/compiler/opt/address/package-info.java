/** Brings addresses into the shapes that memory instructions take. */
@NullMarked
package wavesmith.compiler.opt.address;

import org.jspecify.annotations.NullMarked;
