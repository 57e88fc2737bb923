package wavesmith.isa;

import static wavesmith.isa.Feature.*;

import java.util.List;

/**
 * The facts about one processor.
 *
 * @param machine the value of EF_AMDGPU_MACH in a code object's header
 * @param vectorFile the vector registers of one SIMD, counted for waves of 64 lanes
 * @param granule the unit in which those registers are handed out
 * @param waves the most waves that one SIMD holds
 * @param ldsKilobytes the most LDS that one workgroup can have
 */
record Processor(
        String name,
        int machine,
        InstructionSet set,
        int vectorFile,
        int granule,
        int waves,
        int ldsKilobytes,
        long features) {
    private static final long GFX9 = bits(XNACK, SDWA, DPP_WAVE_SHIFTS, CMPX_WRITES_MASK);
    private static final long VEGA = GFX9 | bits(IMAGES);
    private static final long VEGA20 = VEGA | bits(SRAM_ECC);
    private static final long CDNA1 = VEGA20 | bits(AGPRS);
    private static final long CDNA2 = CDNA1
            | bits(BARRIER_LEAVES_COUNTERS)
            | bits(UNIFIED_REGISTER_FILE, ALIGNED_VGPRS, PACKED_WORK_ITEM_IDS, KERNARG_PRELOAD, DPP_ROW_NEW_BROADCAST);
    private static final long CDNA3 = (CDNA2 & ~bits(IMAGES))
            | bits(FORWARDING_HAZARDS)
            | bits(ARCHITECTED_FLAT_SCRATCH, SCOPE_CACHE_BITS, SCRATCH_OFFSET_ONLY, SCRATCH_VECTOR_AND_SCALAR);
    private static final long CDNA4 = CDNA3 | bits(LATE_MATRIX_RESULTS, OCP_BYTE_FLOATS);
    private static final long RDNA = bits(WAVE32, WORKGROUP_PROCESSOR, NULL_REGISTER, VOP3_LITERAL, DPP8, DPP_ROW_SHARE)
            | bits(BARRIER_LEAVES_COUNTERS, STORE_COUNTER, IMAGES, IMAGE_NSA, SCRATCH_OFFSET_ONLY);
    private static final long RDNA2 = RDNA | bits(SDWA);
    private static final long GFX11 = RDNA
            | bits(VOP3_DPP, TRUE16, VOPD, DELAY_ALU)
            | bits(PACKED_WORK_ITEM_IDS, ARCHITECTED_FLAT_SCRATCH, SCRATCH_VECTOR_AND_SCALAR);
    private static final long RDNA3 = GFX11 | bits(MAD64_OVERLAP_BUG, PRIVILEGED_TRAP_BUG, TRANS_USE_HAZARD);
    private static final long RDNA3_EARLY = RDNA3 | bits(USER_SGPR_INIT16_BUG);
    private static final long RDNA35 = GFX11 | bits(DPP_SCALAR_SOURCE1);
    private static final long RDNA4 =
            RDNA35 | bits(ARCHITECTED_SGPRS, GETPC_ZERO_EXTENDS, SPLIT_WAIT_COUNTERS, OCP_BYTE_FLOATS);

    static final List<Processor> ALL = List.of(
            new Processor("gfx900", 0x2c, InstructionSet.GFX900, 256, 4, 10, 64, VEGA),
            new Processor("gfx902", 0x2d, InstructionSet.GFX900, 256, 4, 10, 64, VEGA),
            new Processor("gfx904", 0x2e, InstructionSet.GFX904, 256, 4, 10, 64, VEGA),
            new Processor("gfx906", 0x2f, InstructionSet.GFX906, 256, 4, 10, 64, VEGA20),
            new Processor("gfx908", 0x30, InstructionSet.GFX908, 256, 4, 10, 64, CDNA1),
            new Processor("gfx909", 0x31, InstructionSet.GFX900, 256, 4, 10, 64, VEGA),
            new Processor("gfx90a", 0x3f, InstructionSet.GFX90A, 512, 8, 8, 64, CDNA2 | bits(SHIFT64_LAST_VGPR_BUG)),
            new Processor("gfx90c", 0x32, InstructionSet.GFX900, 256, 4, 10, 64, VEGA),
            new Processor("gfx942", 0x4c, InstructionSet.GFX942, 512, 8, 8, 64, CDNA3),
            new Processor("gfx950", 0x4f, InstructionSet.GFX950, 512, 8, 8, 160, CDNA4),
            new Processor("gfx1030", 0x36, InstructionSet.GFX1030, 512, 8, 16, 64, RDNA2),
            new Processor("gfx1031", 0x37, InstructionSet.GFX1030, 512, 8, 16, 64, RDNA2),
            new Processor("gfx1032", 0x38, InstructionSet.GFX1030, 512, 8, 16, 64, RDNA2),
            new Processor("gfx1033", 0x39, InstructionSet.GFX1030, 512, 8, 16, 64, RDNA2),
            new Processor("gfx1034", 0x3e, InstructionSet.GFX1030, 512, 8, 16, 64, RDNA2),
            new Processor("gfx1035", 0x3d, InstructionSet.GFX1030, 512, 8, 16, 64, RDNA2),
            new Processor("gfx1036", 0x45, InstructionSet.GFX1030, 512, 8, 16, 64, RDNA2),
            new Processor("gfx1100", 0x41, InstructionSet.GFX1100, 768, 12, 16, 64, RDNA3_EARLY),
            new Processor("gfx1101", 0x46, InstructionSet.GFX1100, 768, 12, 16, 64, RDNA3),
            new Processor("gfx1102", 0x47, InstructionSet.GFX1100, 512, 8, 16, 64, RDNA3_EARLY),
            new Processor("gfx1103", 0x44, InstructionSet.GFX1100, 512, 8, 16, 64, RDNA3),
            new Processor("gfx1150", 0x43, InstructionSet.GFX1150, 512, 8, 16, 64, RDNA35),
            new Processor("gfx1151", 0x4a, InstructionSet.GFX1150, 768, 12, 16, 64, RDNA35),
            new Processor("gfx1152", 0x55, InstructionSet.GFX1150, 512, 8, 16, 64, RDNA35),
            new Processor("gfx1153", 0x58, InstructionSet.GFX1150, 512, 8, 16, 64, RDNA35),
            new Processor("gfx1200", 0x48, InstructionSet.GFX1200, 768, 12, 16, 64, RDNA4),
            new Processor("gfx1201", 0x4e, InstructionSet.GFX1200, 768, 12, 16, 64, RDNA4),
            // Code for a generic target runs on a whole family, so it has the fewest registers and all the bugs of that
            // family.
            new Processor("gfx9-generic", 0x51, InstructionSet.GFX9X, 256, 4, 10, 64, VEGA),
            new Processor("gfx9-4-generic", 0x5f, InstructionSet.GFX94X, 512, 8, 8, 64, CDNA3),
            new Processor("gfx10-3-generic", 0x53, InstructionSet.GFX1030, 512, 8, 16, 64, RDNA2),
            new Processor("gfx11-generic", 0x54, InstructionSet.GFX1100, 512, 8, 16, 64, RDNA3_EARLY),
            new Processor("gfx12-generic", 0x59, InstructionSet.GFX1200, 768, 12, 16, 64, RDNA4));

    boolean isGeneric() {
        return name.endsWith("-generic");
    }

    boolean has(Feature feature) {
        return (features & feature.bit()) != 0;
    }

    private static long bits(Feature... features) {
        long bits = 0;
        for (Feature feature : features) {
            bits |= feature.bit();
        }
        return bits;
    }
}
