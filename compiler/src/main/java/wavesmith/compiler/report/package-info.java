/** Gathers what a compile did to each function, for {@code wavesmith explain}. It is exported to the command alone. */
@NullMarked
package wavesmith.compiler.report;

import org.jspecify.annotations.NullMarked;
