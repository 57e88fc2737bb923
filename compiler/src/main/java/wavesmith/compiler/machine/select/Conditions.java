package wavesmith.compiler.machine.select;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.machine.operands.BankedBuilder;
import wavesmith.isa.Feature;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;

/**
 * Selects what makes and uses bools. A bool is held as a lane mask. SCC is never kept: an instruction that reads it
 * repeats the compare, or tests the mask, directly before itself.
 */
final class Conditions {
    private static final String[] INTEGER_RELATIONS = {"", "eq", "gt", "ge", "lt", "le", "ne"};
    private static final String[] SCALAR_RELATIONS = {"", "eq", "gt", "ge", "lt", "le", "lg"};
    private static final String[] FLOAT_RELATIONS = {
        "f", "eq", "gt", "ge", "lt", "le", "lg", "o", "u", "nlg", "nle", "nlt", "nge", "ngt", "neq", "t"
    };
    private static final int[][] SCALAR_32 = bySign("s_cmp_", SCALAR_RELATIONS, 32);
    private static final int[][] VECTOR_16 = bySign("v_cmp_", INTEGER_RELATIONS, 16);
    private static final int[][] VECTOR_32 = bySign("v_cmp_", INTEGER_RELATIONS, 32);
    private static final int[][] VECTOR_64 = bySign("v_cmp_", INTEGER_RELATIONS, 64);
    private static final int[] FLOAT_16 = opcodes("v_cmp_", FLOAT_RELATIONS, "_f16");
    private static final int[] FLOAT_32 = opcodes("v_cmp_", FLOAT_RELATIONS, "_f32");
    private static final int[] FLOAT_64 = opcodes("v_cmp_", FLOAT_RELATIONS, "_f64");
    private static final int[] SCALAR_FLOAT_16 = opcodes("s_cmp_", withoutConstants(FLOAT_RELATIONS), "_f16");
    private static final int[] SCALAR_FLOAT_32 = opcodes("s_cmp_", withoutConstants(FLOAT_RELATIONS), "_f32");
    private static final int SEARCH_DEPTH = 4;

    private final BankedBuilder builder;
    private final MaskOpcodes masks;
    private final Node exec;

    Conditions(BankedBuilder builder) {
        this.builder = builder;
        this.masks = MaskOpcodes.of(builder.target());
        this.exec = builder.function().register(builder.target().exec(), Type.I1);
    }

    private static int[][] bySign(String prefix, String[] relations, int bits) {
        return new int[][] {opcodes(prefix, relations, "_u" + bits), opcodes(prefix, relations, "_i" + bits)};
    }

    private static String[] withoutConstants(String[] relations) {
        String[] others = relations.clone();
        others[0] = "";
        others[others.length - 1] = "";
        return others;
    }

    private static int[] opcodes(String prefix, String[] relations, String suffix) {
        int[] ids = new int[relations.length];
        for (int i = 0; i < ids.length; i++) {
            if (!relations[i].isEmpty()) {
                ids[i] = Objects.requireNonNull(Opcode.named(prefix + relations[i] + suffix))
                        .id();
            }
        }
        return ids;
    }

    private static int pick(int[][] table, long predicate) {
        return table[Predicate.isSigned(predicate) ? 1 : 0][(int) predicate & 7];
    }

    /** The lane mask of a compare. */
    Node compare(Node node) {
        if (node.bank() == Bank.SCALAR) {
            return maskOf(scc(node));
        }
        int predicate = (int) node.immediate();
        Node narrow = node.is(Op.ICMP32) && builder.has(Opcodes.V_CMP_EQ_U16) ? compareHalves(node) : null;
        if (narrow != null) {
            return narrow;
        }
        int opcode = switch (node.op()) {
            case ICMP32 -> pick(VECTOR_32, predicate);
            case ICMP64 -> pick(VECTOR_64, predicate);
            case FCMP16 -> FLOAT_16[predicate];
            case FCMP32 -> FLOAT_32[predicate];
            default -> FLOAT_64[predicate];
        };
        return builder.machineInstead(node, opcode, node.arg(0), node.arg(1));
    }

    /** A 16-bit compare needs neither side to be extended. */
    private @Nullable Node compareHalves(Node node) {
        Node x = node.arg(0);
        Node y = node.arg(1);
        Node narrowX = withoutExtension(x);
        Node narrowY = withoutExtension(y);
        if (narrowX == x && narrowY == y) {
            return null;
        }
        if (builder.known().fitsUnsigned(x, 16) && builder.known().fitsUnsigned(y, 16)) {
            return builder.machine(pick(VECTOR_16, Predicate.unsigned(node.immediate())), narrowX, narrowY);
        }
        if (builder.known().fitsSigned(x, 16) && builder.known().fitsSigned(y, 16)) {
            return builder.machine(pick(VECTOR_16, node.immediate()), narrowX, narrowY);
        }
        return null;
    }

    private static Node withoutExtension(Node value) {
        boolean extend = (value.is(Op.AND32) && value.arg(1).isConstant(0xffff))
                || (value.is(Op.SBFE32)
                        && value.arg(1).isConstant(0)
                        && value.arg(2).isConstant(16));
        return extend ? value.arg(0) : value;
    }

    Node logic(Node node) {
        Node x = node.arg(0);
        Node y = node.arg(1);
        if (node.is(Op.XORB)) {
            return builder.machine(masks.xor(), Type.I1, x, y);
        }
        boolean isAnd = node.is(Op.ANDB);
        if (isNot(x) || isNot(y)) {
            Node inverted = isNot(y) ? y : x;
            return builder.machine(isAnd ? masks.andNot() : masks.orNot(), Type.I1, isNot(y) ? x : y, inverted.arg(0));
        }
        return builder.machine(isAnd ? masks.and() : masks.or(), Type.I1, x, y);
    }

    private static boolean isNot(Node bool) {
        return bool.is(Op.XORB) && bool.arg(1).isConstant(1);
    }

    Node ballot(Node node) {
        Node bool = node.arg(0);
        Node mask = bool;
        if (bool.isConstant(1)) {
            mask = builder.machine(masks.move(), Type.I1, exec);
        } else if (!isClearInInactiveLanes(bool)) {
            mask = builder.machine(masks.and(), Type.I1, bool, exec);
        }
        Node bits = builder.copy(Bank.SCALAR, mask);
        bits.setType(node.type());
        if (mask != bool) {
            mask.addFlags(node.flags());
        }
        return bits;
    }

    private boolean isClearInInactiveLanes(Node bool) {
        return bool.bank() == Bank.VECTOR && bool.block() == builder.block() && !bool.is(Op.COPY);
    }

    /** A select on the scalar unit. */
    Node select(Node condition, Node ifTrue, Node ifFalse) {
        if (isNot(condition)) {
            return select(condition.arg(0), ifFalse, ifTrue);
        }
        int opcode = ifTrue.type().dwords() == 2 ? Opcodes.S_CSELECT_B64 : Opcodes.S_CSELECT_B32;
        return builder.machine(opcode, ifTrue, ifFalse, scc(condition));
    }

    void branch(Node branch) {
        while (isNot(branch.arg(0))) {
            branch.setArg(0, branch.arg(0).arg(0));
            branch.block().successors().add(branch.block().successors().removeFirst());
        }
        // A vector compare can go to VCC, which a branch tests directly.
        boolean testsVcc =
                isClearInInactiveLanes(branch.arg(0)) && !builder.target().has(Feature.SCALAR_LOAD_VCCZ_BUG);
        if (!branch.isDivergent() && !testsVcc) {
            branch.setArg(0, scc(branch.arg(0)));
        }
    }

    /** An addition or subtraction with a carry in and a carry out. */
    Node carry(Node node) {
        boolean adds = node.is(Op.ADDC32);
        Node x = node.arg(0);
        Node y = node.arg(1);
        Node carry = node.arg(2);
        Node sum;
        if (node.bank() == Bank.SCALAR) {
            sum = carry.isConstant(0)
                    ? builder.machine(adds ? Opcodes.S_ADD_U32 : Opcodes.S_SUB_U32, x, y)
                    : builder.machine(adds ? Opcodes.S_ADDC_U32 : Opcodes.S_SUBB_U32, x, y, scc(carry));
        } else {
            sum = carry.isConstant(0)
                    ? builder.machine(adds ? Opcodes.V_ADD_CO_U32 : Opcodes.V_SUB_CO_U32, x, y)
                    : builder.machine(adds ? Opcodes.V_ADD_CO_CI_U32 : Opcodes.V_SUB_CO_CI_U32, x, y, carry);
        }
        Node carryOut = node.result(1);
        if (carryOut != null) {
            carryOut.replaceWith(node.bank() == Bank.SCALAR ? maskOf(builder.sccResult(sum)) : builder.maskResult(sum));
        }
        return sum;
    }

    private Node maskOf(Node scc) {
        return builder.machine(masks.select(), Type.I1, builder.bool(true), builder.bool(false), scc);
    }

    /** Puts a uniform bool in SCC. */
    private Node scc(Node bool) {
        if (isScalarCompare(bool)) {
            return scalarCompare(bool);
        }
        boolean isLogic = bool.is(Op.ANDB) || bool.is(Op.ORB) || bool.is(Op.XORB);
        if (isLogic && bool.uses() == 1 && isSameInAllLanes(bool, SEARCH_DEPTH)) {
            return builder.sccResult(logic(bool));
        }
        return builder.sccResult(builder.machine(masks.and(), Type.I1, bool, exec));
    }

    private Node scalarCompare(Node compare) {
        Node x = compare.arg(0);
        Node y = compare.arg(1);
        boolean isEqual = compare.immediate() == Predicate.EQ;
        if (compare.is(Op.ICMP64) && !Predicate.isEquality(compare.immediate())) {
            return scalarOrder(compare.immediate(), x, y);
        }
        int opcode;
        if (compare.is(Op.FCMP32) || compare.is(Op.FCMP16)) {
            opcode = (compare.is(Op.FCMP32) ? SCALAR_FLOAT_32 : SCALAR_FLOAT_16)[(int) compare.immediate()];
        } else if (compare.is(Op.ICMP64) && !builder.has(Opcodes.S_CMP_EQ_U64)) {
            Node difference = y.isConstant(0) ? x : builder.machine(Opcodes.S_XOR_B64, x, y);
            opcode = pick(SCALAR_32, compare.immediate());
            x = builder.machine(Opcodes.S_OR_B32, builder.low(difference), builder.high(difference));
            y = builder.i32(0);
        } else if (compare.is(Op.ICMP64)) {
            opcode = isEqual ? Opcodes.S_CMP_EQ_U64 : Opcodes.S_CMP_LG_U64;
        } else if (Predicate.isEquality(compare.immediate()) && y.isConstant(0) && isSingleBit(x)) {
            opcode = isEqual ? Opcodes.S_BITCMP0_B32 : Opcodes.S_BITCMP1_B32;
            y = builder.i32(Long.numberOfTrailingZeros(x.arg(1).immediate()));
            x = x.arg(0);
        } else {
            opcode = pick(SCALAR_32, compare.immediate());
        }
        return BankedBuilder.inBank(Bank.SCC, builder.machine(opcode, Type.I1, x, y));
    }

    /** The order of unsigned pairs is the borrow from their high halves, given that of the low ones. */
    private Node scalarOrder(long predicate, Node x, Node y) {
        if ((predicate & Predicate.GREATER) != 0) {
            return scalarOrder(Predicate.swapped(predicate), y, x);
        }
        Node xHigh = builder.high(x);
        Node yHigh = builder.high(y);
        Node lows = builder.machine(pick(SCALAR_32, predicate), Type.I1, builder.low(x), builder.low(y));
        return builder.sccResult(
                builder.machine(Opcodes.S_SUBB_U32, xHigh, yHigh, BankedBuilder.inBank(Bank.SCC, lows)));
    }

    private static boolean isSingleBit(Node value) {
        return value.is(Op.AND32)
                && value.arg(1).isConstant()
                && Long.bitCount(value.arg(1).immediate()) == 1;
    }

    private static boolean isScalarCompare(Node bool) {
        return (bool.is(Op.ICMP32) || bool.is(Op.ICMP64) || bool.is(Op.FCMP32) || bool.is(Op.FCMP16))
                && bool.bank() == Bank.SCALAR;
    }

    /** Whether the mask is all ones or all zeros, inactive lanes included. */
    private static boolean isSameInAllLanes(Node bool, int depth) {
        return switch (bool.op()) {
            case CONST -> true;
            case ANDB, ORB, XORB ->
                depth > 0 && isSameInAllLanes(bool.arg(0), depth - 1) && isSameInAllLanes(bool.arg(1), depth - 1);
            default -> isScalarCompare(bool);
        };
    }
}
