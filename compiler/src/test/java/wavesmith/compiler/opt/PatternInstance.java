package wavesmith.compiler.opt;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.generator.rules.Rule;
import wavesmith.generator.rules.Term;

/** A function that returns one random instance of a rule's pattern, with random arguments to run it on. */
public final class PatternInstance {
    private final Random random;
    private final RandomValues values;
    private final Map<String, Node> nodes = new HashMap<>();
    private final Map<String, Long> numbers = new TreeMap<>();
    private final Map<Long, FloatFormat> floatParameters = new HashMap<>();
    private final boolean hasFloats;
    /** With fast math, floats are small whole numbers, for which every order of evaluation is exact. */
    private final boolean isFast;

    private final Node root;

    public PatternInstance(Rule rule, Random random) {
        this.random = random;
        values = new RandomValues(random);
        hasFloats = hasFloats(rule.pattern());
        isFast = hasFloats && random.nextBoolean();
        root = build(rule.pattern(), Type.I32, "");
        values.add(Op.RETURN, Type.VOID, 0, root);
        ControlFlow.analyse(values.function());
    }

    private static boolean hasFloats(Term term) {
        return term.bare() instanceof Term.Apply apply
                && (takesFloats(apply.operation().constant())
                        || apply.arguments().stream().anyMatch(PatternInstance::hasFloats));
    }

    private static boolean takesFloats(String op) {
        return op.startsWith("F") && !op.equals("FSHR32") && !op.equals("FRAME");
    }

    public Function function() {
        return values.function();
    }

    public Node root() {
        return root;
    }

    public boolean isFast() {
        return isFast;
    }

    public long[] randomArguments() {
        long[] arguments = new long[values.parameterCount()];
        for (int i = 0; i < arguments.length; i++) {
            FloatFormat format = floatParameters.get((long) i);
            arguments[i] = format != null ? someFloats(format) : values.number();
        }
        return arguments;
    }

    /** Whether the function, which reads no memory, gives this result for these arguments. */
    public boolean gives(long[] arguments, long actual) {
        return agree(new Interpreter(arguments, new byte[1], 0).run(function()).getFirst(), actual);
    }

    /** Floats agree if both are NaN, whatever the bits above a half are. */
    boolean agree(long wanted, long actual) {
        String name = root.op().name();
        if (!hasFloats || root.type().isBool() || name.endsWith("_S32") || name.endsWith("_U32")) {
            return wanted == actual;
        }
        FloatFormat format = FloatFormat.of(name);
        for (int shift = 0; shift <= (name.contains("2X") ? format.bits : 0); shift += format.bits) {
            double a = format.decode(wanted >>> shift);
            double b = format.decode(actual >>> shift);
            if (Double.compare(a, b) != 0 && !(isFast && a == b)) {
                return false;
            }
        }
        return true;
    }

    private long someFloats(FloatFormat format) {
        long low = someFloat(format);
        return format == FloatFormat.DOUBLE ? low : low | someFloat(format) << format.bits;
    }

    private long someFloat(FloatFormat format) {
        double[] edges = {0, -0.0, 1, -1, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 1e-40};
        return format.encode(
                isFast
                        ? random.nextInt(9) - 4
                        : random.nextBoolean() ? edges[random.nextInt(edges.length)] : random.nextGaussian());
    }

    private Node build(Term term, Type type, String user) {
        return switch (term) {
            case Term.Name(String name) -> nodes.containsKey(name) ? nodes.get(name) : name(name, leaf(type, user));
            case Term.Alias(String name, Term pattern) -> name(name, build(pattern, type, user));
            case Term.Literal(long bits) -> values.function().constant(type, bits);
            case Term.Constant(String name) -> values.function().constant(type, number(name, someConstant(user)));
            case Term.Apply apply -> apply(apply, type, user);
            case Term.Call call -> throw new IllegalArgumentException(call.java());
        };
    }

    private long someConstant(String user) {
        if (takesFloats(user)) {
            return someFloats(FloatFormat.of(user));
        }
        if (!numbers.isEmpty() && random.nextInt(12) == 0) {
            return ~numbers.values().iterator().next();
        }
        return random.nextBoolean() ? values.amount() : values.number();
    }

    private Node name(String name, Node node) {
        if (!name.equals("_")) {
            nodes.put(name, node);
        }
        return node;
    }

    private long number(String name, long fresh) {
        return name.isEmpty() ? fresh : numbers.computeIfAbsent(name, unused -> fresh);
    }

    private Node leaf(Type type, String user) {
        if (hasFloats && !type.isBool() && (takesFloats(user) || user.equals("SELECT32"))) {
            return floatLeaf(type, user);
        }
        if (user.equals("PACK16") && random.nextInt(3) == 0) {
            return values.op(Op.F32_TO_F16, values.op(Op.S32_TO_F32, values.shaped(type)));
        }
        return switch (random.nextInt(8)) {
            case 0 -> values.function().constant(type, values.number());
            case 1 -> type.bits() == 32 ? shortLoad() : values.shaped(type);
            default -> values.shaped(type);
        };
    }

    private Node shortLoad() {
        Access access = Access.plain(AddressSpace.LDS, 1 + random.nextInt(2), 1);
        return values.withDetail(Op.LOAD, Type.I32, access, values.parameter(Type.I32));
    }

    private Node floatLeaf(Type type, String user) {
        FloatFormat format = FloatFormat.of(user.split("_", -1)[0]);
        if (random.nextInt(4) == 0) {
            return values.function().constant(type, someFloats(format));
        }
        Node parameter = values.parameter(type);
        floatParameters.put(parameter.immediate(), format);
        String wrapper = random.nextBoolean() ? "FNEG" : "FCANON";
        return random.nextBoolean() || user.contains("2X")
                ? parameter
                : values.op(Op.valueOf(wrapper + format.bits), parameter);
    }

    private Node apply(Term.Apply apply, Type type, String user) {
        Op op = Op.valueOf(apply.operation().constant());
        if (op == Op.UNDEF) {
            return values.function().undef(type);
        }
        List<Term> terms = apply.arguments();
        Node[] arguments = new Node[terms.size()];
        for (int i = 0; i < arguments.length; i++) {
            Type argumentType = op.hasSignature() ? op.argumentType(i) : op == Op.EXTRACT ? Type.I64 : Type.I32;
            arguments[i] = build(terms.get(i), argumentType, op == Op.TUPLE ? user : op.name());
        }
        Node node = values.add(op, op.hasSignature() ? op.resultType() : type, immediate(apply, op), arguments);
        node.addFlags(isFast ? Flags.FAST_MATH : 0);
        for (int i = op == Op.FSHR32 ? 2 : 1; op.name().matches(".*(SH|BFE).*") && i < arguments.length; i++) {
            if (arguments[i].isConstant()) {
                node.setArg(i, values.i32(arguments[i].immediate() % node.type().bits()));
            }
        }
        return RandomValues.divergent(node);
    }

    private long immediate(Term.Apply apply, Op op) {
        String text = apply.immediate();
        if (apply.bindsImmediate()) {
            return number(text, op.name().contains("CMP") ? values.predicate(op) : values.amount());
        }
        try {
            return text.isEmpty()
                    ? 0
                    : Character.isDigit(text.charAt(0))
                            ? Long.parseLong(text)
                            : Predicate.class.getField(text).getInt(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(text, e);
        }
    }
}
