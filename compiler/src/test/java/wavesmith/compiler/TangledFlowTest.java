package wavesmith.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;

/** Graphs without structure, through which each lane takes a path of its own, give the right values in little code. */
class TangledFlowTest {
    private static final int ITEMS = 70;
    private static final int CHOICE = 5;

    /** A block leads to the next, or in one of eight cases to another. The block past the last is the exit. */
    private enum Shape {
        FORWARD,
        IRREDUCIBLE,
        TWO_WAY,
        /** The first half is a loop, and each block of the second is an exit from it. */
        LOOP_EXITS;

        int[] targets(int block, int count, Random random) {
            int next = block + 1;
            int half = count / 2;
            return switch (this) {
                case FORWARD -> new int[] {next, random.nextInt(next, count + 1)};
                case IRREDUCIBLE ->
                    new int[] {
                        Math.min(count, block % 2 == 0 ? next : next + random.nextInt(9)),
                        block % 2 == 0 ? random.nextInt(count) : next
                    };
                case TWO_WAY -> new int[] {next, block == 0 ? count - 1 : block - 1};
                case LOOP_EXITS -> block < half ? new int[] {next % half, half + block} : new int[] {count, count};
            };
        }
    }

    private static int[][] graph(Shape shape, int count, int seed) {
        Random random = new Random(seed);
        return IntStream.range(0, count)
                .mapToObj(block -> shape.targets(block, count, random))
                .toArray(int[][]::new);
    }

    private enum Setting {
        DIVERGENT,
        UNIFORM,
        /** Every third branch is uniform. */
        MIXED,
        /** The graph is in a callee, and calls another while lanes wait. */
        CALLS
    }

    private static final String KERNEL = """
        define amdgpu_kernel void @k(ptr addrspace(1) %data, i32 %choices) {
          %item = call i32 @llvm.amdgcn.workitem.id.x()
          %start = call i32 @llvm.amdgcn.SOURCE.id.x()
          %result = call i64 @walk(i32 %start, i32 %choices)
          %own = getelementptr i64, ptr addrspace(1) %data, i32 %item
          store i64 %result, ptr addrspace(1) %own
          ret void
        }
        define internal i32 @add(i32 %a, i32 %b) noinline {
          %sum = add i32 %a, %b
          ret i32 %sum
        }
        define internal i64 @walk(i32 %x.start, i32 %choices) INLINING {
        entry:
          %n.start = add i64 0, 0
          %f.start = or i1 false, false
          br label %b0
        """;

    /** x decides the path, n counts the steps, and f is the parity of the branches that went to their first target. */
    private static final String BLOCK = """
          %sum# = SUM
          %x.out# = mul i32 %sum#, 625341585
          %n.out# = add i64 %n#, 4294967296
          %stays# = CONDITION
          %f.out# = xor i1 %f#, %stays#
          br i1 %stays#, label %bFIRST, label %bSECOND
        """;

    private static final String EXIT = """
          %wide = zext i32 %x# to i64
          %sum = add i64 %wide, %n#
          %inverse = xor i64 %sum, -1
          %result = select i1 %f#, i64 %inverse, i64 %sum
          ret i64 %result
        }
        """;

    /** A uniform branch that led back would never end. */
    private static boolean isChosen(int[][] graph, int block, Setting setting) {
        return setting == Setting.MIXED && block % 3 == 2 && graph[block][1] > block;
    }

    private static Source module(int[][] graph, Setting setting) {
        List<List<String>> incoming = new ArrayList<>();
        IntStream.rangeClosed(0, graph.length).forEach(_ -> incoming.add(new ArrayList<>()));
        incoming.getFirst().add("[%$.start, %entry]");
        for (int block = 0; block < graph.length; block++) {
            for (int target : graph[block]) {
                incoming.get(target).add("[%$.out" + block + ", %b" + block + "]");
            }
        }
        StringBuilder text =
                new StringBuilder(KERNEL.replace("SOURCE", setting == Setting.UNIFORM ? "workgroup" : "workitem")
                        .replace("INLINING", setting == Setting.CALLS ? "noinline" : "alwaysinline"));
        for (int block = 0; block <= graph.length; block++) {
            String edges = String.join(", ", incoming.get(block)) + "\n";
            String phis = "b#:\n%x# = phi i32 " + edges.replace('$', 'x') + "%n# = phi i64 " + edges.replace('$', 'n')
                    + "%f# = phi i1 " + edges.replace('$', 'f');
            text.append((phis + (block == graph.length ? EXIT : body(graph, block, setting))).replace("#", "" + block));
        }
        return Source.of("tangle.ll", text.toString());
    }

    private static String body(int[][] graph, int block, Setting setting) {
        return BLOCK.replace(
                        "SUM",
                        setting == Setting.CALLS && block % 7 == 0
                                ? "call i32 @add(i32 %x#, i32 #1)"
                                : "add i32 %x#, #1")
                .replace(
                        "CONDITION",
                        isChosen(graph, block, setting)
                                ? "icmp ne i32 %choices, " + block % 8
                                : "icmp uge i32 %x.out#, 536870912")
                .replace("FIRST", "" + graph[block][0])
                .replace("SECOND", "" + graph[block][1]);
    }

    private static long walk(int[][] graph, Setting setting, int item) {
        int x = setting == Setting.UNIFORM ? 0 : item;
        long steps = 0;
        boolean parity = false;
        for (int block = 0; block < graph.length; steps++) {
            x = (x + 10 * block + 1) * 625341585;
            boolean stays = isChosen(graph, block, setting) ? block % 8 != CHOICE : x >>> 29 != 0;
            parity ^= stays;
            block = graph[block][stays ? 0 : 1];
        }
        return (steps << 32 | Integer.toUnsignedLong(x)) ^ (parity ? -1 : 0);
    }

    private static void check(String target, int[][] graph, Setting setting) {
        Emulator emulator = Emulator.load(
                Compiler.forTarget(target).compile(module(graph, setting)).codeObject());
        long[] data = new long[ITEMS];
        emulator.run(
                Launch.of("k").global(ITEMS).local(ITEMS).arguments(Argument.buffer(data), Argument.value(CHOICE)));
        assertThat(data)
                .containsExactly(IntStream.range(0, ITEMS)
                        .mapToLong(item -> walk(graph, setting, item))
                        .toArray());
        assertThat(emulator.check()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void eachLaneFollowsItsOwnPath(Shape shape) {
        check(shape == Shape.IRREDUCIBLE ? "gfx600" : "gfx900", graph(shape, 200, 1), Setting.DIVERGENT);
        check(shape == Shape.IRREDUCIBLE ? "gfx1250" : "gfx1201", graph(shape, 300, 2), Setting.MIXED);
        check("gfx942", graph(shape, 160, 5), Setting.CALLS);
        check("gfx1100", graph(shape, 60, 3), Setting.UNIFORM);
    }

    @ParameterizedTest
    @EnumSource
    void smallIrreducibleGraphs(Setting setting) {
        for (int seed = 0; seed < 12; seed++) {
            check("gfx1030", graph(Shape.IRREDUCIBLE, 4 + 2 * seed, seed), setting);
        }
    }

    @ParameterizedTest
    @EnumSource
    void codeGrowsWithTheBlocks(Shape shape) {
        int[] sizes = IntStream.of(100, 1000)
                .map(blocks -> Compiler.forTarget("gfx1100")
                        .compile(module(graph(shape, blocks, 4), Setting.DIVERGENT))
                        .codeObject()
                        .length)
                .toArray();
        assertThat(sizes[1]).isLessThan(13 * sizes[0]);
    }
}
