/** Measurements inside a JVM, through the public API. docs/benchmarks.md tells how to run them. */
@NullMarked
package wavesmith.benchmarks;

import org.jspecify.annotations.NullMarked;
