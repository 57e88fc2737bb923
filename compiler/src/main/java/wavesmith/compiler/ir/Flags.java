package wavesmith.compiler.ir;

/** The bits of {@link Node#flags()}: what a node promises, and how it may be moved. */
public final class Flags {
    // Promises. A node that stands for two keeps those that both made.

    public static final int NO_UNSIGNED_WRAP = 1;
    public static final int NO_SIGNED_WRAP = 1 << 1;
    public static final int EXACT = 1 << 2;
    /** The arguments of an or have no set bit in common. */
    public static final int DISJOINT = 1 << 3;
    /** The argument of an extension or conversion is not negative. */
    public static final int NON_NEGATIVE = 1 << 4;
    /** A pointer addition stays inside its object. */
    public static final int IN_BOUNDS = 1 << 5;

    public static final int NO_NANS = 1 << 6;
    public static final int NO_INFINITIES = 1 << 7;
    public static final int NO_SIGNED_ZEROS = 1 << 8;
    public static final int ALLOW_RECIPROCAL = 1 << 9;
    public static final int CONTRACT = 1 << 10;
    public static final int APPROXIMATE = 1 << 11;
    public static final int REASSOCIATE = 1 << 12;
    public static final int FAST_MATH = (REASSOCIATE << 1) - NO_NANS;

    /** The result may be wrong by one unit in the last place. A looser bound sets the tighter ones' bits too. */
    public static final int ULP_1 = 1 << 13;

    public static final int ULP_2 = 1 << 14;
    public static final int ULP_2_5 = 1 << 15;

    public static final int PROMISES = (1 << 16) - 1;

    // Effects. A node with none of these depends on its arguments alone.

    /** Reads memory: that of its {@link Access}, or any if it has none. */
    public static final int READS = 1 << 16;

    /** Writes memory: that of its {@link Access}, or any if it has none. */
    public static final int WRITES = 1 << 17;

    /** Is never removed or merged, and keeps its block and its order among other pinned nodes. */
    public static final int PINNED = 1 << 18;

    /** Depends on which lanes are active, so it stays in its block. */
    public static final int CONVERGENT = 1 << 19;

    public static final int EFFECTS = READS | WRITES | PINNED | CONVERGENT;

    /** The lanes may hold different values. Given with a lane-dependent instruction, and spread by uniformity analysis. */
    public static final int DIVERGENT = 1 << 20;

    /** All lanes get the same result, whatever the arguments. */
    public static final int UNIFORM = 1 << 21;

    /** A load of one or two bytes extends the sign. */
    public static final int SIGN_EXTENDS = 1 << 22;

    /** An {@link Op#ADDRESS} gives the address of the symbol's entry in the global offset table. */
    public static final int THROUGH_GOT = 1 << 23;

    /** A wait that the memory model asks for, and that may be dropped where nothing is pending. */
    public static final int SOFT_WAIT = 1 << 24;

    /** On the branch back to a loop's start: the source asks for unrolling, by the immediate unless that is 0, or forbids it. */
    public static final int UNROLL = 1 << 25;

    public static final int NO_UNROLL = 1 << 26;

    /** A call that must reuse its caller's stack frame. */
    public static final int MUST_TAIL = 1 << 27;

    /** Runs with every lane switched on. */
    public static final int WHOLE_WAVE = 1 << 28;

    private Flags() {}
}
