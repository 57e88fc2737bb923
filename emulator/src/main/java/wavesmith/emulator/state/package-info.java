/** What a running kernel can change: registers, LDS, scratch and global memory. */
@NullMarked
package wavesmith.emulator.state;

import org.jspecify.annotations.NullMarked;
