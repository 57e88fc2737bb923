/** Does the work of the runtime and the command processor: loads code, and starts waves. */
@NullMarked
package wavesmith.emulator.dispatch;

import org.jspecify.annotations.NullMarked;
