package wavesmith.compiler.fuzz;

import static wavesmith.compiler.fuzz.Integers.saturate;
import static wavesmith.compiler.fuzz.Integers.signed;

import java.math.BigInteger;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;

/** What LLVM's language reference says that an operation gives, element by element. */
final class Semantics {
    private final Node node;
    private final String intrinsic;
    private final Type from;
    private final Type to;
    private final BigInteger[] operands;

    Semantics(Node node) {
        this.node = node;
        this.intrinsic = node.intrinsic();
        this.from = node.arg(0).type().scalar();
        this.to = node.type().scalar();
        this.operands = new BigInteger[node.argCount()];
    }

    /** Each value is the bits of its elements. A scalar among vectors stands for all of its elements. */
    BigInteger[] apply(BigInteger[][] values) {
        BigInteger[] results = new BigInteger[node.type().lanes()];
        for (int element = 0; element < results.length; element++) {
            for (int i = 0; i < operands.length; i++) {
                operands[i] = values[i][values[i].length > 1 ? element : 0];
            }
            BigInteger result = intrinsic.isEmpty()
                    ? instruction()
                    : from.isFloatingPoint() ? floatIntrinsic() : integerIntrinsic();
            results[element] = Integers.wrap(result, Memory.width(to));
        }
        return results;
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
            case SHL -> u(0).shiftLeft(shiftAmount());
            case LSHR -> u(0).shiftRight(shiftAmount());
            case ASHR -> s(0).shiftRight(shiftAmount());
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
            case FREEZE, TRUNC, ZEXT, PTRTOINT -> u(0);
            case SEXT -> s(0);
            case FPTRUNC, FPEXT -> rounded(f(0));
            case FPTOUI, FPTOSI -> saturated(node.is(Op.FPTOSI));
            case UITOFP -> rounded(Floats.fromInteger(to, u(0)));
            case SITOFP -> rounded(Floats.fromInteger(to, s(0)));
            default -> throw new UnsupportedOperationException(node.op().toString());
        };
    }

    /** Any amount will do for one out of range, whose result is poison. */
    private int shiftAmount() {
        return u(1).intValue() & 0x7ff;
    }

    private static int order(int comparison) {
        return comparison < 0 ? Predicate.LESS : comparison > 0 ? Predicate.GREATER : Predicate.EQUAL;
    }

    private BigInteger holds(int outcome) {
        return Integers.of((node.immediate() & outcome) != 0);
    }

    private BigInteger integerIntrinsic() {
        int bits = from.bits();
        return switch (intrinsic) {
            case "smin", "smax", "umin", "umax" -> combined(intrinsic, u(0), u(1), bits);
            case "scmp" -> BigInteger.valueOf(s(0).compareTo(s(1)));
            case "ucmp" -> BigInteger.valueOf(u(0).compareTo(u(1)));
            case "ushl.sat" -> saturate(u(0).shiftLeft(shiftAmount()), bits, false);
            case "sshl.sat" -> saturate(s(0).shiftLeft(shiftAmount()), bits, true);
            case "amdgcn.ubfe" -> field();
            case "amdgcn.sbfe" -> u(2).signum() == 0 ? field() : signed(field(), u(2).intValue());
            case "amdgcn.perm" -> permutation();
            case "clmul" -> carrylessProduct();
            case "smul.fix", "smul.fix.sat" -> saturate(s(0).multiply(s(1)).shiftRight(scale()), bits, true);
            case "umul.fix", "umul.fix.sat" -> saturate(u(0).multiply(u(1)).shiftRight(scale()), bits, false);
            case "sdiv.fix", "sdiv.fix.sat" -> saturate(s(0).shiftLeft(scale()).divide(s(1)), bits, true);
            case "udiv.fix", "udiv.fix.sat" -> saturate(u(0).shiftLeft(scale()).divide(u(1)), bits, false);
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
            default -> throw new UnsupportedOperationException(intrinsic);
        };
    }

    private int scale() {
        return u(2).intValueExact();
    }

    private BigInteger carrylessProduct() {
        BigInteger product = BigInteger.ZERO;
        for (int bit = 0; bit < from.bits(); bit++) {
            product = u(1).testBit(bit) ? product.xor(u(0).shiftLeft(bit)) : product;
        }
        return product;
    }

    private BigInteger field() {
        return Integers.wrap(u(0).shiftRight(shiftAmount()), u(2).intValue());
    }

    private BigInteger permutation() {
        long source = u(0).longValue() << 32 | u(1).longValue();
        long result = 0;
        for (int at = 0; at < 32; at += 8) {
            int selector = u(2).intValue() >> at & 0xff;
            long chosen = switch (selector) {
                case 8, 9, 10, 11 -> -(source >> (16 * (selector - 8) + 15) & 1);
                case 12 -> 0;
                default -> selector < 8 ? source >> (8 * selector) : -1;
            };
            result |= (chosen & 0xff) << at;
        }
        return BigInteger.valueOf(result);
    }

    private int funnelAmount() {
        return u(2).mod(BigInteger.valueOf(from.bits())).intValue();
    }

    private BigInteger floatIntrinsic() {
        int sign = from.bits() - 1;
        return switch (intrinsic) {
            case "fabs" -> u(0).clearBit(sign);
            case "copysign" -> u(1).testBit(sign) ? u(0).setBit(sign) : u(0).clearBit(sign);
            case "minnum", "minimumnum" -> rounded(minimumNumber(f(0), f(1)));
            case "maxnum", "maximumnum" -> rounded(-minimumNumber(-f(0), -f(1)));
            case "minimum" -> rounded(Math.min(f(0), f(1)));
            case "maximum" -> rounded(Math.max(f(0), f(1)));
            case "fma", "fmuladd" -> rounded(Floats.fma(to, f(0), f(1), f(2)));
            case "sqrt" -> rounded(Math.sqrt(f(0)));
            case "floor" -> rounded(Math.floor(f(0)));
            case "ceil" -> rounded(Math.ceil(f(0)));
            case "round" -> rounded(Math.copySign(roundHalfUp(Math.abs(f(0))), f(0)));
            case "canonicalize" -> rounded(f(0));
            case "ldexp" -> rounded(Math.scalb(f(0), s(1).intValueExact()));
            case "is.fpclass" -> Integers.of(u(1).testBit(floatClass()));
            case "rint", "roundeven" -> rounded(Math.rint(f(0)));
            case "trunc" -> rounded(Math.copySign(Math.floor(Math.abs(f(0))), f(0)));
            case "fptosi.sat" -> saturated(true);
            case "fptoui.sat" -> saturated(false);
            default -> throw new UnsupportedOperationException(intrinsic);
        };
    }

    private static double minimumNumber(double a, double b) {
        return Double.isNaN(a) ? b : Double.isNaN(b) ? a : Math.min(a, b);
    }

    private static double roundHalfUp(double magnitude) {
        return Math.floor(magnitude) + (magnitude - Math.floor(magnitude) >= 0.5 ? 1 : 0);
    }

    /** After two for NaN, the classes go from negative infinity to positive infinity. */
    private int floatClass() {
        if (Double.isNaN(f(0))) {
            return 1;
        }
        double magnitude = Math.abs(f(0));
        int size = magnitude == 0 ? 0 : magnitude < Floats.leastNormal(from) ? 1 : Double.isFinite(magnitude) ? 2 : 3;
        return u(0).testBit(from.bits() - 1) ? 5 - size : 6 + size;
    }

    private BigInteger saturated(boolean isSigned) {
        double finite = Double.isNaN(f(0)) ? 0 : Math.clamp(f(0), -Double.MAX_VALUE, Double.MAX_VALUE);
        return saturate(Floats.truncate(finite), to.bits(), isSigned);
    }

    /** An operation of a reduction or of an atomic update, by its name. The caller cuts the result to its width. */
    static BigInteger combined(String op, BigInteger old, BigInteger value, int bits) {
        return switch (op) {
            case "xchg" -> value;
            case "add" -> old.add(value);
            case "sub" -> old.subtract(value);
            case "mul" -> old.multiply(value);
            case "and" -> old.and(value);
            case "nand" -> old.and(value).not();
            case "or" -> old.or(value);
            case "xor" -> old.xor(value);
            case "max", "smax" -> signed(old, bits).max(signed(value, bits));
            case "min", "smin" -> signed(old, bits).min(signed(value, bits));
            case "umax" -> old.max(value);
            case "umin" -> old.min(value);
            case "uinc_wrap" -> old.compareTo(value) >= 0 ? BigInteger.ZERO : old.add(BigInteger.ONE);
            case "udec_wrap" -> old.signum() == 0 || old.compareTo(value) > 0 ? value : old.subtract(BigInteger.ONE);
            case "usub_cond" -> old.compareTo(value) >= 0 ? old.subtract(value) : old;
            case "usub_sat" -> old.subtract(value).max(BigInteger.ZERO);
            default -> throw new UnsupportedOperationException(op);
        };
    }

    static BigInteger reduced(String op, BigInteger[] values, int bits) {
        BigInteger result = values[0];
        for (int i = 1; i < values.length; i++) {
            result = Integers.wrap(combined(op, result, values[i], bits), bits);
        }
        return result;
    }

    /** What an atomic update leaves in one element, or a step of a reduction. */
    static BigInteger updated(String op, Type type, BigInteger old, BigInteger value) {
        if (!op.startsWith("f")) {
            return combined(op, old, value, type.bits());
        }
        double a = Floats.decode(type, old);
        double b = Floats.decode(type, value);
        return Floats.encode(
                type,
                switch (op) {
                    case "fadd" -> a + b;
                    case "fsub" -> a - b;
                    case "fmul" -> a * b;
                    case "fminimum" -> Math.min(a, b);
                    case "fmaximum" -> Math.max(a, b);
                    case "fmin" -> minimumNumber(a, b);
                    case "fmax" -> -minimumNumber(-a, -b);
                    default -> throw new UnsupportedOperationException(op);
                });
    }

    /** The result and the flag of an intrinsic such as {@code sadd.with.overflow}. */
    static BigInteger[] withOverflow(String intrinsic, BigInteger a, BigInteger b, int bits) {
        boolean isSigned = intrinsic.startsWith("s");
        BigInteger exact = combined(
                intrinsic.substring(1, 4), isSigned ? signed(a, bits) : a, isSigned ? signed(b, bits) : b, bits);
        return new BigInteger[] {
            Integers.wrap(exact, bits),
            Integers.of(!saturate(exact, bits, isSigned).equals(exact))
        };
    }
}
