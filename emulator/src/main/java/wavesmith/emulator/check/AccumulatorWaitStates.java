package wavesmith.emulator.check;

import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Registers;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/** The wait states around the accumulator registers of CDNA 1, which only MFMA and two moves can reach. */
final class AccumulatorWaitStates implements MatrixRules {
    private final Target target;

    AccumulatorWaitStates(Target target) {
        this.target = target;
    }

    @Override
    public int beforeRead(Step writer, Step reader, int register) {
        if (register < Registers.FIRST_AGPR) {
            return isIssuedToUnit(reader) || (reader.isMemory && writer.stem.equals("accvgpr_read")) ? 2 : 0;
        } else if (!reader.opcode.has(Trait.MATRIX)) {
            return writer.opcode.has(Trait.MATRIX) ? writer.opcode.passes(target) + 2 : 3;
        } else if (MatrixRules.isFactor(reader, register)) {
            return writer.opcode.has(Trait.MATRIX) ? 4 : 3;
        }
        return !writer.opcode.has(Trait.MATRIX)
                ? 1
                : MatrixRules.accumulator(reader) == writer.instruction.defs[0] ? 0 : 2;
    }

    @Override
    public int beforeOverwrite(Step writer, Step next) {
        return writer.opcode.has(Trait.MATRIX) && !next.opcode.has(Trait.MATRIX) ? writer.opcode.passes(target) - 1 : 0;
    }

    @Override
    public boolean isIssuedToUnit(Step step) {
        return step.opcode.has(Trait.MATRIX) || step.stem.equals("accvgpr_write");
    }

    @Override
    public int beforeOverwritingAccumulator(Step reader, Step next) {
        return next.opcode.has(Trait.MATRIX) ? 0 : Math.max(0, reader.opcode.passes(target) - 3);
    }
}
