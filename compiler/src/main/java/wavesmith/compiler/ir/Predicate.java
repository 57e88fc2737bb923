package wavesmith.compiler.ir;

import java.util.List;
import java.util.Locale;

/**
 * The relation that a compare tests, held in its immediate as a set of the outcomes that make it true. Integer compares
 * use {@link #EQ} to {@link #SGE}; floating-point compares use the same numbers as LLVM and the hardware.
 */
public final class Predicate {
    public static final int EQUAL = 1;
    public static final int GREATER = 2;
    public static final int LESS = 4;
    public static final int UNORDERED = 8;
    private static final int INTEGER = 16;
    private static final int SIGNED = 32;

    public static final int EQ = INTEGER | EQUAL;
    public static final int NE = INTEGER | LESS | GREATER;
    public static final int UGT = INTEGER | GREATER;
    public static final int UGE = UGT | EQUAL;
    public static final int ULT = INTEGER | LESS;
    public static final int ULE = ULT | EQUAL;
    public static final int SGT = SIGNED | UGT;
    public static final int SLT = SIGNED | ULT;
    public static final int SLE = SIGNED | ULE;
    public static final int SGE = SIGNED | UGE;

    /** In the order in which LLVM numbers them, from 32 on. */
    public static final List<Integer> OF_INTEGERS = List.of(EQ, NE, UGT, UGE, ULT, ULE, SGT, SGE, SLT, SLE);

    public static final int F_FALSE = 0;
    public static final int F_OEQ = 1;
    public static final int F_OGT = 2;
    public static final int F_OGE = 3;
    public static final int F_OLT = 4;
    public static final int F_OLE = 5;
    public static final int F_ONE = 6;
    public static final int F_ORD = 7;
    public static final int F_UNO = 8;
    public static final int F_UEQ = 9;
    public static final int F_UGT = 10;
    public static final int F_UGE = 11;
    public static final int F_ULT = 12;
    public static final int F_ULE = 13;
    public static final int F_UNE = 14;
    public static final int F_TRUE = 15;

    private static final String[] FLOAT_NAMES =
            "FALSE OEQ OGT OGE OLT OLE ONE ORD UNO UEQ UGT UGE ULT ULE UNE TRUE".split(" ", -1);
    private static final String[] RELATIONS = {"", "eq", "gt", "ge", "lt", "le", "ne"};

    private Predicate() {}

    public static boolean isSigned(long predicate) {
        return (predicate & SIGNED) != 0;
    }

    public static boolean isEquality(long predicate) {
        return predicate == EQ || predicate == NE;
    }

    /** The same relation between unsigned numbers. */
    public static int unsigned(long predicate) {
        return (int) predicate & ~SIGNED;
    }

    /** The predicate that holds exactly when this one does not. */
    public static int inverse(long predicate) {
        return (int) predicate ^ ((predicate & INTEGER) != 0 ? 7 : 15);
    }

    /** The predicate for the arguments in the other order. */
    public static int swapped(long predicate) {
        int bits = (int) predicate;
        return (bits & ~(LESS | GREATER)) | (bits & LESS) >> 1 | (bits & GREATER) << 1;
    }

    /** The predicate as LLVM spells it. */
    public static String name(long predicate) {
        if ((predicate & INTEGER) == 0) {
            return FLOAT_NAMES[(int) predicate].toLowerCase(Locale.ROOT);
        }
        String relation = RELATIONS[(int) predicate & 7];
        return isEquality(predicate) ? relation : (isSigned(predicate) ? "s" : "u") + relation;
    }
}
