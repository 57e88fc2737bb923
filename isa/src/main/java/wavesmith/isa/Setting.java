package wavesmith.isa;

/** A mode of the hardware that code may require to be on or off, and that a code object's header records in two bits. */
enum Setting {
    SRAM_ECC("sramecc", Feature.SRAM_ECC, 0xc00),
    XNACK("xnack", Feature.XNACK, 0x300);

    // The states; 0 is for a processor that does not have the mode.
    static final int ANY = 1;
    static final int OFF = 2;
    static final int ON = 3;

    final String spelling;
    final Feature feature;
    private final int mask;

    Setting(String spelling, Feature feature, int mask) {
        this.spelling = spelling;
        this.feature = feature;
        this.mask = mask;
    }

    int state(int flags) {
        return Integer.compress(flags, mask);
    }

    int withState(int flags, int state) {
        return (flags & ~mask) | Integer.expand(state, mask);
    }
}
