package wavesmith.compiler.fuzz;

import static wavesmith.isa.Opcodes.*;
import static wavesmith.isa.Opcodes.V_WMMA_F32_16X16X32_F16;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Opcode;
import wavesmith.isa.Target;

/**
 * A matrix intrinsic, which adds to each of some square blocks the product of a {@code size} by {@code depth} matrix and
 * the transpose of another.
 *
 * @param name without {@code amdgcn.}
 * @param elements of the two factors, as the name spells them
 */
record MatrixShape(String name, String result, int size, int depth, List<String> elements) {
    private static final Pattern NAME =
            Pattern.compile("\\w+(?:\\.scale)?\\.(\\w+)\\.(\\d+)x\\d+x(\\d+)\\.?(\\w+)(\\.[bf][fp]8)?(\\.1k|\\.tied)?");

    /** Intrinsics that come together, and an instruction by which a target shows that it has them. */
    private record Family(int witness, String prefix, String names) {}

    private static final List<Family> FAMILIES = List.of(
            new Family(V_MFMA_F32_16X16X4_F32, "mfma.", """
                f32.32x32x1f32 f32.16x16x1f32 f32.4x4x1f32 f32.32x32x2f32 f32.16x16x4f32 f32.32x32x4f16 f32.16x16x4f16
                f32.4x4x4f16 f32.32x32x8f16 f32.16x16x16f16 i32.32x32x4i8 i32.16x16x4i8 i32.4x4x4i8"""),
            new Family(V_MFMA_I32_32X32X8_I8, "mfma.", """
                i32.32x32x8i8 i32.16x16x16i8 f32.32x32x2bf16 f32.16x16x2bf16 f32.4x4x2bf16 f32.32x32x4bf16
                f32.16x16x8bf16"""),
            new Family(V_MFMA_F64_16X16X4_F64, "mfma.", """
                f64.16x16x4f64 f64.4x4x4f64 f32.32x32x4bf16.1k f32.16x16x4bf16.1k f32.4x4x4bf16.1k f32.32x32x8bf16.1k
                f32.16x16x16bf16.1k"""),
            new Family(V_MFMA_I32_16X16X32_I8, "", """
                mfma.i32.16x16x32.i8 mfma.i32.32x32x16.i8 smfmac.f32.16x16x32.f16 smfmac.f32.32x32x16.bf16
                smfmac.i32.16x16x64.i8 smfmac.i32.32x32x32.i8"""),
            new Family(V_MFMA_F32_16X16X8_XF32, "mfma.", "f32.16x16x8.xf32 f32.32x32x4.xf32"),
            new Family(V_MFMA_F32_16X16X32_FP8_FP8, "mfma.", "f32.16x16x32.fp8.bf8 f32.32x32x16.bf8.fp8"),
            new Family(V_MFMA_F32_16X16X32_F16, "mfma.", """
                f32.16x16x32.f16 f32.32x32x16.f16 f32.16x16x32.bf16 f32.32x32x16.bf16 i32.16x16x64.i8 i32.32x32x32.i8"""),
            new Family(V_MFMA_F32_16X16X128_F8F6F4, "mfma.scale.", "f32.16x16x128.f8f6f4 f32.32x32x64.f8f6f4"),
            new Family(V_WMMA_F32_16X16X16_F16, "wmma.", """
                f32.16x16x16.f16 f32.16x16x16.bf16 f16.16x16x16.f16 f16.16x16x16.f16.tied bf16.16x16x16.bf16
                bf16.16x16x16.bf16.tied i32.16x16x16.iu8 i32.16x16x16.iu4"""),
            new Family(V_WMMA_F32_16X16X16_F16_GFX12, "", """
                wmma.f32.16x16x16.f16 wmma.f32.16x16x16.bf16 wmma.f16.16x16x16.f16 wmma.bf16.16x16x16.bf16
                wmma.i32.16x16x16.iu8 wmma.i32.16x16x32.iu4 wmma.f32.16x16x16.fp8.bf8 swmmac.f32.16x16x32.f16
                swmmac.i32.16x16x32.iu8"""),
            new Family(V_WMMA_F32_16X16X32_F16, "wmma.", """
                f32.16x16x4.f32 f32.16x16x32.f16 f32.16x16x32.bf16 f16.16x16x32.f16 i32.16x16x64.iu8 f32.16x16x64.fp8.bf8
                f32.16x16x128.bf8.fp8 scale.f32.16x16x128.f8f6f4"""));

    static List<MatrixShape> of(Target target) {
        return FAMILIES.stream()
                .filter(family -> target.has(Opcode.of(family.witness)))
                .flatMap(family -> Stream.of(family.names.split("\\s", -1)).map(name -> named(family.prefix + name)))
                .toList();
    }

    /** The name may go on with the types of an overloaded intrinsic. */
    static MatrixShape named(String name) {
        Matcher parts = NAME.matcher(name);
        if (!parts.lookingAt()) {
            throw new IllegalArgumentException(name);
        }
        String second = parts.group(5) == null ? parts.group(4) : parts.group(5).substring(1);
        return new MatrixShape(
                parts.group(),
                parts.group(1),
                Integer.parseInt(parts.group(2)),
                Integer.parseInt(parts.group(3)),
                List.of(parts.group(4), second));
    }

    /** Whether every 16 lanes hold all of both factors, and each sum has a dword to itself, as on RDNA 3. */
    static boolean repeatsFactors(Target target) {
        return target.has(Opcode.of(V_WMMA_F32_16X16X16_F16));
    }

    /** Whether the intrinsics take a modifier for the accumulator, and hints to reuse the factors, as on CDNA 5. */
    static boolean takesHints(Target target) {
        return target.has(Opcode.of(V_WMMA_F32_16X16X32_F16));
    }

    /** Whether a flag or a format stands before each factor. */
    boolean hasPrefixes(Target target) {
        return hasSignFlags() || (takesHints(target) && (isScaled() || elementBits() > 8));
    }

    /** The place of the accumulator among the operands. */
    int accumulatorOperand(Target target) {
        return (hasPrefixes(target) ? 4 : 2) + (takesHints(target) && !hasSignFlags() ? 1 : 0);
    }

    boolean isWmma() {
        return name.contains("wmma");
    }

    /** The first factor holds two of every four elements. */
    boolean isSparse() {
        return name.startsWith("s");
    }

    boolean hasSignFlags() {
        return elements.getFirst().startsWith("iu");
    }

    /** The formats of its factors are operands, and each row has a scale. */
    boolean isScaled() {
        return name.contains("scale");
    }

    /** The formats of a scaled product are numbered: two of 8 bits, two of 6 and one of 4. */
    static int formatBits(int format) {
        return 8 - (format & 6);
    }

    /** For a scaled product, the most. */
    int elementBits() {
        return isScaled() ? 8 : bitsOf(elements.getFirst());
    }

    int resultBits() {
        return bitsOf(result);
    }

    private static int bitsOf(String element) {
        return Integer.parseInt(element.replaceAll("\\D", ""));
    }

    /** A lane holds at least a dword of each factor, and four 16-bit elements in all but the first bfloat forms. */
    int blocks() {
        boolean isEarly = name.endsWith("bf16") && !name.contains(".bf16");
        int least = elementBits() == 16 && !isEarly ? 4 : Math.max(1, 32 / elementBits());
        return isWmma() ? 1 : Math.max(1, 64 * least / (size * depth));
    }

    Type sumType() {
        return switch (result) {
            case "f64" -> Type.DOUBLE;
            case "f32" -> Type.FLOAT;
            case "f16" -> Type.HALF;
            case "bf16" -> Type.BFLOAT;
            default -> Type.I32;
        };
    }

    /** How many sums a lane has. */
    int sums(Target target) {
        return size * size * blocks() / target.waveSize();
    }

    /** The elements of the accumulator for each sum. */
    int spread(Target target) {
        return repeatsFactors(target) ? 32 / resultBits() : 1;
    }

    Type accumulatorType(Target target) {
        return vector(result.equals("bf16") ? Type.I16 : sumType(), sums(target) * spread(target));
    }

    /** How many elements of a row of a dense factor a lane has. */
    int laneDepth(Target target) {
        return repeatsFactors(target) ? depth : size * depth * blocks() / target.waveSize();
    }

    Type factorType(int factor, Target target) {
        int count = laneDepth(target) / (isSparse() && factor == 0 ? 2 : 1);
        int bits = count * elementBits();
        return switch (elements.get(factor)) {
            case "f64" -> Type.DOUBLE;
            case "f32", "xf32" -> vector(Type.FLOAT, count);
            case "f16" -> vector(Type.HALF, count);
            case "bf16" ->
                vector((name.startsWith("mfma") && count == 8) || takesHints(target) ? Type.BFLOAT : Type.I16, count);
            default -> name.startsWith("mfma") && bits == 64 ? Type.I64 : vector(Type.I32, bits / 32);
        };
    }

    static Type vector(Type element, int count) {
        return count == 1 ? element : Type.vector(element, count);
    }
}
