/** The {@code wavesmith} command and its subcommands. */
@NullMarked
package wavesmith.cli;

import org.jspecify.annotations.NullMarked;
