/** Images, samplers and the formats of texels, as far as compute kernels use them. */
@NullMarked
package wavesmith.emulator.texture;

import org.jspecify.annotations.NullMarked;
