/** Runs kernels on a real GPU, through AMD's HIP runtime and the foreign function API. */
@NullMarked
package wavesmith.cli.hip;

import org.jspecify.annotations.NullMarked;
