/** Register allocation in SSA form: one algorithm, run once for each bank. {@code BankAllocation} lists its steps. */
@NullMarked
package wavesmith.compiler.machine.regalloc;

import org.jspecify.annotations.NullMarked;
