package wavesmith.compiler.machine.finish;

import wavesmith.isa.Operand;

/** A mutable set of SGPRs, the special ones and SCC included. Operands of other kinds are ignored. */
final class ScalarSet {
    static final int SCC = Operand.special(Operand.SCC);

    /** The null register holds nothing, which leaves its bit free. */
    private static final long SCC_BIT = 1L << (Operand.NULL - 64);

    private long low;
    private long high;

    ScalarSet copy() {
        ScalarSet copy = new ScalarSet();
        copy.setTo(this);
        return copy;
    }

    void setTo(ScalarSet other) {
        low = other.low;
        high = other.high;
    }

    boolean sameAs(ScalarSet other) {
        return low == other.low && high == other.high;
    }

    void clear() {
        low = 0;
        high = 0;
    }

    /** Adds EXEC, which nearly every instruction reads, in one step. */
    void addExec(int width) {
        high |= ((1L << width) - 1) << (Operand.EXEC_LO - 64);
    }

    /** Adds every register, but not SCC. */
    void addEveryRegister() {
        low = -1;
        high |= ~SCC_BIT;
    }

    void add(int operand) {
        low |= lowBits(operand);
        high |= highBits(operand);
    }

    void remove(int operand) {
        low &= ~lowBits(operand);
        high &= ~highBits(operand);
    }

    boolean isEmpty() {
        return (low | high) == 0;
    }

    void retain(int operand) {
        low &= lowBits(operand);
        high &= highBits(operand);
    }

    void retainAll(ScalarSet other) {
        low &= other.low;
        high &= other.high;
    }

    /** Returns whether anything was new. */
    boolean addAll(ScalarSet other) {
        boolean grows = !containsAll(other);
        low |= other.low;
        high |= other.high;
        return grows;
    }

    boolean containsAll(ScalarSet other) {
        return (other.low & ~low) == 0 && (other.high & ~high) == 0;
    }

    boolean containsAny(int operand) {
        return (low & lowBits(operand)) != 0 || (high & highBits(operand)) != 0;
    }

    boolean containsAll(int register) {
        return containsAny(register) && (lowBits(register) & ~low) == 0 && (highBits(register) & ~high) == 0;
    }

    boolean intersects(ScalarSet other) {
        return (low & other.low) != 0 || (high & other.high) != 0;
    }

    private static long lowBits(int operand) {
        int first = Operand.number(operand);
        return Operand.isSgpr(operand) && first < 64 ? ones(operand) << first : 0;
    }

    private static long highBits(int operand) {
        if (!Operand.isSgpr(operand)) {
            return operand == SCC ? SCC_BIT : 0;
        }
        int first = Operand.number(operand);
        if (first < 64) {
            return ones(operand) >>> (63 - first) >>> 1;
        }
        return first == Operand.NULL ? 0 : ones(operand) << (first - 64);
    }

    private static long ones(int operand) {
        return (1L << Operand.width(operand)) - 1;
    }
}
