package wavesmith.compiler.ir;

/** The registers that hold a value. */
public enum Bank {
    /** Not decided yet, or there is no value. */
    NONE,
    /** SGPRs. A bool here is a lane mask. */
    SCALAR,
    VECTOR,
    ACCUMULATOR,
    /** VGPRs that are written in every lane, active or not, and so can share no register with other vector values. */
    WHOLE_WAVE,
    /** The scalar condition code. Such a value is used only by the nodes that directly follow it. */
    SCC
}
