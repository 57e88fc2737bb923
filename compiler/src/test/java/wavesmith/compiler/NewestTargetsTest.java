package wavesmith.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;

/** What gfx1250 adds to the way that kernels run: its registers, addresses, clusters, barriers and copies. */
class NewestTargetsTest {
    private static final String KERNEL = """
        @tile = internal addrspace(3) global [1024 x i32] poison, align 16
        @gate = internal addrspace(3) global [2 x target("amdgcn.named.barrier", 0)] poison
        define amdgpu_kernel void @k(ptr addrspace(1) %%in, ptr addrspace(1) %%out) %s {
          %%i = call i32 @llvm.amdgcn.workitem.id.x()
          %%from = getelementptr i32, ptr addrspace(1) %%in, i32 %%i
          %%to = getelementptr i32, ptr addrspace(1) %%out, i32 %%i
          %%own = getelementptr i32, ptr addrspace(3) @tile, i32 %%i
          %s
          ret void
        }
        """;
    private static final String ONE_WAVE = "\"amdgpu-flat-work-group-size\"=\"32,32\"";
    private static final String BARRIER = """
        fence syncscope("workgroup") release
        call void @llvm.amdgcn.s.barrier()
        fence syncscope("workgroup") acquire
        """;

    private static Emulator compile(String attributes, String body) {
        Emulator emulator = Emulator.load(Compiler.forTarget("gfx1250")
                .verifying()
                .compile(Source.of("n.ll", KERNEL.formatted(attributes, body)))
                .codeObject());
        assertThat(emulator.check()).isEmpty();
        return emulator;
    }

    /** Runs on an input that counts up from 100, and returns the first words of the output. */
    private static int[] run(String attributes, String body, Launch launch, int words) {
        int[] out = new int[1024];
        compile(attributes, body)
                .run(launch.strict(true)
                        .arguments(Argument.buffer(IntStream.range(100, 1124).toArray()), Argument.buffer(out)));
        return Arrays.copyOf(out, words);
    }

    private static int[] run(String body, int items) {
        return run("", body, Launch.of("k").global(items).local(items), items);
    }

    private static int[] each(int count, IntUnaryOperator value) {
        return IntStream.range(0, count).map(value).toArray();
    }

    @Test
    void valuesLiveInAllFourBanks() {
        StringBuilder body = new StringBuilder("%s0 = add i32 %i, 0\n");
        for (int n = 0; n < 900; n++) {
            body.append(
                    "%%p%1$d = getelementptr i32, ptr addrspace(1) %%from, i32 %1$d\n%%v%1$d = load volatile i32, ptr addrspace(1) %%p%1$d\n"
                            .formatted(n));
        }
        for (int n = 0; n < 900; n++) {
            body.append("%%m%1$d = mul i32 %%v%2$d, %%v%3$d\n%%s%4$d = add i32 %%s%1$d, %%m%1$d\n"
                    .formatted(n, 899 - n, n * 7 % 900, n + 1));
        }
        body.append("store i32 %s900, ptr addrspace(1) %to");
        assertThat(Compiler.forTarget("gfx1250").compileToAssembly(Source.of("n.ll", KERNEL.formatted(ONE_WAVE, body))))
                .contains("s_set_vgpr_msb")
                .doesNotContain("scratch_");
        assertThat(run(ONE_WAVE, body.toString(), Launch.of("k").global(32), 32))
                .isEqualTo(each(
                        32,
                        i -> i
                                + IntStream.range(0, 900)
                                        .map(n -> (999 + i - n) * (100 + i + n * 7 % 900))
                                        .sum()));
    }

    /** Keeps the first bank of VGPRs busy during a statement on two values, and stores what that gives. */
    private static String aboveFirstBank(String statement, String constraints) {
        StringBuilder body = new StringBuilder();
        IntStream.range(0, 8)
                .forEach(n -> body.append("%%b%d = call <32 x i32> asm sideeffect \"\", \"=v\"()\n".formatted(n)));
        body.append("""
            %%x = load volatile i32, ptr addrspace(1) %%from
            %%y = mul i32 %%x, 3
            %%r = call i32 asm sideeffect "%s", "%s"(i32 %%x, i32 %%y)
            %%sum = add i32 %%r, %%x
            store volatile i32 %%sum, ptr addrspace(1) %%to
            """.formatted(statement, constraints));
        IntStream.range(0, 8)
                .forEach(n -> body.append("call void asm sideeffect \"\", \"v\"(<32 x i32> %%b%d)\n".formatted(n)));
        return body.toString();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                v_add_nc_u32 $0, $1, $2 | =v,v,v | false
                s_cbranch_execz 1f\\0A v_add_nc_u32 $0, $1, $2\\0A 1: | =v,v,v | false
                s_set_vgpr_msb 0\\0A v_add_nc_u32 $0, $1, $2 | =v,v,v | true
                v_add_nc_u32 v1, $1, $2\\0A v_mov_b32 $0, v1 | =v,v,v,~{v1} | false
                """)
    void inlineAssemblyReachesOperandsInAllBanks(String statement, String constraints, boolean exchanges) {
        String body = aboveFirstBank(statement, constraints);
        assertThat(run(ONE_WAVE, body, Launch.of("k").global(32), 32)).isEqualTo(each(32, i -> 5 * (100 + i)));
        assertThat(Compiler.forTarget("gfx1250")
                        .compileToAssembly(Source.of("n.ll", KERNEL.formatted(ONE_WAVE, body)))
                        .contains("v_swap_b32"))
                .isEqualTo(exchanges);
    }

    @Test
    void operandsAreNotExchangedAroundAChangeOfExec() {
        String body = aboveFirstBank("s_set_vgpr_msb 0\\0A v_cmpx_eq_u32 $1, $2\\0A v_mov_b32 $0, 0", "=v,v,v");
        assertThatThrownBy(() -> compile(ONE_WAVE, body)).hasMessageContaining("needs its operands below v256");
    }

    @Test
    void aLaneReadsTheStackOfAnother() {
        assertThat(run("""
        %slot = alloca i32, addrspace(5)
        store volatile i32 %i, ptr addrspace(5) %slot
        %flat = addrspacecast ptr addrspace(5) %slot to ptr
        %third = call ptr @llvm.amdgcn.readlane(ptr %flat, i32 3)
        %v = load volatile i32, ptr %third
        %private = call i1 @llvm.amdgcn.is.private(ptr %third)
        %r = select i1 %private, i32 %v, i32 -1
        store i32 %r, ptr addrspace(1) %to""", 32)).containsOnly(3);
    }

    @Test
    void aBufferEndsAtItsSizeInBytes() {
        assertThat(run("""
        %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 8, i64 164, i32 0)
        %v = call i32 @llvm.amdgcn.struct.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %i, i32 0, i32 0, i32 0)
        store i32 %v, ptr addrspace(1) %to""", 32)).isEqualTo(each(32, i -> i <= 20 ? 100 + 2 * i : 0));
    }

    @Test
    void theWorkgroupsOfAClusterKnowTheirPlacesAndMeet() {
        String body = """
        %x = call i32 @llvm.amdgcn.workgroup.id.x()
        %y = call i32 @llvm.amdgcn.workgroup.id.y()
        %row = mul i32 %y, 4
        %group = add i32 %row, %x
        %cluster = call i32 @llvm.amdgcn.cluster.id.x()
        %flat = call i32 @llvm.amdgcn.cluster.workgroup.flat.id()
        %last = call i32 @llvm.amdgcn.cluster.workgroup.max.id.y()
        %inner = call i32 @llvm.amdgcn.cluster.workgroup.id.y()
        %shared = call i32 @llvm.amdgcn.cluster.load.b32(ptr addrspace(1) %in, i32 0, i32 15)
        %counter = getelementptr i32, ptr addrspace(1) %out, i32 %cluster
        %old = atomicrmw add ptr addrspace(1) %counter, i32 1 syncscope("cluster") release
        call void @llvm.amdgcn.s.cluster.barrier()
        %all = load atomic i32, ptr addrspace(1) %counter syncscope("cluster") acquire, align 4
        %a = mul i32 %flat, 1000
        %b = mul i32 %inner, 10000
        %c = add i32 %a, %b
        %d = add i32 %c, %all
        %e = mul i32 %last, %shared
        %r = add i32 %d, %e
        %place = getelementptr [2 x i32], ptr addrspace(1) %out, i32 1, i32 %group
        store i32 %r, ptr addrspace(1) %place""";
        assertThat(run(
                        "\"amdgpu-cluster-dims\"=\"2,2,1\"",
                        body,
                        Launch.of("k").global(256, 2).local(64, 1),
                        10))
                .containsExactly(256, 256, 356, 1356, 356, 1356, 12356, 13356, 12356, 13356);
        assertThatThrownBy(() -> compile("\"amdgpu-cluster-dims\"=\"5,4,1\"", body))
                .hasMessageContaining("at most 16 workgroups");
    }

    /** The first wave can go on only if the last one passes the barrier, which the one between them stays out of. */
    @Test
    void aNamedBarrierHoldsOnlyItsMembers() {
        String body = """
        %gate = getelementptr target("amdgcn.named.barrier", 0), ptr addrspace(3) @gate, i32 1
        %wave = lshr i32 %i, 5
        call void @llvm.amdgcn.s.barrier.init(ptr addrspace(3) %gate, i32 2)
        call void @llvm.amdgcn.s.barrier.join(ptr addrspace(3) %gate)
        %state = call i32 @llvm.amdgcn.s.get.named.barrier.state(ptr addrspace(3) %gate)
        %first = call i1 @llvm.amdgcn.s.barrier.signal.isfirst(i32 -1)
        call void @llvm.amdgcn.s.barrier.wait(i16 -1)
        %bystander = icmp eq i32 %wave, 1
        br i1 %bystander, label %away, label %member
        away:
        %report = select i1 %first, i32 0, i32 %state
        store i32 %report, ptr addrspace(1) %to
        ret void
        member:
        store i32 %i, ptr addrspace(3) %own
        fence syncscope("workgroup") release
        call void @llvm.amdgcn.s.barrier.signal.var(ptr addrspace(3) %gate, i32 MEMBERS)
        call void @llvm.amdgcn.s.barrier.wait(i16 1)
        fence syncscope("workgroup") acquire
        call void @llvm.amdgcn.s.barrier.leave(i16 1)
        %j = xor i32 %i, 64
        %other = getelementptr i32, ptr addrspace(3) @tile, i32 %j
        %v = load i32, ptr addrspace(3) %other
        %r = select i1 %first, i32 %v, i32 -1
        store i32 %r, ptr addrspace(1) %to""";
        assertThat(run(body.replace("MEMBERS", "2"), 96))
                .isEqualTo(each(96, i -> i < 32 ? i + 64 : i < 64 ? 0x1000021 : -1));
        assertThatThrownBy(() -> run(body.replace("MEMBERS", "3"), 96)).hasMessageContaining("deadlock");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "global.load.async.to.lds.b32(%s, i32 8, i32 0)",
                "cluster.load.async.to.lds.b32(%s, i32 8, i32 0, i32 0)"
            })
    void copiesRunUntilTheProgramWaits(String load) {
        String body = "call void @llvm.amdgcn." + load.formatted("ptr addrspace(1) %from, ptr addrspace(3) %own") + """

        call void @llvm.amdgcn.global.prefetch(ptr addrspace(1) %from, i32 8)
        call void @llvm.amdgcn.s.wait.asynccnt(i16 COUNT)
        call void @llvm.amdgcn.global.store.async.from.lds.b32(ptr addrspace(1) %to, ptr addrspace(3) %own, i32 8, i32 0)
        call void @llvm.amdgcn.s.wait.asynccnt(i16 0)""";
        assertThat(run(body.replace("COUNT", "0"), 32)).isEqualTo(each(32, i -> i < 2 ? 0 : 100 + i));
        assertThatThrownBy(() -> run(body.replace("COUNT", "1"), 32)).hasMessageContaining("missing wait");
    }

    private static String tile(String name, String pointer) {
        return """
        %NAME.bits = ptrtoint ptr addrspace(1) POINTER to i64
        %NAME.typed = or i64 %NAME.bits, -9223372036854775808
        %NAME.lds = ptrtoint ptr addrspace(3) @tile to i64
        %NAME.high = shl i64 %NAME.lds, 32
        %NAME.head = or i64 %NAME.high, 1
        %NAME.half = insertelement <2 x i64> poison, i64 %NAME.head, i32 0
        %NAME.whole = insertelement <2 x i64> %NAME.half, i64 %NAME.typed, i32 1
        %NAME = bitcast <2 x i64> %NAME.whole to <4 x i32>
        """.replace("NAME", name).replace("POINTER", pointer);
    }

    /** A tile of 4 by 4 dwords, of which 3 by 3 lie in a tensor whose rows are 10 apart. A dword of padding follows each row. */
    @Test
    void aTileIsClippedAndPadded() {
        String shape = "<8 x i32> <i32 %d, i32 196608, i32 196608, i32 262144, i32 4, i32 10, i32 0, i32 0>";
        assertThat(run(
                        "",
                        "store i32 7, ptr addrspace(3) %own\n" + BARRIER + tile("source", "%in")
                                + "call void @llvm.amdgcn.tensor.load.to.lds.d2(<4 x i32> %source, "
                                + shape.formatted(0x520000) + ", i32 0)\n" + """
        call void @llvm.amdgcn.s.wait.tensorcnt(i16 0)
        %v = load i32, ptr addrspace(3) %own
        store i32 %v, ptr addrspace(1) %to""",
                        Launch.of("k").global(32),
                        20))
                .containsExactly(100, 101, 102, 0, 7, 110, 111, 112, 0, 7, 120, 121, 122, 0, 7, 0, 0, 0, 0, 7);
    }

    /** Two planes of one row of two dwords, which lie five apart in memory. */
    @Test
    void aTileOfThreeDimensionsIsStored() {
        assertThat(run(
                        "",
                        "%v = add i32 %i, 1\nstore i32 %v, ptr addrspace(3) %own\n" + BARRIER + tile("target", "%out")
                                + """
        call void @llvm.amdgcn.tensor.store.from.lds(<4 x i32> %target,
            <8 x i32> <i32 131072, i32 131072, i32 65536, i32 131072, i32 131073, i32 2, i32 327680, i32 0>,
            <4 x i32> <i32 2, i32 0, i32 0, i32 0>, <4 x i32> zeroinitializer, i32 0)
        call void @llvm.amdgcn.s.wait.tensorcnt(i16 0)""",
                        Launch.of("k").global(32),
                        8))
                .containsExactly(1, 2, 0, 0, 0, 3, 4, 0);
    }

    /** The barrier starts with 32 arrivals pending, and so the 33rd turns its phase. */
    @Test
    void aBarrierInLdsCountsArrivals() {
        assertThat(run("store i64 137438953504, ptr addrspace(3) @tile\n" + BARRIER + """
        call void @llvm.amdgcn.ds.atomic.async.barrier.arrive.b64(ptr addrspace(3) @tile)
        call void @llvm.amdgcn.s.wait.asynccnt(i16 0)
        %old = call i64 @llvm.amdgcn.ds.atomic.barrier.arrive.rtn.b64(ptr addrspace(3) @tile, i64 1)
        %v = trunc i64 %old to i32
        store i32 %v, ptr addrspace(1) %to""", 32))
                .isEqualTo(each(32, i -> i == 0 ? 0 : (7 << 29) + 33 - i));
    }

    @ParameterizedTest
    @CsvSource({"32x4B, i32, 4", "16x8B, <2 x i32>, 8", "8x16B, <4 x i32>, 16"})
    void lanesLoadAndStoreTogether(String shape, String type, int bytes) {
        String body = """
        %source = getelementptr TYPE, ptr addrspace(1) %in, i32 %i
        %place = getelementptr TYPE, ptr addrspace(1) %out, i32 %i
        %flat = addrspacecast ptr addrspace(1) %place to ptr
        %v = call TYPE @llvm.amdgcn.cooperative.atomic.load.SHAPE.p1(ptr addrspace(1) %source, i32 2, metadata !{!"agent"})
        call void @llvm.amdgcn.cooperative.atomic.store.SHAPE.p0(ptr %flat, TYPE %v, i32 3, metadata !{!""})
        """.replace("TYPE", type).replace("SHAPE", shape);
        assertThat(run("", body, Launch.of("k").global(32).local(32), 8 * bytes))
                .isEqualTo(each(8 * bytes, i -> 100 + i));
    }

    @Test
    void aWatchedLoadLoads() {
        assertThat(run("""
        %v = call i32 @llvm.amdgcn.global.load.monitor.b32(ptr addrspace(1) %from, i32 16)
        call void @llvm.amdgcn.s.monitor.sleep(i16 1)
        %flat = addrspacecast ptr addrspace(1) %in to ptr
        %w = call <2 x i32> @llvm.amdgcn.flat.load.monitor.b64(ptr %flat, i32 16)
        %second = extractelement <2 x i32> %w, i32 1
        %r = add i32 %v, %second
        store i32 %r, ptr addrspace(1) %to""", 32)).isEqualTo(each(32, i -> 201 + i));
    }

    /** Each lane reads a run whose elements are all its number, modulo their size; lane 9's first dword shows where it got its own. */
    @ParameterizedTest
    @CsvSource({
        "ds.load.tr16.b128, 16, 4, 0x00090008",
        "global.load.tr.b128, 16, 4, 0x00090008",
        "ds.load.tr8.b64, 8, 2, 0x07060504",
        "global.load.tr.b64, 8, 2, 0x0b0a0908",
        "ds.load.tr4.b64, 4, 2, 0x76543210",
        "global.load.tr6.b96, 6, 3, 0x480c2040"
    })
    void loadsTranspose(String name, int bits, int dwords, int expected) {
        boolean isLds = name.startsWith("ds");
        String body = """
        %small = trunc i32 %i to ITEM
        %one = insertelement RUN poison, ITEM %small, i32 0
        %all = shufflevector RUN %one, RUN poison, <COUNT x i32> zeroinitializer
        %words = bitcast RUN %all to WORDS
        %p = getelementptr <4 x i32>, POINTER BASE, i32 %i
        store WORDS %words, POINTER %p
        %t = call WORDS @llvm.amdgcn.NAME(POINTER %p)
        %v = extractelement WORDS %t, i32 0
        store i32 %v, ptr addrspace(1) %to""".replace("RUN", "<COUNT x ITEM>")
                .replace("COUNT", "" + dwords * 32 / bits)
                .replace("ITEM", "i" + bits)
                .replace("WORDS", "<" + dwords + " x i32>")
                .replace("POINTER", isLds ? "ptr addrspace(3)" : "ptr addrspace(1)")
                .replace("BASE", isLds ? "@tile" : "%in")
                .replace("NAME", name);
        assertThat(run(body, 32)[9]).isEqualTo(expected);
    }
}
