/** The build step that turns the instruction table and the rewrite rules into Java sources. */
@NullMarked
package wavesmith.generator;

import org.jspecify.annotations.NullMarked;
