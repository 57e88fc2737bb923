package wavesmith.isa;

/** A set of instructions that one or more processors have, named after the first of them. The order is that of the generated records. */
enum InstructionSet {
    GFX900(Generation.GFX9),
    /** What gfx900 to gfx90c, without CDNA, have in common. */
    GFX9X(Generation.GFX9),
    GFX904(Generation.GFX9),
    GFX906(Generation.GFX9),
    GFX908(Generation.GFX9),
    GFX90A(Generation.GFX9),
    GFX942(Generation.GFX9),
    /** What gfx942 and gfx950 have in common. */
    GFX94X(Generation.GFX9),
    GFX950(Generation.GFX9),
    GFX1030(Generation.GFX10),
    GFX1100(Generation.GFX11),
    GFX1150(Generation.GFX11),
    GFX1200(Generation.GFX12);

    static final int COUNT = values().length;

    final Generation generation;

    InstructionSet(Generation generation) {

        this.generation = generation;
    }
}
