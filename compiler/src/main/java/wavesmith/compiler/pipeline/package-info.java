/** The order of the passes. */
@NullMarked
package wavesmith.compiler.pipeline;

import org.jspecify.annotations.NullMarked;
