/** Runs AMD GPU code objects on Java arrays, and reports what hardware would get wrong in silence. */
@NullMarked
package wavesmith.emulator;

import org.jspecify.annotations.NullMarked;
