/** Launch files: what to run, on which data, and what must come out. */
@NullMarked
package wavesmith.cli.launch;

import org.jspecify.annotations.NullMarked;
