package wavesmith.emulator.timing;

import java.util.Locale;

/** What a SIMD spends a cycle on: work, or what the wave that ends its idleness was waiting for. */
public enum Cause {
    VALU,
    MATRIX,
    /** Issuing any other instruction while the vector units are idle. */
    ISSUE,
    DEPENDENCES,
    MEMORY,
    SCRATCH,
    SCALAR_MEMORY,
    LDS,
    LDS_CONFLICTS,
    BARRIERS,
    BRANCHES,
    FETCH,
    LAUNCH;

    /** Returns the name that users see. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
