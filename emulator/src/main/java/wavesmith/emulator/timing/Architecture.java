package wavesmith.emulator.timing;

import wavesmith.isa.Feature;
import wavesmith.isa.Target;

/** The families that have a column in the table of {@link Figure}s, in its order. */
enum Architecture {
    GCN5,
    CDNA1,
    CDNA2,
    CDNA3,
    CDNA4,
    RDNA2,
    RDNA3,
    RDNA4,
    /** It has no column, but departs from RDNA 4 where its manual says so. */
    CDNA5;

    static Architecture of(Target target) {
        return switch (target.generation()) {
            case GFX6, GFX8 -> GCN5;
            case GFX9 -> {
                if (target.has(Feature.FORWARDING_HAZARDS)) {
                    yield target.has(Feature.OCP_BYTE_FLOATS) ? CDNA4 : CDNA3;
                }
                yield target.has(Feature.UNIFIED_REGISTER_FILE) ? CDNA2 : target.has(Feature.AGPRS) ? CDNA1 : GCN5;
            }
            case GFX10 -> RDNA2;
            case GFX11 -> RDNA3;
            case GFX12 -> target.has(Feature.COEXECUTION_HAZARDS) ? CDNA5 : RDNA4;
        };
    }

    int get(Figure figure) {
        if (this != CDNA5) {
            return figure.in(this);
        }
        return switch (figure) {
            case TRANSCENDENTAL_PASSES -> 2;
            case SIMDS_PER_CACHE -> 4;
            case LDS_BANKS, VECTOR_CACHE_KILOBYTES -> 64;
            default -> figure.in(RDNA4);
        };
    }

    /** GCN visits a wave every fourth cycle, which hides the latency of its ALUs. RDNA does not. */
    boolean exposesLatency() {
        return compareTo(RDNA2) >= 0;
    }

    /** Returns whether a VALU instruction issues before its operands are ready, unless s_delay_alu holds it back. */
    boolean stallsInPipeline() {
        return compareTo(RDNA3) >= 0;
    }

    /** Returns whether single-precision products, packed floats and dot products contend with the matrix unit. */
    boolean sharesMultipliers() {
        return this == CDNA3 || this == CDNA4;
    }
}
