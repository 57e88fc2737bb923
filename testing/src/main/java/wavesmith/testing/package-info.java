/** What the tests of several modules share. */
@NullMarked
package wavesmith.testing;

import org.jspecify.annotations.NullMarked;
