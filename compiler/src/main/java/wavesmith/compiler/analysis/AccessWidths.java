package wavesmith.compiler.analysis;

import wavesmith.compiler.ir.AddressSpace;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;

/** How many bytes one vector instruction may access, by address space and alignment. */
public final class AccessWidths {
    public static final int WIDEST = 16;
    private static final int DWORD = Integer.BYTES;

    private AccessWidths() {}

    public static int widest(Target target, int space, int alignment) {
        boolean isStrict = target.has(Feature.ALIGNED_SEGMENTS);
        boolean alignsWideLds = target.has(Feature.WIDE_LDS_ALIGNMENT_BUG) && !target.isCuMode();
        return switch (space) {
            case AddressSpace.LDS ->
                alignment >= DWORD ? WIDEST : isStrict ? alignment : alignsWideLds ? DWORD : WIDEST;
            case AddressSpace.PRIVATE -> isStrict ? Math.min(alignment, DWORD) : WIDEST;
            case AddressSpace.FLAT ->
                isStrict ? Math.min(alignment, DWORD) : alignsWideLds ? Math.clamp(alignment, DWORD, WIDEST) : WIDEST;
            default -> alignment < DWORD && target.has(Feature.ALIGNED_GLOBAL_MEMORY) ? alignment : WIDEST;
        };
    }
}
