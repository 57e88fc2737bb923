/** Joins finished functions, globals, descriptors and metadata into a code object, or into its assembly text. */
@NullMarked
package wavesmith.compiler.object.link;

import org.jspecify.annotations.NullMarked;
