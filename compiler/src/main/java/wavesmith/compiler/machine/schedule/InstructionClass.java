package wavesmith.compiler.machine.schedule;

import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Node;
import wavesmith.isa.Format;

/** The sets of instructions that the mask of one of the {@link Directives} can tell apart. */
enum InstructionClass {
    SALU(Directives.ALU | Directives.SALU),
    VALU(Directives.ALU | Directives.VALU),
    TRANS(Directives.ALU | Directives.TRANS),
    MATRIX(Directives.ALU | Directives.MATRIX),
    VECTOR_READ(Directives.VECTOR_MEMORY | Directives.VECTOR_READ),
    VECTOR_WRITE(Directives.VECTOR_MEMORY | Directives.VECTOR_WRITE),
    LDS_READ(Directives.LDS | Directives.LDS_READ),
    LDS_WRITE(Directives.LDS | Directives.LDS_WRITE),
    OTHER(0);

    static final List<InstructionClass> ALL = List.of(values());

    private final int bits;

    InstructionClass(int bits) {
        this.bits = bits;
    }

    boolean isIn(int mask) {
        return (mask & bits) != 0;
    }

    /** Null for a unit that gives no instruction. */
    static @Nullable InstructionClass of(DependenceGraph graph, int unit) {
        Node node = graph.node(unit);
        return switch (graph.kind(unit)) {
            case FREE -> null;
            case SALU -> SALU;
            case VALU -> VALU;
            case TRANS -> TRANS;
            case MATRIX -> MATRIX;
            case SCALAR_LOAD, FIXED -> OTHER;
            case LDS_LOAD -> LDS_READ;
            case VECTOR_LOAD -> VECTOR_READ;
            case STORE -> node.opcode().format() == Format.DS ? LDS_WRITE : VECTOR_WRITE;
        };
    }
}
