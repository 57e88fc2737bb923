package wavesmith.compiler.legalize;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;

/** The intrinsics of gfx1250 for arithmetic, conversions and lanes, each with the bits that its definition gives in lane 5. */
class NewestArithmeticTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        tanh(float 1.0)                                             | float         | 3f42f7d6
        tanh(half 1.0)                                              | half          | 3a18
        rcp(bfloat 4.0)                                             | bfloat        | 3e80
        exp2(bfloat 3.0)                                            | bfloat        | 4100
        add.max.i32(i32 2147483647, i32 %lane, i32 0, i1 0)         | i32           | 7fffffff
        add.min.i32(i32 -9, i32 %lane, i32 3, i1 1)                 | i32           | 0
        add.min.u32(i32 -2, i32 %lane, i32 77, i1 0)                | i32           | 4d
        pk.add.max.u16(<2 x i16> <i16 -1, i16 1>, <2 x i16> splat (i16 2), <2 x i16> splat (i16 9), i1 0) | <2 x i16> | 9ffff
        sat.pk4.i4.i8(i32 u0x7f80fe03)                              | i16           | 78e3
        sat.pk4.u4.u8(i32 u0x10ff0e03)                              | i16           | ffe3
        perm.pk16.b4.u4(i32 u0x01234567, i32 u0x89abcdef, <2 x i32> <i32 u0x000000f1, i32 u0x80000000>) | <2 x i32> | 7fffffffffffff0e
        perm.pk16.b8.u4(i64 u0xaa00000000000000, i64 u0xbb00, <2 x i32> <i32 u0x1f, i32 0>) | <4 x i32> | bbaa
        permlane.bcast(i32 %lane, i32 2, i32 4)                     | i32           | 6
        permlane.up(i32 %lane, i32 2, i32 8)                        | i32           | 3
        permlane.down(i32 %lane, i32 3, i32 8)                      | i32           | 5
        permlane.xor(i32 %lane, i32 16, i32 32)                     | i32           | 15
        permlane.idx.gen(i32 %lane, i32 2)                          | i32           | 14
        cvt.f16.fp8(i32 u0x00380000, i32 2)                         | half          | 3c00
        cvt.pk.f16.bf8(i16 u0x403c)                                 | <2 x half>    | 40003c00
        cvt.pk.fp8.f16(<2 x half> <half 1.0, half -3.0>)            | i16           | c438
        cvt.sr.fp8.f16(half 1.0625, i32 -1, i32 u0x11111111, i32 1) | i32           | 11113911
        cvt.sr.pk.bf16.f32(float 1.00390625, float 1.00390625, i32 u0x80007fff) | <2 x bfloat> | 3f813f80
        cvt.f32.fp8.e5m3(i32 u0xfe00, i32 1)                        | float         | 47e00000
        cvt.pk.fp8.f32.e5m3(float 1.0, float 3.0, i32 7, i1 1)      | i32           | 84780007
        cvt.scale.pk8.f16.fp4(i32 u0x52, i32 u0x7f807f7f, i32 2)    | <8 x half>    | 46004000
        cvt.scale.pk8.f32.fp8(<2 x i32> <i32 u0x38, i32 0>, i32 u0x817f, i32 4) | <8 x float> | 40800000
        cvt.scale.pk16.bf16.fp6(<3 x i32> <i32 8, i32 0, i32 0>, i32 126, i32 0) | <16 x bfloat> | 3f00
        cvt.scalef32.pk8.fp4.f32(<8 x float> splat (float 12.0), float 4.0) | i32   | 55555555
        cvt.scalef32.pk16.bf6.f16(<16 x half> splat (half 2.0), float 2.0) | <3 x i32> | 30c30c30c30c30c30c30c30c
        cvt.scalef32.sr.pk8.fp8.bf16(<8 x bfloat> splat (bfloat 1.0625), i32 0, float 1.0) | <2 x i32> | 3838383838383838
        """)
    void gives(String call, String type, String expected) {
        byte[] results = new byte[32 * 32];
        Emulator emulator = Trials.compile("gfx1250", """
        define amdgpu_kernel void @k(ptr addrspace(1) %%out) {
          %%lane = call i32 @llvm.amdgcn.workitem.id.x()
          %%r = call %1$s @llvm.amdgcn.%2$s
          %%p = getelementptr <8 x i32>, ptr addrspace(1) %%out, i32 %%lane
          store %1$s %%r, ptr addrspace(1) %%p
          ret void
        }
        """.formatted(type, call));
        emulator.run(Launch.of("k").global(32).strict(true).arguments(Argument.buffer(results)));
        byte[] highestFirst = new byte[32];
        for (int i = 0; i < 32; i++) {
            highestFirst[i] = results[6 * 32 - 1 - i];
        }
        assertThat(new BigInteger(1, highestFirst).toString(16)).isEqualTo(expected);
    }
}
