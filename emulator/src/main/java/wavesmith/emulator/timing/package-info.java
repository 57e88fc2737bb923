/** The timing model: records what waves execute, and replays it on a full compute unit. */
@NullMarked
package wavesmith.emulator.timing;

import org.jspecify.annotations.NullMarked;
