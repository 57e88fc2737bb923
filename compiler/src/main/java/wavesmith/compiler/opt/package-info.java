/** Makes sized code cheaper without changing what it does: rewrite rules, memory accesses and the placement of work. */
@NullMarked
package wavesmith.compiler.opt;

import org.jspecify.annotations.NullMarked;
