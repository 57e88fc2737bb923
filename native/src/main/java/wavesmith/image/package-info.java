/** What the command needs to run as a native image. */
@NullMarked
package wavesmith.image;

import org.jspecify.annotations.NullMarked;
