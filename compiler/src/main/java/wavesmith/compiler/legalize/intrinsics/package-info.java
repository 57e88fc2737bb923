/** Lowers intrinsics, a family to a class. */
@NullMarked
package wavesmith.compiler.legalize.intrinsics;

import org.jspecify.annotations.NullMarked;
