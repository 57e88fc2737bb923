/** Brings a program as it was read into the form that legalizing starts from. */
@NullMarked
package wavesmith.compiler.prepare;

import org.jspecify.annotations.NullMarked;
