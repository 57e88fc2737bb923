package wavesmith.isa;

/** A set of instructions that one or more processors have, named after the first of them. */
enum InstructionSet {
    GFX900(0, Generation.GFX9),
    GFX906(1, Generation.GFX9),
    GFX908(2, Generation.GFX9),
    GFX90A(3, Generation.GFX9),
    GFX942(4, Generation.GFX9),
    GFX950(5, Generation.GFX9),
    GFX1030(6, Generation.GFX10),
    GFX1100(7, Generation.GFX11),
    GFX1150(8, Generation.GFX11),
    GFX1200(9, Generation.GFX12);

    static final int COUNT = 10;

    /** This set's place in each opcode's generated record. */
    final int column;

    final Generation generation;

    InstructionSet(int column, Generation generation) {
        this.column = column;
        this.generation = generation;
    }
}
