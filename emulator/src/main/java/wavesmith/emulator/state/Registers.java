package wavesmith.emulator.state;

import wavesmith.isa.Operand;
import wavesmith.isa.Target;

/** One numbering for the registers of all three files, so that tables can be indexed by register. */
public final class Registers {
    public static final int FIRST_VGPR = Operand.SGPR_NUMBERS;
    public static final int FIRST_AGPR = FIRST_VGPR + Target.MOST_VGPRS;
    public static final int COUNT = FIRST_AGPR + Target.MOST_AGPRS;

    private Registers() {}

    /** Returns the index of a register operand's first register. */
    public static int first(int operand) {
        return Operand.number(operand)
                + (Operand.isVgpr(operand) ? FIRST_VGPR : Operand.isAgpr(operand) ? FIRST_AGPR : 0);
    }

    /** Returns the indices of an operand's registers: none for a constant, or for the null register. */
    public static int[] of(int operand) {
        int[] registers = new int[Operand.isNull(operand) ? 0 : Operand.width(operand)];
        for (int i = 0; i < registers.length; i++) {
            registers[i] = first(operand) + i;
        }
        return registers;
    }

    public static boolean contains(int operand, int register) {
        return register >= first(operand) && register < first(operand) + Operand.width(operand);
    }

    public static boolean isVector(int register) {
        return register >= FIRST_VGPR;
    }

    public static boolean isVectorOperand(int operand) {
        return Operand.isVgpr(operand) || Operand.isAgpr(operand);
    }

    public static String name(int register) {
        return switch (register) {
            case Operand.VCC_LO -> "vcc_lo";
            case Operand.VCC_HI -> "vcc_hi";
            case Operand.M0 -> "m0";
            case Operand.EXEC_LO -> "exec_lo";
            case Operand.EXEC_HI -> "exec_hi";
            default ->
                register >= FIRST_AGPR
                        ? "a" + (register - FIRST_AGPR)
                        : register >= FIRST_VGPR
                                ? "v" + (register - FIRST_VGPR)
                                : register >= Operand.TTMP0 ? "ttmp" + (register - Operand.TTMP0) : "s" + register;
        };
    }
}
