package wavesmith.compiler.legalize;

import java.util.Locale;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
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
        if (Values.isScalar(type)) {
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
