package wavesmith.compiler.read.bitcode;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.AtomicOp;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.read.build.CallBuilder;
import wavesmith.compiler.read.build.CallingConventions;
import wavesmith.compiler.read.build.Constant;
import wavesmith.compiler.read.build.ElementAddress;
import wavesmith.compiler.read.build.FunctionBody;
import wavesmith.compiler.read.build.Instructions;
import wavesmith.compiler.read.build.TypeRules;
import wavesmith.compiler.read.build.Types;
import wavesmith.compiler.read.build.Vocabulary;

/** Reads the record of an instruction. */
final class BitcodeInstructions {
    private static final int BINARY = 2;
    private static final int CAST = 3;
    private static final int EXTRACT_ELEMENT = 6;
    private static final int INSERT_ELEMENT = 7;
    private static final int SHUFFLE = 8;
    private static final int RETURN = 10;
    private static final int BRANCH = 11;
    private static final int SWITCH = 12;
    private static final int INVOKE = 13;
    private static final int UNREACHABLE = 15;
    private static final int PHI = 16;
    private static final int ALLOCA = 19;
    private static final int LOAD = 20;
    private static final int VARIADIC_ARGUMENT = 23;
    private static final int EXTRACT_VALUE = 26;
    private static final int INSERT_VALUE = 27;
    private static final int COMPARE = 28;
    private static final int SELECT = 29;
    private static final int INDIRECT_BRANCH = 31;
    private static final int CALL = 34;
    private static final int FENCE = 36;
    private static final int RESUME = 39;

    private static final int ATOMIC_LOAD = 41;
    private static final int ELEMENT_ADDRESS = 43;
    private static final int STORE = 44;
    private static final int ATOMIC_STORE = 45;
    private static final int COMPARE_AND_SWAP = 46;
    private static final int LANDING_PAD = 47;
    private static final int NEGATE = 56;
    private static final int ASSEMBLY_BRANCH = 57;
    private static final int FREEZE = 58;
    private static final int ATOMIC = 59;

    private static final int ELEMENTWISE = 1 << 5;
    private static final int CALL_MUST_TAIL = 1 << 14;
    private static final int CALL_HAS_FLAGS = 1 << 17;

    private final BitcodeReader module;
    private final BitcodeTypes types;
    private final BitRecord record;
    private final Instructions builder;
    private final FunctionBody body;
    private final BitcodeOperands operands;
    private final List<String> bundles = new ArrayList<>();

    BitcodeInstructions(
            BitcodeReader module, BitRecord record, Instructions builder, FunctionBody body, BitcodeOperands operands) {
        this.module = module;
        this.types = module.types();
        this.record = record;
        this.builder = builder;
        this.body = body;
        this.operands = operands;
    }

    /** Gives null for an annotation without a result. */
    @Nullable
    Node read() {
        return switch (record.code()) {
            case BINARY -> binary();
            case CAST -> cast();
            case COMPARE -> comparison();
            case SELECT -> select();
            case NEGATE -> negate();
            case FREEZE -> builder.freeze(operands.typed());
            case EXTRACT_ELEMENT -> builder.extractElement(operands.typed(), operands.typed());
            case INSERT_ELEMENT -> {
                Node vector = operands.typed();
                yield builder.insertElement(vector, operands.value(vector.type().scalar()), operands.typed());
            }
            case SHUFFLE -> {
                Node first = operands.typed();
                yield builder.shuffle(
                        first,
                        operands.value(first.type()),
                        module.values().constant(operands.reference().id(), record));
            }
            case EXTRACT_VALUE -> builder.extractValue(operands.typed(), path());
            case INSERT_VALUE -> builder.insertValue(operands.typed(), operands.typed(), path());
            case PHI -> phi();
            case BRANCH -> branch();
            case SWITCH -> multiwayBranch();
            case INDIRECT_BRANCH -> indirectBranch();
            case RETURN -> record.hasMore() ? body.leave(operands.typed()) : body.leave();
            case UNREACHABLE -> builder.add(Op.UNREACHABLE, Type.VOID, 0);
            case CALL -> call();
            case ASSEMBLY_BRANCH -> assemblyBranch();
            case ELEMENT_ADDRESS -> elementAddress();
            case ALLOCA -> allocate();
            case LOAD, ATOMIC_LOAD -> load();
            case STORE, ATOMIC_STORE -> store();
            case ATOMIC -> atomic();
            case COMPARE_AND_SWAP -> compareAndSwap();
            case FENCE -> builder.fence(order());
            case VARIADIC_ARGUMENT -> builder.nextVariadic(operands.value(types.sized(record)), types.sized(record));
            case INVOKE -> invoke();
            case LANDING_PAD -> builder.function().undef(types.sized(record));
            case RESUME -> builder.add(Op.UNREACHABLE, Type.VOID, 0);
            default -> throw builder.unsupported("number " + record.code());
        };
    }

    private Op withFlags(Op op) {
        builder.setPromises(BitcodeOperations.flags(record, op));
        return op;
    }

    private Node binary() {
        Node left = operands.typed();
        Node right = operands.value(left.type());
        return builder.binary(withFlags(BitcodeOperations.binary(record, left.type())), left, right);
    }

    private Node cast() {
        Node value = operands.typed();
        Type type = types.sized(record);
        return builder.cast(withFlags(BitcodeOperations.cast(record)), value, type);
    }

    private Node comparison() {
        Node left = operands.typed();
        Node right = operands.value(left.type());
        Op op = TypeRules.isFloating(left.type()) ? Op.FCMP : Op.ICMP;
        int predicate = BitcodeOperations.predicate(record, op);
        return builder.comparison(withFlags(op), predicate, left, right);
    }

    private Node select() {
        BitcodeOperands.Reference first = operands.reference();
        int second = operands.absolute(record.next());
        Node condition = operands.typed();
        Node ifTrue = operands.node(first);
        withFlags(Op.SELECT);
        return builder.select(condition, ifTrue, operands.node(second, ifTrue.type()));
    }

    private Node negate() {
        Node value = operands.typed();
        record.skip(1); // There is only one unary operation.
        withFlags(Op.FNEG);
        return builder.negate(value);
    }

    private int[] path() {
        int[] path = new int[record.remaining()];
        for (int i = 0; i < path.length; i++) {
            path[i] = record.nextBelow(Integer.MAX_VALUE, "member");
        }
        return path;
    }

    // Control flow.

    private Node phi() {
        Type type = types.sized(record);
        List<Block> sources = new ArrayList<>(2);
        List<Node> values = new ArrayList<>(2);
        while (record.remaining() >= 2) {
            values.add(operands.node(operands.absolute(record.nextSigned()), type));
            sources.add(operands.block(record.next()));
        }
        withFlags(Op.PHI);
        return body.phi(type, sources, values);
    }

    private Node branch() {
        long first = record.next();
        if (!record.hasMore()) {
            return body.jump(operands.block(first));
        }
        long second = record.next();
        return body.branch(operands.value(Type.I1), operands.block(first), operands.block(second));
    }

    private Node multiwayBranch() {
        Node value = operands.value(types.sized(record));
        List<Node> cases = new ArrayList<>();
        List<Block> targets = new ArrayList<>();
        targets.add(operands.block(record.next()));
        while (record.hasMore()) {
            cases.add(absoluteValue(value.type()));
            targets.add(operands.block(record.next()));
        }
        return body.multiwayBranch(value, cases, targets);
    }

    private Node indirectBranch() {
        Node address = operands.value(types.sized(record));
        List<Block> targets = new ArrayList<>();
        List<Integer> addresses = new ArrayList<>();
        while (record.hasMore()) {
            long block = record.next();
            targets.add(operands.block(block));
            addresses.add(module.values().blockAddresses().of(builder.function(), Long.toString(block)));
        }
        return body.indirectBranch(address, addresses, targets);
    }

    private Node absoluteValue(Type type) {
        return operands.node(record.nextBelow(Integer.MAX_VALUE, "value"), type);
    }

    // CallBuilder.

    /** The records of a call's operand bundles come before its own. */
    void noteBundle(String tag) {
        bundles.add(tag);
    }

    private @Nullable Node call() {
        int list = module.attributes().list(record);
        long properties = record.next();
        CallBuilder.checkConvention(builder, CallingConventions.isKernel(properties >>> 1 & 0x3ff, record.location()));
        if ((properties & CALL_HAS_FLAGS) != 0) {
            withFlags(Op.CALL);
        }
        return call(list, (properties & CALL_MUST_TAIL) != 0);
    }

    private Node invoke() {
        int list = module.attributes().list(record);
        CallBuilder.checkConvention(builder, CallingConventions.isKernel(record.next() & 0x3ff, record.location()));
        Block normal = operands.block(record.next());
        Block unwind = operands.block(record.next());
        return body.invoke(call(list, false), normal, unwind);
    }

    /** Reads on from the callee's type. */
    private @Nullable Node call(int list, boolean mustTail) {
        Types.Prototype prototype = types.prototype(record);
        BitcodeOperands.Reference target = operands.reference();
        Object entry = module.values().get(target.id());
        Function intrinsic = entry instanceof Constant.Address address
                        && address.symbol() instanceof Function function
                        && !function.intrinsic().isEmpty()
                ? function
                : null;
        if (intrinsic != null && CallBuilder.isAnnotation(intrinsic.intrinsic())) {
            if (CallBuilder.declaresScopes(intrinsic.intrinsic())) {
                BitcodeMetadata metadata = module.metadata();
                builder.declareScopes(
                        metadata.aliases().scopeList(metadata.get(operands.absolute(record.next()), record)));
            }
            bundles.clear();
            return CallBuilder.nothing(builder.function(), prototype.result());
        }
        Node callee = intrinsic != null || entry instanceof BitcodeValues.Assembly ? null : operands.node(target);
        List<Node> arguments = new ArrayList<>();
        Detail.CallSite site = site(list, prototype, arguments);
        Node[] array = arguments.toArray(new Node[0]);
        if (callee != null) {
            Node call = CallBuilder.call(builder, callee, site, array);
            return mustTail ? CallBuilder.asTailCall(call) : call;
        }
        return entry instanceof BitcodeValues.Assembly assembly
                ? statement(assembly, list, site, array)
                : CallBuilder.intrinsic(builder, Objects.requireNonNull(intrinsic), site, array);
    }

    private Node statement(BitcodeValues.Assembly assembly, int list, Detail.CallSite site, Node[] arguments) {
        return CallBuilder.assembly(
                builder,
                module.assembly().statement(assembly.template(), assembly.constraints(), site.parameters()),
                assembly.hasSideEffects(),
                site,
                module.attributes().ofFunction(list, record),
                arguments);
    }

    private Node assemblyBranch() {
        int list = module.attributes().list(record);
        record.skip(1); // The calling convention.
        List<Block> targets = new ArrayList<>();
        targets.add(operands.block(record.next()));
        for (long count = record.next(); count > 0; count--) {
            targets.add(operands.block(record.next()));
        }
        Types.Prototype prototype = types.prototype(record);
        if (!(module.values().get(operands.reference().id()) instanceof BitcodeValues.Assembly assembly)) {
            throw CallBuilder.onlyAssemblyBranches(builder);
        }
        List<Node> arguments = new ArrayList<>();
        Detail.CallSite site = site(list, prototype, arguments);
        return body.assemblyBranch(statement(assembly, list, site, arguments.toArray(new Node[0])), targets);
    }

    private Detail.CallSite site(int list, Types.Prototype prototype, List<Node> arguments) {
        while (!bundles.isEmpty()) {
            Vocabulary.checkBundle(bundles.removeFirst(), record.location());
        }
        List<Parameter> parameters = new ArrayList<>();
        for (Type type : prototype.parameters()) {
            arguments.add(
                    Types.isMetadata(type)
                            ? CallBuilder.text(
                                    builder.function(), module.metadata().get(operands.absolute(record.next()), record))
                            : operands.value(Types.requireSized(type, record.location())));
            parameters.add(module.attributes().parameter(list, parameters.size(), type, record));
        }
        while (prototype.isVariadic() && record.hasMore()) {
            arguments.add(operands.typed());
            parameters.add(module.attributes()
                    .parameter(list, parameters.size(), arguments.getLast().type(), record));
        }
        Parameter result = module.attributes().parameter(list, -1, prototype.result(), record);
        return new Detail.CallSite(parameters, result, prototype.parameters().size());
    }

    // Memory.

    private Node elementAddress() {
        int flags = BitcodeOperations.flags(record, Op.PTRADD);
        Type indexed = types.sized(record);
        Node[] parts = new Node[record.remaining() + 1];
        int count = 0;
        do {
            parts[count++] = operands.typed();
        } while (record.hasMore());
        return ElementAddress.build(builder, indexed, parts, count, flags);
    }

    /** The alignment lies in two fields, and the address space is left out if it is the data layout's. */
    private Node allocate() {
        Type type = types.sized(record);
        Node count = absoluteValue(types.sized(record));
        long packed = record.next();
        int space = record.hasMore() ? (int) record.next() : module.allocaSpace();
        return builder.allocate(type, count, BitRecord.alignment((packed & 31) | (packed >>> 8 & 7) << 5), space);
    }

    private Node load() {
        Node address = operands.typed();
        return builder.load(types.sized(record), address, alignment(), accessOrder(record.code() == ATOMIC_LOAD));
    }

    private Node store() {
        BitcodeOperands.Reference address = operands.reference();
        Node value = operands.typed();
        return builder.store(operands.node(address), value, alignment(), accessOrder(record.code() == ATOMIC_STORE));
    }

    private Node atomic() {
        Node address = operands.typed();
        Node value = operands.typed();
        long code = record.next();
        AtomicOp operation = BitcodeOperations.atomic(record, code & ~ELEMENTWISE);
        Instructions.Order order = accessOrder(true);
        return (code & ELEMENTWISE) != 0
                ? builder.atomicByElement(operation, address, value, alignment(), order)
                : builder.atomic(operation, address, value, alignment(), order);
    }

    private Node compareAndSwap() {
        Node address = operands.typed();
        Node expected = operands.typed();
        Node replacement = operands.value(expected.type());
        Instructions.Order order = accessOrder(true).orOnFailure(BitcodeOperations.ordering(record));
        record.optional(); // Whether it may fail without a reason.
        return builder.compareAndSwap(address, expected, replacement, alignment(), order);
    }

    private int alignment() {
        return BitRecord.alignment(record.optional());
    }

    private Instructions.Order accessOrder(boolean isAtomic) {
        boolean isVolatile = record.next() != 0;
        return (isAtomic ? order() : Instructions.Order.PLAIN).asVolatile(isVolatile);
    }

    private Instructions.Order order() {
        return builder.order(BitcodeOperations.ordering(record), record.nextOf(module.scopeNames(), "scope"));
    }
}
