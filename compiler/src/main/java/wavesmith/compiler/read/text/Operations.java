package wavesmith.compiler.read.text;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AtomicOp;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.read.build.Keyword;

/** What the keywords of instructions stand for in the IR. */
final class Operations {
    // By keyword. Instructions come in no order that a processor could foresee, so a switch would stall it for each
    // one.
    private static final @Nullable Op[] BINARY = new Op[Keyword.values().length];
    private static final @Nullable Op[] CASTS = new Op[BINARY.length];

    static {
        Keyword[] keywords = Keyword.values();
        for (int i = 0; i < keywords.length; i++) {
            BINARY[i] = findBinary(keywords[i]);
            CASTS[i] = findCast(keywords[i]);
        }
    }

    private Operations() {}

    @SuppressWarnings("EnumOrdinal")
    static @Nullable Op binary(Keyword keyword) {
        return BINARY[keyword.ordinal()];
    }

    @SuppressWarnings("EnumOrdinal")
    static @Nullable Op cast(Keyword keyword) {
        return CASTS[keyword.ordinal()];
    }

    private static @Nullable Op findBinary(Keyword keyword) {
        return switch (keyword) {
            case ADD -> Op.ADD;
            case SUB -> Op.SUB;
            case MUL -> Op.MUL;
            case UDIV -> Op.UDIV;
            case SDIV -> Op.SDIV;
            case UREM -> Op.UREM;
            case SREM -> Op.SREM;
            case SHL -> Op.SHL;
            case LSHR -> Op.LSHR;
            case ASHR -> Op.ASHR;
            case AND -> Op.AND;
            case OR -> Op.OR;
            case XOR -> Op.XOR;
            case FADD -> Op.FADD;
            case FSUB -> Op.FSUB;
            case FMUL -> Op.FMUL;
            case FDIV -> Op.FDIV;
            case FREM -> Op.FREM;
            default -> null;
        };
    }

    private static @Nullable Op findCast(Keyword keyword) {
        return switch (keyword) {
            case TRUNC -> Op.TRUNC;
            case ZEXT -> Op.ZEXT;
            case SEXT -> Op.SEXT;
            case FPTRUNC -> Op.FPTRUNC;
            case FPEXT -> Op.FPEXT;
            case FPTOUI -> Op.FPTOUI;
            case FPTOSI -> Op.FPTOSI;
            case UITOFP -> Op.UITOFP;
            case SITOFP -> Op.SITOFP;
            case PTRTOINT, PTRTOADDR -> Op.PTRTOINT;
            case INTTOPTR -> Op.INTTOPTR;
            case BITCAST -> Op.BITCAST;
            case ADDRSPACECAST -> Op.ADDRSPACECAST;
            default -> null;
        };
    }

    /** Reads any number of flags, and gives them as {@link Flags}. */
    static int flags(Lexer lexer) {
        int flags = 0;
        for (; lexer.keyword().isBetween(Keyword.NUW, Keyword.REASSOC); lexer.next()) {
            flags |= switch (lexer.keyword()) {
                case NUW -> Flags.NO_UNSIGNED_WRAP;
                case NSW -> Flags.NO_SIGNED_WRAP;
                case EXACT -> Flags.EXACT;
                case DISJOINT -> Flags.DISJOINT;
                case NNEG -> Flags.NON_NEGATIVE;
                case INBOUNDS -> Flags.IN_BOUNDS;
                case FAST -> Flags.FAST_MATH;
                case NNAN -> Flags.NO_NANS;
                case NINF -> Flags.NO_INFINITIES;
                case NSZ -> Flags.NO_SIGNED_ZEROS;
                case ARCP -> Flags.ALLOW_RECIPROCAL;
                case CONTRACT -> Flags.CONTRACT;
                case AFN -> Flags.APPROXIMATE;
                case REASSOC -> Flags.REASSOCIATE;
                default -> 0;
            };
        }
        return flags;
    }

    /** Reads the predicate of an icmp or fcmp. */
    static int predicate(Lexer lexer, Op compare) {
        int predicate = compare == Op.ICMP ? integerPredicate(lexer.keyword()) : floatPredicate(lexer.keyword());
        if (predicate < 0) {
            throw lexer.expected("a predicate of " + compare);
        }
        lexer.next();
        return predicate;
    }

    private static int integerPredicate(Keyword keyword) {
        return switch (keyword) {
            case EQ -> Predicate.EQ;
            case NE -> Predicate.NE;
            case UGT -> Predicate.UGT;
            case UGE -> Predicate.UGE;
            case ULT -> Predicate.ULT;
            case ULE -> Predicate.ULE;
            case SGT -> Predicate.SGT;
            case SGE -> Predicate.SGE;
            case SLT -> Predicate.SLT;
            case SLE -> Predicate.SLE;
            default -> -1;
        };
    }

    private static int floatPredicate(Keyword keyword) {
        return switch (keyword) {
            case FALSE -> Predicate.F_FALSE;
            case OEQ -> Predicate.F_OEQ;
            case OGT -> Predicate.F_OGT;
            case OGE -> Predicate.F_OGE;
            case OLT -> Predicate.F_OLT;
            case OLE -> Predicate.F_OLE;
            case ONE -> Predicate.F_ONE;
            case ORD -> Predicate.F_ORD;
            case UNO -> Predicate.F_UNO;
            case UEQ -> Predicate.F_UEQ;
            case UGT -> Predicate.F_UGT;
            case UGE -> Predicate.F_UGE;
            case ULT -> Predicate.F_ULT;
            case ULE -> Predicate.F_ULE;
            case UNE -> Predicate.F_UNE;
            case TRUE -> Predicate.F_TRUE;
            default -> -1;
        };
    }

    static @Nullable AtomicOp atomic(Keyword keyword) {
        return switch (keyword) {
            case ADD, SUB, AND, OR, XOR, FADD, FSUB -> AtomicOp.valueOf(keyword.name());
            default -> keyword.isBetween(Keyword.XCHG, Keyword.USUB_SAT) ? AtomicOp.valueOf(keyword.name()) : null;
        };
    }

    static Access.@Nullable Ordering ordering(Keyword keyword) {
        return keyword.isBetween(Keyword.UNORDERED, Keyword.SEQ_CST) ? Access.Ordering.valueOf(keyword.name()) : null;
    }
}
