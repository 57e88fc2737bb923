package wavesmith.compiler.read.bitcode;

import java.util.List;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AtomicOp;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.read.build.TypeRules;

/** What the numbers in instruction records stand for in the IR. Each method takes the next operand of its record. */
final class BitcodeOperations {
    private static final List<Op> BINARY = List.of(
            Op.ADD, Op.SUB, Op.MUL, Op.UDIV, Op.SDIV, Op.UREM, Op.SREM, Op.SHL, Op.LSHR, Op.ASHR, Op.AND, Op.OR,
            Op.XOR);
    private static final List<Op> CASTS = List.of(
            Op.TRUNC,
            Op.ZEXT,
            Op.SEXT,
            Op.FPTOUI,
            Op.FPTOSI,
            Op.UITOFP,
            Op.SITOFP,
            Op.FPTRUNC,
            Op.FPEXT,
            Op.PTRTOINT,
            Op.INTTOPTR,
            Op.BITCAST,
            Op.ADDRSPACECAST,
            Op.PTRTOINT);
    private static final List<AtomicOp> ATOMICS = List.of(
            AtomicOp.XCHG,
            AtomicOp.ADD,
            AtomicOp.SUB,
            AtomicOp.AND,
            AtomicOp.NAND,
            AtomicOp.OR,
            AtomicOp.XOR,
            AtomicOp.MAX,
            AtomicOp.MIN,
            AtomicOp.UMAX,
            AtomicOp.UMIN,
            AtomicOp.FADD,
            AtomicOp.FSUB,
            AtomicOp.FMAX,
            AtomicOp.FMIN,
            AtomicOp.UINC_WRAP,
            AtomicOp.UDEC_WRAP,
            AtomicOp.USUB_COND,
            AtomicOp.USUB_SAT,
            AtomicOp.FMAXIMUM,
            AtomicOp.FMINIMUM,
            AtomicOp.FMAXIMUMNUM,
            AtomicOp.FMINIMUMNUM);
    private static final int FIRST_INTEGER_PREDICATE = 32;
    private static final List<Access.Ordering> ORDERINGS = List.of(Access.Ordering.values());

    private BitcodeOperations() {}

    /** The operands' type tells integer operations from floating-point ones. */
    static Op binary(BitRecord record, Type type) {
        Op op = record.nextOf(BINARY, "operation");
        if (!TypeRules.isFloating(type)) {
            return op;
        }
        return switch (op) {
            case ADD -> Op.FADD;
            case SUB -> Op.FSUB;
            case MUL -> Op.FMUL;
            case SDIV -> Op.FDIV;
            case SREM -> Op.FREM;
            default -> op;
        };
    }

    static Op cast(BitRecord record) {
        return record.nextOf(CASTS, "cast");
    }

    static AtomicOp atomic(BitRecord record, long code) {
        return ATOMICS.get(record.checked(code, ATOMICS.size(), "atomic operation"));
    }

    static Access.Ordering ordering(BitRecord record) {
        return record.nextOf(ORDERINGS, "ordering");
    }

    static int predicate(BitRecord record, Op compare) {
        return compare == Op.FCMP
                ? record.nextBelow(Predicate.F_TRUE + 1, "predicate")
                : Predicate.OF_INTEGERS.get(record.checked(
                        record.next() - FIRST_INTEGER_PREDICATE, Predicate.OF_INTEGERS.size(), "predicate"));
    }

    /** The {@link Flags} of an operation, which its record may leave out. */
    static int flags(BitRecord record, Op op) {
        long bits = record.optional();
        return switch (op) {
            case ADD, SUB, MUL, SHL, TRUNC ->
                flag(bits, 0, Flags.NO_UNSIGNED_WRAP) | flag(bits, 1, Flags.NO_SIGNED_WRAP);
            case UDIV, SDIV, LSHR, ASHR -> flag(bits, 0, Flags.EXACT);
            case OR -> flag(bits, 0, Flags.DISJOINT);
            case ZEXT, UITOFP -> flag(bits, 0, Flags.NON_NEGATIVE) | fastMath(bits >>> 1);
            case PTRADD -> flag(bits, 0, Flags.IN_BOUNDS) | flag(bits, 2, Flags.NO_UNSIGNED_WRAP);
            case FNEG, FADD, FSUB, FMUL, FDIV, FREM, FCMP, FPTRUNC, FPEXT, SITOFP, SELECT, PHI, CALL -> fastMath(bits);
            default -> 0;
        };
    }

    private static int fastMath(long bits) {
        return flag(bits, 0, Flags.FAST_MATH)
                | flag(bits, 1, Flags.NO_NANS)
                | flag(bits, 2, Flags.NO_INFINITIES)
                | flag(bits, 3, Flags.NO_SIGNED_ZEROS)
                | flag(bits, 4, Flags.ALLOW_RECIPROCAL)
                | flag(bits, 5, Flags.CONTRACT)
                | flag(bits, 6, Flags.APPROXIMATE)
                | flag(bits, 7, Flags.REASSOCIATE);
    }

    private static int flag(long bits, int position, int flag) {
        return (bits >>> position & 1) != 0 ? flag : 0;
    }
}
