/** Facts about a function that several passes need. */
@NullMarked
package wavesmith.compiler.analysis;

import org.jspecify.annotations.NullMarked;
