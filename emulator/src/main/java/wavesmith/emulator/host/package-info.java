/** The services that a kernel asks of the host while it runs. */
@NullMarked
package wavesmith.emulator.host;

import org.jspecify.annotations.NullMarked;
