package wavesmith.compiler.fuzz;

import java.math.BigInteger;
import java.util.List;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Type;

/** The intrinsics that load or store only some elements of a vector: how they are written, and what they do. */
final class MaskedAccesses {
    private static final List<Type> ELEMENTS =
            List.of(Type.I8, Type.I16, Type.I32, Type.I32, Type.I64, Type.HALF, Type.FLOAT, Type.DOUBLE);

    private MaskedAccesses() {}

    static void write(Scope scope, Pointer object) {
        Choices choose = scope.choose;
        Draft draft = scope.draft;
        scope.subject();
        Type type = Type.vector(choose.among(ELEMENTS), choose.among(List.of(2, 3, 4, 4, 8)));
        int size = (int) type.scalar().size();
        String kind = choose.word("load store gather scatter expandload compressstore");
        Pointer start = object.plus(draft, size * choose.below(4));
        String address = switch (kind) {
            case "load", "store" -> start.promising(size);
            case "gather", "scatter" -> {
                Type indices = type.withScalar(Type.I32);
                String offsets = draft.binary(
                        "and", indices, scope.expressions.ofOrConstant(indices, 0), Choices.splat(indices, 7));
                yield type.withScalar(Type.pointer(start.space())) + " align " + size + " "
                        + start.plus(draft, "", "" + type.scalar(), indices + " " + offsets)
                                .name();
            }
            default -> (scope.choose.mayUseGenericPointers() ? start.flat(draft) : start).promising(size);
        };
        Type bools = type.withScalar(Type.I1);
        String mask = bools + " " + scope.expressions.ofOrConstant(bools, 1);
        String values = type + " " + scope.expressions.settled(type, scope.expressions.ofOrConstant(type, 0));
        if (kind.endsWith("store") || kind.equals("scatter")) {
            draft.effect("call void @llvm.masked.%s(%s, %s, %s)".formatted(kind, values, address, mask));
        } else {
            scope.absorb(type, draft.call(type, "masked." + kind, address, mask, values));
        }
    }

    static BigInteger[] perform(Node node, BigInteger[][] operands, Memory memory) {
        int first = node.type().isVoid() ? 1 : 0;
        BigInteger[] addresses = operands[first];
        BigInteger[] mask = operands[first + 1];
        int data = first == 1 ? 0 : 2;
        BigInteger[] elements = operands[data].clone();
        Type type = node.arg(data).type().scalar();
        boolean isDense = node.intrinsic().matches("masked.(expand|compress).*");
        for (int i = 0, taken = 0; i < elements.length; i++) {
            if (mask[i].signum() == 0) {
                continue;
            }
            int address = addresses.length > 1
                    ? addresses[i].intValueExact()
                    : addresses[0].intValueExact() + (int) type.size() * (isDense ? taken++ : i);
            if (first == 1) {
                memory.write(address, type.bits(), elements[i]);
            } else {
                elements[i] = memory.load(address, type)[0];
            }
        }
        return elements;
    }
}
