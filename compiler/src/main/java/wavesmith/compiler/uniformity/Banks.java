package wavesmith.compiler.uniformity;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Variable;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;

/**
 * Decides, once, which unit does each operation. Uniform work goes to the scalar unit where that has the instruction and
 * all the operands; the rest goes to the vector unit.
 *
 * <p>The bank of a compare names its unit until it is selected. Every bool then lives in SGPRs, as a lane mask.
 */
public final class Banks {
    private Banks() {}

    public static void run(Function function) {
        SingleExit.run(function);
        if (function.frame().isShortOfLanes()) {
            copyAddresses(function);
        }
        Uniformity uniformity;
        boolean hasChanged;
        do {
            uniformity = Uniformity.run(function);
            if (FarBools.run(function, uniformity)) {
                uniformity = Uniformity.run(function);
            }
            hasChanged = LoopClosing.run(function, uniformity);
            hasChanged |= ScalarDemands.run(uniformity.instructions());
        } while (hasChanged);
        for (Node node : uniformity.instructions()) {
            if (node.is(Op.INLINE_ASM)) {
                AssemblyOperands.settle(node);
            }
        }
        assign(function, uniformity.uses());
    }

    /** Only the scalar unit can compute the address of a variable, but a copy of it can wait in VGPRs. */
    private static void copyAddresses(Function function) {
        Builder builder = new Builder(function);
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (node.is(Op.ADDRESS) && node.detail() instanceof Variable variable) {
                    builder.before(node);
                    Node address = builder.add(Op.ADDRESS, node.type(), node.immediate());
                    address.setDetail(variable);
                    address.setFlags(node.flags());
                    node.become(Op.COPY, address);
                }
            }
        }
    }

    private static void assign(Function function, ChosenUses uses) {
        List<Node> work = new ArrayList<>();
        boolean sparesScalars = function.frame().isShortOfLanes();
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                node.setBank(sparesScalars && hasVectorForm(node) ? Bank.VECTOR : bankOf(node));
                if (!node.isDivergent() && node.bank() == Bank.VECTOR) {
                    work.add(node);
                }
            }
        }
        while (!work.isEmpty()) {
            Node value = work.removeLast();
            if (!sparesScalars && startsDivision(value, uses)) {
                returnToScalars(value);
                continue;
            }
            for (int use = uses.first(value); use != ChosenUses.END; use = uses.next(use)) {
                Node user = uses.user(use);
                if (user.bank() == Bank.SCALAR && followsOperands(user)) {
                    user.setBank(Bank.VECTOR);
                    work.add(user);
                }
            }
        }
    }

    /** Whether this is the estimate of a reciprocal, from which a uniform integer division goes on with multiplications. */
    private static boolean startsDivision(Node value, ChosenUses uses) {
        for (int use = uses.first(value); value.is(Op.F32_TO_U32) && use != ChosenUses.END; use = uses.next(use)) {
            Node user = uses.user(use);
            if ((user.is(Op.UMULHI32) || user.is(Op.UMULWIDE)) && user.bank() == Bank.SCALAR) {
                return true;
            }
        }
        return false;
    }

    /** The scalar unit multiplies faster, and the quotient can then be part of a scalar base. */
    private static void returnToScalars(Node value) {
        Builder builder = new Builder(value.block().function());
        builder.before(value);
        Node inVector = builder.op(value.op(), value.args());
        inVector.setBank(Bank.VECTOR);
        value.become(Op.READFIRSTLANE, inVector);
        value.setBank(Bank.SCALAR);
    }

    /** The bank for a node that is made after this pass has run. */
    public static Bank forNewNode(Node node) {
        Bank bank = bankOf(node);
        for (int i = 0; bank == Bank.SCALAR && followsOperands(node) && i < node.argCount(); i++) {
            Node operand = node.arg(i);
            if (operand.bank() == Bank.VECTOR || operand.isDivergent()) {
                bank = Bank.VECTOR;
            }
        }
        return bank;
    }

    /** The bank of what an instruction gives. */
    public static Bank ofResult(Opcode opcode) {
        return !opcode.isPlainVectorAlu() && Uniformity.definesScalar(opcode) ? Bank.SCALAR : Bank.VECTOR;
    }

    private static Bank bankOf(Node node) {
        if (node.type().isVoid()) {
            return Bank.NONE;
        }
        if (node.is(Op.RESULT) && node.arg(0).detail() instanceof Bindings bindings) {
            return bindings.outputs().get((int) node.immediate()).bank();
        }
        if (node.is(Op.MACHINE)) {
            return ofResult(node.opcode());
        }
        if (!followsOperands(node)) {
            return Bank.SCALAR;
        }
        return node.isDivergent() || !hasScalarForm(node) ? Bank.VECTOR : Bank.SCALAR;
    }

    /** Whether a vector operand takes the node to the vector unit. */
    private static boolean followsOperands(Node node) {
        return switch (node.op()) {
            case ICMP32, ICMP64, FCMP16, FCMP32, FCMP64 -> true;
            case MACHINE, READFIRSTLANE, BALLOT -> false;
            default -> !node.type().isBool();
        };
    }

    private static boolean hasVectorForm(Node node) {
        return switch (node.op()) {
            case INPUT, TUPLE, EXTRACT, ADDRESS, RESULT, WHOLE_WAVE -> false;
            case COPY -> node.arg(0).is(Op.ADDRESS);
            default -> followsOperands(node) && hasScalarForm(node);
        };
    }

    private static boolean hasScalarForm(Node node) {
        return switch (node.op()) {
            case PHI, INPUT, TUPLE, EXTRACT, ADDRESS, COPY, RESULT, WHOLE_WAVE -> true;
            case ADD32, SUB32, MUL32, UMULHI32, SMULHI32, ADDC32, SUBB32, ABS32 -> true;
            case AND32, OR32, XOR32, SHL32, LSHR32, ASHR32, PACK16 -> true;
            case SMIN32, SMAX32, UMIN32, UMAX32, CTPOP32, CTLZ32, CTTZ32, BITREVERSE32 -> true;
            case ADD64, SUB64, MUL64, UMULWIDE, SMULWIDE, SHL64, LSHR64, ASHR64 -> true;
            case FNEG16, FABS16, FNEG32, FABS32, FNEG64, FABS64, FNEG2X16, FABS2X16 -> true;
            case ICMP32, SELECT32 -> true;
            case UBFE32, SBFE32 -> node.arg(1).isConstant() && node.arg(2).isConstant();
            case ICMP64 -> Predicate.isEquality(node.immediate()) || !Predicate.isSigned(node.immediate());
            case FADD32, FMUL32, FMA32, FMIN32, FMAX32, FADD16, FMUL16, FMA16, FMIN16, FMAX16 ->
                has(node, Opcodes.S_ADD_F32);
            case F32_TO_F16, F32_TO_S32, F32_TO_U32, F16_TO_F32, S32_TO_F32, U32_TO_F32 -> has(node, Opcodes.S_ADD_F32);
            // The scalar unit has no compare that is always false or always true.
            case FCMP32, FCMP16 -> has(node, Opcodes.S_CMP_EQ_F32) && node.immediate() % 15 != 0;
            case LOAD -> suitsScalarCache(node);
            default -> false;
        };
    }

    private static boolean has(Node node, int opcodeId) {
        return node.block().function().target().has(Opcode.of(opcodeId));
    }

    /** The scalar cache does not see vector stores. Before gfx12 it is read only in aligned dwords. */
    private static boolean suitsScalarCache(Node load) {
        Access access = load.access();
        boolean isUnchanged = access.space() == AddressSpace.CONSTANT
                || (access.space() == AddressSpace.GLOBAL && access.is(Access.UNCLOBBERED | Access.INVARIANT));
        int alignment = has(load, Opcodes.S_LOAD_U8) ? Math.min(access.bytes(), 4) : 4;
        return isUnchanged && access.alignment() >= alignment && !load.has(Flags.PINNED) && access.isSimple();
    }
}
