package wavesmith.compiler.fuzz;

import static wavesmith.compiler.fuzz.Choices.splat;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.function.Function;
import wavesmith.compiler.ir.Type;

/**
 * Writes one of the expressions that compilers look for, or a near miss of one, which chance alone would seldom build.
 *
 * <p>A pattern is a tree in parentheses. {@code x|y} is either word, a dot in an operation is a space, and {@code @} marks
 * an intrinsic. Casts double or halve the width. Of the leaves, a to d are values, k and m constants, n is a shift amount
 * and r the rest of the width, w is the width, p and q are bools, and e to g are floats that hold small whole numbers.
 */
final class Idiom {
    private static final String ORDER = "icmp.slt|icmp.sgt|icmp.ult|icmp.ugt|icmp.sle|icmp.uge";
    private static final String TEST = ORDER + "|icmp.eq|icmp.ne";
    private static final String FLOAT_TEST = "fcmp.olt|fcmp.ogt|fcmp.ole|fcmp.uge|fcmp.ult|fcmp.ugt|fcmp.oeq|fcmp.une";
    private static final String BOUND = "@smin|@smax|@umin|@umax";

    private static final List<String> BOOLS = List.of(
            "(and|or|xor (xor p 1) (xor q 0|1))",
            "(select p q 0|1)",
            "(select p 0|1 q)",
            "(and|or (and|or p q) (xor p 0|1))",
            "(add|sub|mul|@umin|@smax|" + TEST + " p q)");
    private static final List<String> INTEGERS = List.of(
            "(select (" + TEST + " a b|k) a|b|k a|b|k)",
            "(select (" + ORDER + " a b) (sub a|b b|a) (sub b|a a|b))",
            "(select (and|or (" + TEST + " a b|k) (" + TEST + " a|c b|m)) c|k|1|-1 d|0)",
            "(select (" + TEST + " (add|xor|and|sub a k|b) m|0) c|-1|1 0|d)",
            "(select (" + TEST + " (lshr|ashr|shl a n) k|0) a b)",
            "(select (icmp.ult|icmp.ugt (add a b) a|b) -1|c (add a b))",
            "(select (icmp.eq a 0) -1|w|k (@ctlz|@cttz a))",
            "(select (icmp.ult b w) (shl|lshr|ashr a b) 0|c)",
            "(select (icmp.eq (and a b) 0) (or.disjoint a b) (or|add a b))",
            "(select (icmp.eq (shl (lshr a n) n) a) (lshr.exact|ashr.exact a n) (lshr b|a n))",
            "(select (icmp.slt a 0) b (trunc (lshr (zext.nneg a) n)))",
            "(add|sub|and|or|xor|mul a|k (select p k|1|-1 m|0))",
            "(add|sub (add|sub a b) (select (" + TEST + " c d) 1|-1 0))",
            "(" + BOUND + " (" + BOUND + " a k|b) m|c)",
            "(" + BOUND + " (" + BOUND + " a b) (" + BOUND + " (" + BOUND + " a b) c))",
            "(or|xor|add (shl a n) (lshr a|b r|n))",
            "(and|lshr|ashr|shl (shl|lshr|ashr a n) n|r)",
            "(and (shl|lshr|ashr a n) k|255|65535)",
            "(lshr|ashr|shl (and|or|add a k) n)",
            "(and|or|xor (shl|lshr|ashr a n) (shl|lshr|ashr b n))",
            "(or|xor (and a c|k) (and b (xor c|k -1)))",
            "(xor (and (xor a b) c) a|b)",
            "(or|add (and (lshr a 0|n) 255|65535|k) (shl (and b 255|m) n|r))",
            "(add|sub|or|xor|and (add|sub|mul|or|xor|and a b|k) c|m|a)",
            "(add|or|sub (shl a n) b)",
            "(add (mul (and a 255|65535|16777215) (lshr|ashr b n)) c)",
            "(@ushl.sat|@sshl.sat a n)",
            "(udiv|urem (and a k|65535) (or (and b 255|m) 1))",
            "(udiv|sdiv|urem|srem a 2|3|4|6|10|11)",
            "(trunc (lshr|ashr (mul|add|sub (zext|sext a) (zext|sext b|k)) w|1|n))",
            "(trunc (lshr (add (mul (zext|sext a) (zext|sext b)) (zext|sext c)) w|n))",
            "(trunc (lshr (or (shl (zext a) w) (zext b)) n))",
            "(trunc (" + BOUND + " (add|sub (zext|sext a) (zext|sext b)) (zext|sext k)))");
    private static final List<String> FLOATS = List.of(
            "(select (" + FLOAT_TEST + " a b|k|0) a|b|k a|b|k|0)",
            "(select (and|or (" + FLOAT_TEST + "|fcmp.ord|fcmp.uno a b|0) (" + FLOAT_TEST + " a|c b|0)) c d)",
            "(select p (fneg|@fabs a) (fneg|@fabs b|k))",
            "(fneg|@fabs (select p a|k b|m))",
            "(fneg (fmul|fadd|fsub (fneg|@fabs a) b|k))",
            "(fmul (fadd|fmul a b) 0.5|2|4|1|-1)",
            "(fadd|fsub (fmul a b|k) c|k|0)",
            "(fdiv 1|-1|a b|2|4|k)",
            "(select (fcmp.ord a b) (@minimum|@maximum a b) c)",
            "(select (fcmp.olt (@fabs a) 100) (fmul.nnan.ninf|fadd.nnan.ninf a e) (fmul|fadd a e))",
            "(fadd (@minnum (@maxnum (fadd|fmul a b) 0|-1) 1|4) 0)",
            "(fadd (@maxnum (@minnum (fadd|fmul a b) 1|4) 0|-1) 0)",
            "(fadd (@minnum|@maxnum (@minnum|@maxnum (fadd a 0) (fadd b 0)) (fadd c 0)) 0)",
            "(fadd (fadd.contract|fsub.contract|fsub.fast (fmul.contract|fmul.fast e f|2|-1) g) 0)",
            "(fadd (fsub.contract g (fneg (fmul.contract e f))) 0)",
            "(@fmuladd e f g|1)");

    private record Term(Type type, String value) {}

    private final Choices choose;
    private final Draft draft;
    private final Type type;
    private final Function<Type, String> operands;
    private final Map<String, String> bound = new HashMap<>();
    private final StringTokenizer words;
    private final int shift;

    Idiom(Choices choose, Draft draft, Type type, Function<Type, String> operands) {
        this.choose = choose;
        this.draft = draft;
        this.type = type;
        this.operands = operands;
        Type scalar = type.scalar();
        String pattern = choose.among(scalar.isBool() ? BOOLS : scalar.isInteger() ? INTEGERS : FLOATS);
        this.words = new StringTokenizer(pattern.replace("(", "( ").replace(")", " )"));
        int amount = 1 + choose.below(Math.max(1, scalar.bits() - 1));
        this.shift = amount >= 8 && choose.oneIn(2) ? amount & -8 : amount;
    }

    String write() {
        words.nextToken();
        return operation().value;
    }

    private Term operation() {
        String op = choose.among(List.of(words.nextToken().split("\\|", -1)));
        List<Term> terms = new ArrayList<>();
        for (String word = words.nextToken(); !word.equals(")"); word = words.nextToken()) {
            Type context = terms.isEmpty() || op.equals("select") ? type : terms.getFirst().type;
            terms.add(word.equals("(") ? operation() : leaf(choose.among(List.of(word.split("\\|", -1))), context));
        }
        Type from = terms.getLast().type;
        String[] values = terms.stream().map(Term::value).toArray(String[]::new);
        if (op.startsWith("@")) {
            return new Term(from, draft.intrinsic(op.substring(1), from, values));
        }
        String text = op.replace('.', ' ');
        return switch (op) {
            case "select" -> new Term(from, draft.select(from, values[0], values[1], values[2]));
            case "fneg" -> new Term(from, draft.value("fneg " + from + " " + values[0]));
            case "trunc" -> new Term(type, draft.cast(text, from, values[0], type));
            case "zext", "zext.nneg", "sext" -> {
                Type wide = from.withScalar(Type.integer(2 * from.scalar().bits()));
                yield new Term(wide, draft.cast(text, from, values[0], wide));
            }
            default ->
                new Term(
                        op.contains("cmp") ? from.withScalar(Type.I1) : from,
                        draft.binary(text, from, values[0], values[1]));
        };
    }

    private Term leaf(String word, Type context) {
        Type bools = type.withScalar(Type.I1);
        return switch (word) {
            case "a", "b", "c", "d" -> new Term(type, bound.computeIfAbsent(word, _ -> operands.apply(type)));
            case "k", "m" -> new Term(type, bound.computeIfAbsent(word, _ -> choose.constant(type)));
            case "p", "q" -> new Term(bools, bound.computeIfAbsent(word, _ -> operands.apply(bools)));
            case "e", "f", "g" -> new Term(type, bound.computeIfAbsent(word, _ -> smallWholeNumber()));
            case "n" -> new Term(context, splat(context, shift));
            case "r" -> new Term(context, splat(context, type.scalar().bits() - shift));
            case "w" ->
                new Term(
                        context, splat(context, BigInteger.valueOf(type.scalar().bits())));
            default -> new Term(context, splat(context, Double.parseDouble(word)));
        };
    }

    /** Sums and products of these are exact in every format, so it does not matter what is fused or regrouped. */
    private String smallWholeNumber() {
        Type integers = type.withScalar(Type.I32);
        String small = draft.binary("ashr", integers, operands.apply(integers), splat(integers, 28));
        return draft.cast("sitofp", integers, small, type);
    }
}
