package wavesmith.compiler.machine.finish;

import java.util.Arrays;
import wavesmith.isa.Instruction;

/**
 * The recent instructions that can still be the first half of a hazard. Each has an age, in whatever unit the hazard
 * counts, and facts that its user defines. Where paths meet, the window holds the instructions of them all.
 */
final class Window {
    private Instruction[] instructions;
    private long[] facts;
    private int[] ages;
    private int[] lifetimes;
    private int size;

    Window() {
        this(8);
    }

    private Window(int capacity) {
        instructions = new Instruction[capacity];
        facts = new long[capacity];
        ages = new int[capacity];
        lifetimes = new int[capacity];
    }

    int size() {
        return size;
    }

    Instruction instruction(int index) {
        return instructions[index];
    }

    long facts(int index) {
        return facts[index];
    }

    void setFacts(int index, long value) {
        facts[index] = value;
    }

    int age(int index) {
        return ages[index];
    }

    int lifetime(int index) {
        return lifetimes[index];
    }

    void clear() {
        size = 0;
    }

    /** Adds an instruction that leaves when its age reaches the lifetime. */
    void add(Instruction instruction, long instructionFacts, int lifetime) {
        if (size == instructions.length) {
            int capacity = 2 * size + 4;
            instructions = Arrays.copyOf(instructions, capacity);
            facts = Arrays.copyOf(facts, capacity);
            ages = Arrays.copyOf(ages, capacity);
            lifetimes = Arrays.copyOf(lifetimes, capacity);
        }
        instructions[size] = instruction;
        facts[size] = instructionFacts;
        ages[size] = 0;
        lifetimes[size++] = lifetime;
    }

    /** Makes an instruction leave at the next {@link #advance}. */
    void expire(int index) {
        lifetimes[index] = 0;
    }

    void advance(int time) {
        int kept = 0;
        for (int i = 0; i < size; i++) {
            int age = ages[i] + time;
            if (age < lifetimes[i]) {
                if (kept != i) {
                    instructions[kept] = instructions[i];
                    facts[kept] = facts[i];
                    lifetimes[kept] = lifetimes[i];
                }
                ages[kept++] = age;
            }
        }
        size = kept;
    }

    Window copy() {
        Window copy = new Window(size);
        copy.restore(this);
        return copy;
    }

    void restore(Window saved) {
        size = 0;
        for (int i = 0; i < saved.size; i++) {
            addFrom(saved, i);
        }
    }

    /** This window itself if it covers the other, or else a new one that covers both. */
    Window join(Window other) {
        Window joined = this;
        for (int i = 0; i < other.size; i++) {
            int index = joined.indexOf(other.instructions[i], other.facts[i]);
            if (index >= 0 && joined.ages[index] <= other.ages[i]) {
                continue;
            }
            joined = joined == this ? copy() : joined;
            if (index >= 0) {
                joined.ages[index] = other.ages[i];
            } else {
                joined.addFrom(other, i);
            }
        }
        return joined;
    }

    private void addFrom(Window other, int index) {
        add(other.instructions[index], other.facts[index], other.lifetimes[index]);
        ages[size - 1] = other.ages[index];
    }

    private int indexOf(Instruction instruction, long wantedFacts) {
        for (int i = 0; i < size; i++) {
            if (facts[i] == wantedFacts && areAlike(instructions[i], instruction)) {
                return i;
            }
        }
        return -1;
    }

    /** No hazard depends on a literal's value. Without this, a wide join would keep an entry for each of its edges. */
    private static boolean areAlike(Instruction first, Instruction second) {
        return first == second
                || (first.opcode == second.opcode
                        && first.encoding == second.encoding
                        && first.modifiers == second.modifiers
                        && first.offset == second.offset
                        && first.marks == second.marks
                        && first.partner == second.partner
                        && Arrays.equals(first.defs, second.defs)
                        && Arrays.equals(first.sources, second.sources));
    }
}
