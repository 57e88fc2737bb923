package wavesmith.compiler.machine.regalloc;

import java.util.Arrays;
import wavesmith.compiler.abi.Convention;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Function;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;

/**
 * The registers of one bank that a function may use. Registers are plain numbers here.
 *
 * <p>The <em>limit</em> is what keeps the best occupancy, and gives way if the values do not fit. The <em>ceiling</em> is
 * what the function's attributes allow; beyond it values are spilled.
 */
final class RegisterFile {
    static final int NONE = -1;

    final Bank bank;
    final int kind;
    /** One more than the highest number, reserved and special registers included. */
    final int size;

    private final Target target;
    private final boolean[] reserved;
    private final boolean paysForCalleeSaved;
    private final int pairAlignment;
    private final int tupleAlignment;
    private int ceiling;
    private int limit;
    private int occupied;
    private int roomy = Integer.MAX_VALUE;

    RegisterFile(Function function, Bank bank, int ceiling) {
        this.bank = bank;
        this.kind = kindOf(bank);
        this.target = function.target();
        this.size = bank == Bank.SCALAR ? Operand.SGPR_NUMBERS : target.addressableVgprs();
        this.reserved = new boolean[size];
        this.paysForCalleeSaved = !function.isKernel();
        this.pairAlignment = target.tupleAlignment(kind, 2);
        this.tupleAlignment = target.tupleAlignment(kind, 4);
        this.ceiling = ceiling;
        this.limit = ceiling;
        if (bank == Bank.SCALAR && (!function.isKernel() || function.frame().movesStackPointer())) {
            reserved[Operand.number(Convention.STACK_POINTER)] = true;
            reserved[Operand.number(Convention.FRAME_POINTER)] = true;
        }
        if (bank == Bank.SCALAR && Convention.keepsStackResource(function)) {
            Arrays.fill(reserved, 0, Operand.width(Convention.STACK_RESOURCE), true);
        }
    }

    static int kindOf(Bank bank) {
        return bank == Bank.SCALAR ? Operand.SGPR : bank == Bank.ACCUMULATOR ? Operand.AGPR : Operand.VGPR;
    }

    int limit() {
        return limit;
    }

    /** How many registers may be spread over for the sake of speed alone. */
    int roomy() {
        return Math.min(roomy, limit);
    }

    /** Sets the limit to the most registers that give the same occupancy as this many. */
    void fit(int registers) {
        limit = budgetFor(registers);
    }

    /** Leaves the limit alone, but spreads over no more registers than give the same occupancy as this many. */
    void expect(int registers) {
        roomy = budgetFor(registers);
    }

    private int budgetFor(int registers) {
        int budget = switch (bank) {
            case SCALAR -> target.simd().sgprBudget(target.simd().occupancyForSgprs(registers));
            case VECTOR, WHOLE_WAVE -> target.simd().vgprBudget(target.simd().occupancyForVgprs(registers));
            default -> ceiling;
        };
        return Math.min(Math.max(budget, registers), ceiling);
    }

    int occupancyFor(int registers) {
        return bank == Bank.SCALAR
                ? target.simd().occupancyForSgprs(registers)
                : target.simd().occupancyForVgprs(registers);
    }

    boolean isWithinBestOccupancy(int registers) {
        return registers <= budgetFor(1);
    }

    boolean canGrow() {
        return limit < ceiling;
    }

    /** Gives up one step of occupancy. */
    void grow() {
        fit(limit + 1);
    }

    /** Goes beyond the attributes, for an instruction whose operands alone need more. Tells whether there is more. */
    boolean raiseCeiling() {
        int addressable = bank == Bank.SCALAR ? target.usableSgprs() : size;
        if (ceiling >= addressable) {
            return false;
        }
        limit = ++ceiling;
        return true;
    }

    void reserve(int register) {
        reserved[register] = true;
    }

    /** Reserves a register that an earlier round has given to values of its own. */
    void occupy(int register) {
        reserve(register);
        occupied++;
    }

    int occupied() {
        return occupied;
    }

    /** How many values fit under the limit. */
    int capacity() {
        int count = 0;
        for (int register = 0; register < limit; register++) {
            count += reserved[register] ? 0 : 1;
        }
        return count;
    }

    /** Whether any value may be put here. */
    boolean isOrdinary(int register) {
        return register < limit && !reserved[register];
    }

    /** Whether a value may stay here. */
    boolean isUsable(int register) {
        return isOrdinary(register) || isVcc(register);
    }

    boolean isVcc(int register) {
        return bank == Bank.SCALAR && register >= Operand.VCC_LO && register < Operand.VCC_LO + target.laneMaskWidth();
    }

    boolean survivesCalls(int register) {
        return Convention.isCalleeSaved(target, kind, register);
    }

    /** Whether writing the register obliges the function to save and restore it. */
    boolean mustBeSaved(int register) {
        return paysForCalleeSaved && survivesCalls(register);
    }

    int alignment(int width) {
        return width == 1 ? 1 : width == 2 ? pairAlignment : tupleAlignment;
    }

    int operand(int register, int width) {
        return Operand.register(kind, register, width);
    }
}
