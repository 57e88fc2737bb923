/** Proves an allocation right from the function before and after it. It shares no code with the allocator. */
@NullMarked
package wavesmith.compiler.machine.regalloc.check;

import org.jspecify.annotations.NullMarked;
