package wavesmith.compiler.report;

import wavesmith.compiler.ir.Bank;

/** The banks of registers, by the names that users know. */
public enum RegisterKind {
    VGPR,
    AGPR,
    SGPR;

    static RegisterKind of(Bank bank) {
        return bank == Bank.SCALAR ? SGPR : bank == Bank.ACCUMULATOR ? AGPR : VGPR;
    }

    Bank bank() {
        return this == SGPR ? Bank.SCALAR : this == VGPR ? Bank.VECTOR : Bank.ACCUMULATOR;
    }
}
