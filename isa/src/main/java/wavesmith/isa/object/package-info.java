/** Code objects: ELF files, kernel descriptors and metadata, as bytes and as assembly text. */
@NullMarked
package wavesmith.isa.object;

import org.jspecify.annotations.NullMarked;
