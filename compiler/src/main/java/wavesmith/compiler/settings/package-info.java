/** Settles what each function is compiled for: its processor's features and its floating-point modes. */
@NullMarked
package wavesmith.compiler.settings;

import org.jspecify.annotations.NullMarked;
