package wavesmith.compiler.ir;

import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a node does. The reader produces the <em>source</em> operations, which are LLVM's; legalizing replaces them with
 * <em>sized</em> ones, which work on untyped dwords; selection replaces those with {@link #MACHINE} nodes.
 *
 * <p>A sized operation's signature has a letter for its result and one for each argument: {@code b} for a bool,
 * {@code w} for a dword and {@code d} for two. A trailing {@code ~} says that the first two arguments commute. A 16-bit
 * value lies in the low half of a dword whose high half is unspecified. In a source operation's, equal capitals are equal types,
 * and {@code B} is a bool for each element. The rule compiler reads these signatures.
 */
@SuppressWarnings("EnumOrdinal") // The operations of a set are declared in a row.
public enum Op {
    // Floating nodes, which belong to no block.

    /** The bits in the immediate, zero-extended. */
    CONST,
    /** Any bits: LLVM's undef and poison. */
    UNDEF,
    /** Source: a constant vector, array or struct; or an integer wider than 64 bits, as i64 limbs from the lowest. */
    AGGREGATE,
    /** Source: the address of the {@link Symbol} in the detail, plus the immediate. */
    GLOBAL,
    /** The physical operand in {@link Node#register()}: a reserved register, or any once its bank is allocated. */
    REGISTER,
    /** An operand slot of a machine instruction that is left empty. */
    NONE,

    // Terminators.

    JUMP,
    /** (condition): goes to successor 0 if it holds, else to successor 1. */
    BRANCH,
    /** Source: (value) with {@link Detail.Cases}; successor 0 is the default. */
    SWITCH,
    /** Source: (value?). Sized: the dwords of the result. */
    RETURN,
    UNREACHABLE,

    // At every level.

    /** One argument for each predecessor, in their order. */
    PHI,
    /** The parameter whose index is the immediate: of {@link Function#parameters()}, later of its {@link Signature}. */
    PARAM,
    /** (node): the further result of a node, numbered by the immediate. It stands directly after that node. */
    RESULT,
    /** The private address of the byte of the stack frame whose offset is the immediate. */
    FRAME,
    /** What the hardware or the caller provides: the {@link Input} in the detail. Later its value is its argument. */
    INPUT,
    /** (callee, arguments...). Source: with {@link Detail.CallSite}. Sized: with a {@link Signature}. */
    CALL,
    /** (arguments...). Source: with {@link Detail.AssemblyText}. Sized: with {@link Bindings}. */
    INLINE_ASM,
    /** (address) with an {@link Access}. */
    LOAD,
    /** (address, value) with an {@link Access}. */
    STORE,
    /** (address, value), and the expected value last for a compare and swap; the immediate is an {@link AtomicOp}. */
    ATOMIC,
    /**
     * (bytes, start?): grows the stack by as much, aligned to the immediate. The reader gives every alloca this form. Sized:
     * with a start, the lanes first cut their stack back to it.
     */
    ALLOCA,

    // Source operations.

    /**
     * (arguments...): the detail is the declared {@link Function}. Byte {@code i} of the immediate is the logarithm of
     * the alignment that the call promises for argument {@code i}.
     */
    INTRINSIC,
    ADD("TTT~"),
    SUB("TTT"),
    MUL("TTT~"),
    UDIV("TTT"),
    SDIV("TTT"),
    UREM("TTT"),
    SREM("TTT"),
    SHL("TTT"),
    LSHR("TTT"),
    ASHR("TTT"),
    AND("TTT~"),
    OR("TTT~"),
    XOR("TTT~"),
    FNEG("TT"),
    FADD("TTT~"),
    FSUB("TTT"),
    FMUL("TTT~"),
    FDIV("TTT"),
    FREM("TTT"),
    /** The immediate is a {@link Predicate}, as for all compares. */
    ICMP("BTT"),
    FCMP("BTT"),
    SELECT("TBTT"),
    FREEZE("TT"),
    TRUNC("TS"),
    ZEXT("TS"),
    SEXT("TS"),
    FPTRUNC("TS"),
    FPEXT("TS"),
    FPTOUI("TS"),
    FPTOSI("TS"),
    UITOFP("TS"),
    SITOFP("TS"),
    PTRTOINT("TS"),
    INTTOPTR("TS"),
    BITCAST("TS"),
    ADDRSPACECAST("TS"),
    /** (pointer, bytes): what is left of getelementptr. Both are scalars or both vectors. */
    PTRADD("TTS"),
    EXTRACTELEMENT,
    INSERTELEMENT,
    /** (a, b) with {@link Detail.Indices}, in which -1 is poison. */
    SHUFFLEVECTOR,
    /** (aggregate) with {@link Detail.Indices}. */
    EXTRACTVALUE,
    /** (aggregate, value) with {@link Detail.Indices}. */
    INSERTVALUE,
    /** (address, expected, new) with an {@link Access}; gives the old value and whether it was replaced. */
    CMPXCHG,
    /** With an {@link Access} for its ordering and scope. */
    FENCE,

    // Sized operations, and machine instructions.

    /** The instruction {@link Node#opcode()}, with one argument for each of its source slots and then implicit ones. */
    MACHINE,
    /** (parts...): their dwords in a row, lowest first. */
    TUPLE,
    /** (tuple): as many dwords as the type has, from the one that the immediate numbers. */
    EXTRACT,
    /** The 64-bit address of the {@link Symbol} in the detail, plus the immediate. Computing it clobbers SCC. */
    ADDRESS,
    /** (value): the same bits in this node's bank, which is never a move from vector to scalar registers. */
    COPY,
    /** The first node of a function; its results are the incoming registers that its {@link Bindings} name. */
    ENTRY,

    ADD32("www~"),
    SUB32("www"),
    MUL32("www~"),
    UMULHI32("www~"),
    SMULHI32("www~"),
    AND32("www~"),
    OR32("www~"),
    XOR32("www~"),
    /** Shifts take their amount modulo the width. */
    SHL32("www"),
    LSHR32("www"),
    ASHR32("www"),
    /** (high, low, amount): the low dword of the pair shifted right. */
    FSHR32("wwww"),
    /** (value, offset, width), both modulo 32. */
    UBFE32("wwww"),
    SBFE32("wwww"),
    /** (high, low, selectors), as v_perm_b32. */
    PERM32("wwww"),
    /** (low, high): the low halves of both. */
    PACK16("www"),
    SMIN32("www~"),
    SMAX32("www~"),
    UMIN32("www~"),
    UMAX32("www~"),
    ABS32("ww"),
    UADDSAT32("www~"),
    USUBSAT32("www"),
    SADDSAT32("www~"),
    SSUBSAT32("www"),
    CTPOP32("ww"),
    /** Gives -1 for zero, as {@link #CTTZ32} does. */
    CTLZ32("ww"),
    CTTZ32("ww"),
    BITREVERSE32("ww"),
    /** (a, b, carry): result 1 is the carry out. */
    ADDC32("wwwb~"),
    /** (a, b, borrow): result 1 is the borrow out. */
    SUBB32("wwwb"),
    ICMP32("bww"),
    SELECT32("wbww"),

    ADD64("ddd~"),
    SUB64("ddd"),
    MUL64("ddd~"),
    UMULWIDE("dww~"),
    SMULWIDE("dww~"),
    SHL64("ddw"),
    LSHR64("ddw"),
    ASHR64("ddw"),
    ICMP64("bdd"),

    ANDB("bbb~"),
    ORB("bbb~"),
    XORB("bbb~"),
    /** (bool): the active lanes in which it holds, in as many dwords as a lane mask has. */
    BALLOT,
    /** (mask): whether the lane's own bit is set. */
    INVERSE_BALLOT,
    READFIRSTLANE("ww"),
    /** (active, inactive): the first dword, except that whole-wave code sees the second in the inactive lanes. */
    SET_INACTIVE,
    /** (dword): its value when all that it is made from is computed with every lane switched on. */
    WHOLE_WAVE,

    // Subtraction is the addition of a negation. Minimum and maximum are the hardware's: they may pass on a signalling
    // NaN as a quiet one, unless FCANON has quietened it first. FNEG and FABS change the sign bit alone.

    FADD16("www~"),
    FMUL16("www~"),
    FMA16("wwww~"),
    FNEG16("ww"),
    FABS16("ww"),
    FMIN16("www~"),
    FMAX16("www~"),
    FCANON16("ww"),
    FCMP16("bww"),

    FADD32("www~"),
    FMUL32("www~"),
    FMA32("wwww~"),
    FNEG32("ww"),
    FABS32("ww"),
    FMIN32("www~"),
    FMAX32("www~"),
    FCANON32("ww"),
    FCMP32("bww"),

    FADD64("ddd~"),
    FMUL64("ddd~"),
    FMA64("dddd~"),
    FNEG64("dd"),
    FABS64("dd"),
    FMIN64("ddd~"),
    FMAX64("ddd~"),
    FCANON64("dd"),
    FCMP64("bdd"),

    FADD2X16("www~"),
    FMUL2X16("www~"),
    FMA2X16("wwww~"),
    FNEG2X16("ww"),
    FABS2X16("ww"),
    FMIN2X16("www~"),
    FMAX2X16("www~"),
    FCANON2X16("ww"),

    /** Made by pairing, on targets with packed 32-bit arithmetic. */
    FADD2X32("ddd~"),
    FMUL2X32("ddd~"),
    FMA2X32("dddd~"),

    F16_TO_F32("ww"),
    F32_TO_F16("ww"),
    F32_TO_F64("dw"),
    F64_TO_F32("wd"),
    S32_TO_F32("ww"),
    U32_TO_F32("ww"),
    /** Saturates, and gives 0 for NaN, as {@link #F32_TO_U32} does. */
    F32_TO_S32("ww"),
    F32_TO_U32("ww");

    private static final int[] EFFECTS = new int[values().length];
    private static final Op[] GENERAL = new Op[values().length];

    static {
        for (Op op : values()) {
            EFFECTS[op.ordinal()] = op.findEffects();
            GENERAL[op.ordinal()] = op.findGeneral();
        }
    }

    private final String signature;

    @SuppressWarnings("ImmutableEnumChecker") // Types never change.
    private final @Nullable Type resultType;

    private final boolean commutes;

    Op() {
        this("");
    }

    Op(String signature) {

        this.commutes = signature.endsWith("~");
        this.signature = commutes ? signature.substring(0, signature.length() - 1) : signature;
        this.resultType =
                signature.isEmpty() || Character.isUpperCase(signature.charAt(0)) ? null : typeOf(signature.charAt(0));
    }

    /** Whether the types of the result and the arguments are fixed. */
    public boolean hasSignature() {
        return resultType != null;
    }

    public Type resultType() {
        return Objects.requireNonNull(resultType);
    }

    public int argumentCount() {
        return signature.length() - 1;
    }

    public Type argumentType(int index) {
        return typeOf(signature.charAt(index + 1));
    }

    private static Type typeOf(char letter) {
        return switch (letter) {
            case 'b' -> Type.I1;
            case 'w' -> Type.I32;
            default -> Type.I64;
        };
    }

    /** Whether the first two arguments may change places. */
    public boolean commutes() {
        return commutes;
    }

    /** Whether this is one of two operations or is declared between them. */
    public boolean isBetween(Op first, Op last) {
        return ordinal() >= first.ordinal() && ordinal() <= last.ordinal();
    }

    public boolean isFloating() {
        return ordinal() <= NONE.ordinal();
    }

    public boolean isTerminator() {
        return isBetween(JUMP, UNREACHABLE);
    }

    /** Whether a function can {@link Function#find} the nodes of this operation. */
    boolean isIndexed() {
        return switch (this) {
            case INTRINSIC, INPUT, ALLOCA, CALL, ADDRESS, EXTRACTVALUE, FREEZE, SET_INACTIVE, WHOLE_WAVE -> true;
            default -> false;
        };
    }

    /** Whether legalizing must replace this operation. */
    public boolean isSourceOnly() {
        return isBetween(INTRINSIC, FENCE) || this == AGGREGATE || this == GLOBAL || this == SWITCH;
    }

    /** The source operation that a sized one is at its own width; any other is itself. */
    public Op general() {
        return GENERAL[ordinal()];
    }

    private Op findGeneral() {
        return switch (this) {
            case ADD32, ADD64 -> ADD;
            case SUB32, SUB64 -> SUB;
            case MUL32, MUL64 -> MUL;
            case AND32, ANDB -> AND;
            case OR32, ORB -> OR;
            case XOR32, XORB -> XOR;
            case SHL32, SHL64 -> SHL;
            case LSHR32, LSHR64 -> LSHR;
            case ASHR32, ASHR64 -> ASHR;
            case ICMP32, ICMP64 -> ICMP;
            case SELECT32 -> SELECT;
            case FADD16, FADD32, FADD64 -> FADD;
            case FMUL16, FMUL32, FMUL64 -> FMUL;
            case FNEG16, FNEG32, FNEG64 -> FNEG;
            case FCMP16, FCMP32, FCMP64 -> FCMP;
            case F16_TO_F32, F32_TO_F64 -> FPEXT;
            case F32_TO_F16, F64_TO_F32 -> FPTRUNC;
            case S32_TO_F32 -> SITOFP;
            case U32_TO_F32 -> UITOFP;
            case F32_TO_S32 -> FPTOSI;
            case F32_TO_U32 -> FPTOUI;
            default -> this;
        };
    }

    /** The {@link Flags} that every node of this operation starts with. */
    public int effects() {
        return EFFECTS[ordinal()];
    }

    private int findEffects() {
        return switch (this) {
            case LOAD -> Flags.READS;
            case STORE -> Flags.WRITES;
            case ATOMIC, CMPXCHG -> Flags.READS | Flags.WRITES;
            case CALL -> Flags.READS | Flags.WRITES | Flags.PINNED | Flags.CONVERGENT;
            case FENCE -> Flags.READS | Flags.WRITES | Flags.PINNED;
            case ALLOCA, ENTRY, JUMP, BRANCH, SWITCH, RETURN, UNREACHABLE -> Flags.PINNED;
            case BALLOT, INVERSE_BALLOT, READFIRSTLANE, WHOLE_WAVE -> Flags.CONVERGENT;
            case SET_INACTIVE -> Flags.CONVERGENT | Flags.DIVERGENT;
            default -> 0;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
