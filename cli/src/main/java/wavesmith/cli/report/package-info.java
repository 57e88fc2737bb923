/** Shows a report on a compile: as tables, as JSON, and as a page. */
@NullMarked
package wavesmith.cli.report;

import org.jspecify.annotations.NullMarked;
