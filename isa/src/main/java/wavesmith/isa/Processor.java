package wavesmith.isa;

import static wavesmith.isa.Feature.*;

import java.util.ArrayList;
import java.util.List;

/**
 * The facts about one processor.
 *
 * @param machine the value of EF_AMDGPU_MACH in a code object's header
 * @param vectorFile the vector registers of one SIMD, counted for waves of 64 lanes
 * @param granule the unit in which those registers are handed out
 * @param waves the most waves that one SIMD holds
 * @param ldsKilobytes the most LDS that one workgroup can have
 * @param members those that a generic processor stands for; empty for any other
 */
record Processor(
        String name,
        int machine,
        InstructionSet set,
        int vectorFile,
        int granule,
        int waves,
        int ldsKilobytes,
        FeatureSet features,
        List<Processor> members) {
    private static final FeatureSet EARLY_GCN = FeatureSet.of(
                    IMAGES, CMPX_WRITES_MASK, FOUR_CYCLE_ISSUE, IEEE_MODE_BITS)
            .with(MANUAL_WAIT_STATES, UNORDERED_FLAT_COUNTS, STALE_VCCZ_BUG, ONE_SCALAR_OFFSET, QUEUE_FACTS_IN_MEMORY)
            .with(LDS_LIMIT_IN_M0, ALIGNED_SEGMENTS, NARROW_ANGLES, EXTREMA_KEEP_DENORMALS, SLOW_FMA, ZEROES_HIGH_HALF);
    private static final FeatureSet BEFORE_GCN3 = EARLY_GCN
            .with(BUFFER_ADDRESS64, SHORT_SCALAR_LOADS, SCALAR_LOAD_VCCZ_BUG)
            .with(FEWER_INLINE_CONSTANTS, NO_INTEGER_CLAMP);
    private static final FeatureSet GCN1 = BEFORE_GCN3
            .with(LDS_BASE_CHECK, ALIGNED_GLOBAL_MEMORY, STORES_COUNT_AS_EXPORTS)
            .with(SCALAR_LOAD_HAZARDS, FRACTION_BUG, DIV_SCALE_MASK_BUG);
    private static final FeatureSet GCN2 = BEFORE_GCN3.with(FLAT_SCRATCH_IN_SGPRS, FLAT_SCRATCH_AS_OFFSET);
    private static final FeatureSet GCN3 = EARLY_GCN
            .with(FLAT_SCRATCH_IN_SGPRS, FLAT_SCRATCH_AS_OFFSET)
            .with(SDWA, BASIC_SDWA, DPP, DPP_WAVE_SHIFTS, DPP_SHIFT_BUG, UNPACKED_SHORT_TEXELS);
    private static final FeatureSet STONEY =
            GCN3.without(UNPACKED_SHORT_TEXELS).with(XNACK, SHORT_GATHER_BUG, SHORT_STORE_BUG);
    private static final FeatureSet GFX9 = FeatureSet.of(
                    XNACK, SDWA, DPP, DPP_WAVE_SHIFTS, CMPX_WRITES_MASK, DPP_SHIFT_BUG)
            .with(FLAT_SCRATCH_IN_SGPRS, FOUR_CYCLE_ISSUE, ZEROES_HIGH_HALF, IEEE_MODE_BITS)
            .with(MANUAL_WAIT_STATES, UNORDERED_FLAT_COUNTS, STALE_VCCZ_BUG);
    private static final FeatureSet VEGA = GFX9.with(IMAGES, SHORT_GATHER_BUG);
    private static final FeatureSet VEGA20 = VEGA.with(SRAM_ECC);
    private static final FeatureSet CDNA1 = VEGA20.with(AGPRS);
    private static final FeatureSet CDNA2 = CDNA1.without(SHORT_GATHER_BUG)
            .with(BARRIER_LEAVES_COUNTERS, SHIFT64_LAST_VGPR_BUG)
            .with(UNIFIED_REGISTER_FILE, ALIGNED_VGPRS, PACKED_WORK_ITEM_IDS, KERNARG_PRELOAD, DPP_ROW_NEW_BROADCAST);
    private static final FeatureSet CDNA3 = CDNA2.without(IMAGES)
            .with(FORWARDING_HAZARDS, LATE_STORE_DATA_BUG)
            .with(ARCHITECTED_FLAT_SCRATCH, SCOPE_CACHE_BITS, SCRATCH_OFFSET_ONLY, SCRATCH_VECTOR_AND_SCALAR);
    private static final FeatureSet CDNA4 = CDNA3.with(LATE_MATRIX_RESULTS, PACKED_FMA_SELECT_BUG, OCP_BYTE_FLOATS);
    private static final FeatureSet RDNA = FeatureSet.of(
                    WAVE32, WORKGROUP_PROCESSOR, NULL_REGISTER, VOP3_LITERAL, DPP, DPP8, DPP_ROW_SHARE)
            .with(BARRIER_LEAVES_COUNTERS, STORE_COUNTER, IMAGES, IMAGE_NSA, SCRATCH_OFFSET_ONLY)
            .with(IMAGE_DIMENSION_FIELD, UNIFIED_FORMATS, CHOSEN_RANGE_CHECK);
    private static final FeatureSet RDNA2 = RDNA.with(SDWA, DPP_SHIFT_BUG)
            .with(IEEE_MODE_BITS, SHARED_VGPRS, PERMUTES_WITHIN_HALVES, DLC_SKIPS_SHARED_CACHE)
            .with(ATOMIC_DENORMAL_MODE_BUG, IMAGE_AFTER_EXEC_BUG);
    private static final FeatureSet RDNA1 = RDNA2.without(SCRATCH_OFFSET_ONLY, IMAGE_AFTER_EXEC_BUG)
            .with(XNACK, OVERWRITE_HAZARDS, BRANCH_DISTANCE_BUG, FLAT_OFFSET_BUG)
            .with(WIDE_LDS_ALIGNMENT_BUG, IMAGE_CLAUSE_BUG);
    private static final FeatureSet SINCE_RDNA3 = RDNA.with(VOP3_DPP, TRUE16, VOPD, DELAY_ALU)
            .with(PACKED_WORK_ITEM_IDS, ARCHITECTED_FLAT_SCRATCH, SCRATCH_VECTOR_AND_SCALAR);
    private static final FeatureSet GFX11 = SINCE_RDNA3
            .with(DUAL_SOURCE_PARITY_BUG)
            .with(IEEE_MODE_BITS, SHARED_VGPRS, PERMUTES_WITHIN_HALVES, DLC_SKIPS_LAST_CACHE, REPLICATED_WMMA)
            .with(CLAUSES_OF_ONE_KIND, WAITS_WITHOUT_REGISTER, WAVE64_FORWARDING_HAZARDS, SCRATCH_CARRY_BUG);
    private static final FeatureSet RDNA3 = GFX11.with(MAD64_OVERLAP_BUG, PRIVILEGED_TRAP_BUG, TRANS_USE_HAZARD);
    private static final FeatureSet RDNA3_EARLY = RDNA3.with(USER_SGPR_INIT16_BUG);
    private static final FeatureSet RDNA35 = GFX11.with(DPP_SCALAR_SOURCE1, DUAL_CROSS_LANE_HAZARD);
    private static final FeatureSet RDNA35_EARLY = RDNA35.with(POINT_SAMPLE_SHORTCUT);
    private static final FeatureSet RDNA4M = RDNA35.without(IEEE_MODE_BITS, REPLICATED_WMMA, DUAL_SOURCE_PARITY_BUG)
            .with(OCP_BYTE_FLOATS, DUAL_MOVE_ON_THIRD_PORT);
    private static final FeatureSet RDNA4 = SINCE_RDNA3
            .with(DPP_SCALAR_SOURCE1, DUAL_HALVES_IN_TURN)
            .with(ARCHITECTED_SGPRS, GETPC_ZERO_EXTENDS, SPLIT_WAIT_COUNTERS, OCP_BYTE_FLOATS)
            .with(LONG_MEMORY_ENCODINGS, TEMPORAL_HINTS, DUAL_MOVE_ON_THIRD_PORT, TOOLS_HIDE_HALVES)
            .with(SYSTEM_STORES_OVERTAKE, SGPR_READ_HAZARD, WAVE_STATE_READ_HAZARD);

    private static final FeatureSet CDNA5 = RDNA4.without(WORKGROUP_PROCESSOR, IMAGES, IMAGE_NSA, CHOSEN_RANGE_CHECK)
            .without(GETPC_ZERO_EXTENDS, SYSTEM_STORES_OVERTAKE, SGPR_READ_HAZARD)
            .with(WAVE32_ONLY, ALIGNED_VGPRS, KERNARG_PRELOAD, XNACK, SRAM_ECC, VOPD3, WIDE_LITERALS, MATRIX_REUSE)
            .with(FLAT_SCALAR_BASE, SCALED_OFFSETS, GLOBAL_SCRATCH_ADDRESSES, WIDE_BUFFER_RESOURCES, CLUSTERS)
            .with(ATOMICS_REACH_HOST)
            .with(SIGNED_VECTOR_OFFSETS, ALWAYS_PRELOADS, UNORDERED_CACHE_CONTROL, HASTY_STATUS_READS)
            .with(TRANSLATION_COUNTER, WIDE_BFLOAT_CONSTANTS, PACKED_SCALARS_REPEAT)
            .with(COEXECUTION_HAZARDS, MODE_WRITE_HAZARD, SCRATCH_BASE_HAZARD, FIRST_CLAUSE_BUG);

    private static final List<Processor> CHIPS = List.of(
            new Processor("gfx600", 0x20, InstructionSet.GFX600, 256, 4, 10, 32, GCN1.without(SLOW_FMA)),
            new Processor("gfx601", 0x21, InstructionSet.GFX600, 256, 4, 10, 32, GCN1),
            new Processor("gfx602", 0x3a, InstructionSet.GFX600, 256, 4, 10, 32, GCN1),
            new Processor("gfx700", 0x22, InstructionSet.GFX700, 256, 4, 10, 64, GCN2),
            new Processor("gfx701", 0x23, InstructionSet.GFX700, 256, 4, 10, 64, GCN2.without(SLOW_FMA)),
            new Processor("gfx702", 0x24, InstructionSet.GFX700, 256, 4, 10, 64, GCN2.without(SLOW_FMA)),
            new Processor("gfx703", 0x25, InstructionSet.GFX700, 256, 4, 10, 64, GCN2),
            new Processor("gfx704", 0x26, InstructionSet.GFX700, 256, 4, 10, 64, GCN2),
            new Processor("gfx705", 0x3b, InstructionSet.GFX700, 256, 4, 10, 64, GCN2),
            new Processor(
                    "gfx801",
                    0x28,
                    InstructionSet.GFX800,
                    256,
                    4,
                    10,
                    64,
                    GCN3.without(SLOW_FMA).with(XNACK)),
            new Processor("gfx802", 0x29, InstructionSet.GFX800, 256, 4, 8, 64, GCN3.with(SGPR_INIT_BUG)),
            new Processor("gfx803", 0x2a, InstructionSet.GFX800, 256, 4, 10, 64, GCN3),
            new Processor("gfx805", 0x3c, InstructionSet.GFX800, 256, 4, 8, 64, GCN3.with(SGPR_INIT_BUG)),
            new Processor("gfx810", 0x2b, InstructionSet.GFX810, 256, 4, 10, 64, STONEY),
            new Processor("gfx900", 0x2c, InstructionSet.GFX900, 256, 4, 10, 64, VEGA),
            new Processor("gfx902", 0x2d, InstructionSet.GFX900, 256, 4, 10, 64, VEGA),
            new Processor("gfx904", 0x2e, InstructionSet.GFX904, 256, 4, 10, 64, VEGA),
            new Processor("gfx906", 0x2f, InstructionSet.GFX906, 256, 4, 10, 64, VEGA20),
            new Processor("gfx908", 0x30, InstructionSet.GFX908, 256, 4, 10, 64, CDNA1),
            new Processor("gfx909", 0x31, InstructionSet.GFX900, 256, 4, 10, 64, VEGA),
            new Processor("gfx90a", 0x3f, InstructionSet.GFX90A, 512, 8, 8, 64, CDNA2),
            new Processor("gfx90c", 0x32, InstructionSet.GFX900, 256, 4, 10, 64, VEGA),
            new Processor("gfx942", 0x4c, InstructionSet.GFX942, 512, 8, 8, 64, CDNA3.with(BYTE_FLOAT_CONVERSION_BUG)),
            new Processor("gfx950", 0x4f, InstructionSet.GFX950, 512, 8, 8, 160, CDNA4),
            new Processor("gfx1010", 0x33, InstructionSet.GFX1010, 512, 4, 20, 64, RDNA1),
            new Processor("gfx1011", 0x34, InstructionSet.GFX1011, 512, 4, 20, 64, RDNA1),
            new Processor("gfx1012", 0x35, InstructionSet.GFX1011, 512, 4, 20, 64, RDNA1),
            new Processor("gfx1013", 0x42, InstructionSet.GFX1013, 512, 4, 20, 64, RDNA1),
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
            new Processor("gfx1150", 0x43, InstructionSet.GFX1150, 512, 8, 16, 64, RDNA35_EARLY),
            new Processor("gfx1151", 0x4a, InstructionSet.GFX1150, 768, 12, 16, 64, RDNA35_EARLY),
            new Processor("gfx1152", 0x55, InstructionSet.GFX1150, 512, 8, 16, 64, RDNA35_EARLY),
            new Processor("gfx1153", 0x58, InstructionSet.GFX1150, 512, 8, 16, 64, RDNA35),
            new Processor("gfx1170", 0x5d, InstructionSet.GFX1170, 512, 8, 16, 64, RDNA4M),
            new Processor("gfx1171", 0x5e, InstructionSet.GFX1170, 512, 8, 16, 64, RDNA4M),
            new Processor("gfx1172", 0x5c, InstructionSet.GFX1170, 512, 8, 16, 64, RDNA4M),
            new Processor("gfx1200", 0x48, InstructionSet.GFX1200, 768, 12, 16, 64, RDNA4),
            new Processor("gfx1201", 0x4e, InstructionSet.GFX1200, 768, 12, 16, 64, RDNA4),
            new Processor("gfx1250", 0x49, InstructionSet.GFX1250, 512, 8, 16, 320, CDNA5),
            new Processor("gfx1251", 0x5a, InstructionSet.GFX1251, 512, 8, 16, 320, CDNA5.with(SLOW_MATRIX_UNIT)));

    private static final List<Processor> FAMILIES = List.of(
            family("gfx9-generic", 0x51, InstructionSet.GFX9X, "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c"),
            family("gfx9-4-generic", 0x5f, InstructionSet.GFX94X, "gfx942 gfx950"),
            family("gfx10-1-generic", 0x52, InstructionSet.GFX1010, "gfx1010 gfx1011 gfx1012 gfx1013"),
            family(
                    "gfx10-3-generic",
                    0x53,
                    InstructionSet.GFX1030,
                    "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036"),
            family(
                    "gfx11-generic",
                    0x54,
                    InstructionSet.GFX1100,
                    "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153"),
            family("gfx11-7-generic", 0x62, InstructionSet.GFX1170, "gfx1170 gfx1171 gfx1172"),
            family("gfx12-generic", 0x59, InstructionSet.GFX1200, "gfx1200 gfx1201"));

    static final List<Processor> ALL = chipsAndFamilies();

    /** The code names by which LLVM also knows the first processors. */
    static String numbered(String name) {
        return switch (name) {
            case "tahiti" -> "gfx600";
            case "pitcairn", "verde" -> "gfx601";
            case "hainan", "oland" -> "gfx602";
            case "kaveri" -> "gfx700";
            case "hawaii" -> "gfx701";
            case "kabini", "mullins" -> "gfx703";
            case "bonaire" -> "gfx704";
            case "carrizo" -> "gfx801";
            case "iceland", "tonga" -> "gfx802";
            case "fiji", "polaris10", "polaris11" -> "gfx803";
            case "tongapro" -> "gfx805";
            case "stoney" -> "gfx810";
            default -> name;
        };
    }

    private Processor(
            String name,
            int machine,
            InstructionSet set,
            int vectorFile,
            int granule,
            int waves,
            int ldsKilobytes,
            FeatureSet features) {
        this(name, machine, set, vectorFile, granule, waves, ldsKilobytes, features, List.of());
    }

    /** Code for a family runs on each member, so it has the least room, the common abilities and the limits of all. */
    private static Processor family(String name, int machine, InstructionSet set, String memberNames) {
        List<Processor> members = new ArrayList<>();
        List<String> names = List.of(memberNames.split(" ", -1));
        FeatureSet common = FeatureSet.of(Feature.values());
        FeatureSet any = FeatureSet.NONE;
        for (Processor chip : CHIPS) {
            if (names.contains(chip.name)) {
                members.add(chip);
                common = common.within(chip.features);
                any = any.with(chip.features);
            }
        }
        Processor smallest = members.getFirst();
        int waves = smallest.waves;
        int ldsKilobytes = smallest.ldsKilobytes;
        for (Processor member : members) {
            smallest = member.vectorFile < smallest.vectorFile ? member : smallest;
            waves = Math.min(waves, member.waves);
            ldsKilobytes = Math.min(ldsKilobytes, member.ldsKilobytes);
        }
        FeatureSet features = common.with(any.within(limits()));
        return new Processor(
                name,
                machine,
                set,
                smallest.vectorFile,
                smallest.granule,
                waves,
                ldsKilobytes,
                features,
                List.copyOf(members));
    }

    private static FeatureSet limits() {
        FeatureSet limits = FeatureSet.NONE;
        for (Feature feature : Feature.values()) {
            limits = feature.kind == Feature.Kind.LIMIT ? limits.with(feature) : limits;
        }
        return limits;
    }

    private static List<Processor> chipsAndFamilies() {
        List<Processor> all = new ArrayList<>(CHIPS);
        all.addAll(FAMILIES);
        return List.copyOf(all);
    }

    boolean isGeneric() {
        return !members.isEmpty();
    }

    boolean has(Feature feature) {
        return features.has(feature);
    }
}
