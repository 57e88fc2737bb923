package wavesmith.compiler.object.code;

/**
 * A 32-bit literal that the linker fills in.
 *
 * @param offset where the literal is, in bytes from the start of its function
 * @param addend as in ELF: a relative kind has the value {@code symbol + addend - address of the literal}
 */
public record Fixup(int offset, String symbol, SymbolReference.Kind kind, long addend) {}
