/** Finds device code in the files that HIP builds make, and writes offload bundles. */
@NullMarked
package wavesmith.cli.offload;

import org.jspecify.annotations.NullMarked;
