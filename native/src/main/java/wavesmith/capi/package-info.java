/** The Java side of {@code wavesmith.h}. Its C side is in {@code src/main/c/library}. */
@NullMarked
package wavesmith.capi;

import org.jspecify.annotations.NullMarked;
