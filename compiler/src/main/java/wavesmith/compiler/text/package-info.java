/** The compiler's own IR as text, for people and for tests. */
@NullMarked
package wavesmith.compiler.text;

import org.jspecify.annotations.NullMarked;
