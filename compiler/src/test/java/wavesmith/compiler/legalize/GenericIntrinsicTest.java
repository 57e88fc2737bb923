package wavesmith.compiler.legalize;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static wavesmith.compiler.legalize.Shape.BOOL;
import static wavesmith.compiler.legalize.Shape.integer;
import static wavesmith.compiler.legalize.Trials.call;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;

class GenericIntrinsicTest {
    private static final List<Shape> ELEMENTS = List.of(integer(1), integer(8), integer(31), integer(64), integer(72));

    private final Trials trials = new Trials();

    private static BigInteger vector(Shape shape, IntFunction<BigInteger> element) {
        BigInteger vector = BigInteger.ZERO;
        for (int i = 0; i < shape.count(); i++) {
            vector = vector.or(shape.wrap(element.apply(i)).shiftLeft(i * shape.bits()));
        }
        return vector;
    }

    private static int[] setBits(BigInteger mask) {
        return IntStream.range(0, mask.bitLength()).filter(mask::testBit).toArray();
    }

    private static BigInteger floorDivide(BigInteger a, BigInteger b) {
        return b.signum() < 0
                ? floorDivide(a.negate(), b.negate())
                : a.subtract(a.mod(b)).divide(b);
    }

    @Test
    void fixedPointRoundsDownAndSaturates() {
        for (Shape shape : List.of(integer(4), integer(16).times(3), integer(32), integer(45), integer(64))) {
            for (String name : List.of("smul", "umul", "sdiv", "udiv")) {
                for (String suffix : List.of(".fix", ".fix.sat")) {
                    boolean isSigned = name.startsWith("s");
                    int scale = suffix.equals(".fix") ? shape.bits() - 1 : shape.bits() / 3;
                    List<Shape> two = List.of(shape, shape);
                    trials.addLanewise(call(name + suffix, shape, two, "i32 " + scale), shape, two, x -> {
                        BigInteger a = isSigned ? shape.signed(x[0]) : x[0];
                        BigInteger b = isSigned ? shape.signed(x[1]) : x[1];
                        if (name.endsWith("div") && b.signum() == 0) {
                            return null;
                        }
                        BigInteger exact = name.endsWith("mul")
                                ? a.multiply(b).shiftRight(scale)
                                : floorDivide(a.shiftLeft(scale), b);
                        return suffix.equals(".fix") ? exact : shape.clamp(exact, isSigned);
                    });
                }
            }
        }
        trials.runInTurn();
    }

    @Test
    void bitsAreMultipliedWithoutCarriesDepositedAndExtracted() {
        for (Shape shape : List.of(integer(1), integer(8).times(2), integer(32), integer(50), integer(96))) {
            List<Shape> two = List.of(shape, shape);
            trials.addLanewise(
                    call("clmul", shape, two),
                    shape,
                    two,
                    x -> Arrays.stream(setBits(x[1]))
                            .mapToObj(x[0]::shiftLeft)
                            .reduce(BigInteger.ZERO, BigInteger::xor));
            for (String name : List.of("pdep", "pext")) {
                trials.addLanewise(call(name, shape, two), shape, two, x -> {
                    BigInteger result = BigInteger.ZERO;
                    int[] places = setBits(x[1]);
                    for (int i = 0; i < places.length; i++) {
                        boolean deposits = name.equals("pdep");
                        result = x[0].testBit(deposits ? i : places[i])
                                ? result.setBit(deposits ? places[i] : i)
                                : result;
                    }
                    return result;
                });
            }
        }
        trials.runInTurn();
    }

    private void rearrange(
            String name, Shape result, List<Shape> operands, IntUnaryOperator source, String... constants) {
        int lanes = operands.getFirst().count();
        trials.add(
                call(name, result, operands, constants),
                result,
                operands,
                x -> vector(result, i -> result.lane(x[source.applyAsInt(i) / lanes], source.applyAsInt(i) % lanes)));
    }

    @Test
    void elementsAreRearranged() {
        for (Shape element : ELEMENTS) {
            Shape two = element.times(2);
            Shape six = element.times(6);
            rearrange("vector.reverse", six, List.of(six), i -> 5 - i);
            rearrange("experimental.vector.extract", two, List.of(six), i -> i + 4, "i64 4");
            rearrange("vector.insert", six, List.of(six, two), i -> i / 2 == 1 ? i + 4 : i, "i64 2");
            rearrange("vector.interleave3", six, List.of(two, two, two), i -> i % 3 * 2 + i / 3);
            rearrange("vector.splice.left", six, List.of(six, six), i -> i + 1, "i32 1");
            rearrange("vector.splice.right", six, List.of(six, six), i -> i + 5, "i32 1");
            rearrange("vector.splice", six, List.of(six, six), i -> i + 4, "i32 -2");
            String parts = "{%1$s, %1$s, %1$s}".formatted(two);
            trials.add(
                    "%p = " + call("vector.deinterleave3", parts, List.of(six)) + "\n%r = extractvalue " + parts
                            + " %p, 1",
                    two,
                    List.of(six),
                    x -> vector(two, i -> six.lane(x[0], 3 * i + 1)));
            List<Shape> masked = List.of(six, BOOL.times(6), six);
            trials.add(
                    call("experimental.vector.compress", six, masked),
                    six,
                    masked,
                    x -> vector(six, i -> i < x[1].bitCount() ? six.lane(x[0], setBits(x[1])[i]) : six.lane(x[2], i)));
        }
        Shape bytes = integer(8).times(5);
        trials.add(
                call("stepvector", bytes, List.of()), bytes, List.of(bytes), _ -> vector(bytes, BigInteger::valueOf));
        trials.runInTurn();
    }

    @Test
    void elementsAreSearchedAndSummed() {
        Shape small = integer(2).times(5);
        Shape mask = BOOL.times(5);
        Shape word = integer(32);
        List<Shape> last = List.of(small, mask, integer(2));
        trials.add(
                call("experimental.vector.extract.last.active", integer(2), last),
                integer(2),
                last,
                x -> x[1].signum() == 0 ? x[2] : small.lane(x[0], x[1].bitLength() - 1));
        List<Shape> match = List.of(small, integer(2).times(2), mask);
        trials.add(
                call("experimental.vector.match", mask, match),
                mask,
                match,
                x -> x[2].and(vector(
                        mask,
                        i -> List.of(small.lane(x[1], 0), small.lane(x[1], 1)).contains(small.lane(x[0], i))
                                ? BigInteger.ONE
                                : BigInteger.ZERO)));
        trials.add(
                call("experimental.cttz.elts", word, List.of(small), "i1 false"),
                word,
                List.of(small),
                x -> BigInteger.valueOf(x[0].signum() == 0 ? 5 : x[0].getLowestSetBit() / 2));
        List<Shape> bounds = List.of(integer(3), integer(3));
        trials.add(
                call("get.active.lane.mask", mask, bounds),
                mask,
                bounds,
                x -> vector(mask, i -> x[0].intValue() + i < x[1].intValue() ? BigInteger.ONE : BigInteger.ZERO));
        trials.add(
                call("experimental.get.vector.length", word, List.of(integer(64)), "i32 9", "i1 false"),
                word,
                List.of(integer(64)),
                x -> x[0].min(BigInteger.valueOf(9)));
        List<Shape> sums = List.of(word.times(2), word.times(4));
        trials.add(
                "%p = " + call("vector.partial.reduce.add", word.times(2), sums)
                        + "\n%r = call i32 @llvm.vector.reduce.add(<2 x i32> %p)",
                word,
                sums,
                x -> word.wrap(IntStream.range(0, 6)
                        .mapToObj(i -> word.lane(x[i < 2 ? 0 : 1], i < 2 ? i : i - 2))
                        .reduce(BigInteger.ZERO, BigInteger::add)));
        trials.runInTurn();
    }

    /** The text works on {@code %p}, which holds {@code %a} before and {@code %after} afterwards. */
    private void inMemory(String text, Shape shape, Trials.Reference reference) {
        String whole = """
            %p = getelementptr [64 x [64 x i8]], ptr addrspace(3) @shared, i32 0, i32 %lane
            store T %a, ptr addrspace(3) %p
            """ + text + "\n%after = load T, ptr addrspace(3) %p"
                + (text.contains("%r =") ? "" : "\n%r = freeze T %after");
        trials.add(whole.replace("T", shape.toString()), shape, List.of(shape, BOOL.times(5), shape), reference);
    }

    @Test
    void maskedAccessesLeaveTheOtherElementsAlone() {
        for (Shape element : ELEMENTS) {
            Shape five = element.times(5);
            inMemory(
                    "%r = call T @llvm.masked.load(ptr addrspace(3) %p, <5 x i1> %b, T %c)",
                    five, x -> vector(five, i -> five.lane(x[x[1].testBit(i) ? 0 : 2], i)));
            inMemory(
                    "call void @llvm.masked.store(T %c, ptr addrspace(3) %p, <5 x i1> %b)",
                    five, x -> vector(five, i -> five.lane(x[x[1].testBit(i) ? 2 : 0], i)));
            inMemory(
                    "call void @llvm.vp.store(T %c, ptr addrspace(3) %p, <5 x i1> %b, i32 3)",
                    five, x -> vector(five, i -> five.lane(x[i < 3 && x[1].testBit(i) ? 2 : 0], i)));
        }
        for (Shape five : List.of(integer(8).times(5), integer(64).times(5))) {
            inMemory(
                    "%r = call T @llvm.masked.expandload(ptr addrspace(3) %p, <5 x i1> %b, T %c)",
                    five,
                    x -> vector(
                            five,
                            i -> x[1].testBit(i)
                                    ? five.lane(x[0], Arrays.binarySearch(setBits(x[1]), i))
                                    : five.lane(x[2], i)));
            inMemory(
                    "call void @llvm.masked.compressstore(T %c, ptr addrspace(3) %p, <5 x i1> %b)",
                    five,
                    x -> vector(
                            five, i -> i < x[1].bitCount() ? five.lane(x[2], setBits(x[1])[i]) : five.lane(x[0], i)));
            inMemory(
                    "call void @llvm.experimental.vp.strided.store(T %c, ptr addrspace(3) %p, i32 " + five.bits() / 4
                            + ", <5 x i1> %b, i32 3)",
                    five,
                    x -> vector(
                            five,
                            i -> i % 2 == 0 && x[1].testBit(i / 2) ? five.lane(x[2], i / 2) : five.lane(x[0], i)));
        }
        trials.runInTurn();
    }

    @Test
    void patternsBucketsAndRelativeTablesReachMemory() {
        Shape five = integer(32).times(5);
        inMemory(
                "%n = bitcast <5 x i1> %b to i5\n%count = urem i5 %n, 6\ncall void @llvm.experimental.memset.pattern(ptr addrspace(3) %p, i32 77, i5 %count, i1 false)",
                five, x -> vector(five, i -> i < x[1].intValue() % 6 ? BigInteger.valueOf(77) : five.lane(x[0], i)));
        inMemory(
                "%q = getelementptr i32, ptr addrspace(3) %p, <5 x i32> <i32 0, i32 1, i32 0, i32 1, i32 0>\ncall void @llvm.experimental.vector.histogram.add(<5 x ptr addrspace(3)> %q, i32 3, <5 x i1> %b)",
                five,
                x -> vector(
                        five,
                        i -> five.lane(x[0], i)
                                .add(BigInteger.valueOf(3
                                        * Arrays.stream(setBits(x[1]))
                                                .filter(bit -> bit % 2 == i)
                                                .count()))));
        inMemory("""
            %f = addrspacecast ptr addrspace(3) %p to ptr
            %e = call ptr @llvm.load.relative.i32(ptr %f, i32 8)
            %from = ptrtoint ptr %f to i32
            %to = ptrtoint ptr %e to i32
            %d = sub i32 %to, %from
            %r = insertelement T %c, i32 %d, i32 0""", five, x -> vector(five, i -> i == 0 ? five.lane(x[0], 2) : five.lane(x[2], i)));
        trials.add(
                """
            %x = inttoptr i4 %a to ptr
            %y = inttoptr i4 %b to ptr
            %r = call <5 x i1> @llvm.loop.dependence.war.mask(ptr %x, ptr %y, i64 2)""",
                BOOL.times(5),
                List.of(integer(4), integer(4)),
                x -> vector(
                        BOOL.times(5),
                        i -> x[1].compareTo(x[0]) <= 0
                                        || 2 * i < x[1].subtract(x[0]).intValue()
                                ? BigInteger.ONE
                                : BigInteger.ZERO));
        trials.run();
    }

    @Test
    void predicatedOperationsHeedTheirMaskAndLength() {
        Shape five = integer(16).times(5);
        List<Shape> operands = List.of(five, BOOL.times(5), five);
        trials.add(
                "%s = call T @llvm.vp.sub(T %a, T %c, <5 x i1> %b, i32 4)\n%r = call T @llvm.vp.merge(<5 x i1> %b, T %s, T %c, i32 4)"
                        .replace("T", five.toString()),
                five,
                operands,
                x -> vector(
                        five,
                        i -> i < 4 && x[1].testBit(i)
                                ? five.lane(x[0], i).subtract(five.lane(x[2], i))
                                : five.lane(x[2], i)));
        trials.add(
                "call i16 @llvm.vp.reduce.umax(i16 300, <5 x i16> %a, <5 x i1> %b, i32 4)",
                integer(16),
                operands,
                x -> Arrays.stream(setBits(x[1].clearBit(4)))
                        .mapToObj(i -> five.lane(x[0], i))
                        .reduce(BigInteger.valueOf(300), BigInteger::max));
        trials.addLanewise(
                "call <5 x i1> @llvm.vp.icmp(<5 x i16> %a, <5 x i16> %c, metadata !\"ult\", <5 x i1> splat (i1 true), i32 5)",
                BOOL.times(5), operands, x -> x[0].compareTo(x[2]) < 0 ? BigInteger.ONE : BigInteger.ZERO);
        trials.addLanewise(
                "call <5 x i16> @llvm.masked.urem(<5 x i16> %a, <5 x i16> %c, <5 x i1> splat (i1 true))",
                five, operands, x -> x[2].signum() == 0 ? null : x[0].mod(x[2]));
        trials.runInTurn();
    }

    @Test
    void powerHasTheSpecialCasesOfC() {
        double[] bases = {
            -2, -0.5, -1, 1, 0, -0.0, 4, 0x1p-140, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, Double.NaN
        };
        double[] exponents = {
            0, 1, 2, 3, -1, -2, 0.5, -135, 0x1p30, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, Double.NaN
        };
        String module = """
            define amdgpu_kernel void @k(ptr addrspace(1) %p, float %y) {
              %lane = call i32 @llvm.amdgcn.workitem.id.x()
              %at = getelementptr float, ptr addrspace(1) %p, i32 %lane
              %x = load float, ptr addrspace(1) %at
              %r = call float @llvm.pow.f32(float %x, float %y)
              store float %r, ptr addrspace(1) %at
              ret void
            }
            """;
        for (String target : Trials.GENERATIONS) {
            Emulator emulator = Trials.compile(target, module);
            for (double y : exponents) {
                float[] results = new float[bases.length];
                IntStream.range(0, bases.length).forEach(i -> results[i] = (float) bases[i]);
                emulator.run(Launch.of("k")
                        .global(bases.length)
                        .local(bases.length)
                        .arguments(Argument.buffer(results), Argument.value((float) y)));
                for (int i = 0; i < bases.length; i++) {
                    boolean isOne = bases[i] == 1 || (bases[i] == -1 && Double.isInfinite(y));
                    float expected = isOne ? 1 : (float) Math.pow(bases[i], y);
                    assertThat(Float.floatToIntBits(results[i]))
                            .as("%s ^ %s on %s", bases[i], y, target)
                            .isCloseTo(
                                    Float.floatToIntBits(expected),
                                    within(Float.isFinite(expected) && expected != 0 ? 8 : 0));
                }
            }
        }
    }

    @Test
    void aNegativeNumberWrapsIntoAByte() {
        for (Shape from : List.of(Shape.HALF, Shape.BFLOAT, Shape.FLOAT, Shape.DOUBLE, Shape.HALF.times(4))) {
            Shape to = integer(8).times(from.lanes());
            trials.addLanewise(
                    "fptoui " + from + " %a to " + to,
                    to,
                    List.of(from),
                    x -> Math.abs(from.decode(x[0])) < 256 ? BigInteger.valueOf((long) from.decode(x[0])) : null);
        }
        trials.run();
    }
}
