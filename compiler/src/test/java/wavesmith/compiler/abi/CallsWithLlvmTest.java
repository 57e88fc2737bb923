package wavesmith.compiler.abi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.compiler.abi.RandomCalls.Cell;
import wavesmith.compiler.harness.Linking;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;
import wavesmith.isa.Target;

/** Executes our objects linked with LLVM's, with calls in both directions. */
class CallsWithLlvmTest {
    private static final int KERNELS = Integer.getInteger("kernels", 2);
    private static final int ROWS = 128;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(textBlock = """
        gfx600,  ''
        gfx700,  ''
        gfx803,  ''
        gfx900,  ''
        gfx906,  +enable-flat-scratch
        gfx908,  ''
        gfx90a,  ''
        gfx942,  ''
        gfx950,  ''
        gfx1010, ''
        gfx1030, ''
        gfx1030, +wavefrontsize64
        gfx1100, ''
        gfx1201, ''
        """)
    void randomSignaturesPassEverythingBothWays(String name, String attributes) {
        Linking linking = new Linking(name, attributes, folder);
        Target target =
                attributes.isEmpty() ? Target.named(name) : Target.named(name).with(attributes);
        // With a buffer stack, LLVM 22's callers put inreg arguments where its own callees do not look for them.
        boolean llvmPassesScalars = !target.hasBufferStack();
        long seed = (name + attributes).hashCode() + Long.getLong("seed", 0);

        RandomCalls fromOurs = new RandomCalls(seed, KERNELS, true, llvmPassesScalars);
        check(fromOurs, linking.link(linking.ours(fromOurs.first()), linking.llvms(fromOurs.second())));

        RandomCalls fromLlvms = new RandomCalls(~seed, KERNELS, llvmPassesScalars, true);
        check(
                fromLlvms,
                linking.link(linking.llvms(fromLlvms.first() + room(target)), linking.ours(fromLlvms.second())));
    }

    /** LLVM gives a kernel that calls outside its module only as many registers as some function inside it uses. */
    private static String room(Target target) {
        int vgprs = Math.min(target.simd().vgprBudget(target.simd().minOccupancy(target.maxWorkgroupSize())), 256);
        return """
            define void @room() "amdgpu-agpr-alloc"="0" {
              call void asm sideeffect "", "~{v%d},~{s%d}"()
              ret void
            }
            """.formatted(vgprs - 1, target.usableSgprs() - 1);
    }

    private static void check(RandomCalls calls, byte[] codeObject) {
        Emulator emulator = Emulator.load(codeObject);
        byte[] in = new byte[ROWS * RandomCalls.ROW_BYTES];
        new Random(1).nextBytes(in);
        if (emulator.target().matches("gfx[67]..")) {
            // Here LLVM's code makes 16-bit NaNs quiet, so no exponent is the highest.
            for (int i = 1; i < in.length; i += 2) {
                in[i] &= ~0x40;
            }
        }
        for (int kernel = 0; kernel < KERNELS; kernel++) {
            byte[] out = new byte[in.length];
            emulator.run(Launch.of("k" + kernel)
                    .strict(false)
                    .global(8, 4, 4)
                    .local(8, 4, 2)
                    .arguments(Argument.buffer(in), Argument.buffer(out)));
            List<Cell> cells = calls.cellsOf(kernel);
            for (int index = 0; index < cells.size(); index++) {
                for (int row = 0; row < ROWS; row += 9) {
                    checkCell(cells.get(index), index * RandomCalls.CELL_BYTES, row, in, out);
                }
            }
        }
    }

    private static void checkCell(Cell cell, int offset, int row, byte[] in, byte[] out) {
        int at = row * RandomCalls.ROW_BYTES + offset;
        int from = cell.isUniform() ? offset : at;
        byte[] expected = cell.number() == null
                ? Arrays.copyOfRange(in, from, from + cell.bytes())
                : ByteBuffer.allocate(Integer.BYTES)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .putInt(cell.number().applyAsInt(row))
                        .array();
        assertThat(Arrays.copyOfRange(out, at, at + cell.bytes()))
                .as(cell.what())
                .isEqualTo(expected);
    }

    /** Each of the three ways gives the work item's id back, if both sides agree on it. */
    @ParameterizedTest
    @ValueSource(strings = {"gfx908", "gfx1100"})
    void oddWidthsExtensionsAndVariadicArgumentsAgree(String name) {
        Linking linking = new Linking(name, "", folder);
        String caller = """
            declare signext i16 @narrow(i8 signext, i1 zeroext)
            declare <3 x i1> @bits(<3 x i1>, i65, <2 x i24>)
            declare i32 @third(i32, ...)
            define amdgpu_kernel void @k(ptr addrspace(1) %out) {
              %id = call i32 @llvm.amdgcn.workitem.id.x()
              %byte = trunc i32 %id to i8
              %negative = sub i8 0, %byte
              %short = call signext i16 @narrow(i8 signext %negative, i1 zeroext true)
              %a = sext i16 %short to i32
              %low = trunc i32 %id to i3
              %flags = bitcast i3 %low to <3 x i1>
              %flipped = call <3 x i1> @bits(<3 x i1> %flags, i65 -1, <2 x i24> <i24 0, i24 -1>)
              %back = bitcast <3 x i1> %flipped to i3
              %same = xor i3 %back, %low
              %agrees = icmp eq i3 %same, -1
              %b = select i1 %agrees, i32 %id, i32 0
              %c = call i32 (i32, ...) @third(i32 0, i32 9, double 1.0, i32 %id)
              %bc = add i32 %b, %c
              %value = sub i32 %bc, %a
              %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
              store i32 %value, ptr addrspace(1) %place
              ret void
            }
            """;
        String callees = """
            define signext i16 @narrow(i8 signext %x, i1 zeroext %keep) {
              %wide = sext i8 %x to i16
              %factor = zext i1 %keep to i16
              %result = mul i16 %wide, %factor
              ret i16 %result
            }
            define <3 x i1> @bits(<3 x i1> %flags, i65 %wide, <2 x i24> %pair) {
              %high = extractelement <2 x i24> %pair, i32 1
              %extended = sext i24 %high to i65
              %flips = icmp eq i65 %wide, %extended
              %flipped = xor <3 x i1> %flags, splat (i1 true)
              %result = select i1 %flips, <3 x i1> %flipped, <3 x i1> %flags
              ret <3 x i1> %result
            }
            define i32 @third(i32 %unused, ...) {
              %list = alloca ptr, addrspace(5)
              call void @llvm.va_start.p5(ptr addrspace(5) %list)
              %first = load ptr, ptr addrspace(5) %list
              %third = getelementptr i8, ptr %first, i32 12
              %result = load i32, ptr %third
              ret i32 %result
            }
            """;
        assertTriples(linking.link(linking.ours(caller), linking.llvms(callees)));
        assertTriples(linking.link(linking.llvms(caller), linking.ours(callees)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx906", "gfx1030"})
    void aFunctionFindsTheStackOfAKernelThatSetsUpOnlyTheBuffer(String name) {
        Linking linking = new Linking(name, "", folder);
        String waiver = "attributes #0 = { \"amdgpu-no-flat-scratch-init\" }";
        String caller = """
            declare void @triple(ptr addrspace(5)) #0
            define amdgpu_kernel void @k(ptr addrspace(1) %out) #0 {
              %slot = alloca i32, addrspace(5)
              %id = call i32 @llvm.amdgcn.workitem.id.x()
              store i32 %id, ptr addrspace(5) %slot
              call void @triple(ptr addrspace(5) %slot)
              %value = load i32, ptr addrspace(5) %slot
              %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
              store i32 %value, ptr addrspace(1) %place
              ret void
            }
            """ + waiver;
        String callee = """
            define void @triple(ptr addrspace(5) %slot) #0 {
              %value = load i32, ptr addrspace(5) %slot
              %tripled = mul i32 %value, 3
              store i32 %tripled, ptr addrspace(5) %slot
              ret void
            }
            """ + waiver;
        assertTriples(linking.link(linking.llvms(caller), linking.ours(callee)));
        assertTriples(linking.link(linking.ours(caller), linking.ours(callee)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx908", "gfx1100"})
    void tailCallsGoToAndFroInOneFrame(String name) {
        Linking linking = new Linking(name, "", folder);
        String step = """
            declare i32 @theirs(i32, i32)
            define i32 @ours(i32 %n, i32 %x) {
              %done = icmp eq i32 %n, 0
              br i1 %done, label %end, label %more
            end:
              %tripled = mul i32 %x, 3
              ret i32 %tripled
            more:
              %m = sub i32 %n, 1
              %r = musttail call i32 @theirs(i32 %m, i32 %x)
              ret i32 %r
            }
            """;
        String kernel = """
            define amdgpu_kernel void @k(ptr addrspace(1) %out) {
              %id = call i32 @llvm.amdgcn.workitem.id.x()
              %value = call i32 @ours(i32 3000, i32 %id)
              %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
              store i32 %value, ptr addrspace(1) %place
              ret void
            }
            """;
        String theirs = """
            declare i32 @ours(i32, i32)
            define i32 @theirs(i32 %n, i32 %x) {
              %r = musttail call i32 @ours(i32 %n, i32 %x)
              ret i32 %r
            }
            """;
        assertTriples(linking.link(linking.ours(step + kernel), linking.llvms(theirs)));
    }

    /** The linker keeps the first copy, which needs more registers and inputs than ours. */
    @ParameterizedTest
    @CsvSource({"gfx900, weak", "gfx942, weak_odr", "gfx1100, linkonce_odr"})
    void anotherCompilersCopyOfAFunctionMayTakeThePlaceOfOurs(String name, String linkage) {
        Linking linking = new Linking(name, "", folder);
        String ours = "define " + linkage + " hidden " + """
            i32 @triple(i32 %x) noinline {
              %tripled = mul i32 %x, 3
              ret i32 %tripled
            }
            define amdgpu_kernel void @k(ptr addrspace(1) %out) {
              %id = call i32 @llvm.amdgcn.workitem.id.x()
              %value = call i32 @triple(i32 %id)
              %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
              store i32 %value, ptr addrspace(1) %place
              ret void
            }
            """;
        String llvms = "define " + linkage + " hidden " + """
            i32 @triple(i32 %x) {
              %id = call i32 @llvm.amdgcn.workitem.id.x()
              %twice = call i32 asm "v_lshlrev_b32 v63, 1, $1\\0Av_mov_b32 $0, v63", "=v,v,~{v63}"(i32 %id)
              %tripled = add i32 %x, %twice
              ret i32 %tripled
            }
            """;
        assertTriples(linking.link(linking.llvms(llvms), linking.ours(ours)));
    }

    private static void assertTriples(byte[] codeObject) {
        int[] out = new int[ROWS];
        Emulator.load(codeObject)
                .run(Launch.of("k").strict(false).global(ROWS).local(ROWS).arguments(Argument.buffer(out)));
        assertThat(out).isEqualTo(IntStream.range(0, ROWS).map(id -> 3 * id).toArray());
    }
}
