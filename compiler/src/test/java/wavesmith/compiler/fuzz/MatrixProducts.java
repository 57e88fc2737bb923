package wavesmith.compiler.fuzz;

import static wavesmith.compiler.fuzz.Choices.splat;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import wavesmith.compiler.fuzz.Scope.Variable;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Target;

/**
 * Writes matrix products into accumulators that live through the whole kernel. Float factors are 0, 2 and -2, so that every
 * sum is exact, in whatever order it is taken.
 */
final class MatrixProducts {
    /** Two of four places, the lower first. */
    private static final List<Integer> SPARSE_PAIRS = List.of(0x4, 0x8, 0xc, 0x9, 0xd, 0xe);

    private final Scope scope;
    private final Choices choose;
    private final Draft draft;
    private final Target target;
    private final Layout layout;
    private final List<MatrixShape> shapes;
    private final List<Variable> accumulators = new ArrayList<>();

    MatrixProducts(Scope scope, Target target, Layout layout) {
        this.scope = scope;
        this.choose = scope.choose;
        this.draft = scope.draft;
        this.target = target;
        this.layout = layout;
        List<MatrixShape> all = MatrixShape.of(target);
        MatrixShape first = choose.among(all);
        List<MatrixShape> alike = all.stream()
                .filter(shape -> shape.accumulatorType(target).equals(first.accumulatorType(target)))
                .toList();
        this.shapes = Stream.generate(() -> choose.among(choose.oneIn(2) ? alike : all))
                .limit(1 + choose.below(4))
                .toList();
    }

    /** A product may need two accumulators at once, beside its factors. */
    int leastRegisters() {
        int widest = shapes.stream()
                .mapToInt(shape -> shape.accumulatorType(target).dwords())
                .max()
                .orElseThrow();
        return 40 + 2 * widest;
    }

    /** Writes into the entry block. Sums of 16 bits would not stay exact for long. */
    void declareAccumulators() {
        List<MatrixShape> lasting =
                shapes.stream().filter(shape -> shape.resultBits() > 16).toList();
        for (int i = 0; i < layout.accumulators() && !lasting.isEmpty(); i++) {
            MatrixShape shape = lasting.get(i % lasting.size());
            Variable accumulator = scope.declareHidden(shape.accumulatorType(target), false, "zeroinitializer");
            accumulators.add(accumulator);
            draft.keep();
            scope.assign(accumulator, start(shape));
            draft.close("");
        }
    }

    void writeOut(Pointer row) {
        for (int i = 0; i < accumulators.size(); i++) {
            Variable accumulator = accumulators.get(i);
            draft.effect("store %s %s, %s"
                    .formatted(
                            accumulator.type(),
                            scope.read(accumulator),
                            row.plus(draft, layout.accumulator(i)).aligned(16)));
            draft.close("");
        }
    }

    /** All lanes must get here. */
    void writeProducts() {
        scope.subject();
        MatrixShape shape = choose.among(shapes);
        Type type = shape.accumulatorType(target);
        List<Variable> fitting = accumulatorsOf(type);
        Variable accumulator = fitting.isEmpty() ? null : choose.among(fitting);
        String sum = accumulator == null || choose.oneIn(5)
                ? start(shape)
                : scope.read(choose.oneIn(5) ? choose.among(fitting) : accumulator);
        boolean isHigh = shape.spread(target) == 2 && choose.oneIn(2);
        for (int i = choose.below(3); i >= 0; i--) {
            MatrixShape next = choose.among(shapes);
            sum = product(next.accumulatorType(target).equals(type) ? next : shape, sum, isHigh);
        }
        if (accumulator != null) {
            scope.assign(accumulator, sum);
        }
        if (accumulator == null || choose.oneIn(4)) {
            absorb(shape, sum, isHigh);
        }
    }

    /** Treats an accumulator as any other vector. */
    void writeUpdate() {
        if (accumulators.isEmpty()) {
            return;
        }
        scope.subject();
        Variable accumulator = choose.among(accumulators);
        Type type = accumulator.type();
        Variable partner = choose.among(accumulatorsOf(type));
        String value = scope.read(accumulator);
        String other = scope.read(partner);
        String index = ", i32 " + (choose.oneIn(4) ? scope.masked(type.lanes() - 1) : choose.below(type.lanes()));
        switch (choose.below(type.isVector() ? 5 : 3)) {
            case 0 -> value = draft.binary(type.scalar().isInteger() ? "add" : "fadd", type, value, splat(type, 2));
            case 1 ->
                value = draft.value("select i1 %s, %s %s, %2$s %s".formatted(scope.condition(1), type, value, other));
            case 2 -> {
                scope.assign(partner, value);
                value = other;
            }
            case 3 -> scope.absorb(type.scalar(), draft.value("extractelement " + type + " " + value + index));
            default ->
                value = draft.value("insertelement %s %s, %s %s%s"
                        .formatted(type, value, type.scalar(), small(type.scalar()), index));
        }
        scope.assign(accumulator, value);
    }

    private List<Variable> accumulatorsOf(Type type) {
        return accumulators.stream().filter(each -> each.type().equals(type)).toList();
    }

    private String start(MatrixShape shape) {
        Type type = shape.accumulatorType(target);
        Type numbers = type.withScalar(shape.sumType());
        if (choose.oneIn(2)) {
            String sums = small(numbers);
            return numbers.equals(type) ? sums : draft.cast("bitcast", numbers, sums, type);
        }
        int value = choose.among(List.of(0, 0, 1, 2, 4, -1, -4, 3, 20));
        return numbers.equals(type) ? splat(type, value) : splat(type, Floats.encode(shape.sumType(), value));
    }

    /** Whole numbers from -8 to 7. */
    private String small(Type type) {
        Type bytes = type.withScalar(Type.I8);
        String numbers = draft.binary("ashr", bytes, loaded(bytes, "%item"), splat(bytes, 4));
        return draft.cast(type.scalar().isInteger() ? "sext" : "sitofp", bytes, numbers, type);
    }

    private String loaded(Type type, String item) {
        Pointer row = RandomKernel.INPUT.row(draft, layout.row(), item);
        return scope.fetch("", type, row.plus(draft, 16 * choose.below(6)).aligned(16));
    }

    private String product(MatrixShape shape, String sum, boolean isHigh) {
        if (MatrixShape.takesHints(target)) {
            return hintedProduct(shape, sum);
        }
        if (shape.isScaled()) {
            return scaledProduct(shape, sum);
        }
        List<String> operands = new ArrayList<>();
        for (int factor = 0; factor < 2; factor++) {
            if (shape.hasSignFlags()) {
                operands.add("i1 " + choose.oneIn(2));
            }
            operands.add(factor(shape, shape.factorType(factor, target), shape.elementBits()));
        }
        Type type = shape.accumulatorType(target);
        operands.add(type + " " + sum);
        if (shape.isSparse()) {
            operands.add(indices(shape.isWmma() ? Type.integer(shape.laneDepth(target)) : Type.I32));
        }
        if (!shape.isWmma()) {
            operands.add(shape.isSparse() ? "i32 0, i32 0" : broadcasts(shape));
        } else if (shape.hasSignFlags() || shape.resultBits() == 16) {
            operands.add("i1 " + (shape.hasSignFlags() ? choose.oneIn(2) : isHigh));
        }
        return draft.call(type, "amdgcn." + shape.name(), operands.toArray(String[]::new));
    }

    private String hintedProduct(MatrixShape shape, String sum) {
        List<String> operands = new ArrayList<>();
        List<Integer> formats = alikeFormats();
        for (int factor = 0; factor < 2; factor++) {
            if (shape.isScaled()) {
                int format = choose.among(formats);
                int bits = MatrixShape.formatBits(format);
                operands.addAll(List.of("i32 " + format, factor(shape, Type.vector(Type.I32, 2 * bits), bits)));
                continue;
            }
            if (shape.hasPrefixes(target)) {
                operands.add("i1 " + (shape.hasSignFlags() && choose.oneIn(2)));
            }
            operands.add(factor(shape, shape.factorType(factor, target), shape.elementBits()));
        }
        Type type = shape.accumulatorType(target);
        operands.add((shape.hasSignFlags() ? "" : "i16 0, ") + type + " " + sum);
        for (int factor = 0; factor < 2 && shape.isScaled(); factor++) {
            String item = choose.oneIn(3) ? "0" : draft.binary("and", Type.I32, "%item", "15");
            String one = draft.binary("and", Type.I32, loaded(Type.I32, item), "1");
            String ones = draft.binary("mul", Type.I32, one, "" + 0x01010101);
            operands.add(
                    "i32 " + choose.below(2) + ", i32 0, i32 " + draft.binary("add", Type.I32, ones, "" + 0x7f7f7f7f));
        }
        operands.add("i1 false, i1 false" + (shape.hasSignFlags() ? ", i1 " + choose.oneIn(2) : ""));
        return draft.call(type, "amdgcn." + shape.name(), operands.toArray(String[]::new));
    }

    /** Where an element lies in a lane depends on whether it has 8 bits, so both factors are alike in that. */
    private List<Integer> alikeFormats() {
        return choose.oneIn(2) ? List.of(0, 1) : List.of(2, 3, 4);
    }

    private String scaledProduct(MatrixShape shape, String sum) {
        List<Integer> formats = alikeFormats();
        List<String> factors = new ArrayList<>();
        List<String> codes = new ArrayList<>();
        List<String> scales = new ArrayList<>();
        for (int factor = 0; factor < 2; factor++) {
            int format = choose.among(formats);
            int bits = MatrixShape.formatBits(format);
            factors.add(factor(shape, Type.vector(Type.I32, choose.oneIn(3) ? 8 : bits), bits));
            codes.add("i32 " + format);
            String item = choose.oneIn(3) ? "0" : draft.binary("and", Type.I32, "%item", "" + (shape.size() - 1));
            String ones =
                    choose.oneIn(4) ? "0" : draft.binary("and", Type.I32, loaded(Type.I32, item), "" + 0x01010101);
            scales.add("i32 " + choose.below(4) + ", i32 " + draft.binary("add", Type.I32, ones, "" + 0x7f7f7f7f));
        }
        Type type = shape.accumulatorType(target);
        String[] operands = Stream.of(factors, List.of(type + " " + sum), codes, scales)
                .flatMap(List::stream)
                .toArray(String[]::new);
        return draft.call(type, "amdgcn." + shape.name(), operands);
    }

    private String factor(MatrixShape shape, Type type, int elementBits) {
        Type dwords = MatrixShape.vector(Type.I32, type.dwords());
        String bits;
        if (choose.oneIn(12)) {
            bits = choose.constant(dwords);
        } else if (MatrixShape.repeatsFactors(target)) {
            bits = loaded(dwords, draft.binary("and", Type.I32, "%item", "15"));
        } else {
            bits = choose.oneIn(2) ? loaded(dwords, "%item") : scope.expressions.of(dwords, 0);
        }
        if (!shape.sumType().isInteger()) {
            // The negative zero of CDNA 3's 8-bit floats is their NaN.
            boolean hasSign = elementBits != 8 || shape.isScaled();
            bits = draft.binary("and", dwords, bits, highestBits(dwords, elementBits, hasSign ? 3 : 1));
        }
        return type + " " + draft.cast("bitcast", dwords, bits, type);
    }

    /** The constant whose elements have only this pattern in their two highest bits. */
    private static String highestBits(Type dwords, int elementBits, int pattern) {
        BigInteger mask = BigInteger.ZERO;
        for (int end = elementBits; end <= dwords.bits(); end += elementBits) {
            mask = mask.or(BigInteger.valueOf(pattern).shiftLeft(end - 2));
        }
        return dwords.isVector()
                ? Stream.of(Memory.split(mask, dwords))
                        .map(word -> "i32 " + splat(Type.I32, word))
                        .collect(Collectors.joining(", ", "<", ">"))
                : splat(dwords, mask);
    }

    private String indices(Type type) {
        return type + " " + draft.select(type, scope.expressions.of(Type.I1, 0), pairs(type), pairs(type));
    }

    private String pairs(Type type) {
        int pairs = IntStream.range(0, type.bits() / 4)
                .map(i -> choose.among(SPARSE_PAIRS) << (4 * i))
                .sum();
        return splat(type, pairs);
    }

    private String broadcasts(MatrixShape shape) {
        if (shape.blocks() == 1 || shape.resultBits() == 64 || choose.oneIn(2)) {
            return "i32 0, i32 0, i32 0";
        }
        return "i32 %d, i32 %d, i32 %d"
                .formatted(
                        Integer.numberOfTrailingZeros(shape.blocks()), choose.below(shape.blocks()), choose.below(8));
    }

    /** Where sums have a dword each, the other halves are undefined. */
    private void absorb(MatrixShape shape, String sum, boolean isHigh) {
        Type type = shape.accumulatorType(target);
        if (!type.isVector()) {
            scope.absorb(type, sum);
            return;
        }
        String mask = Stream.generate(() -> choose.below(shape.sums(target)) * shape.spread(target) + (isHigh ? 1 : 0))
                .limit(4)
                .map(index -> "i32 " + index)
                .collect(Collectors.joining(", ", "<4 x i32> <", ">"));
        scope.absorb(
                Type.vector(type.scalar(), 4),
                draft.value("shufflevector %s %s, %1$s poison, %s".formatted(type, sum, mask)));
    }
}
