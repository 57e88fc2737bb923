package wavesmith.compiler.legalize.operations;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;

/** Lowers the operations and intrinsics that work element by element, for one element. */
public final class ScalarOperations {
    public final Integers integers;
    public final Pointers pointers;
    public final Floats.Formats formats;
    final IntegerFunctions functions;
    public final Conversions conversions;
    public final FloatDivision floatDivision;
    private final SizedBuilder code;
    private final IntegerDivision division;
    private final Transcendentals transcendentals;

    public ScalarOperations(SizedBuilder code, Integers integers, Pointers pointers) {
        this.code = code;
        this.integers = integers;
        this.pointers = pointers;
        this.formats = new Floats.Formats(code);
        this.division = new IntegerDivision(code, integers);
        this.functions = new IntegerFunctions(code, integers, division);
        this.conversions = new Conversions(code, integers, functions, formats);
        this.floatDivision = new FloatDivision(code, formats);
        this.transcendentals = new Transcendentals(code, formats);
    }

    /** Operands that the node does not have repeat the first. */
    Node apply(Node source, Node a, Node b, Node c) {
        Type from = source.arg(0).type().scalar();
        Type to = source.type().scalar();
        Op op = source.op();
        return switch (op) {
            case ADD, SUB, MUL, UDIV, SDIV, UREM, SREM, SHL, LSHR, ASHR, AND, OR, XOR ->
                integer(op, to.bits(), source.flags(), a, b);
            case FADD, FSUB, FMUL, FDIV, FREM -> floating(op, to, source.flags(), a, b);
            case FNEG ->
                to.kind() == Type.Kind.BFLOAT
                        ? code.xor(a, 0x8000)
                        : formats.of(to).negate(a);
            case ICMP -> integers.compare((int) source.immediate(), a, b, from.bits());
            case FCMP ->
                formats.of(from)
                        .compare(
                                (int) source.immediate(),
                                conversions.toWorking(a, from),
                                conversions.toWorking(b, from),
                                source.flags());
            case TRUNC, ZEXT, PTRTOINT, INTTOPTR -> integers.resize(a, from.bits(), to.bits(), false);
            case SEXT -> integers.resize(a, from.bits(), to.bits(), true);
            case FPTRUNC, FPEXT -> conversions.convert(a, from, to, source.flags());
            case FPTOUI, FPTOSI ->
                asType(
                        conversions.toInteger(a, from, to.bits(), op == Op.FPTOSI || wrapsNegatives(to.bits())),
                        to.bits());
            case UITOFP, SITOFP -> conversions.fromInteger(a, from.bits(), op == Op.SITOFP, to);
            case PTRADD -> pointers.add(a, b, source.arg(1).type().scalar().bits(), source.flags());
            case ADDRSPACECAST -> pointers.cast(a, from.addressSpace(), to.addressSpace(), true);
            case INTRINSIC -> intrinsic(source, source.detail(Function.class).intrinsic(), a, b, c);
            default -> throw new IllegalStateException(source + " is no source operation");
        };
    }

    /**
     * A negative number has no unsigned form, but quantizers that convert one to a byte count on what LLVM's code gives: it
     * wraps at the widths that the hardware has no unsigned conversion to, and is zero at the others.
     */
    private static boolean wrapsNegatives(int bits) {
        return bits < 32 && bits != 16;
    }

    private Node asDwords(Node value) {
        return value.type().isBool() ? code.select(value, 1, 0) : value;
    }

    private Node asType(Node dwords, int bits) {
        return bits == 1 ? code.testBits(dwords, 1) : dwords;
    }

    public Node integer(Op op, int bits, int flags, Node a, Node b) {
        if (bits == 1) {
            // A shift or a division of one bit is defined only where it changes nothing.
            return switch (op) {
                case ADD, SUB, XOR -> code.op(Op.XORB, a, b);
                case MUL, AND -> code.op(Op.ANDB, a, b);
                case OR -> code.op(Op.ORB, a, b);
                case UREM, SREM -> code.bool(false);
                default -> a;
            };
        }
        Op direct = bits == 32 ? forDword(op) : bits == 64 ? forPair(op) : null;
        if (direct != null) {
            return code.promising(flags, direct, a, direct.argumentType(1).dwords() == 1 ? code.low(b) : b);
        }
        boolean isSigned = op == Op.SDIV || op == Op.SREM || op == Op.ASHR;
        return switch (op) {
            case ADD -> integers.add(a, b);
            case SUB -> integers.subtract(a, b);
            case MUL -> integers.multiply(a, b);
            case SHL -> integers.shift(op, a, shiftAmount(b, bits));
            case LSHR, ASHR -> integers.shift(op, integers.extend(a, bits, isSigned), shiftAmount(b, bits));
            case UDIV, SDIV ->
                (flags & Flags.EXACT) != 0
                        ? division.divideExactly(a, b, bits, isSigned)
                        : division.divide(a, b, bits, isSigned, false);
            case UREM, SREM -> division.divide(a, b, bits, isSigned, true);
            default -> integers.bitwise(op, a, b);
        };
    }

    /** A shift of a dword reads five bits of its amount. */
    private Node shiftAmount(Node amount, int bits) {
        return bits < 5 ? code.zeroExtend(amount, bits) : code.low(amount);
    }

    private static @Nullable Op forDword(Op op) {
        return switch (op) {
            case ADD -> Op.ADD32;
            case SUB -> Op.SUB32;
            case MUL -> Op.MUL32;
            case SHL -> Op.SHL32;
            case LSHR -> Op.LSHR32;
            case ASHR -> Op.ASHR32;
            case AND -> Op.AND32;
            case OR -> Op.OR32;
            case XOR -> Op.XOR32;
            default -> null;
        };
    }

    private static @Nullable Op forPair(Op op) {
        return switch (op) {
            case ADD -> Op.ADD64;
            case SUB -> Op.SUB64;
            case MUL -> Op.MUL64;
            case SHL -> Op.SHL64;
            case LSHR -> Op.LSHR64;
            case ASHR -> Op.ASHR64;
            default -> null;
        };
    }

    Node floating(Op op, Type type, int flags, Node left, Node right) {
        Floats floats = formats.of(type);
        Node a = conversions.toWorking(left, type);
        Node b = conversions.toWorking(right, type);
        Node result = switch (op) {
            case FADD -> floats.add(a, b, flags);
            case FSUB -> floats.subtract(a, b, flags);
            case FMUL -> floats.multiply(a, b, flags);
            case FDIV -> floatDivision.divide(floats, a, b, flags);
            default -> floatDivision.remainder(floats, a, b);
        };
        return conversions.fromWorking(result, type, flags);
    }

    /** The name is that of the node's intrinsic, or of the one that it applies to its elements. */
    Node intrinsic(Node source, String name, Node a, Node b, Node c) {
        Type from = source.arg(0).type().scalar();
        if (from.isFloatingPoint()) {
            return onFloats(source, name, from, a, b, c);
        }
        if (from.isPointer()) {
            return pointers.mask(a, asDwords(b), source.arg(1).type().scalar().bits());
        }
        int bits = source.type().scalar().bits();
        if (name.equals("ucmp") || name.equals("scmp")) {
            return integers.resize(functions.order(a, b, from.bits(), name.equals("scmp")), 32, bits, true);
        }
        return integerFunction(name, bits, a, b, c);
    }

    public Node integerFunction(String name, int bits, Node a, Node b, Node c) {
        return asType(onIntegers(name, bits, asDwords(a), asDwords(b), asDwords(c)), bits);
    }

    private Node onIntegers(String name, int bits, Node a, Node b, Node c) {
        boolean isSigned = name.charAt(0) == 's';
        return switch (name) {
            case "smin" -> functions.extremum(Predicate.SLT, a, b, bits);
            case "smax" -> functions.extremum(Predicate.SGT, a, b, bits);
            case "umin" -> functions.extremum(Predicate.ULT, a, b, bits);
            case "umax" -> functions.extremum(Predicate.UGT, a, b, bits);
            case "abs" -> integers.absolute(integers.extend(a, bits, true));
            case "ctpop" -> functions.populationCount(a, bits);
            case "ctlz", "cttz" -> functions.countZeros(a, bits, name.equals("ctlz"), b.isConstant(0));
            case "bswap", "bitreverse" -> functions.reverse(a, bits, name.equals("bswap"));
            case "fshl", "fshr" -> functions.funnel(a, b, c, bits, name.equals("fshl"));
            case "uadd.sat", "sadd.sat" -> functions.saturating(Op.ADD, a, b, bits, isSigned);
            case "usub.sat", "ssub.sat" -> functions.saturating(Op.SUB, a, b, bits, isSigned);
            case "ushl.sat", "sshl.sat" -> functions.saturatingShift(a, b, bits, isSigned);
            case "clmul" -> new BitSerial(code, integers).carrylessProduct(a, b, bits);
            case "pdep" -> new BitSerial(code, integers).deposit(a, b, bits);
            case "pext" -> new BitSerial(code, integers).extract(a, b, bits);
            default -> new FixedPoint(code, integers, division).apply(name, a, b, bits, c.immediate());
        };
    }

    private Node onFloats(Node source, String name, Type type, Node first, Node second, Node third) {
        Floats floats = formats.of(type);
        boolean isBfloat = type.kind() == Type.Kind.BFLOAT;
        int bits = source.type().scalar().bits();
        Node a = conversions.toWorking(first, type);
        return switch (name) {
            case "fabs" -> isBfloat ? code.and(first, 0x7fff) : floats.absolute(a);
            case "copysign" -> (isBfloat ? formats.half() : floats).copySign(first, second);
            case "is.fpclass" -> floats.isClass(a, (int) second.immediate() & Floats.ALL_CLASSES);
            case "fptosi.sat", "fptoui.sat" ->
                asType(conversions.toIntegerSaturating(first, type, bits, name.equals("fptosi.sat")), bits);
            case "fptrunc.round" -> narrow(source, first, type);
            case "lround", "llround" -> toInteger(floats.roundAway(a), type, bits);
            case "lrint", "llrint" -> toInteger(floats.roundToEven(a), type, bits);
            case "ldexp" -> conversions.fromWorking(floats.scale(a, exponent(source, second)), type, 0);
            case "powi" ->
                conversions.fromWorking(integerPower(floats, a, exponent(source, second), source.flags()), type, 0);
            default -> function(name, type, source.flags(), first, second, third);
        };
    }

    private Node narrow(Node source, Node value, Type from) {
        String mode = source.arg(1).detail() instanceof Detail.Text text ? text.value() : "";
        Type to = source.type().scalar();
        return switch (to.bits() < from.bits() ? mode : "") {
            case "round.tonearest" -> conversions.convert(value, from, to, 0);
            case "round.towardzero" -> conversions.narrow(value, from, to, 0);
            case "round.upward" -> conversions.narrow(value, from, to, 1);
            case "round.downward" -> conversions.narrow(value, from, to, -1);
            default -> throw code.refusal("llvm.fptrunc.round needs a narrower format and a fixed direction");
        };
    }

    private Node toInteger(Node working, Type type, int bits) {
        return asType(
                conversions.toInteger(working, type.kind() == Type.Kind.BFLOAT ? Type.FLOAT : type, bits, true), bits);
    }

    /** The signed dword that is nearest to a node's second operand. */
    private Node exponent(Node source, Node operand) {
        int bits = source.arg(1).type().scalar().bits();
        Node value = integers.extend(operand, bits, true);
        if (bits > 32) {
            value = integers.extremum(Predicate.SGT, value, integers.constantLike(value, Integer.MIN_VALUE));
            value = integers.extremum(Predicate.SLT, value, integers.constantLike(value, Integer.MAX_VALUE));
        }
        return code.low(value);
    }

    /** By repeated squaring. */
    private Node integerPower(Floats floats, Node base, Node exponent, int flags) {
        Node one = floats.constant(1);
        if (exponent.isConstant()) {
            Node product = one;
            Node square = base;
            for (long rest = Math.abs(exponent.signedValue()); rest != 0; rest /= 2) {
                product = rest % 2 == 0 ? product : product == one ? square : floats.multiply(product, square, flags);
                square = floats.multiply(square, square, flags);
            }
            return exponent.signedValue() < 0 ? floatDivision.divide(floats, one, product, flags) : product;
        }
        Node magnitude = integers.absolute(exponent);
        SizedBuilder.Repetition loop = code.repeat();
        Node product = loop.carry(one);
        Node square = loop.carry(base);
        Node rest = loop.carry(magnitude);
        Node result = code.select(code.testBits(rest, 1), floats.multiply(product, square), product);
        product.addArg(result);
        square.addArg(floats.multiply(square, square));
        rest.addArg(code.lshr(rest, 1));
        loop.again(code.test(Predicate.NE, rest.arg(1), 0), Integer.SIZE);
        return code.select(integers.isNegative(exponent), floatDivision.divide(floats, one, result, flags), result);
    }

    /** An intrinsic whose operands and result all have one floating-point type. */
    Node function(String name, Type type, int flags, Node first, Node second, Node third) {
        Floats floats = formats.of(type);
        Node a = conversions.toWorking(first, type);
        Node b = conversions.toWorking(second, type);
        Node result = switch (name) {
            case "fma" -> floats.fma(a, b, conversions.toWorking(third, type), flags);
            case "fmuladd" -> floats.multiplyAdd(a, b, conversions.toWorking(third, type), flags);
            case "minnum", "minimumnum" -> floats.extremum(a, b, false, flags);
            case "maxnum", "maximumnum" -> floats.extremum(a, b, true, flags);
            case "minimum", "maximum" -> floats.strictExtremum(a, b, name.equals("maximum"), flags);
            case "sqrt" -> floatDivision.squareRoot(floats, a, flags);
            case "floor" -> floats.floor(a);
            case "ceil" -> floats.ceiling(a);
            case "trunc" -> floats.truncate(a);
            case "rint", "nearbyint", "roundeven" -> floats.roundToEven(a);
            case "round" -> floats.roundAway(a);
            case "canonicalize" -> floats.canonicalize(a);
            default -> transcendental(name, floats, flags, a, b);
        };
        return conversions.fromWorking(result, type, flags);
    }

    private Node transcendental(String name, Floats floats, int flags, Node a, Node b) {
        if (floats.bits() == 64) {
            throw new Refusal(
                    code.location(),
                    "llvm." + name + " has no instruction for double",
                    "call the device library's function, such as __ocml_" + name + "_f64");
        }
        return switch (name) {
            case "exp2" -> transcendentals.exp2(floats, a);
            case "exp" -> transcendentals.exp(floats, Transcendentals.Base.E, a, flags);
            case "exp10" -> transcendentals.exp(floats, Transcendentals.Base.TEN, a, flags);
            case "log2" -> transcendentals.log(floats, null, a, flags);
            case "log" -> transcendentals.log(floats, Transcendentals.Base.E, a, flags);
            case "log10" -> transcendentals.log(floats, Transcendentals.Base.TEN, a, flags);
            case "pow" -> transcendentals.power(floats, a, b, flags);
            case "sin", "cos" -> transcendentals.sine(floats, a, name.equals("cos"), flags);
            default -> throw new IllegalStateException(name + " has no lowering");
        };
    }

    /** The two fields of an intrinsic that gives a struct. */
    Node[] applyForPair(Node source, Node a, Node b) {
        String name = source.detail(Function.class).intrinsic();
        Type type = source.arg(0).type().scalar();
        if (type.isInteger()) {
            Op op = name.startsWith("add", 1) ? Op.ADD : name.startsWith("sub", 1) ? Op.SUB : Op.MUL;
            Integers.Checked result =
                    functions.withOverflow(op, asDwords(a), asDwords(b), type.bits(), name.charAt(0) == 's');
            return new Node[] {asType(result.value(), type.bits()), result.overflow()};
        }
        if (name.equals("sincos")) {
            return new Node[] {
                function("sin", type, source.flags(), a, a, a), function("cos", type, source.flags(), a, a, a)
            };
        }
        Floats floats = formats.of(type);
        Node value = conversions.toWorking(a, type);
        if (name.equals("frexp")) {
            Node exponent = integers.resize(
                    floats.exponent(value), 32, source.type().member(1).scalar().bits(), true);
            return new Node[] {conversions.fromWorking(floats.mantissa(value), type, 0), exponent};
        }
        Node whole = floats.truncate(value);
        Node fraction = code.select(
                floats.isClass(value, Floats.INFINITIES), floats.constant(0), floats.subtract(value, whole, 0));
        return new Node[] {
            conversions.fromWorking(floats.copySign(fraction, value), type, 0), conversions.fromWorking(whole, type, 0)
        };
    }
}
