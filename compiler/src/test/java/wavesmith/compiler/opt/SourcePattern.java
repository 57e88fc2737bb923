package wavesmith.compiler.opt;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.generator.rules.Term;
import wavesmith.isa.Target;

/** Builds an instance of a pattern of source operations. It guesses the types, and gives up where they do not fit. */
final class SourcePattern {
    private static final List<Type> INTEGERS =
            List.of(Type.I1, Type.I1, Type.integer(3), Type.I8, Type.I32, Type.I64, Type.I64);
    private static final List<Type> FLOATS = List.of(Type.HALF, Type.FLOAT, Type.DOUBLE);
    private static final List<Type> POINTERS = List.of(
            Type.pointer(AddressSpace.FLAT), Type.pointer(AddressSpace.GLOBAL), Type.pointer(AddressSpace.PRIVATE));

    private final Random random;
    private final Function function = new Function("f", 0, Target.named("gfx1100"));
    private final Builder builder = new Builder(function);
    private final Map<String, Node> names = new HashMap<>();
    private final Map<String, Long> numbers = new HashMap<>();
    private final boolean isVector;
    private final Node slot;
    private boolean fits = true;
    private int parameters;

    SourcePattern(Random random) {
        this.random = random;
        this.isVector = random.nextInt(4) == 0;
        builder.atEnd(function.newBlock());
        slot = builder.add(Op.ALLOCA, Type.pointer(AddressSpace.PRIVATE), 4, builder.i32(16));
    }

    /** The root, or null. */
    Node build(Term.Apply pattern) {
        Node root = build(pattern, anyOf(pick(List.of(INTEGERS, INTEGERS, FLOATS, POINTERS))));
        builder.add(Op.RETURN, Type.VOID, 0, root);
        ControlFlow.analyse(function);
        return fits ? root : null;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private Type anyOf(List<Type> scalars) {
        return isVector ? Type.vector(pick(scalars), 2) : pick(scalars);
    }

    private Node build(Term term, Type type) {
        Node node = switch (term) {
            case Term.Name(String name) -> names.containsKey(name) ? names.get(name) : named(name, leaf(type));
            case Term.Alias(String name, Term pattern) -> named(name, build(pattern, type));
            case Term.Literal(long bits) -> constant(type, bits);
            case Term.Constant(String name) ->
                constant(type, number(name, SourceInterpreter.sample(random, type.scalar())));
            case Term.Apply apply -> apply(apply, type);
            case Term.Call call -> throw new IllegalArgumentException(call.java());
        };
        fits &= node.type().equals(type);
        return node;
    }

    private Node named(String name, Node node) {
        if (!name.equals("_")) {
            names.put(name, node);
        }
        return node;
    }

    private long number(String name, long fresh) {
        return name.isEmpty() ? fresh : numbers.computeIfAbsent(name, _ -> fresh);
    }

    private Node constant(Type type, long bits) {
        Node scalar = function.constant(type.scalar(), bits);
        return type.isVector() ? function.aggregate(type, scalar, scalar) : scalar;
    }

    /** Besides parameters, the kinds of value that conditions ask for. */
    private Node leaf(Type type) {
        Node parameter = builder.add(Op.PARAM, type, parameters++);
        List<Node> alike = names.values().stream()
                .filter(node -> node.type().equals(type))
                .sorted(Comparator.comparingInt(Node::id))
                .toList();
        return switch (random.nextInt(6)) {
            case 0 -> constant(type, SourceInterpreter.sample(random, type.scalar()));
            case 1 -> alike.isEmpty() ? parameter : pick(alike);
            case 2, 3 -> {
                if (type.equals(slot.type())) {
                    yield builder.add(Op.PTRADD, type, 0, slot, builder.i32(random.nextInt(16)));
                }
                if (type.scalar().kind() == Type.Kind.DOUBLE) {
                    yield builder.add(
                            Op.FPEXT, type, 0, builder.add(Op.PARAM, type.withScalar(Type.FLOAT), parameters++));
                }
                yield type.scalar().isInteger()
                        ? builder.add(Op.AND, type, 0, parameter, constant(type, random.nextInt(8)))
                        : parameter;
            }
            default -> parameter;
        };
    }

    private Node apply(Term.Apply apply, Type type) {
        Op op = Op.valueOf(apply.operation().constant());
        if (op == Op.UNDEF) {
            return function.undef(type);
        }
        String signature = apply.operation().signature();
        Type other = otherType(op, type);
        Node[] arguments = new Node[apply.arguments().size()];
        for (int i = 0; i < arguments.length; i++) {
            char letter = signature.charAt(i + 1);
            arguments[i] = build(apply.arguments().get(i), letter == signature.charAt(0) ? type : other);
        }
        Node node = builder.add(op, type, predicate(apply, op), arguments);
        fits &= isWellTyped(op, type.scalar(), other.scalar());
        if (op.isBetween(Op.ADD, Op.XOR)) {
            node.addFlags(random.nextInt() & (Flags.NO_SIGNED_WRAP | Flags.NO_UNSIGNED_WRAP | Flags.EXACT));
            node.addFlags(op == Op.OR ? random.nextInt() & Flags.DISJOINT : 0);
        }
        return node;
    }

    /** The type of the arguments that do not have the result's. */
    private Type otherType(Op op, Type type) {
        return switch (op) {
            case SELECT -> type.withScalar(Type.I1);
            case PTRADD -> type.withScalar(Type.integer(type.scalar().bits()));
            case ICMP -> anyOf(random.nextInt(4) == 0 ? POINTERS : INTEGERS);
            case FCMP, FPTRUNC, FPEXT, FPTOSI, FPTOUI -> anyOf(FLOATS);
            case PTRTOINT, ADDRSPACECAST -> anyOf(POINTERS);
            case BITCAST -> anyOf(type.scalar().isInteger() ? FLOATS : INTEGERS);
            default -> anyOf(INTEGERS);
        };
    }

    private static boolean isWellTyped(Op op, Type type, Type other) {
        return switch (op) {
            case SELECT, FREEZE -> true;
            case ICMP, FCMP -> type.isBool();
            case TRUNC -> type.isInteger() && type.bits() < other.bits();
            case ZEXT, SEXT -> type.isInteger() && type.bits() > other.bits();
            case FPTRUNC -> type.isFloatingPoint() && type.bits() < other.bits();
            case FPEXT -> type.isFloatingPoint() && type.bits() > other.bits();
            case BITCAST -> !type.isPointer() && type.bits() == other.bits();
            case INTTOPTR, PTRADD -> type.isPointer();
            case ADDRSPACECAST -> type.isPointer() && (type.addressSpace() == 0) != (other.addressSpace() == 0);
            default ->
                (op.isBetween(Op.FNEG, Op.FREM) || op == Op.SITOFP || op == Op.UITOFP)
                        ? type.isFloatingPoint()
                        : type.isInteger();
        };
    }

    private long predicate(Term.Apply apply, Op op) {
        if (apply.bindsImmediate()) {
            return number(apply.immediate(), op == Op.FCMP ? random.nextInt(16) : pick(Predicate.OF_INTEGERS));
        }
        try {
            return apply.immediate().isEmpty()
                    ? 0
                    : Predicate.class.getField(apply.immediate()).getInt(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(apply.immediate(), e);
        }
    }
}
