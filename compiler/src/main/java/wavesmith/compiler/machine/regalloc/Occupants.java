package wavesmith.compiler.machine.regalloc;

import java.util.Arrays;

/** Which value is in which register at one point. A live value that is in none is spilled, or is a constant. */
final class Occupants {
    private final int[] values;
    private final int[] registers;
    /** No register from here up has ever been filled. */
    private int top;
    /** No register below this is free. */
    private int filled;

    /** By value: the step at which it first left a register, or 0. */
    private final int[] departures;

    private int step;

    Occupants(int registerCount, int valueCount) {
        values = new int[registerCount];
        registers = new int[valueCount];
        departures = new int[valueCount];
        Arrays.fill(registers, RegisterFile.NONE);
    }

    void setStep(int step) {
        this.step = step;
    }

    /** The step in which a value first moved or lost its register; 0 if it never did. */
    int departure(int value) {
        return departures[value];
    }

    int top() {
        return top;
    }

    /** The lowest free register; the number of registers if there is none. */
    int lowestFree() {
        while (filled < values.length && !isFree(filled)) {
            filled++;
        }
        return filled;
    }

    int valueIn(int register) {
        return values[register];
    }

    boolean isFree(int register) {
        return values[register] == BankValues.NONE;
    }

    int registerOf(int value) {
        return registers[value];
    }

    boolean holds(int value) {
        return registers[value] != RegisterFile.NONE;
    }

    /** The register must be free, and the value in none. */
    void put(int register, int value) {
        values[register] = value;
        registers[value] = register;
        top = Math.max(top, register + 1);
    }

    void remove(int value) {
        if (holds(value)) {
            departures[value] = departures[value] == 0 ? step : departures[value];
            filled = Math.min(filled, registers[value]);
            values[registers[value]] = BankValues.NONE;
            registers[value] = RegisterFile.NONE;
        }
    }

    /** The values by register. */
    int[] snapshot() {
        return Arrays.copyOf(values, top);
    }

    void restore(int[] snapshot) {
        filled = 0;
        for (int register = 0; register < top; register++) {
            registers[values[register]] = RegisterFile.NONE;
            values[register] = BankValues.NONE;
        }
        for (int register = 0; register < snapshot.length; register++) {
            if (snapshot[register] != BankValues.NONE) {
                put(register, snapshot[register]);
            }
        }
    }
}
