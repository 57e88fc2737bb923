/** A resident process that compiles for clients which start no JVM. */
@NullMarked
package wavesmith.cli.server;

import org.jspecify.annotations.NullMarked;
