/** Gives variables their places in LDS and on the stack, and pointers their address spaces. */
@NullMarked
package wavesmith.compiler.layout;

import org.jspecify.annotations.NullMarked;
