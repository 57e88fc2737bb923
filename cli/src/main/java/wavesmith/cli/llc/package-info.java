/** The command line of LLVM's llc. */
@NullMarked
package wavesmith.cli.llc;

import org.jspecify.annotations.NullMarked;
