package wavesmith.compiler.legalize;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import wavesmith.compiler.CompileException;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Launch;

/** Whole-wave mode, per-lane values in scalar operands, and the end of a wave. Every third lane is switched off. */
class WaveTest {
    private static final List<String> TARGETS =
            List.of("gfx900", "gfx942", "gfx1030", "gfx1030+64", "gfx1100", "gfx1100+64", "gfx1201");
    private static final String NEIGHBOUR = "i32 177, i32 15, i32 15, i1 true)";
    private static final int LANES = 64;

    private static boolean isActive(int lane) {
        return lane % 3 != 0;
    }

    /** The body computes {@code %r}. Each lane's {@code %kept} has to survive it, switched off or not. */
    private static String module(String target, String body, String more) {
        return """
            define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %three) #0 {
              %lane = call i32 @llvm.amdgcn.workitem.id.x()
              %own = getelementptr i32, ptr addrspace(1) %in, i32 %lane
              %kept = load volatile i32, ptr addrspace(1) %own
              %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
              %third = urem i32 %lane, 3
              %skips = icmp eq i32 %third, 0
              br i1 %skips, label %skip, label %body
            body:
              BODY
              store i32 %r, ptr addrspace(1) %at
              br label %done
            done:
              ret void
            skip:
              store volatile i32 %kept, ptr addrspace(1) %at
              br label %done
            }
            MORE
            attributes #0 = { "amdgpu-flat-work-group-size"="1,64" FEATURES }
            """.replace("BODY", body)
                .replace("MORE", more)
                .replace("NEIGHBOUR", NEIGHBOUR)
                .replace("FEATURES", target.endsWith("+64") ? "\"target-features\"=\"+wavefrontsize64\"" : "");
    }

    private static int[] run(String target, String body, String more) {
        int[] results = new int[LANES];
        Trials.compile(target.replace("+64", ""), module(target, body, more))
                .run(Launch.of("k")
                        .global(LANES)
                        .local(LANES)
                        .arguments(
                                Argument.buffer(results),
                                Argument.buffer(IntStream.range(0, LANES)
                                        .map(WaveTest::kept)
                                        .toArray()),
                                Argument.value(3)));
        return results;
    }

    private static int kept(int lane) {
        return 1000 + lane;
    }

    /** The reference gets the lane and the size of the wave. */
    private static void check(String body, String more, IntBinaryOperator reference) {
        for (String target : TARGETS) {
            int size = target.startsWith("gfx9") || target.endsWith("+64") ? 64 : 32;
            assertThat(run(target, body, more))
                    .as(target)
                    .isEqualTo(IntStream.range(0, LANES)
                            .map(lane -> isActive(lane) ? reference.applyAsInt(lane, size) : kept(lane))
                            .toArray());
        }
    }

    private static int orSeven(int lane) {
        return isActive(lane) ? lane : 7;
    }

    @Test
    void aUniformLoopCarriesValuesInAllLanes() {
        check("""
            %s = call i32 @llvm.amdgcn.set.inactive(i32 %lane, i32 7)
              br label %loop
            loop:
              %i = phi i32 [0, %body], [%next, %loop]
              %x = phi i32 [%s, %body], [%y, %loop]
              %n = call i32 @llvm.amdgcn.mov.dpp(i32 %x, NEIGHBOUR
              %y = add i32 %n, %i
              %next = add i32 %i, 1
              %again = icmp ult i32 %next, %three
              br i1 %again, label %loop, label %after
            after:
              %r = call i32 @llvm.amdgcn.strict.wwm(i32 %y)
            """, "", (lane, _) -> orSeven(lane ^ 1) + 3);
    }

    @Test
    void aLaneLeavesALoopWithItsOwnLastValue() {
        check("""
            br label %loop
            loop:
              %i = phi i32 [0, %body], [%next, %loop]
              %s = call i32 @llvm.amdgcn.set.inactive(i32 %i, i32 7)
              %n = call i32 @llvm.amdgcn.mov.dpp(i32 %s, NEIGHBOUR
              %next = add i32 %i, 1
              %again = icmp ult i32 %next, %third
              br i1 %again, label %loop, label %after
            after:
              %r = call i32 @llvm.amdgcn.strict.wwm(i32 %n)
            """, "", (lane, _) -> (lane ^ 1) % 3 >= lane % 3 ? lane % 3 - 1 : 7);
    }

    @Test
    void aLaneComesToAJoinWithTheValueOfItsOwnEdge() {
        check("""
            %first = icmp eq i32 %third, 1
              br i1 %first, label %arm, label %join
            arm:
              %s = call i32 @llvm.amdgcn.set.inactive(i32 %lane, i32 7)
              %n = call i32 @llvm.amdgcn.mov.dpp(i32 %s, NEIGHBOUR
              %small = icmp ult i32 %n, 8
              br label %join
            join:
              %x = phi i32 [%n, %arm], [%lane, %body]
              %c = phi i1 [%small, %arm], [false, %body]
              %y = select i1 %c, i32 -1, i32 %x
              %r = call i32 @llvm.amdgcn.strict.wwm(i32 %y)
            """, "", (lane, _) -> lane % 3 == 1 ? -1 : lane);
    }

    @Test
    void idsLoadsAndVotesReachTheInactiveLanes() {
        check("""
            %x = load i32, ptr addrspace(1) %own
              %n = call i32 @llvm.amdgcn.mov.dpp(i32 %x, NEIGHBOUR
              %all = call i64 @llvm.amdgcn.ballot.i64(i1 true)
              %count = call i64 @llvm.ctpop(i64 %all)
              %narrow = trunc i64 %count to i32
              %sum = call i32 @llvm.amdgcn.wave.reduce.add(i32 1, i32 0)
              %y = add i32 %n, %narrow
              %z = add i32 %y, %sum
              %w = call i32 @llvm.amdgcn.strict.wwm(i32 %z)
              %active = call i64 @llvm.amdgcn.ballot.i64(i1 true)
              %low = trunc i64 %active to i3
              %bits = zext i3 %low to i32
              %r = add i32 %w, %bits
            """, "", (lane, size) -> kept(lane ^ 1) + 2 * size + (lane >= size ? 0b101 : 0b110));
    }

    @Test
    void aCalleeSparesTheInactiveLanesAndValuesSurviveCalls() {
        check("""
            %s = call i32 @llvm.amdgcn.set.inactive(i32 %lane, i32 7)
              %c = call i32 @swap(i32 %lane)
              %n = call i32 @llvm.amdgcn.mov.dpp(i32 %s, NEIGHBOUR
              %w = call i32 @llvm.amdgcn.strict.wwm(i32 %n)
              %r = add i32 %w, %c
            """, """
            define i32 @swap(i32 %x) noinline #0 {
              %s = call i32 @llvm.amdgcn.set.inactive(i32 %x, i32 7)
              %n = call i32 @llvm.amdgcn.mov.dpp(i32 %s, NEIGHBOUR
              %r = call i32 @llvm.amdgcn.strict.wwm(i32 %n)
              ret i32 %r
            }
            """, (lane, _) -> 2 * orSeven(lane ^ 1));
    }

    @Test
    void moreValuesThanRegistersAreSpilledInAllLanes() {
        int count = 300;
        StringBuilder body = new StringBuilder("%v0 = call i32 @llvm.amdgcn.set.inactive(i32 %lane, i32 7)\n");
        for (int i = 1; i <= count; i++) {
            body.append("%%v%d = call i32 @llvm.amdgcn.mov.dpp(i32 %%v%d, NEIGHBOUR\n".formatted(i, i - 1));
        }
        body.append("%s" + count + " = mul i32 %v" + count + ", 1\n");
        for (int i = count - 1; i >= 0; i--) {
            body.append("%%t%1$d = mul i32 %%s%2$d, %%v%1$d\n%%s%1$d = add i32 %%t%1$d, 1\n".formatted(i, i + 1));
        }
        body.append(
                "%n = call i32 @llvm.amdgcn.mov.dpp(i32 %s0, NEIGHBOUR\n%r = call i32 @llvm.amdgcn.strict.wwm(i32 %n)");
        check(body.toString(), "", (lane, _) -> {
            int sum = orSeven(lane ^ 1);
            for (int i = count - 1; i >= 0; i--) {
                sum = sum * orSeven(lane ^ 1 ^ (i & 1)) + 1;
            }
            return sum;
        });
    }

    @Test
    void anAtomicCannotRunInInactiveLanes() {
        assertThatThrownBy(() -> run(
                        "gfx1100",
                        "%x = atomicrmw add ptr addrspace(1) %own, i32 1 monotonic\n%r = call i32 @llvm.amdgcn.strict.wwm(i32 %x)",
                        ""))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("whole-wave mode needs the result of an operation with side effects");
    }

    @Test
    void eachLaneReadsTheLaneThatItNames() {
        // An active lane of the same wave, in either half.
        String source = """
            %half = and i32 %lane, 1
            %far = mul i32 %half, 33
            %size = call i32 @llvm.amdgcn.wavefrontsize()
            %wide = icmp eq i32 %size, 64
            %first = icmp ult i32 %lane, 32
            %near = select i1 %first, i32 4, i32 5
            %other = add i32 %far, %third
            %from = select i1 %wide, i32 %other, i32 %near
            """;
        IntBinaryOperator expected = (lane, size) -> kept(size == 64 ? lane % 2 * 33 + lane % 3 : lane < 32 ? 4 : 37);
        check(source + "%r = call i32 @llvm.amdgcn.readlane(i32 %kept, i32 %from)", "", expected);
        check(source + "%r = call i32 @llvm.amdgcn.wave.shuffle(i32 %kept, i32 %from)", "", expected);
        check("""
            %s = call i32 @llvm.amdgcn.set.inactive(i32 %third, i32 0)
            %id = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
            %x = call i32 @llvm.amdgcn.readlane(i32 %id, i32 %s)
            %n = call i32 @llvm.amdgcn.mov.dpp(i32 %x, NEIGHBOUR
            %r = call i32 @llvm.amdgcn.strict.wwm(i32 %n)
            """, "", (lane, _) -> (lane ^ 1) % 3);
    }

    @Test
    void eachLaneHasItsOwnValueWrittenAndItsOwnMaskTested() {
        check(
                "%r = call i32 @llvm.amdgcn.writelane(i32 %kept, i32 5, i32 -1)",
                "", (lane, size) -> lane % size == 5 ? kept(lane) : -1);
        check(
                "%m = sub i32 1, %third\n%w = sext i32 %m to i64\n%b = call i1 @llvm.amdgcn.inverse.ballot(i64 %w)\n%r = zext i1 %b to i32",
                "", (lane, _) -> lane % 3 - 1);
    }

    @Test
    void eachLanePassesItsOwnArgumentInScalarRegisters() {
        check(
                "%r = call i32 @twice(i32 inreg %lane)",
                "define i32 @twice(i32 inreg %x) noinline #0 {\n%r = shl i32 %x, 1\nret i32 %r\n}",
                (lane, _) -> 2 * lane);
    }

    @Test
    void aCopyIntoLdsTakesEachLanesBaseOrItsOwnDestination() {
        String body = """
            %base = getelementptr i32, ptr addrspace(3) @tile, i32 BASE
              call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %own, ptr addrspace(3) %base, i32 4, i32 0, i32 0)
              %start = getelementptr i32, ptr addrspace(3) @tile, i32 START
              %mine = getelementptr i32, ptr addrspace(3) %start, i32 %lane
              %r = load i32, ptr addrspace(3) %mine
            """;
        String tile = "@tile = internal addrspace(3) global [256 x i32] poison";
        int[] expected = IntStream.range(0, LANES).map(WaveTest::kept).toArray();
        assertThat(run(
                        "gfx942",
                        "%row = shl i32 %third, 6\n"
                                + body.replace("BASE", "%row").replace("START", "%row"),
                        tile))
                .isEqualTo(expected);
        assertThat(run("gfx942", body.replace("BASE", "%lane").replace("START", "1"), tile))
                .isEqualTo(expected);
    }

    @Test
    void lanesThatDisagreeOnTheRoundingModeTrap() {
        String body =
                "%mode = udiv i32 %kept, DIVISOR\ncall void @llvm.set.rounding(i32 %mode)\n%r = call i32 @llvm.get.rounding()";
        check(body.replace("DIVISOR", "400"), "", (_, _) -> 2);
        assertThatThrownBy(() -> run("gfx942", body.replace("DIVISOR", "510"), ""))
                .hasMessageContaining("trap");
    }

    @Test
    void aCalleeCanEndTheWaveAndNoneEndsItUnasked() {
        String quit = """
            define void @quit(i1 %now) noinline #0 {
              br i1 %now, label %end, label %on
            end:
              call void @llvm.amdgcn.endpgm()
              unreachable
            on:
              ret void
            }
            """;
        check(
                "%now = icmp eq i32 %kept, 0\ncall void @quit(i1 %now)\n%r = add i32 %lane, 1",
                quit, (lane, _) -> lane + 1);
        for (String target : TARGETS) {
            int[] results = run(
                    target, "store i32 5, ptr addrspace(1) %at\ncall void @quit(i1 true)\n%r = add i32 %lane, 9", quit);
            assertThat(IntStream.range(0, LANES).filter(WaveTest::isActive).map(lane -> results[lane]))
                    .as(target)
                    .containsOnly(5);
        }
    }
}
