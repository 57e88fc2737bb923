package wavesmith.emulator;

import wavesmith.emulator.texture.TexelFormat;

/** How each channel of an image's texels is stored. The names are OpenCL's. */
public enum ChannelType {
    SNORM_INT8(0, 1, TexelFormat.Numeric.SNORM),
    SNORM_INT16(1, 2, TexelFormat.Numeric.SNORM),
    UNORM_INT8(2, 1, TexelFormat.Numeric.UNORM),
    UNORM_INT16(3, 2, TexelFormat.Numeric.UNORM),
    SIGNED_INT8(8, 1, TexelFormat.Numeric.SINT),
    SIGNED_INT16(9, 2, TexelFormat.Numeric.SINT),
    SIGNED_INT32(10, 4, TexelFormat.Numeric.SINT),
    UNSIGNED_INT8(11, 1, TexelFormat.Numeric.UINT),
    UNSIGNED_INT16(12, 2, TexelFormat.Numeric.UINT),
    UNSIGNED_INT32(13, 4, TexelFormat.Numeric.UINT),
    HALF_FLOAT(14, 2, TexelFormat.Numeric.FLOAT),
    FLOAT(15, 4, TexelFormat.Numeric.FLOAT);

    final int hsaNumber;
    private final int bytes;
    private final TexelFormat.Numeric numeric;

    ChannelType(int hsaNumber, int bytes, TexelFormat.Numeric numeric) {
        this.hsaNumber = hsaNumber;
        this.bytes = bytes;
        this.numeric = numeric;
    }

    TexelFormat format(int channels) {
        return new TexelFormat(channels, bytes, numeric);
    }
}
