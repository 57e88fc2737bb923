package wavesmith.emulator.timing;

import java.util.Arrays;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Registers;
import wavesmith.emulator.state.Touches;
import wavesmith.isa.Format;
import wavesmith.isa.Trait;

/**
 * Counts the cycles of an LDS access. It runs in phases, each of as many lanes as fill the banks once. A phase takes a
 * cycle for each different address in its busiest bank.
 */
final class LdsBanks {
    private static final int LANES_PER_CYCLE = 32;
    private static final int MOST_PHASES = 16;

    private final Architecture architecture;
    private final int banks;
    private final int lanes;
    private final int[] phaseCycles = new int[MOST_PHASES];

    /** The different addresses in each bank of each phase, as lists that are linked through {@link #next}. */
    private final int[] first;

    private final int[] next;
    private final int[] addresses;

    LdsBanks(Architecture architecture, int lanes) {
        this.architecture = architecture;
        this.banks = architecture.get(Figure.LDS_BANKS);
        this.lanes = lanes;
        this.first = new int[MOST_PHASES * banks];
        this.next = new int[2 * lanes + 1];
        this.addresses = new int[2 * lanes + 1];
    }

    /** Returns the {@link Traffic} of an instruction that has touched these places in LDS. */
    int traffic(Step step, Touches.Addresses touched) {
        int dwords = Math.clamp(Math.ceilDiv(step.opcode.accessBytes(), Integer.BYTES), 1, 4);
        int widthShift = dwords > 2 ? 2 : dwords - 1;
        boolean isPair = step.opcode.has(Trait.TWO_OFFSETS);
        boolean broadcasts = !step.opcode.has(Trait.ATOMIC);
        boolean interleaves = dwords == 4 && !step.opcode.has(Trait.STORE) && !architecture.exposesLatency();
        int slots = banks >> widthShift;
        Arrays.fill(phaseCycles, 0);
        Arrays.fill(first, 0, MOST_PHASES * slots, 0);
        int used = 0;
        for (int i = 0, part = 0; i < touched.count(); i++) {
            int lane = touched.lane(i);
            part = i > 0 && touched.lane(i - 1) == lane ? part + 1 : 0;
            if (part == 0 || (isPair && part == dwords)) {
                int phase = (interleaves ? interleavedPhase(lane) : lane / slots) + (part == 0 ? 0 : MOST_PHASES / 2);
                int address = (int) touched.address(i) >>> (2 + widthShift);
                int bank = phase * slots + (address & slots - 1);
                int depth = 1;
                int entry = first[bank];
                for (; entry != 0 && !(broadcasts && addresses[entry] == address); entry = next[entry]) {
                    depth++;
                }
                if (entry == 0 && used + 1 < next.length) {
                    addresses[++used] = address;
                    next[used] = first[bank];
                    first[bank] = used;
                    phaseCycles[phase] = Math.max(phaseCycles[phase], depth);
                }
            }
        }
        return total(operandCycles(step));
    }

    private int total(int least) {
        int cycles = 0;
        int phases = 0;
        for (int inPhase : phaseCycles) {
            cycles += inPhase;
            phases += Math.min(inPhase, 1);
        }
        return Traffic.ofLds(Math.max(cycles, least)) | (cycles > Math.max(phases, least) ? Traffic.CONFLICTS : 0);
    }

    /** The address and the data travel to LDS one register at a time. */
    private int operandCycles(Step step) {
        int registers = 0;
        for (int register : step.reads) {
            registers += Registers.isVector(register) ? 1 : 0;
        }
        return (step.opcode.format() == Format.DS ? Math.max(registers, 1) : 1) * lanes / LANES_PER_CYCLE;
    }

    /** The groups of four lanes that a read of 16 bytes serves together, as kernel authors report them; assumed for CDNA 4. */
    private int interleavedPhase(int lane) {
        int quad = lane >> 2 & 7;
        return banks == 64
                ? (lane >> 5) * 2 + (Integer.bitCount(quad) & 1)
                : (lane >> 5) * 4 + ((quad ^ quad >> 2) & 3);
    }
}
