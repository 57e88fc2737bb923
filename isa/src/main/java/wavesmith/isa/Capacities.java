package wavesmith.isa;

/**
 * The counts and sizes that come with an {@link InstructionSet}.
 *
 * @param sgprs the ordinary SGPRs, from s0 up
 * @param sgprFile the SGPRs that the waves of one SIMD share; 0 where every wave has its own full set
 * @param vgprs the VGPRs that an instruction can name, and as many AGPRs where there are any
 * @param busSlots the different SGPRs and literals that most VALU instructions can read
 * @param scratchUnit the bytes in which a wave's scratch memory is counted
 * @param scratchBits the width of that count
 * @param scalarOffsetBits the bits, beside any sign, of a scalar load's immediate offset; likewise for the next two
 * @param imageAddresses the most separate address operands of an image instruction
 * @param lgkmBits the width of the counter of LDS and scalar memory accesses
 * @param codeLine the bytes in a line of the instruction cache
 */
record Capacities(
        int sgprs,
        int sgprFile,
        int vgprs,
        int busSlots,
        int scratchUnit,
        int scratchBits,
        int scalarOffsetBits,
        int flatOffsetBits,
        int bufferOffsetBits,
        int imageAddresses,
        int lgkmBits,
        int codeLine) {
    static final Capacities GCN1 = new Capacities(104, 512, 256, 1, 1024, 13, 10, 0, 12, 1, 4, 64);
    static final Capacities GCN2 = new Capacities(104, 512, 256, 1, 1024, 13, 30, 0, 12, 1, 4, 64);
    static final Capacities GCN3 = new Capacities(102, 800, 256, 1, 1024, 13, 20, 0, 12, 1, 4, 64);
    static final Capacities VEGA = new Capacities(102, 800, 256, 1, 1024, 13, 20, 12, 12, 1, 4, 64);
    static final Capacities RDNA1 = new Capacities(106, 0, 256, 2, 1024, 13, 20, 11, 12, 5, 6, 64);
    static final Capacities RDNA2 = new Capacities(106, 0, 256, 2, 1024, 13, 20, 11, 12, 13, 6, 64);
    static final Capacities RDNA3 = new Capacities(106, 0, 256, 2, 256, 15, 20, 12, 12, 5, 6, 128);
    static final Capacities RDNA4 = new Capacities(106, 0, 256, 2, 256, 18, 23, 23, 23, 5, 6, 128);
    static final Capacities CDNA5 = new Capacities(106, 0, 1024, 2, 256, 18, 23, 23, 23, 0, 6, 128);

    Capacities {
        if (vgprs > Target.MOST_VGPRS) {
            throw new IllegalArgumentException("tables by register have no room for " + vgprs + " VGPRs");
        }
    }
}
