/** Does for IR that no optimizer has seen what the later passes count on having been done. */
@NullMarked
package wavesmith.compiler.simplify;

import org.jspecify.annotations.NullMarked;
