/** Orders the machine instructions of each block, before registers are assigned. */
@NullMarked
package wavesmith.compiler.machine.schedule;

import org.jspecify.annotations.NullMarked;
