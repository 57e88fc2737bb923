package wavesmith.compiler.analysis;

import java.util.Arrays;
import java.util.BitSet;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Opcodes;

/**
 * The bits of integers, source or sized, that are the same in every lane and every run. Nothing is known of values wider
 * than 64 bits, and a mask is empty beyond its value's width.
 *
 * <p>Answers are computed on demand and kept by node id, so they last as long as nodes keep their ids and values.
 */
public final class KnownBits {
    private static final int MAX_DEPTH = 12;
    private static final int MAX_PHI_ARGUMENTS = 8;
    private static final int MAX_ALIGNMENT = 1 << 30;
    private static final int KERNARG_ALIGNMENT = 16;

    private final Function function;
    private final boolean followsPhis;
    /** The zeros and then the ones of each node. */
    private long[] masks = {};
    /** Zero for a node that has not been looked at. */
    private byte[] signBits = {};

    private final BitSet promised = new BitSet();
    private int depth;

    public KnownBits(Function function) {
        this(function, true);
    }

    private KnownBits(Function function, boolean followsPhis) {
        this.function = function;
        this.followsPhis = followsPhis;
    }

    /** For code that is still being built, whose phis may lack arguments. */
    public static KnownBits withoutPhis(Function function) {
        return new KnownBits(function, false);
    }

    /** The greatest power of two that a number is a multiple of, within what an alignment can be. */
    public static int alignment(long number) {
        return (int) Long.lowestOneBit(number | MAX_ALIGNMENT);
    }

    public int alignment(Node value) {
        return alignment(possible(value));
    }

    /** The value is below two to this power, as an unsigned number. */
    public int unsignedBits(Node value) {
        if (value.type().bits() <= Long.SIZE) {
            return Long.SIZE - Long.numberOfLeadingZeros(possible(value));
        }
        int below = value.type().bits();
        for (int i = value.argCount() - 1; value.is(Op.TUPLE) && i >= 0; i--) {
            below -= value.arg(i).type().bits();
            int bits = unsignedBits(value.arg(i));
            if (bits > 0 || i == 0) {
                return below + bits;
            }
        }
        return below;
    }

    /** As a signed number, the value lies no further from zero than two to this power. */
    public int magnitudeBits(Node value) {
        return Math.min(unsignedBits(value), value.type().bits() - signBits(value));
    }

    /** Drops all answers. */
    public void forget() {
        Arrays.fill(signBits, (byte) 0);
        promised.clear();
    }

    public long zeros(Node value) {
        return isAnswered(value) ? masks[2 * value.id()] : 0;
    }

    public long ones(Node value) {
        return isAnswered(value) ? masks[2 * value.id() + 1] : 0;
    }

    /** How many of the highest bits are equal; at least 1. */
    public int signBits(Node value) {
        return isAnswered(value) ? signBits[value.id()] : 1;
    }

    /** The bits that may be set, which is also the greatest unsigned value. */
    public long possible(Node value) {
        return ~zeros(value) & maskOf(value);
    }

    /** Whether the value is below two to the power of {@code bits}, which is below 64. */
    public boolean fitsUnsigned(Node value, int bits) {
        return possible(value) >>> bits == 0;
    }

    public boolean fitsSigned(Node value, int bits) {
        return signBits(value) > value.type().bits() - bits;
    }

    public boolean isNonNegative(Node value) {
        return fitsUnsigned(value, value.type().bits() - 1);
    }

    /** Whether no bit is set in both arguments of an {@code or} or {@code xor}, which then adds them. */
    public boolean hasDisjointArguments(Node node) {
        return node.has(Flags.DISJOINT) || (possible(node.arg(0)) & possible(node.arg(1))) == 0;
    }

    /** Whether the value's sign is only known because it promises not to overflow. */
    public boolean restsOnPromise(Node value) {
        return value.has(Flags.NO_SIGNED_WRAP) && isAnswered(value) && promised.get(value.id());
    }

    /** Records bits that the value's operation does not show to be zero. */
    public void assumeZeros(Node value, long mask) {
        if (isAnswered(value)) {
            record(value, zeros(value) | mask, ones(value), signBits(value));
        }
    }

    private static long maskOf(Node value) {
        int bits = value.type().bits();
        return bits >= 64 ? -1 : (1L << bits) - 1;
    }

    private boolean isAnswered(Node value) {
        int id = value.id();
        return (id < signBits.length && signBits[id] != 0) || answer(value);
    }

    private boolean answer(Node value) {
        int bits = value.type().bits();
        if ((depth >= MAX_DEPTH && !value.isConstant())
                || bits > Long.SIZE
                || !value.type().isInteger()) {
            return false;
        }
        if (value.id() >= signBits.length) {
            grow();
        }
        // A cycle through a phi finds this empty answer.
        signBits[value.id()] = 1;
        masks[2 * value.id()] = 0;
        masks[2 * value.id() + 1] = 0;
        depth++;
        compute(value);
        depth--;
        return true;
    }

    private void grow() {
        signBits = Arrays.copyOf(signBits, function.nodeCount() * 5 / 4 + 16);
        masks = Arrays.copyOf(masks, 2 * signBits.length);
    }

    private void record(Node value, long knownZeros, long knownOnes, int knownSignBits) {
        int spare = 64 - value.type().bits();
        int leading = Math.max(
                Long.numberOfLeadingZeros(~(knownZeros << spare)), Long.numberOfLeadingZeros(~(knownOnes << spare)));
        masks[2 * value.id()] = knownZeros & maskOf(value);
        masks[2 * value.id() + 1] = knownOnes & maskOf(value);
        signBits[value.id()] = (byte) Math.max(Math.max(1, knownSignBits), leading);
    }

    /** Records that a value is at most {@code limit}, unsigned, and has some zeros at its low end. */
    private void recordBound(Node value, long limit, int trailingZeros) {
        long high = limit == 0 ? -1 : -Long.highestOneBit(limit) << 1;
        record(value, trailingZeros >= 64 ? -1 : high | ((1L << trailingZeros) - 1), 0, 1);
    }

    private void compute(Node node) {
        switch (node.op().general()) {
            case CONST -> record(node, ~node.immediate(), node.immediate(), 1);
            case AND, OR, XOR -> logic(node, node.arg(0), node.arg(1));
            case ADD, SUB -> sum(node, node.arg(0), node.arg(1));
            case MUL, UMULWIDE -> product(node, node.arg(0), node.arg(1));
            case SMULWIDE -> record(node, 0, 0, signBits(node.arg(0)) + signBits(node.arg(1)) - 1);
            case UMULHI32 -> recordBound(node, (possible(node.arg(0)) * possible(node.arg(1))) >>> 32, 0);
            case UDIV ->
                recordBound(node, Long.divideUnsigned(possible(node.arg(0)), Math.max(1, ones(node.arg(1)))), 0);
            case UREM -> recordBound(node, lesser(possible(node.arg(0)), possible(node.arg(1)) - 1), 0);
            case TRUNC, ZEXT, SEXT -> resized(node, node.arg(0));
            case INTRINSIC -> intrinsic(node);
            case SHL, LSHR, ASHR -> shift(node, node.arg(0), node.arg(1));
            case UBFE32, SBFE32 -> field(node, node.arg(0), node.arg(1), node.arg(2));
            case FSHR32, PERM32, PACK16 -> rearrangement(node, node.arg(0), node.arg(1));
            case SELECT -> either(node, 1);
            case PHI -> phi(node);
            case UMIN32, UMAX32, SMIN32, SMAX32 ->
                extreme(node, node.is(Op.SMIN32) || node.is(Op.SMAX32), node.is(Op.UMIN32) || node.is(Op.SMIN32));
            case COPY, READFIRSTLANE -> either(node, 0);
            case USUBSAT32 -> recordBound(node, possible(node.arg(0)), 0);
            case CTPOP32 -> recordBound(node, Long.bitCount(possible(node.arg(0))), 0);
            case CTLZ32, CTTZ32 -> record(node, 0, 0, 27);
            case FABS32, FABS64 -> record(node, signOf(node), 0, 1);
            case TUPLE, EXTRACT -> parts(node, node.arg(0));
            case LOAD -> load(node);
            case INPUT -> input(node, node.detail(Input.class));
            case MACHINE -> instruction(node);
            default -> {}
        }
    }

    private void logic(Node node, Node a, Node b) {
        int sign = Math.min(signBits(a), signBits(b));
        switch (node.op().general()) {
            case AND -> record(node, zeros(a) | zeros(b), ones(a) & ones(b), sign);
            case OR -> record(node, zeros(a) & zeros(b), ones(a) | ones(b), sign);
            default ->
                record(
                        node,
                        (zeros(a) & zeros(b)) | (ones(a) & ones(b)),
                        (zeros(a) & ones(b)) | (ones(a) & zeros(b)),
                        sign);
        }
    }

    /** A carry is known where the least and the greatest sum agree on it. A difference is {@code a + ~b + 1}. */
    private void sum(Node node, Node a, Node b) {
        boolean subtracts = node.does(Op.SUB);
        long zerosOfB = subtracts ? ones(b) : zeros(b);
        long onesOfB = subtracts ? zeros(b) : ones(b);
        long zerosOfA = zeros(a);
        long onesOfA = ones(a);
        long greatest = ~zerosOfA + ~zerosOfB + (subtracts ? 1 : 0);
        long least = onesOfA + onesOfB + (subtracts ? 1 : 0);
        long knownCarries = ~(greatest ^ zerosOfA ^ zerosOfB) | (least ^ onesOfA ^ onesOfB);
        long known = (zerosOfA | onesOfA) & (zerosOfB | onesOfB) & knownCarries;
        record(node, ~greatest & known, least & known, Math.min(signBits(a), signBits(b)) - 1);
        if (!subtracts) {
            keepSign(node, a, b);
        }
    }

    private void keepSign(Node node, Node a, Node b) {
        if (node.has(Flags.NO_SIGNED_WRAP)
                && isNonNegative(a)
                && isNonNegative(b)
                && ((zeros(node) | ones(node)) & signOf(node)) == 0) {
            promised.set(node.id());
            assumeZeros(node, signOf(node));
        }
    }

    private void product(Node node, Node a, Node b) {
        long possibleOfA = possible(a);
        long possibleOfB = possible(b);
        boolean fits = Math.unsignedMultiplyHigh(possibleOfA, possibleOfB) == 0;
        int trailing = Long.numberOfTrailingZeros(possibleOfA) + Long.numberOfTrailingZeros(possibleOfB);
        recordBound(node, fits ? possibleOfA * possibleOfB : -1, trailing);
        if (!node.is(Op.UMULWIDE)) {
            record(node, zeros(node), 0, signBits(a) + signBits(b) - node.type().bits() - 1);
            keepSign(node, a, b);
        }
    }

    private void shift(Node node, Node value, Node amount) {
        int bits = node.type().bits();
        int modulus = bits <= 32 ? 32 : 64;
        int least = (int) ones(amount) & (modulus - 1);
        int most = (int) possible(amount) & (modulus - 1);
        long possible = possible(value);
        switch (node.op().general()) {
            case SHL -> {
                if (least == most) {
                    record(node, ~(possible << least), ones(value) << least, signBits(value) - least);
                } else {
                    long limit = Long.numberOfLeadingZeros(possible) >= most ? possible << most : -1;
                    recordBound(node, limit, Long.numberOfTrailingZeros(possible) + least);
                }
                keepSign(node, value, value);
            }
            case LSHR -> {
                if (least == most) {
                    record(node, ~(possible >>> least), ones(value) >>> least, 1);
                } else {
                    recordBound(node, possible >>> least, 0);
                }
            }
            default -> {
                int sign = Math.min(bits, signBits(value) + least);
                if (least == most) {
                    record(node, zeros(value) << -bits >> -bits >> least, ones(value) << -bits >> -bits >> least, sign);
                } else {
                    record(node, isNonNegative(value) ? signOf(node) : 0, 0, sign);
                }
            }
        }
    }

    private void field(Node node, Node value, Node offset, Node width) {
        int count = (int) possible(width) & 31;
        long mask = (1L << count) - 1;
        if (node.is(Op.SBFE32)) {
            record(node, 0, 0, Math.min(32, 33 - count));
        } else if (offset.isConstant() && width.isConstant()) {
            int start = (int) offset.immediate() & 31;
            record(node, ~(possible(value) >>> start & mask), ones(value) >>> start & mask, 1);
        } else {
            recordBound(node, mask, 0);
        }
    }

    /** Operations that only move bits move what is known in the same way. */
    private void rearrangement(Node node, Node a, Node b) {
        if (node.is(Op.PACK16) || node.arg(2).isConstant()) {
            long control = node.is(Op.PACK16) ? 0 : node.arg(2).immediate();
            long possible = Evaluator.rearrange(node.op(), possible(a), possible(b), control);
            record(node, ~possible, Evaluator.rearrange(node.op(), ones(a), ones(b), control), 1);
        }
    }

    private void resized(Node node, Node source) {
        int growth = node.type().bits() - source.type().bits();
        if (source.type().bits() > Long.SIZE) {
            return;
        }
        if (node.is(Op.SEXT)) {
            int spare = Long.SIZE - source.type().bits();
            record(node, zeros(source) << spare >> spare, ones(source) << spare >> spare, signBits(source) + growth);
        } else {
            record(node, ~possible(source), ones(source), growth < 0 ? signBits(source) + growth : 1);
        }
    }

    /** Of a loop's phis only counters are understood: a look ahead into its body would leave poor answers there. */
    private void phi(Node phi) {
        if (!followsPhis) {
            return;
        }
        if (!phi.isPlaced() || !phi.block().isLoopHeader()) {
            if (phi.argCount() > 0 && phi.argCount() <= MAX_PHI_ARGUMENTS) {
                either(phi, 0);
            }
            return;
        }
        Induction counter = Induction.of(phi);
        if (counter != null) {
            long low = Long.lowestOneBit(possible(counter.start()) | possible(counter.step())) - 1;
            boolean staysPositive = counter.next().has(Flags.NO_SIGNED_WRAP)
                    && isNonNegative(counter.start())
                    && isNonNegative(counter.step());
            long greatest = counter.greatestByTest();
            long high = greatest < 0 ? 0 : -Long.highestOneBit(greatest | 1) << 1;
            record(phi, low | high | (staysPositive ? signOf(phi) : 0), 0, 1);
        }
    }

    private static long signOf(Node value) {
        return 1L << (value.type().bits() - 1);
    }

    /** The value is one of the arguments from {@code first} on. */
    private void either(Node node, int first) {
        long commonZeros = -1;
        long commonOnes = -1;
        int sign = 64;
        for (int i = first; i < node.argCount() && ((commonZeros | commonOnes) != 0 || sign > 1); i++) {
            Node value = node.arg(i);
            commonZeros &= zeros(value);
            commonOnes &= ones(value);
            sign = Math.min(sign, signBits(value));
        }
        record(node, commonZeros, commonOnes, sign);
    }

    private void extreme(Node node, boolean isSigned, boolean isMinimum) {
        Node a = node.arg(0);
        Node b = node.arg(1);
        either(node, 0);
        if (isMinimum && (!isSigned || (isNonNegative(a) && isNonNegative(b)))) {
            assumeZeros(node, -Long.highestOneBit(lesser(possible(a), possible(b)) | 1) << 1);
        } else if (!isMinimum && isSigned && (isNonNegative(a) || isNonNegative(b))) {
            assumeZeros(node, -Long.highestOneBit(((possible(a) | possible(b)) & (signOf(node) - 1)) | 1) << 1);
        }
    }

    private static long lesser(long a, long b) {
        return Long.compareUnsigned(a, b) < 0 ? a : b;
    }

    private void intrinsic(Node node) {
        String name = node.intrinsic();
        switch (name) {
            case "smin", "smax", "umin", "umax" -> {
                if (node.argCount() == 2) {
                    extreme(node, name.charAt(0) == 's', name.endsWith("min"));
                }
            }
            case "amdgcn.workitem.id.x", "amdgcn.workitem.id.y", "amdgcn.workitem.id.z" ->
                recordBound(node, function.attributes().maxWorkitemId(name.charAt(name.length() - 1) - 'x'), 0);
            case "amdgcn.readfirstlane" -> {
                if (node.argCount() == 1) {
                    either(node, 0);
                }
            }
            default -> {}
        }
    }

    private void parts(Node node, Node first) {
        if (node.is(Op.EXTRACT)) {
            if (first.type().bits() == 64) {
                int start = 32 * (int) node.immediate();
                int sign = Math.min(32, signBits(first) - 32 + start);
                record(node, zeros(first) >>> start, ones(first) >>> start, sign);
            }
        } else if (node.argCount() == 2) {
            Node high = node.arg(1);
            boolean extendsSign =
                    high.is(Op.ASHR32) && high.arg(0) == first && high.arg(1).isConstant(31);
            int sign = extendsSign ? 32 + signBits(first) : signBits(high);
            record(node, zeros(first) | zeros(high) << 32, ones(first) | ones(high) << 32, sign);
        }
    }

    private void load(Node node) {
        int bits = 8 * node.access().bytes();
        if (bits < node.type().bits()) {
            record(
                    node,
                    node.has(Flags.SIGN_EXTENDS) ? 0 : -1L << bits,
                    0,
                    node.has(Flags.SIGN_EXTENDS) ? 33 - bits : 1);
        }
    }

    private void input(Node node, Input input) {
        if (input.isWorkitemId()) {
            recordBound(node, function.attributes().maxWorkitemId(input.dimension()), 0);
        } else if (input == Input.KERNARG_POINTER) {
            record(node, KERNARG_ALIGNMENT - 1, 0, 1);
        } else if (input == Input.DISPATCH_POINTER || input == Input.IMPLICIT_ARGUMENT_POINTER) {
            record(node, Long.BYTES - 1, 0, 1);
        }
    }

    private void instruction(Node node) {
        if (node.modifiers() != node.opcode().defaultModifiers()
                || node.encoding() != node.opcode().generalEncoding()) {
            return;
        }
        switch (node.opcode().id()) {
            case Opcodes.V_MBCNT_LO_U32_B32 ->
                recordBound(node, possible(node.arg(1)) + (function.target().waveSize() == 32 ? 31 : 32), 0);
            case Opcodes.V_MBCNT_HI_U32_B32 -> {
                Node low = node.arg(1);
                boolean isLaneCount =
                        low.isMachine(Opcodes.V_MBCNT_LO_U32_B32) && low.arg(1).isConstant(0);
                recordBound(node, isLaneCount ? function.target().waveSize() - 1 : possible(low) + 31, 0);
            }
            default -> {}
        }
    }
}
