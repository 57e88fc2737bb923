package wavesmith.compiler.object.code;

/** A part of the address {@code symbol + addend}, which stands where an instruction has its 32-bit literal. */
public record SymbolReference(String symbol, Kind kind, long addend) {
    /** Which half of which address. The relative kinds count from the result of the last {@code s_getpc_b64}. */
    public enum Kind {
        ABS32_LO("abs32@lo"),
        ABS32_HI("abs32@hi"),
        REL32_LO("rel32@lo"),
        REL32_HI("rel32@hi"),
        GOTPCREL32_LO("gotpcrel32@lo"),
        GOTPCREL32_HI("gotpcrel32@hi");

        private final String suffix;

        Kind(String suffix) {
            this.suffix = suffix;
        }

        /** What follows {@code symbol@} in assembly text. */
        public String suffix() {
            return suffix;
        }

        public boolean isRelative() {
            return this != ABS32_LO && this != ABS32_HI;
        }
    }
}
