/** Follows a wave's instructions, and fails where hardware would go wrong without a word. */
@NullMarked
package wavesmith.emulator.check;

import org.jspecify.annotations.NullMarked;
