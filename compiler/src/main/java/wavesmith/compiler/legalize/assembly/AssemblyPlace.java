package wavesmith.compiler.legalize.assembly;

import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.isa.Feature;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.text.RegisterNames;

/**
 * The registers that a constraint of inline assembly asks for.
 *
 * @param bank {@link Bank#NONE} if SGPRs and VGPRs will both do
 * @param register the one that is named, or {@link Operand#NONE}
 * @param half {@code .l} or {@code .h} if that is named, and otherwise empty
 * @param isMask whether it holds a bool as a lane mask
 */
record AssemblyPlace(Bank bank, int dwords, int register, String half, boolean isMask) {
    private static final int MAX_DWORDS = 32;

    static AssemblyPlace of(SizedBuilder code, AssemblyConstraint constraint, Type type) {
        if (type.isAggregate() || type.dwords() > MAX_DWORDS) {
            throw refusal(code, constraint, "cannot hold a " + type);
        }
        if (!constraint.register().isEmpty()) {
            return named(code, constraint, type);
        }
        boolean takesScalar = constraint.hasAny("srXp");
        boolean takesVector = constraint.hasAny("vrXp");
        if (!takesScalar
                && !takesVector
                && !(constraint.hasAny("a") && code.target().has(Feature.AGPRS))) {
            boolean needsConstant = constraint.hasAny(AssemblyConstants.LETTERS);
            throw refusal(
                    code, constraint, needsConstant ? "needs a constant" : "is not supported on " + code.target());
        }
        if (type.isBool() && takesScalar) {
            return new AssemblyPlace(Bank.SCALAR, code.target().laneMaskWidth(), Operand.NONE, "", true);
        }
        Bank bank =
                takesScalar ? (takesVector ? Bank.NONE : Bank.SCALAR) : takesVector ? Bank.VECTOR : Bank.ACCUMULATOR;
        return new AssemblyPlace(bank, type.dwords(), Operand.NONE, "", false);
    }

    /** A single register stands for the first of as many as the type needs, and {@code vcc} for as many of its two. */
    private static AssemblyPlace named(SizedBuilder code, AssemblyConstraint constraint, Type type) {
        Target target = code.target();
        String whole = withoutHalf(constraint.register());
        String half = constraint.register().substring(whole.length());
        int named = RegisterNames.parse(target, whole);
        boolean isMask = type.isBool() && Operand.isSgpr(named);
        int dwords = isMask ? target.laneMaskWidth() : type.dwords();
        int kind = Operand.kind(named);
        int register = Operand.isRegister(named) ? Operand.part(named, 0, dwords) : named;
        boolean fits;
        if (!Operand.isRegister(named)) {
            fits = named != Operand.NONE && dwords <= 2;
        } else if (kind == Operand.SGPR && Operand.number(named) >= target.addressableSgprs()) {
            fits = dwords <= Math.min(2, Operand.width(named));
        } else {
            int limit = kind == Operand.SGPR ? target.addressableSgprs() : target.addressableVgprs();
            fits = (Operand.width(named) == dwords || !whole.contains(":"))
                    && Operand.number(named) + dwords <= limit
                    && Operand.number(named) % target.tupleAlignment(kind, dwords) == 0;
        }
        if (!fits || !(half.isEmpty() || (kind == Operand.VGPR && type.bits() <= 16 && target.has(Feature.TRUE16)))) {
            throw refusal(code, constraint, "names no register of " + target + " that can hold a " + type);
        }
        return new AssemblyPlace(Bindings.bankOf(register), dwords, register, half, isMask);
    }

    static String withoutHalf(String name) {
        return name.endsWith(".l") || name.endsWith(".h") ? name.substring(0, name.length() - 2) : name;
    }

    static Refusal refusal(SizedBuilder code, AssemblyConstraint constraint, String problem) {
        return code.refusal("the inline assembly constraint '" + constraint.text() + "' " + problem);
    }

    /** Whether the allocator deals in a register, as it does not in EXEC, SCC, M0 and their like. */
    static boolean isAllocated(int register, Target target) {
        int number = Operand.number(register);
        return Operand.isRegister(register)
                && (!Operand.isSgpr(register)
                        || number < target.addressableSgprs()
                        || number == Operand.VCC_LO
                        || number == Operand.VCC_HI);
    }

    boolean isSpecial(Target target) {
        return register != Operand.NONE && !isAllocated(register, target);
    }

    Bindings.Constraint toConstraint(int tiedOutput, boolean isEarly) {
        return new Bindings.Constraint(bank, dwords, register, tiedOutput, isEarly);
    }
}
