package wavesmith.compiler.legalize;

import java.util.Locale;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;

/** Lowers an operation that works element by element: a dword at a time where the hardware can, else one by one. */
final class Arithmetic {

    private final Values values;
    private final ScalarOperations scalars;
    private final PackedArithmetic packed;

    Arithmetic(SizedBuilder code, Values values, ScalarOperations scalars) {

        this.values = values;
        this.scalars = scalars;
        this.packed = new PackedArithmetic(code, values, scalars);
    }

    void lower(Node node) {
        Type type = node.type();
        int count = node.arg(node.argCount() - 1).is(Op.NONE) ? node.argCount() - 1 : node.argCount();
        if (node.is(Op.FDIV) && isReciprocalRoot(node)) {
            lowerReciprocalRoot(node);
        } else if (Values.isScalar(type)) {
            Node a = values.scalar(node.arg(0));
            Node b = count > 1 ? values.scalar(node.arg(1)) : a;
            values.define(node, scalars.apply(node, a, b, count > 2 ? values.scalar(node.arg(2)) : a));
        } else {
            Value a = values.of(node.arg(0));
            Value b = count > 1 ? values.of(node.arg(1)) : a;
            values.define(node, apply(node, a, b, count > 2 ? values.of(node.arg(2)) : a));
        }
    }

    /** Operands that the node does not have repeat the first. */
    Value apply(Node node, Value a, Value b, Value c) {
        Value result = node.type().isAggregate() ? pairs(node, a, b) : packed.lower(node, a, b, c);
        return result != null ? result : elementwise(node, a, b, c);
    }

    private Value elementwise(Node node, Value a, Value b, Value c) {

        Node[] first = values.elements(a);
        Node[] second = b == a ? first : values.elements(b);
        Node[] third = c == a ? first : values.elements(c);
        Node[] results = new Node[node.type().lanes()];
        for (int i = 0; i < results.length; i++) {
            results[i] = scalars.apply(node, first[i], second[second.length > 1 ? i : 0], third[i]);
        }
        return values.fromElements(node.type(), results);
    }

    private Value pairs(Node node, Value a, Value b) {
        Node[] first = new Node[a.type.lanes()];
        Node[] second = new Node[first.length];
        for (int i = 0; i < first.length; i++) {
            Node[] pair = scalars.applyForPair(node, values.element(a, i), values.element(b, i));
            first[i] = pair[0];
            second[i] = pair[1];
        }
        Type type = node.type();
        return values.fromMembers(
                type, values.fromElements(type.member(0), first), values.fromElements(type.member(1), second));
    }

    /** Lowers a select between the short integers that its condition compares, which extending them would hide. */
    boolean lowerAsExtremum(Node select) {
        Node compare = select.arg(0);
        Type type = select.type();
        int bits = type.scalar().bits();
        if (bits >= 32 || bits == 1 || !compare.is(Op.ICMP) || Predicate.isEquality(compare.immediate())) {
            return false;
        }
        boolean isSwapped = compare.arg(0) != select.arg(1);
        if (compare.arg(isSwapped ? 1 : 0) != select.arg(1) || compare.arg(isSwapped ? 0 : 1) != select.arg(2)) {
            return false;
        }
        int predicate =
                (isSwapped ? Predicate.swapped(compare.immediate()) : (int) compare.immediate()) & ~Predicate.EQUAL;
        boolean isPacked = bits == 16 && type.lanes() > 1;
        Node[] first = isPacked ? values.words(values.of(select.arg(1))) : values.elements(values.of(select.arg(1)));
        Node[] second = isPacked ? values.words(values.of(select.arg(2))) : values.elements(values.of(select.arg(2)));
        Node[] results = new Node[first.length];
        for (int i = 0; i < results.length; i++) {
            results[i] = isPacked
                    ? packed.extremum(predicate, first[i], second[i])
                    : scalars.functions.extremum(predicate, first[i], second[i], bits);
        }
        values.define(select, isPacked ? values.fromWords(type, results) : values.fromElements(type, results));
        return true;
    }

    /** Whether a division by a square root may become one estimate, which takes the leave of both. */
    private boolean isReciprocalRoot(Node quotient) {
        Node root = quotient.arg(1);
        Type type = quotient.type().scalar();
        if (!root.is(Op.INTRINSIC)
                || root.uses() > 1
                || !root.detail(Function.class).intrinsic().equals("sqrt")) {
            return false;
        }
        boolean isLoose = type.kind() == Type.Kind.HALF
                || (type.kind() == Type.Kind.FLOAT && quotient.has(Flags.APPROXIMATE | Flags.ULP_1));
        if (!isLoose || !quotient.has(Flags.CONTRACT) || !root.has(Flags.CONTRACT)) {
            return false;
        }
        if (quotient.has(Flags.ALLOW_RECIPROCAL | Flags.APPROXIMATE)) {
            return true;
        }
        for (Node numerator : values.elements(values.of(quotient.arg(0)))) {
            if (Math.abs(scalars.formats.of(type).valueOf(numerator)) != 1) {
                return false;
            }
        }
        return true;
    }

    private void lowerReciprocalRoot(Node quotient) {
        Floats floats = scalars.formats.of(quotient.type().scalar());
        Node[] numerators = values.elements(values.of(quotient.arg(0)));
        Node[] results = values.elements(values.of(quotient.arg(1).arg(0))).clone();
        for (int i = 0; i < results.length; i++) {
            Node root = scalars.floatDivision.reciprocalRoot(
                    floats, results[i], quotient.flags() & quotient.arg(1).flags());
            double numerator = floats.valueOf(numerators[i]);
            results[i] = numerator == 1
                    ? root
                    : numerator == -1 ? floats.negate(root) : floats.multiply(numerators[i], root, quotient.flags());
        }
        values.define(quotient, values.fromElements(quotient.type(), results));
    }

    /** The source operation that LLVM spells like this; {@link Op#INTRINSIC} for the name of anything else. */
    static Op operatorNamed(String name) {
        return switch (name) {
            case "add",
                    "sub",
                    "mul",
                    "and",
                    "or",
                    "xor",
                    "fadd",
                    "fsub",
                    "fmul",
                    "fdiv",
                    "frem",
                    "fcmp",
                    "fptrunc",
                    "fpext",
                    "fptoui",
                    "fptosi",
                    "uitofp",
                    "sitofp" -> Op.valueOf(name.toUpperCase(Locale.ROOT));
            default -> Op.INTRINSIC;
        };
    }

    /** Lowers {@code vector.reduce.OPERATION}; the start value, if any, comes first. */
    void reduce(Node node, String operation) {
        String name = switch (operation) {
            case "fmin", "fmax" -> operation.substring(1) + "num";
            case "fminimum", "fmaximum" -> operation.substring(1);
            default -> operation;
        };
        Op op = operatorNamed(name);
        Type type = node.type();
        Node[] elements = values.elements(packed.foldPairs(node, name, values.of(node.arg(node.argCount() - 1))));
        int first = node.argCount() == 2 ? 0 : 1;
        Node result = first == 0 ? values.scalar(node.arg(0)) : elements[0];
        for (int i = first; i < elements.length; i++) {
            if (op == Op.INTRINSIC) {
                result = scalars.intrinsic(node, name, result, elements[i], elements[i]);
            } else if (type.isInteger()) {
                result = scalars.integer(op, type.bits(), 0, result, elements[i]);
            } else {
                result = scalars.floating(op, type, node.flags(), result, elements[i]);
            }
        }
        values.define(node, result);
    }
}
