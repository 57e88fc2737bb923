package wavesmith.emulator.execute;

import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.number.Approximations;
import wavesmith.emulator.number.Division;
import wavesmith.emulator.number.FloatFormat;
import wavesmith.emulator.number.FloatUnit;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;

/** The vector unit's floating-point instructions, in every format. */
final class FloatFunctions {
    private FloatFunctions() {}

    static @Nullable LaneFunction of(OpcodeName mnemonic, Target target) {
        LaneFunction function = of(mnemonic);
        return function == null
                ? null
                : switch (mnemonic.stem()) {
                    case "sin", "cos" -> target.has(Feature.NARROW_ANGLES) ? withinTurns(function) : function;
                    case "min", "max" ->
                        target.has(Feature.EXTREMA_KEEP_DENORMALS) ? keepingDenormals(function, mnemonic) : function;
                    default -> function;
                };
    }

    /** A finite angle of more than 256 turns counts as none. */
    private static LaneFunction withinTurns(LaneFunction function) {
        return (lane, a, b, c) -> {
            double turns = Math.abs(lane.unit.read(a));
            return function.apply(lane, turns > 256 && Double.isFinite(turns) ? 0 : a, b, c);
        };
    }

    private static LaneFunction keepingDenormals(LaneFunction function, OpcodeName mnemonic) {
        FloatFormat format = mnemonic.source().format();
        boolean isMaximum = mnemonic.stem().equals("max");
        return (lane, a, b, c) -> {
            double x = format.value(a);
            double y = format.value(b);
            return x < y || x > y ? (x > y == isMaximum ? a : b) : x == y && x != 0 ? a : function.apply(lane, a, b, c);
        };
    }

    static @Nullable LaneFunction of(OpcodeName mnemonic) {
        LaneFunction function = arithmetic(mnemonic);
        function = function != null ? function : ordering(mnemonic);
        return function != null ? function : unary(mnemonic);
    }

    /** Returns the function for the lane mask that an instruction writes besides its result. */
    static @Nullable LaneFunction flag(OpcodeName mnemonic) {
        return mnemonic.stem().equals("div_scale")
                ? (lane, a, b, c) -> Bits.of(Division.scale(lane.unit, a, b, c).changesQuotient())
                : null;
    }

    /** Returns a multiply-add in single precision, of which the sources in the set {@code halves} are f16. */
    static LaneFunction mixed(OpcodeName mnemonic, int halves) {
        boolean fused = mnemonic.stem().startsWith("fma");
        FloatFormat narrow = mnemonic.source().format() == FloatFormat.BF16 ? FloatFormat.BF16 : FloatFormat.F16;
        return (lane, a, b, c) -> {
            FloatUnit single = lane.wave.mode.unit(FloatFormat.F32);
            long x = widen(lane, narrow, a, Bits.isSet(halves, 0));
            long y = widen(lane, narrow, b, Bits.isSet(halves, 1));
            long z = widen(lane, narrow, c, Bits.isSet(halves, 2));
            return lane.unit.convert(single, fused ? single.fma(x, y, z) : unfused(single, x, y, z));
        };
    }

    private static @Nullable LaneFunction arithmetic(OpcodeName mnemonic) {
        int exponentBits = Math.min(mnemonic.source().bits(), 32);
        boolean half = mnemonic.source().bits() == 16;
        return switch (mnemonic.stem()) {
            case "add" -> (lane, a, b, _) -> lane.unit.add(a, b);
            case "sub" -> (lane, a, b, _) -> lane.unit.subtract(a, b);
            case "subrev" -> (lane, a, b, _) -> lane.unit.subtract(b, a);
            case "mul" -> (lane, a, b, _) -> lane.unit.multiply(a, b);
            case "fma", "fmac", "fmaak", "fmamk" -> (lane, a, b, c) -> lane.unit.fma(a, b, c);
            case "mad", "mac", "madak", "madmk" -> (lane, a, b, c) -> unfused(lane.unit, a, b, c);
            case "mul_dx9_zero" -> (lane, a, b, _) -> hasZero(lane, a, b) ? 0 : lane.unit.multiply(a, b);
            case "mullit" -> FloatFunctions::multiplyForLighting;
            case "fma_dx9_zero", "fmac_dx9_zero" ->
                (lane, a, b, c) -> hasZero(lane, a, b) ? lane.unit.add(0, c) : lane.unit.fma(a, b, c);
            // "Legacy" is the older treatment of the high half for f16, and DirectX 9's zero for f32.
            case "fma_legacy" -> half ? (lane, a, b, c) -> lane.unit.fma(a, b, c) : null;
            case "mad_legacy", "mac_legacy" ->
                (lane, a, b, c) ->
                        !half && hasZero(lane, a, b) ? unfused(lane.unit, 0, 0, c) : unfused(lane.unit, a, b, c);
            case "ldexp" -> (lane, a, b, _) -> lane.unit.ldexp(a, Bits.field(b, 0, exponentBits, true));
            case "div_scale" ->
                (lane, a, b, c) -> Division.scale(lane.unit, a, b, c).bits();
            case "div_fmas" ->
                (lane, a, b, c) -> Division.fusedStep(lane.unit, a, b, c, Bits.isSet(lane.wave.vcc(), lane.index));
            case "div_fixup", "div_fixup_legacy" -> (lane, a, b, c) -> Division.fixUp(lane.unit, a, b, c);
            case "trig_preop" -> (lane, a, b, _) -> Approximations.trigSegment(lane.unit, a, (int) b);
            case "pack" -> (lane, a, b, _) -> Bits.halves(lane.sourceUnit.input(a), lane.sourceUnit.input(b));
            case "cubeid", "cubesc", "cubetc", "cubema" -> cube(mnemonic.stem());
            default -> null;
        };
    }

    private static @Nullable LaneFunction ordering(OpcodeName mnemonic) {
        return switch (mnemonic.stem()) {
            case "min" -> (lane, a, b, _) -> lane.unit.min(a, b);
            case "max" -> (lane, a, b, _) -> lane.unit.max(a, b);
            case "min_legacy" -> (lane, a, b, _) -> lane.unit.read(a) < lane.unit.read(b) ? a : b;
            case "max_legacy" -> (lane, a, b, _) -> lane.unit.read(a) >= lane.unit.read(b) ? a : b;
            case "min3" -> (lane, a, b, c) -> lane.unit.min(lane.unit.min(a, b), c);
            case "max3" -> (lane, a, b, c) -> lane.unit.max(lane.unit.max(a, b), c);
            case "minmax" -> (lane, a, b, c) -> lane.unit.max(lane.unit.min(a, b), c);
            case "maxmin" -> (lane, a, b, c) -> lane.unit.min(lane.unit.max(a, b), c);
            case "minimum" -> (lane, a, b, _) -> lane.unit.minimum(a, b);
            case "maximum" -> (lane, a, b, _) -> lane.unit.maximum(a, b);
            case "minimum3" -> (lane, a, b, c) -> lane.unit.minimum(lane.unit.minimum(a, b), c);
            case "maximum3" -> (lane, a, b, c) -> lane.unit.maximum(lane.unit.maximum(a, b), c);
            case "minimummaximum" -> (lane, a, b, c) -> lane.unit.maximum(lane.unit.minimum(a, b), c);
            case "maximumminimum" -> (lane, a, b, c) -> lane.unit.minimum(lane.unit.maximum(a, b), c);
            case "med3" -> (lane, a, b, c) -> lane.unit.median(a, b, c);
            default -> null;
        };
    }

    private static @Nullable LaneFunction unary(OpcodeName mnemonic) {
        return switch (mnemonic.stem()) {
            case "trunc" -> exactly(x -> x < 0 ? Math.ceil(x) : Math.floor(x));
            case "ceil" -> exactly(Math::ceil);
            case "floor" -> exactly(Math::floor);
            case "rndne" -> exactly(Math::rint);
            case "fract" -> (lane, a, _, _) -> lane.unit.fract(a);
            case "frexp_mant" -> (lane, a, _, _) -> lane.unit.frexpMantissa(a);
            case "frexp_exp" -> (lane, a, _, _) -> lane.sourceUnit.frexpExponent(a);
            case "rcp", "rcp_iflag" -> estimate(x -> 1 / x);
            case "rsq" -> estimate(x -> 1 / Math.sqrt(x));
            case "rcp_legacy" -> estimate(x -> x == 0 ? x : 1 / x);
            case "rsq_legacy" -> estimate(x -> x == 0 ? x : 1 / Math.sqrt(x));
            case "rcp_clamp" -> finite(mnemonic, x -> 1 / x);
            case "rsq_clamp" -> finite(mnemonic, x -> 1 / Math.sqrt(x));
            case "log_clamp" -> finite(mnemonic, Approximations::log2);
            case "sqrt" -> estimate(Math::sqrt);
            case "exp", "exp_legacy" -> estimate(x -> StrictMath.pow(2, x));
            case "log", "log_legacy" -> estimate(Approximations::log2);
            case "tanh" -> exactly(StrictMath::tanh);
            case "sin" -> exactly(Approximations::sine);
            case "cos" -> exactly(Approximations::cosine);
            default -> null;
        };
    }

    private static LaneFunction exactly(DoubleUnaryOperator function) {
        return (lane, a, _, _) -> lane.unit.apply(a, function);
    }

    private static LaneFunction estimate(DoubleUnaryOperator function) {
        return (lane, a, _, _) -> Approximations.estimate(lane.unit, a, function);
    }

    private static LaneFunction finite(OpcodeName mnemonic, DoubleUnaryOperator function) {
        double largest = mnemonic.result().bits() == 64 ? Double.MAX_VALUE : Float.MAX_VALUE;
        return estimate(x -> Math.clamp(function.applyAsDouble(x), -largest, largest));
    }

    private static long unfused(FloatUnit unit, long a, long b, long c) {
        FloatUnit flushing = unit.flushing();
        return flushing.add(flushing.multiply(a, b), c);
    }

    private static long widen(Lane lane, FloatFormat narrow, long bits, boolean half) {
        return half ? lane.wave.mode.unit(FloatFormat.F32).convert(lane.wave.mode.unit(narrow), bits) : bits;
    }

    /** DirectX 9's product, or the lowest finite number if the second factor is no higher or the guard is not positive. */
    private static long multiplyForLighting(Lane lane, long a, long b, long guard) {
        if (lane.unit.read(b) > -Float.MAX_VALUE && lane.unit.read(guard) > 0) {
            return hasZero(lane, a, b) ? 0 : lane.unit.multiply(a, b);
        }
        return lane.unit.write(-Float.MAX_VALUE);
    }

    private static boolean hasZero(Lane lane, long a, long b) {
        return lane.unit.read(a) == 0 || lane.unit.read(b) == 0;
    }

    /** The face of a cube map that a direction points at, the coordinates on it, and twice the major axis. */
    private static LaneFunction cube(String stem) {
        int wanted = List.of("cubeid", "cubesc", "cubetc", "cubema").indexOf(stem);
        return (lane, a, b, c) -> {
            double x = lane.unit.read(a);
            double y = lane.unit.read(b);
            double z = lane.unit.read(c);
            double[] face;
            if (Math.abs(z) >= Math.abs(x) && Math.abs(z) >= Math.abs(y)) {
                face = new double[] {z < 0 ? 5 : 4, z < 0 ? -x : x, -y, 2 * z};
            } else if (Math.abs(y) >= Math.abs(x)) {
                face = new double[] {y < 0 ? 3 : 2, x, y < 0 ? -z : z, 2 * y};
            } else {
                face = new double[] {x < 0 ? 1 : 0, x < 0 ? z : -z, -y, 2 * x};
            }
            return lane.unit.write(face[wanted]);
        };
    }
}
