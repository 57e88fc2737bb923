package wavesmith.compiler.legalize;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import wavesmith.compiler.CompileException;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Launch;

class IntrinsicTest {
    private static final int LANES = 32;
    private static final int SKIPPED = -7;

    private static String kernel(String body) {
        return """
            @counter = internal addrspace(3) global i32 poison
            define amdgpu_kernel void @k(ptr addrspace(1) %%out, i32 %%five) "amdgpu-flat-work-group-size"="1,32" {
            entry:
              %%lane = call i32 @llvm.amdgcn.workitem.id.x()
              %%kept = mul i32 %%lane, 1001
              store i32 100, ptr addrspace(3) @counter
              %%third = urem i32 %%lane, 3
              %%skips = icmp eq i32 %%third, 0
              br i1 %%skips, label %%done, label %%body
            body:
              %s
              %%mixed = add i32 %%r, %%kept
              br label %%done
            done:
              %%sum = phi i32 [%%mixed, %%body], [%d, %%entry]
              %%result = sub i32 %%sum, %%kept
              %%at = getelementptr i32, ptr addrspace(1) %%out, i32 %%lane
              store i32 %%result, ptr addrspace(1) %%at
              ret void
            }
            """.formatted(body, SKIPPED);
    }

    private static boolean isActive(int lane) {
        return lane % 3 != 0;
    }

    /** Runs a body in two lanes of three. The reference gets the lane, and the number of active lanes below it. */
    private static void check(String body, IntBinaryOperator reference) {
        int[] expected = IntStream.range(0, LANES)
                .map(lane -> isActive(lane) ? reference.applyAsInt(lane, lane - lane / 3 - 1) : SKIPPED - 1001 * lane)
                .toArray();
        for (String target : Trials.GENERATIONS) {
            int[] results = new int[LANES];
            Trials.compile(target, kernel(body))
                    .run(Launch.of("k")
                            .global(LANES)
                            .local(LANES)
                            .arguments(Argument.buffer(results), Argument.value(5)));
            assertThat(results).as("%s on %s", body, target).isEqualTo(expected);
        }
    }

    private static IntStream activeLanes() {
        return IntStream.range(0, LANES).filter(IntrinsicTest::isActive);
    }

    @Test
    void lanesVoteAndExchange() {
        int mask = activeLanes().map(lane -> 1 << lane).sum();
        check("%r = call i32 @llvm.amdgcn.ballot(i1 true)", (_, _) -> mask);
        check(
                "%m = call i64 @llvm.amdgcn.icmp(i32 %lane, i32 %five, i32 36)\n%r = trunc i64 %m to i32",
                (_, _) -> mask & 31);
        check("%r = call i32 @llvm.amdgcn.mbcnt.lo(i32 " + mask + ", i32 0)", (_, rank) -> rank);
        check("%r = call i32 @llvm.amdgcn.readlane(i32 %kept, i32 %five)", (_, _) -> 5005);
        check("%r = call i32 @llvm.amdgcn.writelane(i32 77, i32 %five, i32 %lane)", (lane, _) -> lane == 5 ? 77 : lane);
        check("%r = call i32 @llvm.amdgcn.ds.bpermute(i32 16, i32 %kept)", (_, _) -> 4004);
        check(
                "%r = call i32 @llvm.amdgcn.update.dpp(i32 9, i32 %lane, i32 273, i32 15, i32 15, i1 false)",
                (lane, _) -> lane % 16 != 0 && isActive(lane - 1) ? lane - 1 : 9);
        check(
                "%r = call i32 @llvm.amdgcn.wave.reduce.add(i32 %lane, i32 0)",
                (_, _) -> activeLanes().sum());
        check("%r = call i32 @llvm.amdgcn.wave.reduce.umin(i32 %kept, i32 0)", (_, _) -> 1001);
    }

    @Test
    void wholeWaveModeReachesInactiveLanesAndSparesTheirValues() {
        String scan = """
            %v0 = call i32 @llvm.amdgcn.set.inactive(i32 %lane, i32 %five)
            %d1 = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %v0, i32 273, i32 15, i32 15, i1 false)
            %v1 = add i32 %v0, %d1
            %d2 = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %v1, i32 274, i32 15, i32 15, i1 false)
            %v2 = add i32 %v1, %d2
            %s = call i32 @llvm.amdgcn.ds.swizzle(i32 %v2, i32 1055)
            %first = call i32 @llvm.amdgcn.readlane(i32 %v0, i32 0)
            %small = icmp slt i32 %s, 40
            %v3 = select i1 %small, i32 %first, i32 %s
            %r = call i32 @llvm.amdgcn.strict.wwm(i32 %v3)\
            """;
        check(scan, (lane, _) -> {
            int other = lane ^ 1;
            int sum = IntStream.rangeClosed(Math.max(other & 16, other - 3), other)
                    .map(i -> isActive(i) ? i : 5)
                    .sum();
            return sum < 40 ? 5 : sum;
        });
    }

    @Test
    void oneLaneUpdatesForItsWave() {
        check("%r = atomicrmw add ptr addrspace(3) @counter, i32 %five monotonic", (_, rank) -> 100 + 5 * rank);
        check("%r = atomicrmw xor ptr addrspace(3) @counter, i32 3 acq_rel", (_, rank) -> rank % 2 == 0 ? 100 : 103);
        check("%r = atomicrmw umin ptr addrspace(3) @counter, i32 %five monotonic", (_, rank) -> rank == 0 ? 100 : 5);
        check(
                "%o = atomicrmw sub ptr addrspace(3) @counter, i32 2 seq_cst\n"
                        + "%r = atomicrmw or ptr addrspace(3) @counter, i32 0 acquire",
                (_, _) -> 100 - 2 * (int) activeLanes().count());
        check(
                "%r = call i32 @llvm.amdgcn.atomic.inc.i32.p3(ptr addrspace(3) @counter, i32 0, i32 0, i32 0, i1"
                        + " false)",
                (_, rank) -> rank == 0 ? 100 : 0);
    }

    @Test
    void oneLaneUpdatesWithWhatAllLanesBring() {
        // The results overwrite the counter only afterwards.
        IntUnaryOperator sumBelow =
                lane -> activeLanes().filter(other -> other < lane).sum();
        check(
                "store volatile i32 0, ptr addrspace(1) %out\n"
                        + "%r = atomicrmw sub ptr addrspace(1) %out, i32 %lane monotonic",
                (lane, _) -> -sumBelow.applyAsInt(lane));
        check(
                "store volatile i32 0, ptr addrspace(1) %out\n"
                        + "%r = atomicrmw umax ptr addrspace(1) %out, i32 %lane monotonic",
                (lane, _) -> activeLanes().filter(other -> other < lane).max().orElse(0));
        check("""
            store volatile i64 0, ptr addrspace(1) %out
            %x = uitofp i32 %lane to double
            %old = atomicrmw fadd ptr addrspace(1) %out, double %x monotonic
            %r = fptosi double %old to i32\
            """, (lane, _) -> sumBelow.applyAsInt(lane));
    }

    @Test
    void maskedLoadsTouchOnlyTheirElements() {
        check("""
            %odd = trunc i32 %lane to i1
            %mask = insertelement <2 x i1> zeroinitializer, i1 %odd, i32 0
            %v = call <2 x i32> @llvm.masked.load(ptr addrspace(3) align 4 @counter, <2 x i1> %mask, <2 x i32> <i32 1, i32 2>)
            %r = call i32 @llvm.vector.reduce.add(<2 x i32> %v)\
            """, (lane, _) -> lane % 2 == 1 ? 102 : 3);
    }

    @Test
    void constrainedArithmeticFollowsTheRoundingMode() {
        check("""
            call void @llvm.set.rounding(i32 2)
            %mode = call i32 @llvm.get.rounding()
            %f = call float @llvm.experimental.constrained.fadd(float 1.0, float 0x3E10000000000000, metadata !"round.dynamic", metadata !"fpexcept.strict")
            call void @llvm.set.rounding(i32 1)
            %bits = bitcast float %f to i32
            %r = add i32 %bits, %mode\
            """, (_, _) -> Float.floatToIntBits(Math.nextUp(1f)) + 2);
    }

    private static void refuses(String target, String body, String reason) {
        assertThatThrownBy(() -> Trials.compile(target, kernel(body + "\n%r = add i32 %lane, 1")))
                .isInstanceOfSatisfying(CompileException.class, refusal -> {
                    assertThat(refusal.reason()).isEqualTo(reason);
                    assertThat(refusal.line()).isEqualTo(11);
                });
    }

    @Test
    void refusalsNameTheIntrinsicAndItsLine() {
        refuses(
                "gfx1100",
                "call void @llvm.amdgcn.frobnicate()",
                "llvm.amdgcn.frobnicate is not a supported intrinsic");
        refuses(
                "gfx1100",
                "call i64 @llvm.amdgcn.s.memtime()",
                "llvm.amdgcn.s.memtime needs an instruction that gfx1100 does not have");
        refuses(
                "gfx942",
                "call void @llvm.amdgcn.s.sleep(i32 %five)",
                "llvm.amdgcn.s.sleep needs a constant as its operand 1");
        refuses(
                "gfx942",
                "call i32 @llvm.amdgcn.perm(i32 1, i32 2)",
                "llvm.amdgcn.perm is declared with the wrong operands or result");
        refuses("gfx942", "load volatile i60000, ptr addrspace(1) %out", "a value of type i60000 is too large");
        refuses(
                "gfx942",
                "%sine = call double @llvm.sin(double 1.0)\nstore volatile double %sine, ptr addrspace(1) %out",
                "llvm.sin has no instruction for double");
        refuses(
                "gfx942",
                "call void asm sideeffect \"\", \"n\"(i32 %five)",
                "the inline assembly constraint 'n' needs a constant");
        refuses(
                "gfx942",
                "call float @llvm.amdgcn.image.load.1d(i32 1, i32 0, <8 x i32> poison, i32 0, i32 0)",
                "llvm.amdgcn.image.load.1d needs image instructions, which gfx942 does not have");
    }

    @Test
    void namedRegistersAreWrittenAndRead() {
        check("""
    call void @llvm.write_register.i32(metadata !{!"m0"}, i32 %five)
    %r = call i32 @llvm.read_register.i32(metadata !{!"m0"})""", (_, _) -> 5);
        check("""
    %slot = alloca i32, addrspace(5)
    store volatile i32 1, ptr addrspace(5) %slot
    %all = call i32 @llvm.read_register.i32(metadata !{!"exec_lo"})
    %some = and i32 %all, 255
    call void @llvm.write_register.i32(metadata !{!"exec_lo"}, i32 %some)
    store volatile i32 2, ptr addrspace(5) %slot
    call void @llvm.write_register.i32(metadata !{!"exec_lo"}, i32 %all)
    %r = load volatile i32, ptr addrspace(5) %slot""", (lane, _) -> lane < 8 ? 2 : 1);
    }

    @Test
    void theScratchBaseIsWrittenOnlyWhereSoftwareSetsIt() {
        String module = kernel("""
    call void @llvm.write_register.i64(metadata !{!"flat_scratch"}, i64 30064771072)
    %r = call i32 @llvm.read_register.i32(metadata !{!"flat_scratch_hi"})""");
        for (String target : List.of("gfx900", "gfx1030")) {
            int[] results = new int[2];
            Trials.compile(target, module)
                    .run(Launch.of("k").global(2).local(2).arguments(Argument.buffer(results), Argument.value(5)));
            assertThat(results[1]).as(target).isEqualTo(7);
        }
        assertThatThrownBy(() -> Trials.compile("gfx1100", module)).hasMessageContaining("only the hardware sets");
    }

    @Test
    void aLoadThatSucceedsHasAStatusOfZero() {
        String module = kernel("""
    %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %out, i16 0, i64 128, i32 822243328)
    %pair = call { i32, i32 } @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %buffer, i32 8, i32 0, i32 0)
    %data = extractvalue { i32, i32 } %pair, 0
    %status = extractvalue { i32, i32 } %pair, 1
    %r = sub i32 %data, %status""");
        for (String target : List.of("gfx900", "gfx1030", "gfx1100", "gfx1201")) {
            int[] results = {0, 0, 77};
            Trials.compile(target, module)
                    .run(Launch.of("k").global(2).local(2).arguments(Argument.buffer(results), Argument.value(5)));
            assertThat(results[1]).as(target).isEqualTo(77);
        }
        assertThatThrownBy(() -> Trials.compile("gfx942", module)).hasMessageContaining("asks for a status");
    }

    @Test
    void withoutClustersEachWorkgroupIsOne() {
        String module = kernel("""
    %id = call i32 @llvm.amdgcn.cluster.id.y()
    %last = call i32 @llvm.amdgcn.cluster.workgroup.max.flat.id()
    %r = add i32 %id, %last""");
        int[] results = new int[2];
        Trials.compile("gfx950", module)
                .run(Launch.of("k").global(2, 4).local(2, 1).arguments(Argument.buffer(results), Argument.value(5)));
        assertThat(results[1]).isEqualTo(3);
    }

    @Test
    void theFirstProcessorsHaveLegacyReciprocals() {
        String module = kernel("""
    %zero = uitofp i1 %skips to float
    %x = call float @llvm.amdgcn.rcp.legacy(float %zero)
    %y = call float @llvm.amdgcn.rsq.legacy(float %x)
    %z = call float @llvm.amdgcn.log.clamp(float %y)
    call void @llvm.amdgcn.buffer.wbinvl1.sc()
    %r = bitcast float %z to i32""");
        int[] results = new int[2];
        Trials.compile("gfx600", module)
                .run(Launch.of("k").global(2).local(2).arguments(Argument.buffer(results), Argument.value(5)));
        assertThat(Float.intBitsToFloat(results[1])).isEqualTo(-Float.MAX_VALUE);
    }
}
