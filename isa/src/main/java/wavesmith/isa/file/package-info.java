/** What all readers share: telling kinds of file apart, and the encodings that text is saved in. */
@NullMarked
package wavesmith.isa.file;

import org.jspecify.annotations.NullMarked;
