package wavesmith.compiler.legalize.operations;

import java.util.Locale;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/** Lowers an operation that works element by element: a dword at a time where the hardware can, else one by one. */
public final class Elementwise {

    private final Values values;
    private final ScalarOperations scalars;
    private final PackedArithmetic packed;

    public Elementwise(SizedBuilder code, Values values, ScalarOperations scalars) {

        this.values = values;
        this.scalars = scalars;
        this.packed = new PackedArithmetic(code, values, scalars);
    }

    public void lower(Node node) {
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
    public Value apply(Node node, Value a, Value b, Value c) {
        Value result = node.type().isAggregate() ? pairs(node, a, b) : packed.lower(node, a, b, c);
        return result != null ? result : elementwise(node, a, b, c);
    }

    private Value elementwise(Node node, Value a, Value b, Value c) {

        Node[] first = values.elements(a);
        Node[] second = b == a ? first : values.elements(b);
        Node[] third = c == a ? first : values.elements(c);
        Node[] results = new Node[node.type().lanes()];
        for (int i = 0; i < results.length; i++) {
            results[i] =
                    scalars.apply(node, first[i], second[second.length > 1 ? i : 0], third[third.length > 1 ? i : 0]);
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
    public static Op operatorNamed(String name) {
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
                    "fneg",
                    "sdiv",
                    "udiv",
                    "srem",
                    "urem",
                    "shl",
                    "lshr",
                    "ashr",
                    "icmp",
                    "trunc",
                    "zext",
                    "sext",
                    "ptrtoint",
                    "inttoptr",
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

    /** Reduces a vector for {@code vector.reduce.OPERATION}, from a start value if there is one. */
    public Node reduce(Node node, String operation, @Nullable Node start, Value vector) {
        Node[] elements = values.elements(packed.foldPairs(node, stepOf(operation), vector));
        Node result = start == null ? elements[0] : start;
        for (int i = start == null ? 1 : 0; i < elements.length; i++) {
            result = combine(node, operation, result, elements[i]);
        }
        return result;
    }

    /** One step of a reduction, on two scalars of the type of the node's elements. */
    public Node combine(Node node, String operation, Node a, Node b) {
        Op op = operatorNamed(operation);
        Type type = node.type().scalar();
        if (op == Op.INTRINSIC) {
            return scalars.intrinsic(node, stepOf(operation), a, b, b);
        }
        return type.isInteger()
                ? scalars.integer(op, type.bits(), 0, a, b)
                : scalars.floating(op, type, node.flags(), a, b);
    }

    private static String stepOf(String reduction) {
        return switch (reduction) {
            case "fmin", "fmax" -> reduction.substring(1) + "num";
            case "fminimum", "fmaximum" -> reduction.substring(1);
            default -> reduction;
        };
    }
}
