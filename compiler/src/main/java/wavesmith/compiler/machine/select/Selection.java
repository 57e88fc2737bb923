package wavesmith.compiler.machine.select;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.KnownBits;
import wavesmith.compiler.ir.Attributes.FloatMode;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.machine.operands.BankedBuilder;
import wavesmith.isa.Feature;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Slot;

/** The words that the selection rules are written in. A result may hold sized operations, which are selected in turn. */
abstract class Selection {
    private static final Slot DWORD = Opcode.of(Opcodes.V_MOV_B32).source(0);

    private final Function function;
    private final BankedBuilder builder;

    Selection(BankedBuilder builder) {
        this.function = builder.function();
        this.builder = builder;
    }

    /** What stands for a node: the node itself, changed, or something built at the builder's position. Null if no rule matches. */
    abstract @Nullable Node rewrite(Node node);

    final Function function() {
        return function;
    }

    final KnownBits known() {
        return builder.known();
    }

    // Building.

    final Node make(Op op, long immediate, Node... arguments) {
        return builder.add(op, op.resultType(), immediate, arguments);
    }

    final Node make(int opcodeId, long immediate, long modifiers, Node... arguments) {
        return withFields(builder.machine(opcodeId, arguments), immediate, modifiers);
    }

    final Node makeInstead(Node root, int opcodeId, long immediate, long modifiers, Node... arguments) {
        return withFields(builder.machineInstead(root, opcodeId, arguments), immediate, modifiers);
    }

    private static Node withFields(Node node, long immediate, long modifiers) {
        node.setImmediate(immediate);
        node.setModifiers(node.modifiers() | modifiers);
        return node;
    }

    final Node constant(Type type, long bits) {
        return function.constant(type, bits);
    }

    final Node op(Op op, Node... arguments) {
        return builder.op(op, arguments);
    }

    final Node low(Node pair) {
        return builder.low(pair);
    }

    final Node high(Node pair) {
        return builder.high(pair);
    }

    final Node pair(Node low, Node high) {
        return builder.tuple(low, high);
    }

    /** A pair whose high half does not matter. */
    final Node widened(Node low) {
        return low.isConstant() ? builder.i64(low.signedValue()) : pair(low, function.undef(Type.I32));
    }

    final Node scalarCarryChain(int lowOpcode, int highOpcode, Node x, Node y) {
        Node xHigh = high(x);
        Node yHigh = high(y);
        Node lowSum = builder.machine(lowOpcode, low(x), low(y));
        return pair(lowSum, builder.machine(highOpcode, xHigh, yHigh, builder.sccResult(lowSum)));
    }

    final Node vectorCarryChain(int lowOpcode, int highOpcode, Node x, Node y) {
        Node lowSum = builder.machine(lowOpcode, low(x), low(y));
        return pair(lowSum, builder.machine(highOpcode, high(x), high(y), builder.maskResult(lowSum)));
    }

    /** Completes a 64-bit product from that of the low halves. */
    final Node addCrossTerms(Node product, Node x, Node y) {
        Node sum = high(product);
        if (!known().fitsUnsigned(x, 32)) {
            sum = op(Op.ADD32, sum, crossTerm(product, high(x), low(y)));
        }
        if (!known().fitsUnsigned(y, 32)) {
            sum = op(Op.ADD32, sum, crossTerm(product, low(x), high(y)));
        }
        return pair(low(product), sum);
    }

    /** The high half of a factor can be divergent although both low halves are uniform. */
    private Node crossTerm(Node product, Node x, Node y) {
        boolean isVector = isVector(product) || isVector(x) || isVector(y);
        return builder.machine(isVector ? Opcodes.V_MUL_LO_U32 : Opcodes.S_MUL_I32, x, y);
    }

    /** An operand for a 24-bit multiplication, which does its own extending. */
    static Node low24(Node value) {
        boolean extend = (value.is(Op.AND32) && value.arg(1).isConstant(0xffffff))
                || (value.is(Op.SBFE32)
                        && value.arg(1).isConstant(0)
                        && value.arg(2).isConstant(24));
        return extend ? value.arg(0) : value;
    }

    /** {@code (field << shift) + addend} as a dot product in which only that byte has a weight. */
    final Node scaledByte(Node field, long shift, Node addend) {
        return builder.machine(
                Opcodes.V_DOT4_U32_U8,
                field.arg(0),
                builder.i32(1L << (8L * DotProducts.byteIndex(field) + shift)),
                addend);
    }

    // Conditions.

    /** Whether {@link #scaledByte} saves an instruction. With SDWA the shift picks the byte itself. */
    final boolean scalesByte(Node field, long shift) {
        return shift < 8
                && DotProducts.byteIndex(field) >= 0
                && !DotProducts.isSigned(field)
                && field.uses() == 1
                && isVector(field)
                && has(Opcodes.V_DOT4_U32_U8)
                && !function.target().has(Feature.SDWA);
    }

    /**
     * Whether one wide multiply-add should scale an index and add a base. It runs at a quarter of the rate, which still
     * beats an extension, a 64-bit shift and two additions, but not v_lshl_add_u64.
     */
    final boolean multipliesCheaply(long shift, Node base) {
        return (shift > 4 || !has(Opcodes.V_LSHL_ADD_U64)) && isWhole(base) && has(Opcodes.V_MAD_U64_U32);
    }

    final boolean has(int opcodeId) {
        return builder.has(opcodeId);
    }

    static boolean isVector(Node value) {
        return value.bank() == Bank.VECTOR;
    }

    /** Whether one vector instruction can read all three without a move to a vector register. */
    final boolean fit(Node x, Node y, Node z) {
        int scalars = busSlots(x) + (y == x ? 0 : busSlots(y)) + (z == x || z == y ? 0 : busSlots(z));
        return scalars <= function.target().constantBusSlots();
    }

    private int busSlots(Node value) {
        boolean isFree = value.isConstant() ? builder.rules().isInline(DWORD, value.immediate()) : isVector(value);
        return isFree ? 0 : 1;
    }

    /** Whether a 64-bit value is at hand as one operand, with no half to be moved next to the other. */
    static boolean isWhole(Node value) {
        return !value.is(Op.TUPLE) || !isVector(value) || (isVector(value.arg(0)) && isVector(value.arg(1)));
    }

    /** Whether the scalar unit has 64-bit arithmetic, and takes these operands with no more moves than two halves would cost. */
    final boolean fitScalar64(Node x, Node y) {
        return has(Opcodes.S_ADD_NC_U64)
                && isScalarOperand(x)
                && isScalarOperand(y)
                && !(x.is(Op.TUPLE) && y.is(Op.TUPLE));
    }

    private static boolean isScalarOperand(Node pair) {
        return !pair.isConstant() || (pair.signedValue() >= -16 && pair.signedValue() <= Integer.MAX_VALUE);
    }

    final boolean areUnsigned24(Node x, Node y) {
        return known().fitsUnsigned(y, 24) && known().fitsUnsigned(x, 24);
    }

    final boolean areSigned24(Node x, Node y) {
        return known().fitsSigned(y, 24) && known().fitsSigned(x, 24);
    }

    /** Whether a dword is ones from its lowest bit up, but not all ones. */
    static boolean isLowMask(long bits) {
        return bits != 0 && bits < 0xffffffffL && (bits & (bits + 1)) == 0;
    }

    /** The operand of a scalar bit-field extract. */
    static long field(long offset, long width) {
        return (offset & 31) | (width & 31) << 16;
    }

    /** Whether a value is a half that arithmetic has already made canonical, so that more arithmetic keeps its bits. */
    static boolean isHalfResult(Node value) {
        return switch (value.op()) {
            case F32_TO_F16, FADD16, FMUL16, FMA16, FCANON16 -> true;
            default -> false;
        };
    }

    static float asFloat(long bits) {
        return Float.intBitsToFloat((int) bits);
    }

    final boolean has(Feature feature) {
        return function.target().has(feature);
    }

    final boolean clampsNanToZero() {
        return function.attributes().floatMode().dx10Clamp();
    }

    /** The hardware ignores an output modifier in IEEE mode or with denormals, and it loses the sign of zero. */
    final boolean allowsOutputModifier(Node product) {
        FloatMode mode = function.attributes().floatMode();
        return !mode.ieee() && mode.flushes32() && product.has(Flags.NO_SIGNED_ZEROS);
    }
}
