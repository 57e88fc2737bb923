package wavesmith.compiler.fuzz;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Type;

/** What the generic intrinsics give that move or combine the elements of vectors. */
record VectorSemantics(Node node, BigInteger[][] operands) {
    private static final String REDUCTION = "vector.reduce.";

    static boolean covers(String intrinsic) {
        return intrinsic.contains("vector") || intrinsic.endsWith(".elts");
    }

    BigInteger[] result() {
        String name = node.intrinsic().replaceFirst("\\d$", "");
        int lanes = node.type().lanes();
        return switch (name) {
            case "stepvector" -> elements(BigInteger::valueOf);
            case "vector.reverse" -> elements(i -> operands[0][lanes - 1 - i]);
            case "vector.extract" -> elements(i -> operands[0][number(1) + i]);
            case "vector.insert" ->
                elements(i -> i >= number(2) && i - number(2) < operands[1].length
                        ? operands[1][i - number(2)]
                        : operands[0][i]);
            case "vector.splice.left" -> spliced(number(2));
            case "vector.splice.right" -> spliced(lanes - number(2));
            case "vector.interleave" -> elements(i -> operands[i % operands.length][i / operands.length]);
            case "vector.deinterleave" -> deinterleaved();
            case "experimental.vector.compress" -> {
                int[] chosen = chosen(1);
                yield elements(i -> i < chosen.length ? operands[0][chosen[i]] : operands[2][i]);
            }
            case "experimental.vector.extract.last.active" -> {
                int[] chosen = chosen(1);
                yield chosen.length == 0 ? operands[2] : elements(_ -> operands[0][chosen[chosen.length - 1]]);
            }
            case "experimental.cttz.elts" ->
                Evaluator.of(Arrays.stream(chosen(0)).findFirst().orElse(operands[0].length));
            default -> elements(_ -> reduced(name.substring(REDUCTION.length())));
        };
    }

    private BigInteger[] elements(IntFunction<BigInteger> element) {
        return IntStream.range(0, node.type().lanes()).mapToObj(element).toArray(BigInteger[]::new);
    }

    private int number(int operand) {
        return operands[operand][0].intValueExact();
    }

    private int[] chosen(int mask) {
        return IntStream.range(0, operands[mask].length)
                .filter(i -> operands[mask][i].signum() != 0)
                .toArray();
    }

    private BigInteger[] spliced(int start) {
        int lanes = operands[0].length;
        return elements(i -> operands[(start + i) / lanes][(start + i) % lanes]);
    }

    private BigInteger[] deinterleaved() {
        Type part = node.type().member(0);
        BigInteger[] parts = new BigInteger[(int) node.type().count()];
        for (int first = 0; first < parts.length; first++) {
            BigInteger[] elements = new BigInteger[part.lanes()];
            for (int i = 0; i < elements.length; i++) {
                elements[i] = operands[0][first + i * parts.length];
            }
            parts[first] = Memory.joined(elements, part);
        }
        return Memory.struct(node.type(), parts);
    }

    /** Floats are taken in order, and a sum or a product has a first value of its own. */
    private BigInteger reduced(String op) {
        return Arrays.stream(operands)
                .flatMap(Arrays::stream)
                .reduce((sum, next) -> Integers.wrap(
                        Semantics.updated(op, node.type(), sum, next),
                        node.type().bits()))
                .orElseThrow();
    }
}
