/** Measurements inside a JVM, through the public API. docs/reference/benchmarks.md tells how to run them. */
@NullMarked
package wavesmith.benchmarks;

import org.jspecify.annotations.NullMarked;
