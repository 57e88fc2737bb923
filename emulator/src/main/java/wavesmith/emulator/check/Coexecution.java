package wavesmith.emulator.check;

import java.util.ArrayDeque;
import java.util.Arrays;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.Registers;
import wavesmith.isa.Feature;
import wavesmith.isa.Opcode;
import wavesmith.isa.OperandRules;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/**
 * The hazards of gfx125x between a matrix product or a transcendental instruction and the VALU instructions that run beside it.
 * The CDNA 5 manual has them in "Requirements for WMMA data hazards" and "Specific Dependency Cases".
 */
final class Coexecution {
    /** No rule spans more VALU instructions. */
    static final int LONGEST = 17;

    private record Running(Step step, long time) {}

    private final Errata errata;
    private final ArrayDeque<Running> running = new ArrayDeque<>();

    Coexecution(Errata errata) {
        this.errata = errata;
    }

    /** Takes a VALU instruction, and the number of those before it. */
    void check(Step step, long now) {
        // With banks of VGPRs, the decoder cannot see this.
        if (OperandRules.overwritesSourceEarly(step.instruction)) {
            throw new Fault("hazard: the result overlaps a source");
        }
        running.removeIf(earlier -> now - earlier.time > LONGEST);
        for (Running earlier : running) {
            int between = (int) (now - earlier.time - 1);
            if (earlier.step.opcode.has(Trait.MATRIX)) {
                checkProduct(earlier.step, step, between);
            } else if (between == 0 && !step.opcode.has(Trait.TRANS)) {
                checkTranscendental(earlier.step, step);
            }
        }
        if (step.opcode.has(Trait.TRANS) || isDeep(step)) {
            running.add(new Running(step, now));
        }
    }

    private void checkTranscendental(Step earlier, Step step) {
        boolean overwrites = meet(earlier.reads, step.writes);
        if (meet(earlier.writes, step.reads) || (overwrites && step.instruction.partner == null)) {
            throw new Fault("hazard: needs a VALU instruction after the transcendental " + earlier.get());
        } else if (overwrites) {
            errata.report(Erratum.PAIR_AFTER_TRANS, step, earlier.get());
        }
    }

    private static boolean isDeep(Step step) {
        return step.opcode.has(Trait.MATRIX) && !step.stem.endsWith("x4");
    }

    private void checkProduct(Step product, Step step, int between) {
        int extra = isDeep(step) ? 1 : 0;
        boolean isKnown = isDeep(step)
                ? meet(product.writes, factors(step))
                : meet(product.writes, step.reads)
                        || meet(product.writes, step.writes)
                        || meet(factors(product), step.writes);
        boolean overwritesOther = !isDeep(step) && meet(product.reads, step.writes);
        if (isKnown && step.instruction.partner == null && between < slots(product) + extra) {
            throw new Fault("hazard: needs %d VALU instructions after %s, but has %d"
                    .formatted(slots(product) + extra, product.get(), between));
        }
        Target target = errata.target();
        int needed = extra
                + (target.has(Feature.SLOW_MATRIX_UNIT)
                        ? 2 * product.opcode.passes(target, product.instruction.modifiers)
                        : slots(product));
        if ((isKnown || overwritesOther) && between < needed) {
            errata.report(Erratum.BESIDE_PRODUCT, step, product.get(), needed, between);
        }
    }

    /** Returns how many VALU instructions run beside a product on the first gfx1250. */
    private static int slots(Step product) {
        long modifiers = product.instruction.modifiers;
        boolean isSlow = product.opcode.name().endsWith("iu8")
                || (product.opcode.has(Trait.CHOSEN_FORMATS)
                        && (Opcode.chosenBits(modifiers, 0) == 8 || Opcode.chosenBits(modifiers, 1) == 8));
        return (isSlow ? 8 : 4) / (product.stem.startsWith("swmmac") ? 2 : 1);
    }

    /** Returns the registers of A and B, and of a sparse product's index. */
    private static int[] factors(Step product) {
        return Arrays.stream(product.instruction.sources, 0, product.opcode.accumulatorSource())
                .flatMap(source -> Arrays.stream(Registers.of(source)))
                .toArray();
    }

    private static boolean meet(int[] some, int[] others) {
        for (int register : some) {
            for (int other : others) {
                if (register == other) {
                    return true;
                }
            }
        }
        return false;
    }
}
