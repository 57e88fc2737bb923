package wavesmith.compiler.machine.select;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;

/** Instructions that stand for several accesses or lane moves are chosen, and give the right values. */
class FusedAccessTest {
    private static final int ITEMS = 32;
    private static final int WORDS = 4096;

    /** Word i of both tables holds {@link #word}(i) when the body starts. */
    private static final String KERNEL = """
        target triple = "amdgcn-amd-amdhsa"
        @shared = internal addrspace(3) global [4096 x i32] poison, align 16
        declare i32 @llvm.amdgcn.workitem.id.x()
        declare void @llvm.amdgcn.s.barrier()
        declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32, i32, i32, i1)
        declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1), i16, i64, i32)
        declare i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8), i32, i32, i32)
        declare void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32, ptr addrspace(8), i32, i32, i32)
        define amdgpu_kernel void @k(ptr addrspace(1) %table, ptr addrspace(1) %out) {
        entry:
          %item = call i32 @llvm.amdgcn.workitem.id.x()
          br label %fill
        fill:
          %i = phi i32 [ %item, %entry ], [ %next, %fill ]
          %from = getelementptr i32, ptr addrspace(1) %table, i32 %i
          %to = getelementptr i32, ptr addrspace(3) @shared, i32 %i
          %word = load i32, ptr addrspace(1) %from
          store i32 %word, ptr addrspace(3) %to
          %next = add i32 %i, 32
          %more = icmp ult i32 %next, 4096
          br i1 %more, label %fill, label %body
        body:
          fence syncscope("workgroup") release
          call void @llvm.amdgcn.s.barrier()
          fence syncscope("workgroup") acquire
          %near = getelementptr i32, ptr addrspace(3) @shared, i32 %item
          %far = getelementptr i32, ptr addrspace(1) %table, i32 %item
        BODY
          %place = getelementptr i32, ptr addrspace(1) %out, i32 %item
          store i32 %result, ptr addrspace(1) %place
          ret void
        }
        """;

    private static int word(int index) {
        return (index + 1) * 0x9e3779b9;
    }

    private static void check(String target, String body, String instruction, IntUnaryOperator wanted) {
        Source source = Source.of("case.ll", KERNEL.replace("BODY", body));
        Compiler compiler = Compiler.forTarget(target).verifying();
        assertThat(compiler.compileToAssembly(source)).containsPattern(instruction);
        int[] table = IntStream.range(0, WORDS).map(FusedAccessTest::word).toArray();
        int[] out = new int[ITEMS];
        Emulator.load(compiler.compile(source).codeObject())
                .run(Launch.of("k").global(ITEMS).local(ITEMS).arguments(Argument.buffer(table), Argument.buffer(out)));
        assertThat(out).isEqualTo(IntStream.range(0, ITEMS).map(wanted).toArray());
    }

    /** Loads four words, {@code step} apart from {@code first} on, and folds them so that their order matters. */
    private static String fourLoads(String base, int space, int first, int step) {
        StringBuilder body = new StringBuilder("%value0 = add i32 0, 0\n");
        for (int i = 0; i < 4; i++) {
            body.append("""
                %%at%1$d = getelementptr i32, ptr addrspace(%3$d) %%%4$s, i32 %5$d
                %%got%1$d = load i32, ptr addrspace(%3$d) %%at%1$d
                %%times%1$d = mul i32 %%value%1$d, 31
                %%value%2$d = add i32 %%times%1$d, %%got%1$d
                """.formatted(i, i + 1, space, base, first + i * step));
        }
        return body + "%result = add i32 %value4, 0";
    }

    private static IntUnaryOperator foldOfFour(int first, int step) {
        return item -> IntStream.range(0, 4).reduce(0, (fold, i) -> fold * 31 + word(item + first + i * step));
    }

    @ParameterizedTest
    @CsvSource({
        "gfx1100, 3, 7, ds_load_2addr_b32",
        "gfx1100, 64, 640, ds_load_2addr_stride64_b32",
        "gfx1100, 1001, 9, ds_load_2addr_b32",
        "gfx942, 1001, 192, ds_read2"
    })
    void ldsLoadsArePaired(String target, int first, int step, String instruction) {
        check(target, fourLoads("near", 3, first, step), instruction, foldOfFour(first, step));
    }

    @ParameterizedTest
    @CsvSource({"gfx1100", "gfx1201", "gfx942", "gfx900"})
    void aSignedByteOffsetHasAScalarBase(String target) {
        String body = """
            %key = load i32, ptr addrspace(1) %far
            %offset = srem i32 %key, 4000
            %middle = getelementptr i8, ptr addrspace(1) %table, i32 8192
            %at = getelementptr i8, ptr addrspace(1) %middle, i32 %offset
            %byte = load i8, ptr addrspace(1) %at
            %result = zext i8 %byte to i32
            """;
        check(target, body, "global_load_u(8|byte) v\\d+, v\\d+, s", item -> {
            int at = 8192 + word(item) % 4000;
            return word(at / 4) >>> (8 * (at % 4)) & 0xff;
        });
    }

    @ParameterizedTest
    @CsvSource({"gfx1100, ds_store_2addr_stride64_b32", "gfx900, ds_write2st64_b32"})
    void ldsStoresArePaired(String target, String instruction) {
        String stores = """
            %low = getelementptr i32, ptr addrspace(3) %near, i32 512
            %high = getelementptr i32, ptr addrspace(3) %near, i32 1024
            store i32 %item, ptr addrspace(3) %high
            store i32 5, ptr addrspace(3) %low
            fence syncscope("workgroup") acq_rel
            """;
        check(
                target,
                stores + fourLoads("near", 3, 0, 512),
                instruction,
                item -> ((word(item) * 31 + 5) * 31 + item) * 31 + word(item + 1536));
    }

    @ParameterizedTest
    @CsvSource({
        "gfx1100, 0x31027000, 0, (?s)buffer_store_b64.*buffer_load_b64",
        "gfx942, 0x27000, 0, (?s)buffer_store_dwordx2.*buffer_load_dwordx2",
        "gfx1100, 0x31027000, 8, (?s)buffer_store_b32.*buffer_load_b32"
    })
    void bufferAccessesMergeUnlessTheyMayBeSwizzled(String target, int format, int policy, String instructions) {
        String body = """
            %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %table, i16 0, i64 16384, i32 FORMAT)
            %at0 = shl i32 %item, 4
            %at1 = add i32 %at0, 4
            %at2 = add i32 %at0, 8
            call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %item, ptr addrspace(8) %buffer, i32 %at1, i32 0, i32 POLICY)
            call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 9, ptr addrspace(8) %buffer, i32 %at0, i32 0, i32 POLICY)
            %kept = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %at2, i32 0, i32 POLICY)
            %stored = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %at1, i32 0, i32 POLICY)
            %result = sub i32 %kept, %stored\
            """;
        body = body.replace("FORMAT", Integer.toString(format)).replace("POLICY", Integer.toString(policy));
        check(target, body, instructions, item -> word(4 * item + 2) - item);
    }

    @ParameterizedTest
    @CsvSource({"gfx1100", "gfx942", "gfx1030"})
    void farOffsetsStillUseTheScalarBase(String target) {
        check(
                target,
                fourLoads("far", 1, 2000, 30),
                "global_load_\\w+ v\\d+, v\\d+, s\\[.*offset",
                foldOfFour(2000, 30));
    }

    @ParameterizedTest
    @CsvSource({
        "gfx1100, 3, near, ds_load_u16_d16_hi",
        "gfx900, 3, near, ds_read_u16_d16_hi",
        "gfx942, 3, near, v_lshl_or_b32",
        "gfx1100, 1, far, global_load_d16_hi_b16",
        "gfx1201, 1, far, v_lshl_or_b32"
    })
    void aHighHalfIsLoadedIntoPlaceWhereTheLowOneSurvives(String target, int space, String base, String instruction) {
        check(
                target,
                """
                %%other = getelementptr i8, ptr addrspace(%1$d) %%%2$s, i32 402
                %%high = load i16, ptr addrspace(%1$d) %%other
                %%low = load i16, ptr addrspace(%1$d) %%%2$s
                %%half = insertelement <2 x i16> poison, i16 %%low, i32 0
                %%both = insertelement <2 x i16> %%half, i16 %%high, i32 1
                %%result = bitcast <2 x i16> %%both to i32\
                """.formatted(space, base),
                instruction,
                item -> (word(item) & 0xffff) | (word(item + 100) & 0xffff0000));
    }

    @ParameterizedTest
    @CsvSource({"gfx1100", "gfx942", "gfx900"})
    void aSubtractionTakesItsFirstSourceFromAnotherLane(String target) {
        check(target, """
                %own = load i32, ptr addrspace(3) %near
                %left = call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %own, i32 273, i32 15, i32 15, i1 true)
                %result = sub i32 %left, %own\
                """, "v_sub_(nc_)?u32_dpp", item -> (item % 16 == 0 ? 0 : word(item - 1)) - word(item));
    }

    @ParameterizedTest
    @CsvSource({"gfx1100", "gfx942"})
    void aMoveThatKeepsOldValuesStaysAMove(String target) {
        check(target, """
                %own = load i32, ptr addrspace(3) %near
                %left = call i32 @llvm.amdgcn.update.dpp.i32(i32 7, i32 %own, i32 273, i32 15, i32 15, i1 false)
                %result = sub i32 %own, %left\
                """, "v_mov_b32_dpp", item -> word(item) - (item % 16 == 0 ? 7 : word(item - 1)));
    }
}
