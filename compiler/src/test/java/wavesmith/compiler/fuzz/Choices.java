package wavesmith.compiler.fuzz;

import java.math.BigInteger;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Feature;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Target;

/** Seeded choices, which lean towards the types and values at which compilers go wrong. */
final class Choices {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    private static final double[] FLOATS = {
        0,
        -0.0,
        1,
        -1,
        0.5,
        2,
        4,
        -4,
        3,
        10,
        0.1,
        255,
        65504,
        1e-7,
        1e-40,
        1e-310,
        2147483648.0,
        1e30,
        Double.NaN,
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY
    };
    private static final long[] INTEGERS = {
        0,
        1,
        2,
        -1,
        8,
        16,
        24,
        31,
        32,
        64,
        65,
        -16,
        -17,
        0xff,
        0xff00,
        0xffff,
        0xffffff,
        0xffff0000L,
        0xffffffffL,
        0x100000001L,
        0x3f800000,
        0x80000000L
    };

    /** Topics, with commas between them, that every kernel is to use or, after a minus, to leave out. */
    private static final List<String> FORCED =
            List.of(System.getProperty("wavesmith.topics", "").split(",", -1));

    private final SplittableRandom random;
    private final Set<Topic> topics = EnumSet.noneOf(Topic.class);

    private Target target = Target.named("gfx900");

    Choices(long seed) {
        random = new SplittableRandom(seed);
    }

    /** Chooses the topics of a kernel for a target, each so many times more seldom than usual. */
    void chooseTopics(Target target, int thinning) {
        this.target = target;
        for (Topic topic : Topic.values()) {
            if ((oneIn(topic.rarity * thinning) || FORCED.contains(topic.name())) && !FORCED.contains("-" + topic)) {
                topics.add(topic);
            }
        }
        if (!mayUseGenericPointers()) {
            topics.remove(Topic.VARIADIC_CALLS);
        }
    }

    /** Choices from another seed, for the same target. */
    Choices anew(long seed) {
        Choices other = new Choices(seed);
        other.target = target;
        return other;
    }

    /** Whether the target has the instruction, without which its intrinsic is refused. */
    boolean mayUse(int opcodeId) {
        return target.has(Opcode.of(opcodeId));
    }

    boolean mayUseGenericPointers() {
        return mayUse(Opcodes.FLAT_LOAD_B32);
    }

    /** Only the first typed arrays may be in LDS, which has no room for all. */
    int arraysInLds() {
        return target.ldsBytes() < 64 * 1024 ? 1 : 2;
    }

    boolean mayUseDpp() {
        return target.has(Feature.DPP);
    }

    boolean uses(Topic topic) {
        return topics.contains(topic);
    }

    int below(int limit) {
        return random.nextInt(limit);
    }

    boolean oneIn(int chances) {
        return below(chances) == 0;
    }

    byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }

    /** The word with a space after it, or nothing. */
    String perhaps(String word) {
        return oneIn(2) ? word + " " : "";
    }

    <T> T among(List<T> options) {
        return options.get(below(options.size()));
    }

    /** One of some words with spaces between them. */
    String word(String words) {
        return among(List.of(words.split(" ", -1)));
    }

    Type integerType() {
        return Type.integer(
                oneIn(16)
                        ? among(List.of(3, 12, 24, 24, 33, 48, 65, 96, 128, 128))
                        : among(List.of(8, 16, 32, 32, 32, 64, 64)));
    }

    Type floatType() {
        return oneIn(12) ? Type.BFLOAT : among(List.of(Type.HALF, Type.FLOAT, Type.FLOAT, Type.DOUBLE));
    }

    Type scalarType() {
        return oneIn(7) ? Type.I1 : oneIn(3) ? floatType() : integerType();
    }

    Type type() {
        Type scalar = scalarType();
        boolean isPlain = scalar.bits() <= 64 && Integer.bitCount(scalar.bits()) == 1;
        return isPlain && oneIn(4) ? Type.vector(scalar, among(List.of(2, 2, 2, 3, 4, 4, 8))) : scalar;
    }

    /** The bits of a scalar. */
    BigInteger bits(Type type) {
        BigInteger any = BigInteger.valueOf(random.nextLong()).shiftLeft(64).add(BigInteger.valueOf(random.nextLong()));
        if (type.isFloatingPoint()) {
            return Floats.encode(
                    type, oneIn(2) ? FLOATS[below(FLOATS.length)] : random.nextGaussian() * (1 << below(12)));
        }
        BigInteger chosen = switch (below(6)) {
            case 0 -> BigInteger.ONE.shiftLeft(below(type.bits())).subtract(BigInteger.valueOf(below(2)));
            case 1 -> BigInteger.ONE.shiftLeft(type.bits() - 1).subtract(BigInteger.valueOf(below(2)));
            case 2 -> any.shiftRight(127 - below(type.bits()));
            case 3 -> any;
            default -> BigInteger.valueOf(INTEGERS[below(INTEGERS.length)]);
        };
        return Integers.wrap(chosen, type.bits());
    }

    String constant(Type type) {
        Type scalar = type.scalar();
        if (!type.isVector() || oneIn(2)) {
            return splat(type, bits(scalar));
        }
        return IntStream.range(0, type.lanes())
                .mapToObj(_ -> scalar + " " + constant(scalar))
                .collect(Collectors.joining(", ", "<", ">"));
    }

    /** The constant with these bits in each element. */
    static String splat(Type type, BigInteger bits) {
        Type scalar = type.scalar();
        String text = switch (scalar.kind()) {
            case HALF -> "0xH" + HEX.toHexDigits(bits.shortValue());
            case BFLOAT -> "0xR" + HEX.toHexDigits(bits.shortValue());
            case FLOAT, DOUBLE -> "0x" + HEX.toHexDigits(Double.doubleToLongBits(Floats.decode(scalar, bits)));
            default -> scalar.isBool() ? "" + bits.testBit(0) : "" + Integers.signed(bits, scalar.bits());
        };
        return type.isVector() ? "splat (" + scalar + " " + text + ")" : text;
    }

    static String splat(Type type, double value) {
        Type scalar = type.scalar();
        return splat(
                type,
                scalar.isFloatingPoint()
                        ? Floats.encode(scalar, value)
                        : Integers.wrap(Floats.truncate(value), scalar.bits()));
    }
}
