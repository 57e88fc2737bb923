/** Containers for code whose registers are assigned: before it is finished, and as bytes ready to link. */
@NullMarked
package wavesmith.compiler.object.code;

import org.jspecify.annotations.NullMarked;
