package wavesmith.compiler.fuzz;

import java.math.BigInteger;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import wavesmith.compiler.ir.Type;

/**
 * An integer in the text of a module, with all the values that it may have, as signed numbers. Operations on it make any
 * of the promises that hold for all of them.
 */
record Enumerated(Type type, String name, SortedSet<BigInteger> values) {
    /** The values wrap to the type. */
    static Enumerated of(Type type, String name, Stream<BigInteger> values) {
        return new Enumerated(
                type,
                name,
                new TreeSet<>(values.map(value -> signed(value, type)).toList()));
    }

    static Enumerated constant(Type type, BigInteger value) {
        return of(type, "" + signed(value, type), Stream.of(value));
    }

    /** An i32 that lies between zero and a limit, inclusive. */
    static Enumerated upTo(String name, int limit) {
        return of(Type.I32, name, IntStream.rangeClosed(0, limit).mapToObj(BigInteger::valueOf));
    }

    private static BigInteger signed(BigInteger value, Type type) {
        return Integers.signed(Integers.wrap(value, type.bits()), type.bits());
    }

    private BigInteger unsigned(BigInteger value) {
        return Integers.wrap(value, type.bits());
    }

    BigInteger least() {
        return values.first();
    }

    BigInteger greatest() {
        return values.last();
    }

    /** The same values under another name. */
    Enumerated named(String other) {
        return new Enumerated(type, other, values);
    }

    Enumerated plus(Scope scope, BigInteger number) {
        return number.signum() == 0 ? this : apply(scope, "add", constant(type, number));
    }

    Enumerated times(Scope scope, int factor) {
        return factor == 1 ? this : apply(scope, "mul", factor);
    }

    Enumerated apply(Scope scope, String op, int number) {
        return apply(scope, op, constant(type, BigInteger.valueOf(number)));
    }

    /** The operation is {@code add}, {@code sub}, {@code mul}, {@code shl}, {@code and}, {@code or} or {@code xor}. */
    Enumerated apply(Scope scope, String op, Enumerated other) {
        SortedSet<BigInteger> results = new TreeSet<>();
        boolean mayWrap = List.of("add", "sub", "mul", "shl").contains(op);
        boolean fitsSigned = mayWrap;
        boolean fitsUnsigned = mayWrap;
        boolean isDisjoint = op.equals("or");
        for (BigInteger left : values) {
            for (BigInteger right : other.values) {
                BigInteger result = exact(op, left, right);
                results.add(signed(result, type));
                fitsSigned &= result.equals(signed(result, type));
                fitsUnsigned &= exact(op, unsigned(left), unsigned(right)).equals(unsigned(result));
                isDisjoint &= left.and(right).signum() == 0;
            }
        }
        String flags = promise(scope, " nuw", fitsUnsigned)
                + promise(scope, " nsw", fitsSigned)
                + promise(scope, " disjoint", isDisjoint);
        return new Enumerated(type, scope.draft.binary(op + flags, type, name, other.name), results);
    }

    private static BigInteger exact(String op, BigInteger left, BigInteger right) {
        return switch (op) {
            case "add" -> left.add(right);
            case "sub" -> left.subtract(right);
            case "mul" -> left.multiply(right);
            case "shl" -> left.shiftLeft(right.intValueExact());
            case "and" -> left.and(right);
            case "or" -> left.or(right);
            case "xor" -> left.xor(right);
            default -> throw new IllegalArgumentException(op);
        };
    }

    /** A quotient or a remainder by a power of two or by three, which may be written as a shift. */
    Enumerated divided(Scope scope) {
        int divisor = scope.choose.among(List.of(2, 2, 3, 4));
        String op = scope.choose.word(divisor == 3 ? "sdiv udiv srem urem" : "sdiv udiv srem urem ashr lshr");
        BigInteger by = BigInteger.valueOf(divisor);
        List<BigInteger> dividends = values.stream()
                .map(value -> op.startsWith("u") || op.startsWith("l") ? unsigned(value) : value)
                .toList();
        boolean isExact = !op.endsWith("rem")
                && dividends.stream().allMatch(value -> value.mod(by).signum() == 0);
        int shift = Integer.numberOfTrailingZeros(divisor);
        String result = scope.draft.binary(
                op + promise(scope, " exact", isExact), type, name, "" + (op.endsWith("shr") ? shift : divisor));
        return of(
                type,
                result,
                dividends.stream()
                        .map(value -> op.endsWith("shr")
                                ? value.shiftRight(shift)
                                : op.endsWith("div") ? value.divide(by) : value.remainder(by)));
    }

    String compare(Scope scope, String predicate, BigInteger number) {
        boolean hasOneSign =
                (least().signum() < 0) == (number.signum() < 0) && (greatest().signum() < 0) == (number.signum() < 0);
        return scope.draft.binary(
                "icmp" + promise(scope, " samesign", hasOneSign) + " " + predicate, type, name, "" + number);
    }

    /** Tells the compiler one of its limits. */
    void assumeLimit(Scope scope) {
        String holds = scope.choose.oneIn(2) ? compare(scope, "sge", least()) : compare(scope, "sle", greatest());
        scope.draft.effect("call void @llvm.assume(i1 " + holds + ")");
    }

    /** Truncates it, or extends it in either way. */
    Enumerated to(Scope scope, Type other) {
        if (other.equals(type)) {
            return this;
        }
        String op;
        if (other.bits() < type.bits()) {
            op = "trunc"
                    + promise(
                            scope,
                            " nuw",
                            values.stream().allMatch(value -> unsigned(value).bitLength() <= other.bits()))
                    + promise(scope, " nsw", values.stream().allMatch(value -> value.bitLength() < other.bits()));
        } else {
            op = scope.choose.oneIn(2) ? "sext" : "zext" + promise(scope, " nneg", least().signum() >= 0);
        }
        return of(
                other,
                scope.draft.cast(op, type, name, other),
                values.stream().map(value -> op.startsWith("zext") ? unsigned(value) : value));
    }

    private static String promise(Scope scope, String flag, boolean holds) {
        return holds && !scope.choose.oneIn(3) ? flag : "";
    }

    @Override
    public String toString() {
        return type + " " + name;
    }
}
