package wavesmith.compiler.ir;

/** The operation of an {@link Op#ATOMIC}. The element type of a floating-point one is part of its name. */
public enum AtomicOp {
    XCHG,
    ADD,
    SUB,
    AND,
    NAND,
    OR,
    XOR,
    MAX,
    MIN,
    UMAX,
    UMIN,
    UINC_WRAP,
    UDEC_WRAP,
    USUB_COND,
    USUB_SAT,
    /** Once legalized: f32 or f64, by the size of the access. So are {@link #FMAX} and {@link #FMIN}. */
    FADD,
    FSUB,
    FMAX,
    FMIN,
    FMAXIMUM,
    FMINIMUM,
    FMAXIMUMNUM,
    FMINIMUMNUM,
    // Only after legalizing.
    FADD_2X16,
    FADD_2XBF16,
    CMPSWAP;

    private static final AtomicOp[] ALL = values();

    public static AtomicOp of(Node atomic) {
        return ALL[(int) atomic.immediate()];
    }

    /** The immediate of a node that does this. */
    @SuppressWarnings("EnumOrdinal") // The number never leaves this process.
    public int code() {
        return ordinal();
    }
}
