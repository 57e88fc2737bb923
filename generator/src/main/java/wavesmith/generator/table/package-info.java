/** Reads the instruction table and writes it out as Java. */
@NullMarked
package wavesmith.generator.table;

import org.jspecify.annotations.NullMarked;
