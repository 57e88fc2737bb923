package wavesmith.emulator.execute;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.number.FloatFormat;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.Registers;
import wavesmith.emulator.state.Wave;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;
import wavesmith.isa.VgprBanks;
import wavesmith.isa.object.SourceLine;
import wavesmith.isa.text.Printer;

/** One decoded instruction, with its operation and the registers that it touches. It is immutable. */
public final class Step implements Supplier<String> {
    static final Operation UNKNOWN = Operation.failing("the emulator does not implement this instruction");

    private record Banked(int banks, Step step) {}

    /** The address in the code object. */
    public final long address;

    /** What the object's line table says of the address. */
    public final @Nullable SourceLine line;

    public final int size;
    public final Instruction instruction;
    public final Opcode opcode;
    public final Operation operation;

    /** The name without its prefix and its types: see {@link OpcodeName}. */
    public final String stem;

    /** Registers by their index in {@link Registers}. Of the implicit ones, EXEC is listed only where it is written. */
    public final int[] reads;

    public final int[] writes;
    public final boolean isVectorAlu;
    public final boolean isMemory;
    public final boolean isHint;
    public final boolean isDouble;
    public final boolean isQuarterRate;

    /** How many wait states this puts between its neighbours. */
    public final int waitStates;

    /** Whether M0 is added to its register numbers. */
    public final boolean isRelative;

    private final Target target;
    /** The last result of {@link #inBanks}. Threads may race to set it. */
    private @Nullable Banked banked;

    private final int[] registersNeeded = new int[Operand.AGPR + 1];

    Step(long address, @Nullable SourceLine line, int size, Instruction instruction, Target target) {
        this.address = address;
        this.line = line;
        this.size = size;
        this.instruction = instruction;
        this.opcode = instruction.opcode;
        this.target = target;
        OpcodeName mnemonic = OpcodeName.of(opcode);
        this.stem = mnemonic.stem();
        Operation known = operation(instruction, mnemonic, target);
        this.operation = known != null ? known : UNKNOWN;
        this.isHint = ProgramControl.isHint(instruction);
        this.waitStates = opcode.name().equals("s_nop") ? (instruction.offset & 15) + 1 : 1;
        this.isDouble = mnemonic.result().format() == FloatFormat.F64
                || mnemonic.source().format() == FloatFormat.F64;
        this.isQuarterRate = opcode.has(Trait.TRANS)
                || (mnemonic.source().bits() == 32
                        && (stem.startsWith("mul_lo")
                                || stem.equals("mul_hi")
                                || opcode.name().startsWith("v_mad_u64")
                                || stem.equals("mad_nc")
                                || opcode.name().startsWith("v_mad_i64")));
        this.isVectorAlu = opcode.format().isVectorAlu();
        this.isMemory = !isVectorAlu && !opcode.format().isScalarAlu();
        this.isRelative = stem.startsWith("movrel");
        this.reads = registers(readOperands());
        this.writes = registers(writtenOperands());
    }

    /** Returns one more than the highest ordinary register of an {@link Operand} kind that this names. */
    public int registersNeeded(int kind) {
        return registersNeeded[kind];
    }

    /** Returns what really executes in a wave: this instruction, with M0 added to the register numbers that it applies to. */
    public Step in(Wave wave) {
        return isRelative || (isVectorAlu && (wave.mode.bits() & Wave.GPR_INDEXING) != 0) ? indexed(wave) : this;
    }

    /** Returns this instruction with the registers that it means in a mode of {@link VgprBanks}. */
    public Step inBanks(int banks) {
        if (banks == 0) {
            return this;
        }
        Banked known = banked;
        if (known == null || known.banks != banks) {
            known = new Banked(banks, new Step(address, line, size, VgprBanks.resolve(instruction, banks), target));
            banked = known;
        }
        return known.step;
    }

    private Step indexed(Wave wave) {
        int m0 = wave.m0();
        Instruction shifted = instruction.copy();
        if (isRelative) {
            boolean split = stem.endsWith("2");
            shift(shifted.sources, 0, split ? m0 & 0x3ff : stem.equals("movreld") ? 0 : m0);
            shift(shifted.defs, 0, split ? m0 >> 16 & 0x3ff : stem.equals("movrels") ? 0 : m0);
        } else {
            for (int i = 0; i < 4; i++) {
                int[] operands = i < 3 ? shifted.sources : shifted.defs;
                if (Bits.isSet(m0, 12 + i) && i % 3 < operands.length && Registers.isVectorOperand(operands[i % 3])) {
                    shift(operands, i % 3, m0 & 0xff);
                }
            }
        }
        return new Step(address, line, size, shifted, target);
    }

    public boolean isCall() {
        return stem.equals("swappc") || stem.equals("call");
    }

    public String text() {
        return new Printer(target).print(instruction);
    }

    /** Names the instruction in a message about another. */
    @Override
    public String get() {
        return "'" + text() + "' at " + place(address, line);
    }

    /** Words an address, with its source line if it has one. */
    public static String place(long address, @Nullable SourceLine line) {
        return "0x" + Long.toHexString(address) + (line == null ? "" : " (" + line + ")");
    }

    private static @Nullable Operation operation(Instruction instruction, OpcodeName mnemonic, Target target) {
        return switch (instruction.opcode.format()) {
            case SOP1, SOP2, SOPK, SOPC, SOPP -> {
                Operation control = ProgramControl.of(instruction, mnemonic, target);
                yield control != null ? control : ScalarAlu.of(instruction, mnemonic);
            }
            case VOP1, VOP2, VOPC, VOP3, VOP3P -> VectorAlu.of(instruction, mnemonic, target);
            case SMEM -> ScalarMemory.of(instruction, mnemonic, target);
            case DS -> DataShare.of(instruction, mnemonic, target);
            case FLAT, GLOBAL, SCRATCH, MUBUF, MTBUF -> VectorMemory.of(instruction, mnemonic, target);
            case TENSOR -> new TensorCopy(instruction);
            case MIMG -> ImageAccess.of(instruction, mnemonic, target);
        };
    }

    private void shift(int[] operands, int index, int distance) {
        if (distance == 0) {
            return;
        }
        int operand = operands[index];
        int limit = Operand.isSgpr(operand) ? target.addressableSgprs() : target.addressableVgprs();
        if (distance < 0 || distance > limit - Operand.number(operand) - Operand.width(operand)) {
            throw new Fault("the index " + distance + " in m0 leads out of the register file");
        }
        operands[index] = Operand.part(operand, distance, Operand.width(operand));
    }

    private List<Integer> readOperands() {
        List<Integer> operands = new ArrayList<>();
        for (Instruction half = instruction; half != null; half = half.partner) {
            for (int i = 0; i < half.sources.length; i++) {
                // A 16-bit load names the register's old value, but merges into it only when it returns.
                if (!isMemory || opcode.has(Trait.STORE) || i != opcode.tiedSource()) {
                    operands.add(half.sources[i]);
                }
            }
        }
        operands.add(opcode.has(Trait.READS_VCC) ? target.vcc() : Operand.NONE);
        operands.add(opcode.has(Trait.READS_M0) ? Operand.sgpr(Operand.M0, 1) : Operand.NONE);
        return operands;
    }

    private List<Integer> writtenOperands() {
        List<Integer> operands = new ArrayList<>();
        for (Instruction half = instruction; half != null; half = half.partner) {
            for (int def : half.defs) {
                operands.add(def);
            }
        }
        operands.add(opcode.has(Trait.WRITES_EXEC) ? target.exec() : Operand.NONE);
        operands.add(opcode.has(Trait.WRITES_M0) ? Operand.sgpr(Operand.M0, 1) : Operand.NONE);
        return operands;
    }

    private int[] registers(List<Integer> operands) {
        int[] registers = {};
        for (int operand : operands) {
            int[] more = Registers.of(operand);
            registers = Arrays.copyOf(registers, registers.length + more.length);
            System.arraycopy(more, 0, registers, registers.length - more.length, more.length);
            int number = Operand.number(operand);
            if (more.length > 0 && (!Operand.isSgpr(operand) || number < target.addressableSgprs())) {
                registersNeeded[Operand.kind(operand)] =
                        Math.max(registersNeeded[Operand.kind(operand)], number + more.length);
            }
        }
        return registers;
    }
}
