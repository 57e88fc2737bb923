package wavesmith.compiler.machine.model;

import wavesmith.isa.Feature;
import wavesmith.isa.Generation;
import wavesmith.isa.Target;

/**
 * The compiler's one table of timings, in cycles. They steer the order of instructions and the hints between them, and
 * no result depends on them.
 *
 * <p>The latencies of ALUs and of vector memory are those of LLVM's scheduling models, as {@code llvm-mca} prints them.
 * For GCN and CDNA it counts issue slots, of which a wave gets one in four cycles. Its 20 cycles for LDS and scalar
 * memory are those of an idle unit, so the table has round figures for a busy one. Rates are from AMD's manuals.
 */
public final class MachineModel {
    private static final int GCN = 0;
    private static final int CDNA = 1;
    private static final int RDNA2 = 2;
    private static final int RDNA3 = 3;

    /** For each {@link Pipe}, the issue cost and the latency on GCN, CDNA 2 and later, RDNA 2, and RDNA 3 and later. */
    private static final int[][][] TIMINGS = {
        {{4, 4}, {4, 4}, {1, 2}, {1, 2}}, // SALU
        {{4, 4}, {4, 4}, {1, 5}, {1, 5}}, // VALU
        {{16, 16}, {4, 4}, {4, 8}, {4, 8}}, // MULTIPLY
        {{16, 16}, {16, 16}, {1, 10}, {1, 10}}, // TRANS
        {{32, 32}, {4, 4}, {16, 22}, {32, 38}}, // DOUBLE
        {{4, 0}, {4, 0}, {1, 5}, {1, 5}}, // MATRIX
        {{4, 48}, {4, 48}, {1, 48}, {1, 48}}, // SCALAR_MEMORY
        {{4, 64}, {4, 64}, {1, 64}, {1, 64}}, // LDS
        {{4, 320}, {4, 320}, {1, 320}, {1, 320}}, // VECTOR_MEMORY
    };

    private static final int CYCLES_PER_PASS = 4;
    private static final int VECTOR_DRAIN = 16;
    private static final int LDS_DWORDS_PER_CYCLE = 32;

    private final int family;
    private final int waveSize;
    private final int[] issueCosts = new int[TIMINGS.length];
    private final int[] latencies = new int[TIMINGS.length];

    public MachineModel(Target target) {
        if (target.generation().atLeast(Generation.GFX10)) {
            family = target.generation().atLeast(Generation.GFX11) ? RDNA3 : RDNA2;
        } else {
            family = target.has(Feature.UNIFIED_REGISTER_FILE) ? CDNA : GCN;
        }
        waveSize = target.waveSize();
        for (int pipe = 0; pipe < TIMINGS.length; pipe++) {
            issueCosts[pipe] = TIMINGS[pipe][family][0];
            latencies[pipe] = TIMINGS[pipe][family][1];
        }
    }

    /** The cycles until the wave can issue again. */
    public int issue(Pipe pipe) {
        return issueCosts[pipe.ordinal()];
    }

    /** The cycles from issue to result. Those of a matrix product come on top of its {@link #matrixCycles}. */
    public int latency(Pipe pipe) {
        return latencies[pipe.ordinal()];
    }

    /** How long a memory instruction waits after a vector one, as instruction traces of RDNA 3 and 4 show. */
    public int vectorDrain() {
        return family >= RDNA2 ? VECTOR_DRAIN : 0;
    }

    /** How long a product keeps the matrix unit from starting the next. */
    public int matrixCycles(int passes) {
        return CYCLES_PER_PASS * passes;
    }

    /** How long LDS works on a wave's access of this many dwords a lane. */
    public int ldsCycles(int dwords) {
        return waveSize * dwords / LDS_DWORDS_PER_CYCLE;
    }

    /** The SIMDs that draw on the bandwidth of {@link #ldsCycles}. */
    public int simdsPerLds() {
        return family >= RDNA2 ? 2 : 4;
    }

    /** Whether products run beside vector instructions. On RDNA they take the same ALUs, though the wave goes on issuing. */
    public boolean hasMatrixCores() {
        return family < RDNA2;
    }
}
