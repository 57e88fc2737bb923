package wavesmith.compiler.analysis;

import static wavesmith.isa.Opcodes.*;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.ir.AssemblyTemplate;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Bindings.Constraint;
import wavesmith.isa.AssemblyException;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;
import wavesmith.isa.Slot;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;
import wavesmith.isa.text.Assembler;

/** What an inline assembly statement does, learnt before it has registers by assembling it with made-up ones. */
public final class AssemblySketch {
    /** Clear of the low registers, which are those that texts tend to name. */
    private static final int FIRST_VGPR = 64;

    private static final int M0 = Operand.sgpr(Operand.M0, 1);

    private final Bindings bindings;
    private final Target target;
    private final Assembler assembler;
    private final List<Constraint> operands = new ArrayList<>();
    private final int[] registers;

    /** Empty if the text is faulty, which is reported when it is assembled in earnest. */
    private final List<Instruction> instructions = new ArrayList<>();

    public AssemblySketch(Bindings bindings, Target target) {
        this.bindings = bindings;
        this.target = target;
        assembler = new Assembler(target);
        operands.addAll(bindings.outputs());
        operands.addAll(bindings.inputs());
        registers = madeUpRegisters(banks(), Bank.VECTOR);
        try {
            for (Instruction instruction : assembler.sketchInline(text(registers), bindings.newScope(target))) {
                instructions.add(instruction);
                if (instruction.partner != null) {
                    instructions.add(instruction.partner);
                }
            }
        } catch (AssemblyException _) {
            instructions.clear();
        }
    }

    private Bank[] banks() {
        return operands.stream().map(Constraint::bank).toArray(Bank[]::new);
    }

    private String text(int[] operandRegisters) {
        return AssemblyTemplate.fill(bindings.template(), target, operandRegisters);
    }

    private int[] madeUpRegisters(Bank[] banks, Bank ofUndecided) {
        int[] chosen = new int[banks.length];
        int[] next = new int[Operand.AGPR + 1];
        next[Operand.VGPR] = FIRST_VGPR;
        for (int i = 0; i < chosen.length; i++) {
            Constraint operand = operands.get(i);
            Bank bank = banks[i] == Bank.NONE ? ofUndecided : banks[i];
            int kind = bank == Bank.SCALAR ? Operand.SGPR : bank == Bank.VECTOR ? Operand.VGPR : Operand.AGPR;
            if (operand.tiedOutput() >= 0) {
                chosen[i] = chosen[operand.tiedOutput()];
            } else if (operand.register() != Operand.NONE) {
                chosen[i] = operand.register();
            } else {
                int first = Math.ceilDiv(next[kind], 4) * 4;
                int limit = kind == Operand.SGPR ? target.addressableSgprs() : target.addressableVgprs();
                first = first + operand.dwords() > limit ? 0 : first;
                chosen[i] = Operand.register(kind, first, operand.dwords());
                next[kind] = first + operand.dwords();
            }
        }
        return chosen;
    }

    /** The bank of each output and then each input. It is still undecided only where the text takes either. */
    public Bank[] demandedBanks() {
        Bank[] banks = banks();
        for (int i = 0; i < banks.length; i++) {
            if (banks[i] == Bank.NONE) {
                banks[i] = !takesEverywhere(registers[i], Operand.VGPR)
                        ? Bank.SCALAR
                        : takesEverywhere(registers[i], Operand.SGPR) ? Bank.NONE : Bank.VECTOR;
            }
        }
        try {
            assembler.assembleInline(text(madeUpRegisters(banks, Bank.SCALAR)), bindings.newScope(target));
        } catch (AssemblyException tooManyScalars) {
            for (int i = 0; i < banks.length; i++) {
                banks[i] = banks[i] == Bank.NONE && !instructions.isEmpty() ? Bank.VECTOR : banks[i];
            }
        }
        return banks;
    }

    private boolean takesEverywhere(int register, int kind) {
        for (Instruction instruction : instructions) {
            Opcode opcode = instruction.opcode;
            for (int i = 0; i < opcode.defCount(); i++) {
                if (refuses(opcode.def(i), instruction.defs[i], register, kind)) {
                    return false;
                }
            }
            for (int i = 0; i < opcode.sourceCount(); i++) {
                if (refuses(opcode.source(i), instruction.sources[i], register, kind)) {
                    return false;
                }
            }
        }
        return true;
    }

    private static boolean refuses(Slot slot, int held, int register, int kind) {
        return held == register && !slot.allows(kind);
    }

    /** Whether running it once for each of several groups of lanes does for each lane what one run would. */
    public boolean canRunInGroups() {
        boolean hasLaneOperands = !bindings.outputs().isEmpty();
        boolean setsM0 = false;
        for (Constraint input : bindings.inputs()) {
            hasLaneOperands |= input.bank() != Bank.SCALAR;
            setsM0 |= input.register() == M0;
        }
        boolean worksOnLanes = false;
        for (Instruction instruction : instructions) {
            if (concernsWholeWave(instruction)) {
                return false;
            }
            worksOnLanes |= instruction.opcode.has(Trait.READS_EXEC);
            setsM0 |= names(instruction.defs, M0);
        }
        // M0 is then meant for a later statement, which would see only the last group's.
        return !setsM0 || hasLaneOperands || worksOnLanes;
    }

    private static boolean concernsWholeWave(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        int exec = Operand.sgpr(Operand.EXEC_LO, 2);
        return switch (opcode.id()) {
            case V_READLANE_B32, V_WRITELANE_B32 -> names(instruction.sources, exec);
            case S_BARRIER, S_BARRIER_SIGNAL, S_BARRIER_SIGNAL_ISFIRST, S_BARRIER_WAIT, S_SETREG_B32, S_SENDMSG -> true;
            default ->
                opcode.has(Trait.WRITES_EXEC)
                        || opcode.has(Trait.CROSS_LANE)
                        || opcode.has(Trait.MATRIX)
                        || opcode.has(Trait.ENDS_PROGRAM)
                        || instruction.encoding.isDpp()
                        || names(instruction.defs, exec)
                        || names(instruction.sources, exec);
        };
    }

    private static boolean names(int[] held, int register) {
        for (int operand : held) {
            if (Operand.overlap(operand, register)) {
                return true;
            }
        }
        return false;
    }
}
