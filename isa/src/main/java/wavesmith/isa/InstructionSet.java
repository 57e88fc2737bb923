package wavesmith.isa;

/** A set of instructions that one or more processors have, named after the first of them. The order is that of the generated records. */
enum InstructionSet {
    GFX600(Generation.GFX6, Capacities.GCN1),
    GFX700(Generation.GFX6, Capacities.GCN2),
    GFX800(Generation.GFX8, Capacities.GCN3),
    /** With two 16-bit channels of a texel in a register. */
    GFX810(Generation.GFX8, Capacities.GCN3),
    GFX900(Generation.GFX9, Capacities.VEGA),
    /** What gfx900 to gfx90c, without CDNA, have in common. */
    GFX9X(Generation.GFX9, Capacities.VEGA),
    GFX904(Generation.GFX9, Capacities.VEGA),
    GFX906(Generation.GFX9, Capacities.VEGA),
    GFX908(Generation.GFX9, Capacities.VEGA),
    GFX90A(Generation.GFX9, Capacities.VEGA),
    GFX942(Generation.GFX9, Capacities.VEGA),
    /** What gfx942 and gfx950 have in common. */
    GFX94X(Generation.GFX9, Capacities.VEGA),
    GFX950(Generation.GFX9, Capacities.VEGA),
    GFX1010(Generation.GFX10, Capacities.RDNA1),
    /** With the dot products, as gfx1012. */
    GFX1011(Generation.GFX10, Capacities.RDNA1),
    /** With ray tracing. */
    GFX1013(Generation.GFX10, Capacities.RDNA1),
    GFX1030(Generation.GFX10, Capacities.RDNA2),
    GFX1100(Generation.GFX11, Capacities.RDNA3),
    GFX1150(Generation.GFX11, Capacities.RDNA3),
    /** With RDNA 4's matrix products, byte floats, minima and maxima. */
    GFX1170(Generation.GFX11, Capacities.RDNA3),
    GFX1200(Generation.GFX12, Capacities.RDNA4),
    GFX1250(Generation.GFX12, Capacities.CDNA5),
    /** With DPP on 64-bit arithmetic, and slower matrix products. */
    GFX1251(Generation.GFX12, Capacities.CDNA5);

    static final int COUNT = values().length;

    final Generation generation;

    @SuppressWarnings("ImmutableEnumChecker") // A record of numbers.
    final Capacities capacities;

    InstructionSet(Generation generation, Capacities capacities) {

        this.generation = generation;
        this.capacities = capacities;
    }
}
