package wavesmith.compiler.opt.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.OptionalInt;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import wavesmith.compiler.harness.Execution;

/** Loops of every width, direction, test and hint give what Java's do. The property wavesmith.seeds asks for more. */
class CountedLoopTest {
    private static final int LANES = 8;
    private static final int MAX_PASSES = 150;
    private static final int[] TABLE = new Random(1).ints(16, 0, 1000).toArray();
    private static final String[] PREDICATES = "ne ne ult ule ugt uge slt sle sgt sge".split(" ", -1);
    private static final String[] HINTS = {
        "!\"llvm.loop.mustprogress\"",
        "!\"llvm.loop.mustprogress\"",
        "!\"llvm.loop.unroll.enable\"",
        "!\"llvm.loop.unroll.count\", i32 3",
        "!\"llvm.loop.unroll.count\", i32 8"
    };

    private enum Body {
        /** The loop only counts. */
        NONE("%new = fadd float %sum, 0.0"),
        SUM("%new = fadd reassoc float %sum, %entry"),
        /** Each step depends on the order of all before it. */
        CHAIN("""
            %whole = fptoui float %sum to i32
            %mixed = mul i32 %whole, 31
            %kept = and i32 %mixed, 65535
            %real = uitofp i32 %kept to float
            %new = fadd float %real, %entry"""),
        SWITCHED("""
            br i1 %isFirstGroup, label %adding, label %added
            adding:
            %more = fadd float %sum, %entry
            br label %added
            added:
            %new = phi float [%more, %adding], [%sum, %body]""");

        final String text;

        Body(String text) {
            this.text = text;
        }
    }

    /** Where a bound varies, the lane's number is added to it. */
    private record Shape(
            int bits,
            long start,
            long step,
            String predicate,
            long limit,
            boolean startVaries,
            boolean limitVaries,
            boolean testsAtTop,
            boolean testsNext,
            Body body,
            String hint) {
        static Shape random(Random random) {
            int bits = 8 << random.nextInt(4);
            long edge = random.nextBoolean() ? 0 : 1L << (bits - 1);
            long start = edge + (random.nextBoolean() ? 0 : random.nextInt(-200, 200));
            long step = (random.nextBoolean() ? 1 : random.nextInt(1, 9)) * (random.nextInt(3) == 0 ? -1L : 1L);
            return new Shape(
                    bits,
                    start,
                    step,
                    PREDICATES[random.nextInt(PREDICATES.length)],
                    start + step * random.nextInt(random.nextBoolean() ? 8 : 130) + random.nextInt(-1, 2),
                    random.nextInt(3) == 0,
                    random.nextInt(3) == 0,
                    random.nextBoolean(),
                    random.nextBoolean(),
                    Body.values()[random.nextInt(Body.values().length)],
                    HINTS[random.nextInt(HINTS.length)]);
        }

        private long cut(long value) {
            return value << -bits >> -bits;
        }

        private boolean holds(long a, long b) {
            int order = predicate.startsWith("s") ? Long.compare(a, b) : Long.compareUnsigned(a, b);
            return switch (predicate.substring(1)) {
                case "lt" -> order < 0;
                case "le" -> order <= 0;
                case "gt" -> order > 0;
                case "ge" -> order >= 0;
                default -> order != 0;
            };
        }

        /** Empty if the loop runs too long. */
        OptionalInt result(int lane) {
            long counter = cut(start + (startVaries ? lane : 0));
            int sum = 0;
            for (int pass = 0; pass < MAX_PASSES; pass++, counter = cut(counter + step)) {
                int entry = body == Body.NONE ? 0 : TABLE[(int) counter & 15];
                int next = (body == Body.CHAIN ? sum * 31 & 65535 : sum) + entry;
                if (!holds(cut(counter + (testsNext ? step : 0)), cut(limit + (limitVaries ? lane : 0)))) {
                    return OptionalInt.of((testsAtTop ? sum : next) + (byte) counter * 1_000_000);
                }
                sum = next;
            }
            return OptionalInt.empty();
        }

        String text() {
            String test = "br i1 %goesOn, label %" + (testsAtTop ? "body" : "head") + ", label %end";
            return """
                @table = addrspace(1) global [16 x float] [$entries]
                define i32 @f(i32 %x) {
                start:
                  %group = call i32 @llvm.amdgcn.workgroup.id.x()
                  %isFirstGroup = icmp eq i32 %group, 0
                  %few = and i32 %x, 7
                  %byte = trunc i32 %few to i7
                  %lane = zext i7 %byte to $type
                  %first = add $type $start
                  %limit = add $type $limit
                  br label %head
                head:
                  %i = phi $type [%first, %start], [%next, %latch]
                  %sum = phi float [0.0, %start], [%new, %latch]
                  %next = add $type %i, $step
                  %goesOn = icmp $predicate $type $tested, %limit
                  $top
                body:
                  %nibble = trunc $type %i to i4
                  %index = zext i4 %nibble to i64
                  %place = getelementptr float, ptr addrspace(1) @table, i64 %index
                  %entry = load float, ptr addrspace(1) %place
                  $body
                  br label %latch
                latch:
                  $bottom, !llvm.loop !0
                end:
                  %total = fptoui float $result to i32
                  %wide = sext $type %i to i65
                  %low = trunc i65 %wide to i8
                  %last = sext i8 %low to i32
                  %scaled = mul i32 %last, 1000000
                  %r = add i32 %total, %scaled
                  ret i32 %r
                }
                !0 = distinct !{!0, !1}
                !1 = !{$hint}
                """.replace(
                            "$entries",
                            IntStream.of(TABLE)
                                    .mapToObj(e -> "float " + e + ".0")
                                    .collect(Collectors.joining(", ")))
                    .replace("$type", "i" + bits)
                    .replace("$start", cut(start) + (startVaries ? ", %lane" : ", 0"))
                    .replace("$limit", cut(limit) + (limitVaries ? ", %lane" : ", 0"))
                    .replace("$step", Long.toString(step))
                    .replace("$predicate", predicate)
                    .replace("$tested", testsNext ? "%next" : "%i")
                    .replace("$top", testsAtTop ? test : "br label %body")
                    .replace("$body", body.text)
                    .replace("$bottom", testsAtTop ? "br label %head" : test)
                    .replace("$result", body == Body.NONE ? "0.0" : testsAtTop ? "%sum" : "%new")
                    .replace("$hint", hint);
        }
    }

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("wavesmith.seeds", 200));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aLoopKeepsItsResult(long seed) {
        Random random = new Random(seed * 0x9e3779b97f4a7c15L);
        Shape shape;
        int[] expected;
        do {
            shape = Shape.random(random);
            expected = IntStream.range(0, LANES)
                    .mapToObj(shape::result)
                    .flatMapToInt(OptionalInt::stream)
                    .toArray();
        } while (expected.length < LANES);
        assertThat(Execution.values(shape.text(), Execution.TARGETS.get((int) (seed % 2)), LANES))
                .as(shape.text())
                .isEqualTo(expected);
    }

    @Test
    void aLoopWhoseBackEdgeLeavesTheTopOfAnInnerLoopIsUnrolled() {
        assertThat(Execution.values("""
            define i32 @f(i32 %lane) {
            entry:
              br label %outer
            outer:
              %i = phi i32 [0, %entry], [%next, %inner]
              %sum = phi i32 [0, %entry], [%x, %inner]
              %next = add i32 %i, 1
              %done = icmp eq i32 %i, 2
              br i1 %done, label %end, label %inner
            inner:
              %x = phi i32 [%sum, %outer], [%y, %body]
              %j = phi i32 [0, %outer], [%k, %body]
              %over = icmp uge i32 %j, %lane
              br i1 %over, label %outer, label %body
            body:
              %y = add i32 %x, %next
              %k = add i32 %j, 1
              %seen = call i32 asm sideeffect "v_mov_b32 $0, $1", "=v,v"(i32 %k)
              br label %inner
            end:
              ret i32 %sum
            }
            """, "gfx1100", LANES))
                .isEqualTo(IntStream.range(0, LANES).map(lane -> 3 * lane).toArray());
    }
}
