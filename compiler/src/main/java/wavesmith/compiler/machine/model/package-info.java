/** What instructions cost in time, for the passes that order them. */
@NullMarked
package wavesmith.compiler.machine.model;

import org.jspecify.annotations.NullMarked;
