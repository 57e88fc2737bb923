/** Stands in for clang++ and hipcc: runs the clang driver's plan, with Wavesmith in place of LLVM for the device. */
@NullMarked
package wavesmith.cli.cc;

import org.jspecify.annotations.NullMarked;
