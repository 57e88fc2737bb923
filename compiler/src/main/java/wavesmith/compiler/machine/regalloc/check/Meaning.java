package wavesmith.compiler.machine.regalloc.check;

import wavesmith.compiler.ir.Node;

/** What one dword stands for, whatever copies it has been through. */
sealed interface Meaning {
    /** A dword of the result of an instruction or a phi. */
    record Defined(Node node, int dword) implements Meaning {}

    record Constant(int bits) implements Meaning {}

    /** The contents of a register that the function named before it was allocated, such as EXEC. */
    record Reserved(int register, int dword) implements Meaning {}

    /** Anything will do. */
    record Undefined() implements Meaning {}
}
