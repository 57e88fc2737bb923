package wavesmith.compiler.legalize;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.compiler.harness.Execution;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Launch;

/** Lanes read consecutive runs of a matrix that lies row by row, and must end up with parts of its columns. */
class TransposingLoadTest {
    private static final String KERNEL = """
        @tile = internal addrspace(3) global [64 x <4 x i32>] poison
        define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) "target-features"="+wavefrontsize{lanes}" {
          %lane = call i32 @llvm.amdgcn.workitem.id.x()
          %start = mul i32 %lane, {bytes}
          %global = getelementptr i8, ptr addrspace(1) %in, i32 %start
          %ds = getelementptr <4 x i32>, ptr addrspace(3) @tile, i32 %lane
          %run = load <4 x i32>, ptr addrspace(1) %global, align 4
          store <4 x i32> %run, ptr addrspace(3) %ds
          %column = call {type} @llvm.amdgcn.{load}({pointer})
          %slot = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %lane
          store {type} %column, ptr addrspace(1) %slot, align 4
          ret void
        }
        """;

    /** A tile has as many columns as it has lanes, and in a wave of 64 the upper half of a global load gets its lower rows. */
    @ParameterizedTest
    @CsvSource({
        "gfx950, 64, ds.read.tr4.b64, <2 x i32>, 4, 8, 16, 16",
        "gfx950, 64, ds.read.tr6.b96, <3 x i32>, 6, 12, 16, 16",
        "gfx950, 64, ds.read.tr8.b64, <2 x i32>, 8, 8, 16, 8",
        "gfx950, 64, ds.read.tr16.b64, <4 x i16>, 16, 8, 16, 4",
        "gfx1201, 32, global.load.tr.b64, <2 x i32>, 8, 8, 8, 8",
        "gfx1201, 32, global.load.tr.b128, <8 x i16>, 16, 16, 8, 8",
        "gfx1201, 64, global.load.tr.b64, i32, 8, 8, 8, 4",
        "gfx1201, 64, global.load.tr.b128, <4 x i16>, 16, 16, 8, 4"
    })
    void eachLaneGetsAColumn(
            String target, int lanes, String load, String type, int bits, int bytes, int columns, int items) {
        byte[] in = new byte[65 * 16];
        new Random(1).nextBytes(in);
        byte[] out = new byte[64 * 16];
        boolean isLds = load.startsWith("ds");
        String ir = KERNEL.replace("{lanes}", "" + lanes)
                .replace("{bytes}", "" + bytes)
                .replace("{type}", type)
                .replace("{load}", load)
                .replace("{pointer}", isLds ? "ptr addrspace(3) %ds" : "ptr addrspace(1) %global");
        Execution.launch(
                ir,
                target,
                Launch.of("k").global(lanes).local(lanes).arguments(Argument.buffer(in), Argument.buffer(out)));
        BitSet matrix = BitSet.valueOf(in);
        BitSet received = BitSet.valueOf(out);
        int readers = isLds ? lanes : 32;
        for (int lane = 0; lane < lanes; lane++) {
            int tile = lane % readers / columns * columns * bytes * Byte.SIZE;
            for (int item = 0; item < items; item++) {
                int from = tile + ((item + lane / readers * items) * columns + lane % columns) * bits;
                int to = 128 * lane + item * bits;
                assertThat(received.get(to, to + bits))
                        .as("lane %d, item %d", lane, item)
                        .isEqualTo(matrix.get(from, from + bits));
            }
        }
    }
}
