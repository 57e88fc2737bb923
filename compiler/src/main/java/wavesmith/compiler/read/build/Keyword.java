package wavesmith.compiler.read.build;

import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** The words of LLVM IR that mean something to the reader. Each is spelled as its name in lower case. */
public enum Keyword {
    /** Any other word, and any token that is not a word. */
    UNKNOWN(""),

    // Top level.
    DEFINE,
    DECLARE,
    ATTRIBUTES,
    TARGET,
    TRIPLE,
    DATALAYOUT,
    SOURCE_FILENAME,
    MODULE,
    ASM,
    TYPE,
    OPAQUE,
    COMDAT,
    GLOBAL,
    CONSTANT,
    ALIAS,
    IFUNC,
    USELISTORDER,
    USELISTORDER_BB,
    DISTINCT,

    // Symbols.
    PRIVATE,
    INTERNAL,
    AVAILABLE_EXTERNALLY,
    LINKONCE,
    LINKONCE_ODR,
    WEAK,
    WEAK_ODR,
    COMMON,
    APPENDING,
    EXTERN_WEAK,
    EXTERNAL,
    DEFAULT,
    HIDDEN,
    PROTECTED,
    DLLIMPORT,
    DLLEXPORT,
    DSO_LOCAL,
    DSO_PREEMPTABLE,
    THREAD_LOCAL,
    UNNAMED_ADDR,
    LOCAL_UNNAMED_ADDR,
    EXTERNALLY_INITIALIZED,
    SECTION,
    PARTITION,
    GC,
    PREFIX,
    PROLOGUE,
    PERSONALITY,
    CLEANUP,
    CATCH,
    FILTER,
    ADDRSPACE,
    ALIGN,
    PREFALIGN,

    // Calling conventions.
    CC,
    CCC,
    FASTCC,
    COLDCC,
    SPIR_FUNC,
    SPIR_KERNEL,
    AMDGPU_KERNEL,

    // Parameter attributes.
    INREG,
    SIGNEXT,
    ZEROEXT,
    BYVAL,
    BYREF,
    NOALIAS,
    READONLY,
    WRITEONLY,
    READNONE,
    NONNULL,
    NOUNDEF,
    SRET,
    INALLOCA,
    PREALLOCATED,
    ELEMENTTYPE,
    NEST,
    RETURNED,
    NOCAPTURE,
    CAPTURES,
    NOFREE,
    DEREFERENCEABLE,
    DEREFERENCEABLE_OR_NULL,
    IMMARG,
    NOFPCLASS,
    RANGE,
    INITIALIZES,
    WRITABLE,
    DEAD_ON_UNWIND,
    DEAD_ON_RETURN,
    ALIGNSTACK,
    ALLOCALIGN,
    ALLOCPTR,
    NOEXT,
    SWIFTSELF,
    SWIFTERROR,
    SWIFTASYNC,

    // Types.
    VOID,
    HALF,
    BFLOAT,
    FLOAT,
    DOUBLE,
    FP128,
    X86_FP80,
    PPC_FP128,
    X86_AMX,
    PTR,
    LABEL,
    METADATA,
    TOKEN,
    X,
    VSCALE,

    // Constants.
    TRUE,
    FALSE,
    NULL,
    NONE,
    UNDEF,
    POISON,
    ZEROINITIALIZER,
    C,
    SPLAT,
    INRANGE,
    BLOCKADDRESS,
    DSO_LOCAL_EQUIVALENT,
    NO_CFI,

    // Instructions.
    RET,
    BR,
    SWITCH,
    UNREACHABLE,
    INDIRECTBR,
    INVOKE,
    CALLBR,
    RESUME,
    LANDINGPAD,
    CATCHSWITCH,
    CATCHRET,
    CLEANUPRET,
    CATCHPAD,
    CLEANUPPAD,
    VA_ARG,
    ADD,
    SUB,
    MUL,
    UDIV,
    SDIV,
    UREM,
    SREM,
    SHL,
    LSHR,
    ASHR,
    AND,
    OR,
    XOR,
    FNEG,
    FADD,
    FSUB,
    FMUL,
    FDIV,
    FREM,
    ICMP,
    FCMP,
    SELECT,
    FREEZE,
    PHI,
    TRUNC,
    ZEXT,
    SEXT,
    FPTRUNC,
    FPEXT,
    FPTOUI,
    FPTOSI,
    UITOFP,
    SITOFP,
    PTRTOINT,
    PTRTOADDR,
    INTTOPTR,
    BITCAST,
    ADDRSPACECAST,
    EXTRACTELEMENT,
    INSERTELEMENT,
    SHUFFLEVECTOR,
    EXTRACTVALUE,
    INSERTVALUE,
    ALLOCA,
    LOAD,
    STORE,
    GETELEMENTPTR,
    FENCE,
    CMPXCHG,
    ATOMICRMW,
    CALL,
    TAIL,
    MUSTTAIL,
    NOTAIL,
    TO,

    // Flags.
    NUW,
    NSW,
    NUSW,
    EXACT,
    DISJOINT,
    NNEG,
    INBOUNDS,
    SAMESIGN,
    FAST,
    NNAN,
    NINF,
    NSZ,
    ARCP,
    CONTRACT,
    AFN,
    REASSOC,
    SIDEEFFECT,
    INTELDIALECT,
    UNWIND,

    // Predicates.
    EQ,
    NE,
    UGT,
    UGE,
    ULT,
    ULE,
    SGT,
    SGE,
    SLT,
    SLE,
    OEQ,
    OGT,
    OGE,
    OLT,
    OLE,
    ONE,
    ORD,
    UNO,
    UEQ,
    UNE,

    // Atomics.
    ATOMIC,
    VOLATILE,
    ELEMENTWISE,
    SYNCSCOPE,
    UNORDERED,
    MONOTONIC,
    ACQUIRE,
    RELEASE,
    ACQ_REL,
    SEQ_CST,
    XCHG,
    NAND,
    MAX,
    MIN,
    UMAX,
    UMIN,
    FMAX,
    FMIN,
    FMAXIMUM,
    FMINIMUM,
    FMAXIMUMNUM,
    FMINIMUMNUM,
    UINC_WRAP,
    UDEC_WRAP,
    USUB_COND,
    USUB_SAT,

    // Kinds of metadata.
    DBG,
    FPMATH,
    TBAA,
    ALIAS_SCOPE("alias.scope"),
    NONTEMPORAL,
    MMRA,
    LLVM_LOOP("llvm.loop"),
    INVARIANT_LOAD("invariant.load"),
    NOALIAS_ADDRSPACE("noalias.addrspace"),
    AMDGPU_NOCLOBBER("amdgpu.noclobber"),
    AMDGPU_NO_FINE_GRAINED_MEMORY("amdgpu.no.fine.grained.memory"),
    AMDGPU_NO_REMOTE_MEMORY("amdgpu.no.remote.memory"),
    AMDGPU_IGNORE_DENORMAL_MODE("amdgpu.ignore.denormal.mode");

    private static final Keyword[] ALL = values();
    private static final NameTable SPELLINGS = new NameTable(4 * ALL.length);

    static {
        for (Keyword keyword : ALL) {
            byte[] bytes = keyword.spelling.getBytes(StandardCharsets.US_ASCII);
            SPELLINGS.add(bytes, 0, bytes.length, NameTable.hash(bytes, 0, bytes.length));
        }
    }

    private final String spelling;

    Keyword() {
        this.spelling = name().toLowerCase(Locale.ROOT);
    }

    Keyword(String spelling) {
        this.spelling = spelling;
    }

    public static Keyword find(byte[] bytes, int start, int end, long hash) {
        return ALL[Math.max(0, SPELLINGS.find(bytes, start, end, hash))];
    }

    @SuppressWarnings("EnumOrdinal") // The keywords of a kind are declared in a row.
    public boolean isBetween(Keyword first, Keyword last) {
        return ordinal() >= first.ordinal() && ordinal() <= last.ordinal();
    }

    public boolean startsInstruction() {
        return isBetween(RET, NOTAIL);
    }

    @Override
    public String toString() {
        return spelling;
    }
}
