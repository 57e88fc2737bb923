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
        gfx900,  ''
        gfx906,  +enable-flat-scratch
        gfx908,  ''
        gfx90a,  ''
        gfx942,  ''
        gfx950,  ''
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
        int vgprs = Math.min(target.vgprBudget(target.minOccupancy(target.maxWorkgroupSize())), 256);
        return """
            define void @room() "amdgpu-agpr-alloc"="0" {
              call void asm sideeffect "", "~{v%d},~{s%d}"()
              ret void
            }
            """.formatted(vgprs - 1, target.addressableSgprs() - 1);
    }

    private static void check(RandomCalls calls, byte[] codeObject) {
        Emulator emulator = Emulator.load(codeObject);
        byte[] in = new byte[ROWS * RandomCalls.ROW_BYTES];
        new Random(1).nextBytes(in);
        for (int kernel = 0; kernel < KERNELS; kernel++) {
            byte[] out = new byte[in.length];
            emulator.run(Launch.of("k" + kernel)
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
        Emulator.load(codeObject).run(Launch.of("k").global(ROWS).local(ROWS).arguments(Argument.buffer(out)));
        assertThat(out).isEqualTo(IntStream.range(0, ROWS).map(id -> 3 * id).toArray());
    }
}
