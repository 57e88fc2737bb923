package wavesmith.compiler.fuzz;

import static wavesmith.compiler.fuzz.Integers.saturate;
import static wavesmith.compiler.fuzz.Integers.signed;

import java.math.BigInteger;
import wavesmith.compiler.ir.AtomicOp;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;

/** What LLVM's language reference says that an operation gives for one element. The caller cuts it to its width. */
final class Semantics {
    private final Node node;
    private final Type from;
    private final Type to;
    private final BigInteger[] operands;

    private Semantics(Node node, BigInteger[] operands) {
        this.node = node;
        this.from = node.arg(0).type().scalar();
        this.to = node.type().scalar();
        this.operands = operands;
    }

    static BigInteger apply(Node node, BigInteger[] operands) {
        Semantics semantics = new Semantics(node, operands);
        if (node.intrinsic().isEmpty()) {
            return semantics.instruction();
        }
        return semantics.from.isFloatingPoint() ? semantics.floatIntrinsic() : semantics.integerIntrinsic();
    }

    private BigInteger u(int index) {
        return operands[index];
    }

    private BigInteger s(int index) {
        return signed(operands[index], node.arg(index).type().scalar().bits());
    }

    private double f(int index) {
        return Floats.decode(from, operands[index]);
    }

    private BigInteger rounded(double value) {
        return Floats.encode(to, value);
    }

    private BigInteger instruction() {
        return switch (node.op()) {
            case ADD -> u(0).add(u(1));
            case PTRADD -> u(0).add(s(1));
            case SUB -> u(0).subtract(u(1));
            case MUL -> u(0).multiply(u(1));
            case UDIV -> u(0).divide(u(1));
            case SDIV -> s(0).divide(s(1));
            case UREM -> u(0).remainder(u(1));
            case SREM -> s(0).remainder(s(1));
            case SHL -> u(0).shiftLeft(u(1).intValueExact());
            case LSHR -> u(0).shiftRight(u(1).intValueExact());
            case ASHR -> s(0).shiftRight(u(1).intValueExact());
            case AND -> u(0).and(u(1));
            case OR -> u(0).or(u(1));
            case XOR -> u(0).xor(u(1));
            case FNEG -> u(0).flipBit(from.bits() - 1);
            case FADD -> rounded(f(0) + f(1));
            case FSUB -> rounded(f(0) - f(1));
            case FMUL -> rounded(f(0) * f(1));
            case FDIV -> rounded(f(0) / f(1));
            case ICMP ->
                holds(order(Predicate.isSigned(node.immediate()) ? s(0).compareTo(s(1)) : u(0).compareTo(u(1))));
            case FCMP ->
                holds(
                        Double.isNaN(f(0)) || Double.isNaN(f(1))
                                ? Predicate.UNORDERED
                                : order(Double.compare(f(0) + 0.0, f(1) + 0.0)));
            case SELECT -> u(u(0).signum() != 0 ? 1 : 2);
            case FREEZE, TRUNC, ZEXT -> u(0);
            case SEXT -> s(0);
            case FPTRUNC, FPEXT -> rounded(f(0));
            case FPTOUI, FPTOSI -> Floats.truncate(f(0));
            case UITOFP -> rounded(Floats.fromInteger(to, u(0)));
            case SITOFP -> rounded(Floats.fromInteger(to, s(0)));
            default -> throw new UnsupportedOperationException(node.op().toString());
        };
    }

    private static int order(int comparison) {
        return comparison < 0 ? Predicate.LESS : comparison > 0 ? Predicate.GREATER : Predicate.EQUAL;
    }

    private BigInteger holds(int outcome) {
        return Integers.of((node.immediate() & outcome) != 0);
    }

    private BigInteger integerIntrinsic() {
        int bits = from.bits();
        return switch (node.intrinsic()) {
            case "smin" -> s(0).min(s(1));
            case "smax" -> s(0).max(s(1));
            case "umin" -> u(0).min(u(1));
            case "umax" -> u(0).max(u(1));
            case "abs" -> s(0).abs();
            case "uadd.sat" -> saturate(u(0).add(u(1)), bits, false);
            case "usub.sat" -> saturate(u(0).subtract(u(1)), bits, false);
            case "sadd.sat" -> saturate(s(0).add(s(1)), bits, true);
            case "ssub.sat" -> saturate(s(0).subtract(s(1)), bits, true);
            case "ctpop" -> BigInteger.valueOf(u(0).bitCount());
            case "ctlz" -> BigInteger.valueOf(bits - u(0).bitLength());
            case "cttz" -> BigInteger.valueOf(u(0).setBit(bits).getLowestSetBit());
            case "bitreverse" -> Integers.reverse(u(0), bits, 1);
            case "bswap" -> Integers.reverse(u(0), bits, 8);
            case "fshl" -> u(0).shiftLeft(bits).or(u(1)).shiftRight(bits - funnelAmount());
            case "fshr" -> u(0).shiftLeft(bits).or(u(1)).shiftRight(funnelAmount());
            default -> throw new UnsupportedOperationException(node.intrinsic());
        };
    }

    private int funnelAmount() {
        return u(2).mod(BigInteger.valueOf(from.bits())).intValue();
    }

    private BigInteger floatIntrinsic() {
        int sign = from.bits() - 1;
        return switch (node.intrinsic()) {
            case "fabs" -> u(0).clearBit(sign);
            case "copysign" -> u(1).testBit(sign) ? u(0).setBit(sign) : u(0).clearBit(sign);
            case "minnum" -> rounded(Double.isNaN(f(0)) ? f(1) : Double.isNaN(f(1)) ? f(0) : Math.min(f(0), f(1)));
            case "maxnum" -> rounded(Double.isNaN(f(0)) ? f(1) : Double.isNaN(f(1)) ? f(0) : Math.max(f(0), f(1)));
            case "minimum" -> rounded(Math.min(f(0), f(1)));
            case "maximum" -> rounded(Math.max(f(0), f(1)));
            case "fma" -> rounded(Floats.fma(to, f(0), f(1), f(2)));
            case "sqrt" -> rounded(Math.sqrt(f(0)));
            case "floor" -> rounded(Math.floor(f(0)));
            case "ceil" -> rounded(Math.ceil(f(0)));
            case "rint" -> rounded(Math.rint(f(0)));
            case "trunc" -> rounded(Math.copySign(Math.floor(Math.abs(f(0))), f(0)));
            case "fptosi.sat" -> saturated(true);
            case "fptoui.sat" -> saturated(false);
            default -> throw new UnsupportedOperationException(node.intrinsic());
        };
    }

    private BigInteger saturated(boolean isSigned) {
        double finite = Double.isNaN(f(0)) ? 0 : Math.clamp(f(0), -Double.MAX_VALUE, Double.MAX_VALUE);
        return saturate(Floats.truncate(finite), to.bits(), isSigned);
    }

    /** What an atomic operation on integers leaves in memory. */
    static BigInteger atomic(AtomicOp op, BigInteger old, BigInteger value, int bits) {
        return switch (op) {
            case XCHG -> value;
            case ADD -> old.add(value);
            case SUB -> old.subtract(value);
            case AND -> old.and(value);
            case NAND -> old.and(value).not();
            case OR -> old.or(value);
            case XOR -> old.xor(value);
            case MAX -> signed(old, bits).max(signed(value, bits));
            case MIN -> signed(old, bits).min(signed(value, bits));
            case UMAX -> old.max(value);
            case UMIN -> old.min(value);
            case UINC_WRAP -> old.compareTo(value) >= 0 ? BigInteger.ZERO : old.add(BigInteger.ONE);
            case UDEC_WRAP -> old.signum() == 0 || old.compareTo(value) > 0 ? value : old.subtract(BigInteger.ONE);
            default -> throw new UnsupportedOperationException(op.toString());
        };
    }
}
