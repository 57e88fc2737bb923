package wavesmith.isa;

/** A property that some targets have. Whether an instruction exists is asked with {@link Target#has(Opcode)}. */
public enum Feature {
    /** Waves may have 32 lanes. */
    WAVE32,
    /** Waves never have 64 lanes. */
    WAVE32_ONLY(Kind.LIMIT),
    /** A workgroup may span the two compute units of a workgroup processor. */
    WORKGROUP_PROCESSOR,
    /** There are accumulator registers and MFMA instructions. */
    AGPRS,
    /** VGPRs and AGPRs share one file, and memory and matrix instructions take either. */
    UNIFIED_REGISTER_FILE,
    /** VGPR and AGPR tuples start at even numbers. */
    ALIGNED_VGPRS(Kind.LIMIT),
    /** The three work-item ids arrive in v0, ten bits each. */
    PACKED_WORK_ITEM_IDS,
    /** The hardware sets up the scratch base, and the stack is reached with scratch instructions. */
    ARCHITECTED_FLAT_SCRATCH,
    /** Workgroup ids arrive in trap temporaries. */
    ARCHITECTED_SGPRS,
    /** s_getpc_b64 fills the top 16 bits with zeros, although an address is sign-extended from 48 bits. */
    GETPC_ZERO_EXTENDS(Kind.LIMIT),
    /** Leading kernel arguments can arrive in user SGPRs. */
    KERNARG_PRELOAD,
    /** The processor may replay memory instructions after a page fault. A target with xnack- lacks this. */
    XNACK(Kind.LIMIT),
    /** SRAM may be protected with ECC, and then d16 loads overwrite the other half. A target with sramecc- lacks this. */
    SRAM_ECC,
    /** The null register exists. */
    NULL_REGISTER,
    /** 64-bit VALU encodings take a literal. */
    VOP3_LITERAL,
    /** Sub-dword addressing. */
    SDWA,
    /** A VALU instruction can take its first source from another lane. */
    DPP,
    /** DPP with a free choice among eight lanes. */
    DPP8,
    /** DPP on 64-bit VALU encodings. */
    VOP3_DPP,
    /** With DPP on a 64-bit encoding, source 1 may be an SGPR or an inline constant. */
    DPP_SCALAR_SOURCE1,
    /** The DPP controls that cross rows: wave shifts, wave rotates and row broadcasts. */
    DPP_WAVE_SHIFTS,
    /** The DPP controls row_share and row_xmask. */
    DPP_ROW_SHARE,
    /** The DPP control row_newbcast, which also works on 64-bit operands. */
    DPP_ROW_NEW_BROADCAST,
    /** A 16-bit operand names half a VGPR, and a 16-bit result leaves the other half alone. */
    TRUE16,
    /** Two VALU instructions can issue as one (in wave32 only). */
    VOPD,
    /** A pair may have three words, and then three sources in each half, negations and more opcodes. */
    VOPD3,
    /** The one-word ALU encodings take a literal of 64 bits. */
    WIDE_LITERALS,
    /** A flat access can have a scalar base and a vector offset, as a global one can. */
    FLAT_SCALAR_BASE,
    /** The offset in a VGPR beside a scalar base is signed. */
    SIGNED_VECTOR_OFFSETS(Kind.LIMIT),
    /** Every atomic works on any memory, also across PCIe. */
    ATOMICS_REACH_HOST,
    /** Firmware never leaves it to the kernel to load its preloaded arguments. */
    ALWAYS_PRELOADS,
    /** A cache's write-back may overtake earlier accesses, and later loads its invalidation. */
    UNORDERED_CACHE_CONTROL(Kind.LIMIT),
    /** s_getreg does not wait for the instructions before it. */
    HASTY_STATUS_READS(Kind.LIMIT),
    /** Matrix products of every kind take 16 cycles or more. */
    SLOW_MATRIX_UNIT(Kind.LIMIT),
    /** A memory access can scale the offset in its register by its size, and can be marked as non-volatile. */
    SCALED_OFFSETS,
    /** The flat address of scratch memory holds the wave's base and the lane, so that any lane can use it. */
    GLOBAL_SCRATCH_ADDRESSES,
    /** A buffer resource has a base of 57 bits and a size of 45, which always counts bytes. */
    WIDE_BUFFER_RESOURCES,
    /** Workgroups may form clusters, and then the ids that a wave starts with are those of its cluster. */
    CLUSTERS,
    /** A matrix product can say that the next one has the same factors. */
    MATRIX_REUSE,
    /** The sources of a memory access must stay until its address is translated, which xcnt counts. */
    TRANSLATION_COUNTER(Kind.LIMIT),
    /** An inline real number in a bfloat operand has 32 bits, so that the bfloat is its high half. */
    WIDE_BFLOAT_CONSTANTS(Kind.LIMIT),
    /** Both elements of a packed 32-bit source in SGPRs come from the first register. */
    PACKED_SCALARS_REPEAT(Kind.LIMIT),
    /** Other VALU instructions overtake a matrix product or a transcendental one, with no check of their registers. */
    COEXECUTION_HAZARDS(Kind.LIMIT),
    /** A write of the mode register disturbs the VALU instructions before it, and the choice of VGPR banks. */
    MODE_WRITE_HAZARD(Kind.LIMIT),
    /** A read of the flat base of scratch memory may see a recent write of s102 or s103 instead. */
    SCRATCH_BASE_HAZARD(Kind.LIMIT),
    /** A wave's first vector memory instruction must not be part of a clause. */
    FIRST_CLAUSE_BUG(Kind.LIMIT),
    /** Dependencies between ALU instructions are announced with s_delay_alu. */
    DELAY_ALU,
    /** Stores and atomics without a result count on vscnt rather than vmcnt. */
    STORE_COUNTER,
    /** Each kind of memory access has its own counter and wait instruction. */
    SPLIT_WAIT_COUNTERS,
    /** The cache bits are sc0, sc1 and nt. */
    SCOPE_CACHE_BITS,
    /** v_cmpx writes a lane mask as well as EXEC. */
    CMPX_WRITES_MASK,
    /** Image instructions exist. */
    IMAGES,
    /** The address registers of an image instruction need not be consecutive. */
    IMAGE_NSA,
    /** A scratch instruction may have neither a vector nor a scalar address. */
    SCRATCH_OFFSET_ONLY,
    /** A scratch instruction may have both a vector and a scalar address. */
    SCRATCH_VECTOR_AND_SCALAR,
    /** The base of scratch memory and the XNACK mask lie in the SGPRs below VCC. */
    FLAT_SCRATCH_IN_SGPRS,
    /** FLAT_SCRATCH holds a lane's size and the wave's offset in units of 256 bytes, not an address. */
    FLAT_SCRATCH_AS_OFFSET,
    /** A buffer instruction can add a vector address of 64 bits to its base, and then has no range check. */
    BUFFER_ADDRESS64,
    /** A scalar load has one word, whose offset counts dwords. A longer offset, if the target has any, is a literal. */
    SHORT_SCALAR_LOADS,
    /** A scalar access has its offset in a register or in the instruction, but not in both. */
    ONE_SCALAR_OFFSET(Kind.LIMIT),
    /** SDWA reads only VGPRs, compares only into VCC, and has no output multiplier. */
    BASIC_SDWA(Kind.LIMIT),
    /** 1/(2 pi) is no inline constant, and no real number is one in a 16-bit operand. */
    FEWER_INLINE_CONSTANTS(Kind.LIMIT),
    /** Integer instructions cannot saturate. */
    NO_INTEGER_CLAMP(Kind.LIMIT),
    /** No register tells the apertures, and the trap handler cannot find the queue: the code reads them from memory. */
    QUEUE_FACTS_IN_MEMORY(Kind.LIMIT),
    /** LDS accesses are out of range from the address in M0 on. */
    LDS_LIMIT_IN_M0(Kind.LIMIT),
    /** The range of an LDS access is checked before its offset is added, so its register must not be negative. */
    LDS_BASE_CHECK(Kind.LIMIT),
    /** Accesses to LDS and scratch must be aligned, and the latter have at most a dword. */
    ALIGNED_SEGMENTS(Kind.LIMIT),
    /** Accesses to global memory must be aligned to their size, or to a dword. */
    ALIGNED_GLOBAL_MEMORY(Kind.LIMIT),
    /** Sine and cosine take at most 256 turns. */
    NARROW_ANGLES(Kind.LIMIT),
    /** A minimum or maximum does not flush denormals, whatever the mode. */
    EXTREMA_KEEP_DENORMALS(Kind.LIMIT),
    /** A fused multiply-add in single precision takes longer than a product and a sum. */
    SLOW_FMA(Kind.LIMIT),
    /** Each 16-bit channel of a texel has a register of its own. */
    UNPACKED_SHORT_TEXELS,
    /** A VALU instruction takes four cycles for a wave, on a SIMD of 16 lanes. */
    FOUR_CYCLE_ISSUE,
    /** The 16-bit instructions that gfx8 had too write zeros to the high half of their result. */
    ZEROES_HIGH_HALF,
    /** A flat access counts out of order with other accesses. */
    UNORDERED_FLAT_COUNTS(Kind.LIMIT),
    /** An image instruction names the image's dimension, and so the number of its addresses. */
    IMAGE_DIMENSION_FIELD,
    /** One number gives both the layout and the type of a texel, and an image's width starts in the word of that number. */
    UNIFIED_FORMATS,
    /** A buffer resource chooses how its range is checked. */
    CHOSEN_RANGE_CHECK,
    /** Vector memory instructions have three words, with a scalar offset only in a register and each image address apart. */
    LONG_MEMORY_ENCODINGS,
    /** The cache bits are a scope and a temporal hint. */
    TEMPORAL_HINTS,
    /** A plain store at system scope may overtake earlier accesses. */
    SYSTEM_STORES_OVERTAKE(Kind.LIMIT),
    /** The dlc bit takes a load past the cache of its shader array. Atomics, which never stop there, lack it. */
    DLC_SKIPS_SHARED_CACHE,
    /** The dlc bit keeps an access out of the last cache before memory. */
    DLC_SKIPS_LAST_CACHE,
    /** A clause holds accesses of one kind only, and does not mix images with other memory. */
    CLAUSES_OF_ONE_KIND(Kind.LIMIT),
    /** A permute through LDS stays within each half of a wave of 64. */
    PERMUTES_WITHIN_HALVES(Kind.LIMIT),
    /** The halves of a wave of 64 can share VGPRs. */
    SHARED_VGPRS,
    /** The mode register has the bits for IEEE arithmetic and for clamping NaN. */
    IEEE_MODE_BITS,
    /** Every 16 lanes hold a copy of a WMMA's factors, and each result has a dword of its own. */
    REPLICATED_WMMA,
    /** The second of two paired moves reads through the third port. */
    DUAL_MOVE_ON_THIRD_PORT,
    /** The register operand of a wait must be null. */
    WAITS_WITHOUT_REGISTER(Kind.LIMIT),
    /** LLVM 22's tools read .l and .h on most instructions only if they are told to. */
    TOOLS_HIDE_HALVES(Kind.LIMIT),
    /** The hardware does not wait for many results, so the code must leave wait states before their uses. */
    MANUAL_WAIT_STATES(Kind.LIMIT),
    /** An instruction may overwrite a register, or LDS and memory may swap turns, before an earlier one has read its operands. */
    OVERWRITE_HAZARDS(Kind.LIMIT),
    /** A branch over exactly 63 words goes astray. */
    BRANCH_DISTANCE_BUG(Kind.LIMIT),
    /** A flat access that goes to global memory ignores its offset. */
    FLAT_OFFSET_BUG(Kind.LIMIT),
    /** Unless in CU mode, an access to several dwords of LDS must be aligned to its size. */
    WIDE_LDS_ALIGNMENT_BUG(Kind.LIMIT),
    /** An image instruction with separate addresses must not stand in a clause. */
    IMAGE_CLAUSE_BUG(Kind.LIMIT),
    /** A store reads its data after it has issued, and counts on expcnt until then. */
    STORES_COUNT_AS_EXPORTS(Kind.LIMIT),
    /** A scalar load misses a recent write of its operands by the VALU, or of its resource by any unit. */
    SCALAR_LOAD_HAZARDS(Kind.LIMIT),
    /** A scalar load that returns may corrupt vccz. */
    SCALAR_LOAD_VCCZ_BUG(Kind.LIMIT),
    /** Initial SGPRs arrive wrong unless the kernel asks for exactly {@link Target#FIXED_SGPRS}, so a SIMD holds 8 waves. */
    SGPR_INIT_BUG(Kind.LIMIT),
    /** frexp is wrong for infinities and NaNs, and v_fract_f64 may give one. */
    FRACTION_BUG(Kind.LIMIT),
    /** The lane mask of v_div_scale_f64 is unusable. */
    DIV_SCALE_MASK_BUG(Kind.LIMIT),
    /** An image store of 16-bit texels counts as reading a register for each channel. */
    SHORT_STORE_BUG(Kind.LIMIT),
    /** A write of half of VCC leaves vccz stale. */
    STALE_VCCZ_BUG(Kind.LIMIT),
    /** An atomic sees a denormal mode that is set after it. */
    ATOMIC_DENORMAL_MODE_BUG(Kind.LIMIT),
    /** A long image instruction must not directly follow a scalar write of EXEC. */
    IMAGE_AFTER_EXEC_BUG(Kind.LIMIT),
    /** A wave of 64 may miss a recent write of a lane mask, or of VGPRs across a change of EXEC. */
    WAVE64_FORWARDING_HAZARDS(Kind.LIMIT),
    /** A scratch access with a vector and a scalar address loses the carry out of their low two bits. */
    SCRATCH_CARRY_BUG(Kind.LIMIT),
    /** An SGPR that the VALU has read needs a wait between its next write and read. */
    SGPR_READ_HAZARD(Kind.LIMIT),
    /** s_getreg must not directly follow s_setprio or s_sethalt. */
    WAVE_STATE_READ_HAZARD(Kind.LIMIT),
    /** Transcendental, partial and scalar results of VALU instructions need wait states before the next one reads them. */
    FORWARDING_HAZARDS(Kind.LIMIT),
    /** Products of narrow elements deliver their results one wait state later than on gfx942. */
    LATE_MATRIX_RESULTS(Kind.LIMIT),
    /** A 64-bit shift misreads an amount that lies in the last VGPR of the wave. */
    SHIFT64_LAST_VGPR_BUG(Kind.LIMIT),
    /** A VALU instruction that reads a transcendental result too soon gets the old value. */
    TRANS_USE_HAZARD(Kind.LIMIT),
    /** The 8-bit floats are the Open Compute Project's, not CDNA 3's. */
    OCP_BYTE_FLOATS,
    /** A wave may enter s_barrier with memory operations pending. */
    BARRIER_LEAVES_COUNTERS,
    /** A wave32 kernel must declare 16 user and system SGPRs, or the system SGPRs arrive wrong. */
    USER_SGPR_INIT16_BUG(Kind.LIMIT),
    /** s_trap 2 does nothing in a wave that runs privileged. */
    PRIVILEGED_TRAP_BUG(Kind.LIMIT),
    /** The result of v_mad_u64_u32 and v_mad_i64_i32 must not overlap their sources. */
    MAD64_OVERLAP_BUG(Kind.LIMIT),
    /** If the halves of a pair read VGPRs of one parity in one position, one of them may miss a recent result. */
    DUAL_SOURCE_PARITY_BUG(Kind.LIMIT),
    /** A pair that reads the result of a cross-lane instruction too soon gets the old value. */
    DUAL_CROSS_LANE_HAZARD(Kind.LIMIT),
    /** The second half of a pair may see what the first has written. */
    DUAL_HALVES_IN_TURN(Kind.LIMIT),
    /** v_cvt_f32_fp8 and v_cvt_f32_bf8 are unreliable without SDWA. */
    BYTE_FLOAT_CONVERSION_BUG(Kind.LIMIT),
    /** v_pk_fma_f32 sometimes drops the product of its low half if op_sel takes a factor from a high one. */
    PACKED_FMA_SELECT_BUG(Kind.LIMIT),
    /** DPP moves the second source of a shift, not the first. */
    DPP_SHIFT_BUG(Kind.LIMIT),
    /** A gather of 16-bit texels counts as writing four registers, although it fills two. */
    SHORT_GATHER_BUG(Kind.LIMIT),
    /** A sample that needs no filtering takes the path of loads, and may overtake other samples. */
    POINT_SAMPLE_SHORTCUT(Kind.LIMIT),
    /** A wide buffer store reads its data late even if its offset is in an SGPR. */
    LATE_STORE_DATA_BUG(Kind.LIMIT);

    /** What becomes of a feature in a family of which only some members have it. */
    enum Kind {
        /** Code may make use of it, so the family lacks it. */
        ABILITY,
        /** Code must allow for it, so the family has it. */
        LIMIT
    }

    final Kind kind;

    Feature() {
        this(Kind.ABILITY);
    }

    Feature(Kind kind) {
        this.kind = kind;
    }
}
