package wavesmith.isa.object;

/** What a symbol names, in the order of ELF's {@code STT_*} numbers. */
public enum SymbolType {
    NONE,
    OBJECT,
    FUNCTION
}
