/** Files, standard streams and error messages, as all commands use them. */
@NullMarked
package wavesmith.cli.io;

import org.jspecify.annotations.NullMarked;
