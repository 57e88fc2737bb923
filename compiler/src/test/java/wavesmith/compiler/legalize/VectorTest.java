package wavesmith.compiler.legalize;

import static wavesmith.compiler.legalize.Shape.integer;
import static wavesmith.compiler.legalize.Trials.call;

import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class VectorTest {
    private static final List<Shape> SHAPES = List.of(
            integer(1).times(5),
            integer(4).times(9),
            integer(8).times(3),
            integer(8).times(8),
            integer(8).times(13),
            integer(16).times(2),
            integer(16).times(10),
            integer(16).times(7),
            integer(24).times(3),
            integer(32).times(5),
            integer(64).times(3),
            integer(72).times(2));

    private static final Shape INDEX = integer(4);

    private final Trials trials = new Trials();

    private static BigInteger inserted(Shape shape, BigInteger vector, BigInteger element, int index) {
        return vector.xor(shape.lane(vector, index).xor(element).shiftLeft(index * shape.bits()));
    }

    @Test
    void elements() {
        for (Shape shape : SHAPES) {
            Shape element = shape.times(0);
            trials.add(
                    "extractelement " + shape + " %a, i4 %b",
                    element,
                    List.of(shape, INDEX),
                    x -> x[1].intValue() < shape.lanes() ? shape.lane(x[0], x[1].intValue()) : null);
            String insert = "insertelement " + shape + " %a, " + element + " %b, ";
            trials.add(
                    insert + "i4 %c",
                    shape,
                    List.of(shape, element, INDEX),
                    x -> x[2].intValue() < shape.lanes() ? inserted(shape, x[0], x[1], x[2].intValue()) : null);
            trials.add(insert + "i32 1", shape, List.of(shape, element), x -> inserted(shape, x[0], x[1], 1));
            trials.add(
                    call("vector.reduce.smax", element, List.of(shape)),
                    element,
                    List.of(shape),
                    x -> shape.wrap(IntStream.range(0, shape.lanes())
                            .mapToObj(i -> shape.signed(shape.lane(x[0], i)))
                            .reduce(BigInteger::max)
                            .orElseThrow()));
            trials.addLanewise(
                    "%p = icmp uge " + shape + " %a, %b\n%r = select " + Shape.BOOL.times(shape.lanes()) + " %p, "
                            + shape + " %b, " + shape + " %a",
                    shape,
                    List.of(shape, shape),
                    x -> x[0].min(x[1]));
            trials.add(
                    call("vector.reduce.add", element, List.of(shape)),
                    element,
                    List.of(shape),
                    x -> shape.wrap(IntStream.range(0, shape.lanes())
                            .mapToObj(i -> shape.lane(x[0], i))
                            .reduce(BigInteger.ZERO, BigInteger::add)));
            Shape wider = integer(shape.bits() + 8).times(shape.lanes());
            trials.addLanewise("sext " + shape + " %a to " + wider, wider, List.of(shape), x -> shape.signed(x[0]));
            trials.addLanewise("trunc " + wider + " %a to " + shape, shape, List.of(wider), x -> x[0]);
        }
        trials.runInTurn();
    }

    @Test
    void shuffles() {
        Random random = new Random(1);
        for (Shape shape : SHAPES) {
            for (String second : List.of("%b", "zeroinitializer", shape.splat(-1))) {
                int[] mask =
                        random.ints(1 + random.nextInt(7), 0, 2 * shape.lanes()).toArray();
                String indices = IntStream.of(mask)
                        .mapToObj(i -> "i32 " + i)
                        .collect(Collectors.joining(", ", "<" + mask.length + " x i32> <", ">"));
                trials.add(
                        "shufflevector " + shape + " %a, " + shape + " " + second + ", " + indices,
                        shape.times(mask.length),
                        List.of(shape, shape),
                        x -> {
                            BigInteger other =
                                    second.equals("%b") ? x[1] : BigInteger.valueOf(second.startsWith("zero") ? 0 : -1);
                            BigInteger both = other.shiftLeft(shape.totalBits()).or(x[0]);
                            BigInteger result = BigInteger.ZERO;
                            for (int i = 0; i < mask.length; i++) {
                                result = inserted(shape, result, shape.lane(both, mask[i]), i);
                            }
                            return result;
                        });
            }
        }
        trials.runInTurn();
    }

    @Test
    void aggregatesThroughPhisAndCalls() {
        for (Shape shape : SHAPES) {
            String text = """
                  %%x = insertvalue {i8, [2 x %1$s]} zeroinitializer, %1$s %%a, 1, 1
                  br i1 %%c, label %%then, label %%else
                then:
                  br label %%join
                else:
                  %%y = insertvalue {i8, [2 x %1$s]} %%x, %1$s %%b, 1, 1
                  call void asm sideeffect "", ""()
                  br label %%join
                join:
                  %%z = phi {i8, [2 x %1$s]} [%%x, %%then], [%%y, %%else]
                  %%r = call %1$s @last(i1 signext %%c, {i8, [2 x %1$s]} %%z)
                """.formatted(shape);
            trials.setDeclarations("""
                define %1$s @last(i1 signext %%unused, {i8, [2 x %1$s]} %%all) noinline {
                  %%member = extractvalue {i8, [2 x %1$s]} %%all, 1, 1
                  ret %1$s %%member
                }
                """.formatted(shape));
            trials.add(text, shape, List.of(shape, shape, Shape.BOOL), x -> x[2].testBit(0) ? x[0] : x[1]);
        }
        trials.runInTurn();
    }

    @Test
    void variadicArguments() {
        trials.setDeclarations("""
            define i64 @difference(i32 %unused, ...) noinline {
              %slot = alloca ptr, addrspace(5)
              call void @llvm.va_start.p5(ptr addrspace(5) %slot)
              %list = load ptr, ptr addrspace(5) %slot
              %first = load i32, ptr %list
              %next = getelementptr i8, ptr %list, i32 4
              %second = load i64, ptr %next, align 4
              %wide = zext i32 %first to i64
              %difference = sub i64 %second, %wide
              ret i64 %difference
            }
            """);
        trials.addLanewise(
                "call i64 (i32, ...) @difference(i32 0, i32 %a, i64 %b)",
                integer(64), List.of(integer(32), integer(64)), x -> x[1].subtract(x[0]));
        trials.runInTurn();
    }
}
