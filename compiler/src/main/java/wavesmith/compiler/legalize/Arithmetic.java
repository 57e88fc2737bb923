package wavesmith.compiler.legalize;

import java.util.Locale;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/** Lowers an operation that works element by element: a dword at a time where the hardware can, else one by one. */
final class Arithmetic {
    private final SizedBuilder code;
    private final Values values;
    private final ScalarOperations scalars;
    private final PackedArithmetic packed;

    Arithmetic(SizedBuilder code, Values values, ScalarOperations scalars) {
        this.code = code;
        this.values = values;
        this.scalars = scalars;
        this.packed = new PackedArithmetic(code, values, scalars);
    }

    void lower(Node node) {
        Type type = node.type();
        int count = node.argCount();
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

    /** Lowers {@code vector.reduce.OPERATION}; the start value, if any, comes first. */
    void reduce(Node node, String operation) {
        Type type = node.type();
        Node[] elements = values.elements(values.of(node.arg(node.argCount() - 1)));
        int first = node.argCount() == 2 ? 0 : 1;
        Node result = first == 0 ? values.scalar(node.arg(0)) : elements[0];
        for (int i = first; i < elements.length; i++) {
            Node next = elements[i];
            result = switch (operation) {
                case "add", "mul", "and", "or", "xor" ->
                    scalars.integer(Op.valueOf(operation.toUpperCase(Locale.ROOT)), type.bits(), 0, result, next);
                case "fadd" -> scalars.floating(Op.FADD, type, node.flags(), result, next);
                case "fmul" -> scalars.floating(Op.FMUL, type, node.flags(), result, next);
                case "fmin", "fmax" -> scalars.intrinsic(node, operation.substring(1) + "num", result, next, next);
                case "fminimum", "fmaximum" -> scalars.intrinsic(node, operation.substring(1), result, next, next);
                default -> scalars.intrinsic(node, operation, result, next, code.none());
            };
        }
        values.define(node, result);
    }
}
