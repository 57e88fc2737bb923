package wavesmith.emulator.number;

/** What one value of the MODE register means for arithmetic in each format. */
public final class FloatMode {
    public static final int DX10_CLAMP = 1 << 8;
    public static final int IEEE = 1 << 9;
    public static final int FP16_OVERFLOW = 1 << 23;

    /** Rounds to nearest and keeps denormals: for instructions that ignore the MODE register. */
    public static final FloatMode STANDARD = new FloatMode(0xf0 | IEEE | DX10_CLAMP);

    private final int bits;
    private final FloatUnit half;
    private final FloatUnit brain;
    private final FloatUnit single;
    private final FloatUnit wide;

    public FloatMode(int bits) {
        this.bits = bits;
        this.single = new FloatUnit(FloatFormat.F32, Rounding.ofModeField(bits), bits >> 4 & 3, bits);
        this.half = new FloatUnit(FloatFormat.F16, Rounding.ofModeField(bits >> 2), bits >> 6 & 3, bits);
        this.wide = new FloatUnit(FloatFormat.F64, Rounding.ofModeField(bits >> 2), bits >> 6 & 3, bits);
        this.brain = new FloatUnit(FloatFormat.BF16, Rounding.NEAREST_EVEN, 3, bits);
    }

    public int bits() {
        return bits;
    }

    public FloatUnit unit(FloatFormat format) {
        return switch (format) {
            case F16 -> half;
            case BF16 -> brain;
            case F32 -> single;
            case F64 -> wide;
        };
    }
}
