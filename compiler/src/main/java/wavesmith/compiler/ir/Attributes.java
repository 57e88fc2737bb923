package wavesmith.compiler.ir;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the input says about a function, with the settings that passes ask for often taken apart once.
 *
 * @param all every attribute by its name in LLVM IR; one without a value maps to the empty string
 * @param metadata attachments that reach the code object, such as kernel_arg_type, each operand as a string
 * @param requiredWorkgroupSize x, y and z, or empty
 * @param minWavesPerUnit 0 if not given, like {@code maxWavesPerUnit}
 */
public record Attributes(
        Map<String, String> all,
        Map<String, List<String>> metadata,
        FloatMode floatMode,
        int maxWorkgroupSize,
        List<Integer> requiredWorkgroupSize,
        int minWavesPerUnit,
        int maxWavesPerUnit) {

    public static final Attributes DEFAULT =
            new Attributes(Map.of(), Map.of(), FloatMode.DEFAULT, 1024, List.of(), 0, 0);

    /**
     * The mode register that the function runs under.
     *
     * @param denormals32 the hardware's field: bit 0 keeps denormal inputs, and bit 1 denormal results
     * @param denormals16And64 likewise
     * @param open which of those four bits the function takes from its caller. They are set in the fields, since code that
     *     is ready for denormals is mostly right without them too
     */
    public record FloatMode(int denormals32, int denormals16And64, boolean ieee, boolean dx10Clamp, int open) {
        public static final FloatMode DEFAULT = new FloatMode(3, 3, true, true, 0);

        /** Whether denormals of this width are sure to be kept, as inputs and as results. */
        public boolean keepsDenormals(int bits) {
            return (bits == 32 ? denormals32 & ~open : denormals16And64 & ~(open >>> 2)) == 3;
        }

        /** The fields in the order of the register, from the denormals up. */
        public int bits() {
            return denormals32 | denormals16And64 << 2 | (dx10Clamp ? 16 : 0) | (ieee ? 32 : 0);
        }

        public boolean flushes32() {
            return denormals32 == 0;
        }

        public boolean flushes16And64() {
            return denormals16And64 == 0;
        }
    }

    public boolean has(String name) {
        return all.containsKey(name);
    }

    public @Nullable String get(String name) {
        return all.get(name);
    }

    /** Whether the function takes its caller's mode for denormals, of which {@link #floatMode} is then only a safe guess. */
    public boolean leavesDenormalsOpen() {
        return floatMode.open() != 0;
    }

    public boolean namesDenormalMode() {
        return has("denormal_fpenv") || has("denormal-fp-math") || has("denormal-fp-math-f32");
    }

    public Attributes with(Map<String, String> newAll, FloatMode newMode) {
        return new Attributes(
                newAll, metadata, newMode, maxWorkgroupSize, requiredWorkgroupSize, minWavesPerUnit, maxWavesPerUnit);
    }

    /** The highest work-item id in a dimension. */
    public int maxWorkitemId(int dimension) {
        return (requiredWorkgroupSize.isEmpty() ? maxWorkgroupSize : requiredWorkgroupSize.get(dimension)) - 1;
    }
}
