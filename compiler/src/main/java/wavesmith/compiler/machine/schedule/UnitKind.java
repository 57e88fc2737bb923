package wavesmith.compiler.machine.schedule;

import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Format;
import wavesmith.isa.Opcode;
import wavesmith.isa.Trait;

/** What a unit of scheduling is, as far as its timing goes. */
enum UnitKind {
    /** Usually gives no instruction. */
    FREE(Run.SCALAR),
    SALU(Run.SCALAR),
    VALU(Run.VECTOR),
    TRANS(Run.VECTOR),
    MATRIX(Run.VECTOR),
    // The loads, from the quickest to the slowest.
    SCALAR_LOAD(Run.SCALAR),
    LDS_LOAD(Run.MEMORY),
    VECTOR_LOAD(Run.MEMORY),
    STORE(Run.MEMORY),
    /** A barrier, a wait, a call, or the start or end of a block. */
    FIXED(Run.SCALAR);

    final Run run;

    UnitKind(Run run) {
        this.run = run;
    }

    static UnitKind of(Node node) {
        if (node.is(Op.MACHINE)) {
            return of(node, node.opcode());
        }
        if (node.has(Flags.EFFECTS & ~Flags.CONVERGENT)) {
            return FIXED;
        }
        return node.is(Op.TUPLE) || node.is(Op.EXTRACT) ? FREE : node.bank() == Bank.SCALAR ? SALU : VALU;
    }

    private static UnitKind of(Node node, Opcode opcode) {
        Format format = opcode.format();
        if (format.isVectorAlu()) {
            return opcode.has(Trait.MATRIX) ? MATRIX : opcode.has(Trait.TRANS) ? TRANS : VALU;
        }
        if (format.isScalarAlu()) {
            return Directives.isDirective(node) ? FREE : node.has(Flags.PINNED) ? FIXED : SALU;
        }
        if (node.has(Flags.WRITES) && !copiesToLds(node)) {
            return opcode.has(Trait.STORE) ? STORE : FIXED;
        }
        return format == Format.SMEM ? SCALAR_LOAD : format == Format.DS ? LDS_LOAD : VECTOR_LOAD;
    }

    static boolean copiesToLds(Node node) {
        return node.detail() instanceof Access access && access.is(Access.COPIES_TO_LDS);
    }

    boolean isLoad() {
        return this == SCALAR_LOAD || this == LDS_LOAD || this == VECTOR_LOAD;
    }

    boolean isAlu() {
        return compareTo(MATRIX) <= 0;
    }

    boolean isVectorAlu() {
        return this == VALU || this == TRANS || this == MATRIX;
    }
}
