/** Runs kernels on a real GPU, through AMD's HIP runtime. */
@NullMarked
package wavesmith.cli.hip;

import org.jspecify.annotations.NullMarked;
