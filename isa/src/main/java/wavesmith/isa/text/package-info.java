/** Assembly text in LLVM's syntax: printing and parsing instructions, and assembling and disassembling whole files. */
@NullMarked
package wavesmith.isa.text;

import org.jspecify.annotations.NullMarked;
