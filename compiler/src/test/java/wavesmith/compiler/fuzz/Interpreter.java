package wavesmith.compiler.fuzz;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import wavesmith.compiler.ir.AtomicOp;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variable;

/**
 * Runs one workgroup of a kernel as it was read, one work item at a time. A value is the bits of its elements, or of its
 * fields, which must be scalars.
 *
 * <p>Work items pause at barriers, lane operations and backward branches of the kernel itself, and those that are earliest
 * in the text go on first. Where branches and loops nest, that brings together exactly the lanes that took the same way.
 */
final class Interpreter {
    private static final BigInteger[] NOTHING = {};
    private static final String REDUCTION = "vector.reduce.";

    private final int waveSize;
    private final Memory memory;
    private final Map<Symbol, Integer> addresses = new HashMap<>();
    private final Map<Integer, Code> functions = new HashMap<>();

    Interpreter(Program program, Memory memory, int waveSize) {
        this.waveSize = waveSize;
        this.memory = memory;
        for (Variable variable : program.variables()) {
            addresses.put(variable, memory.place(Arrays.copyOf(variable.contents(), (int)
                    variable.type().size())));
        }
        program.definitions().forEach(function -> addresses.put(function, memory.place(new byte[0])));
        program.definitions().forEach(function -> functions.put(addresses.get(function), new Code(function)));
    }

    void run(Function kernel, int items, List<BigInteger> scalars) {
        BigInteger[][] arguments =
                scalars.stream().map(value -> new BigInteger[] {value}).toArray(BigInteger[][]::new);
        List<Activation> running = new ArrayList<>();
        for (int item = 0; item < items; item++) {
            running.add(new Activation(functions.get(addresses.get(kernel)), item, arguments));
            running.getLast().advance();
        }
        running.removeIf(Activation::hasReturned);
        while (!running.isEmpty()) {
            Node earliest = running.stream()
                    .map(item -> item.node)
                    .min(Comparator.comparingInt(Node::location))
                    .orElseThrow();
            List<Activation> party =
                    running.stream().filter(item -> item.node == earliest).toList();
            for (int first = 0; first < items && earliest.is(Op.INTRINSIC); first += waveSize) {
                meet(earliest, party, first / waveSize);
            }
            party.forEach(Activation::resume);
            running.removeIf(Activation::hasReturned);
        }
    }

    private void meet(Node node, List<Activation> party, int wave) {
        List<Activation> lanes =
                party.stream().filter(lane -> lane.item / waveSize == wave).toList();
        BigInteger[][] operands = new BigInteger[waveSize][];
        for (Activation lane : lanes) {
            operands[lane.item % waveSize] = new BigInteger[node.argCount()];
            Arrays.setAll(operands[lane.item % waveSize], lane::scalar);
        }
        LaneSemantics semantics =
                new LaneSemantics(node.intrinsic(), operands, node.type().bits());
        for (Activation lane : lanes) {
            BigInteger result = Integers.wrap(
                    semantics.resultIn(lane.item % waveSize), node.type().bits());
            lane.values[node.id()] = new BigInteger[] {result};
        }
    }

    /** What is known of a function before it runs, by the ids of its nodes. */
    private final class Code {
        final Function function;
        final BigInteger[][] constants;
        final Semantics[] semantics;
        final boolean[] pauses;

        Code(Function function) {
            this.function = function;
            constants = new BigInteger[function.nodeCount()][];
            semantics = new Semantics[function.nodeCount()];
            pauses = new boolean[function.nodeCount()];
            for (Block block : function.blocks()) {
                for (Node node = block.first(); node != null; node = node.next()) {
                    note(node);
                }
            }
        }

        private void note(Node node) {
            for (Node operand : node.args()) {
                if (!operand.isPlaced() && constants[operand.id()] == null) {
                    constants[operand.id()] = constant(operand);
                }
            }
            semantics[node.id()] = node.argCount() > 0 ? new Semantics(node) : null;
            pauses[node.id()] = node.is(Op.RETURN)
                    || LaneSemantics.covers(node.intrinsic())
                    || (function.isKernel() && (node.is(Op.BRANCH) || node.is(Op.JUMP)) && goesBack(node));
        }

        private static boolean goesBack(Node branch) {
            return branch.block().successor(0).terminator().location() <= branch.location();
        }

        private BigInteger[] constant(Node node) {
            Type type = node.type();
            if (type.isAggregate()) {
                BigInteger[] fields = new BigInteger[(int) type.count()];
                Arrays.setAll(fields, i -> node.is(Op.AGGREGATE) ? bits(node.arg(i)) : BigInteger.ZERO);
                return fields;
            }
            return Memory.split(bits(node), type);
        }

        private BigInteger bits(Node constant) {
            return switch (constant.op()) {
                case CONST -> Integers.wrap(BigInteger.valueOf(constant.immediate()), Long.SIZE);
                case GLOBAL -> BigInteger.valueOf(addresses.get(constant.detail(Symbol.class)) + constant.immediate());
                case AGGREGATE -> {
                    BigInteger bits = BigInteger.ZERO;
                    for (Node part : List.of(constant.args()).reversed()) {
                        bits = bits.shiftLeft(part.type().bits()).or(bits(part));
                    }
                    yield bits;
                }
                default -> BigInteger.ZERO;
            };
        }
    }

    /** One call of a function by one work item. */
    private final class Activation {
        private final Code code;
        private final int item;
        private final BigInteger[][] arguments;
        private final BigInteger[][] values;
        private Node node;

        Activation(Code code, int item, BigInteger[][] arguments) {
            this.code = code;
            this.item = item;
            this.arguments = arguments;
            this.values = code.constants.clone();
            this.node = code.function.entry().first();
        }

        boolean hasReturned() {
            return node.is(Op.RETURN);
        }

        void advance() {
            while (!code.pauses[node.id()]) {
                if (node.op().isTerminator()) {
                    branch();
                } else {
                    values[node.id()] = evaluate();
                    node = node.next();
                }
            }
        }

        void resume() {
            if (node.op().isTerminator()) {
                branch();
            } else {
                node = node.next();
            }
            advance();
        }

        private int chosenEdge() {
            if (node.detail() instanceof Detail.Cases cases) {
                int edge = cases.values().length;
                while (edge > 0 && cases.values()[edge - 1] != scalar(0).longValue()) {
                    edge--;
                }
                return edge;
            }
            return node.is(Op.BRANCH) && scalar(0).signum() == 0 ? 1 : 0;
        }

        private void branch() {
            Block block = node.block().successor(chosenEdge());
            int edge = block.predecessors().indexOf(node.block());
            List<BigInteger[]> incoming = new ArrayList<>();
            for (node = block.first(); node.is(Op.PHI); node = node.next()) {
                incoming.add(operand(edge));
            }
            node = block.first();
            for (BigInteger[] value : incoming) {
                values[node.id()] = value;
                node = node.next();
            }
        }

        private BigInteger[] operand(int index) {
            return values[node.arg(index).id()];
        }

        private BigInteger scalar(int index) {
            return operand(index)[0];
        }

        private int number(int index) {
            return scalar(index).intValueExact();
        }

        private BigInteger[][] operandsFrom(int first) {
            BigInteger[][] operands = new BigInteger[node.argCount() - first][];
            for (int i = 0; i < operands.length; i++) {
                operands[i] = operand(first + i);
            }
            return operands;
        }

        private int[] indices() {
            return node.detail(Detail.Indices.class).values();
        }

        private BigInteger[] evaluate() {
            return switch (node.op()) {
                case PARAM -> arguments[(int) node.immediate()];
                case ALLOCA -> of(memory.place(new byte[number(0)]));
                case LOAD -> memory.load(number(0), node.type());
                case STORE -> store(number(0), 1);
                case ATOMIC -> update();
                case CMPXCHG -> exchange();
                case FENCE -> NOTHING;
                case ADDRSPACECAST -> operand(0);
                case BITCAST ->
                    Memory.split(Memory.joined(operand(0), node.arg(0).type()), node.type());
                case EXTRACTELEMENT -> new BigInteger[] {operand(0)[number(1)]};
                case EXTRACTVALUE -> new BigInteger[] {operand(0)[indices()[0]]};
                case INSERTELEMENT -> inserted(number(2));
                case INSERTVALUE -> inserted(indices()[0]);
                case SHUFFLEVECTOR -> {
                    int lanes = operand(0).length;
                    BigInteger[] elements = new BigInteger[indices().length];
                    Arrays.setAll(elements, i -> operand(indices()[i] / lanes)[indices()[i] % lanes]);
                    yield elements;
                }
                case CALL -> {
                    Activation callee = new Activation(functions.get(number(0)), item, operandsFrom(1));
                    callee.advance();
                    yield callee.operand(0);
                }
                case INTRINSIC -> intrinsic(node.intrinsic());
                default -> code.semantics[node.id()].apply(operandsFrom(0));
            };
        }

        /** A buffer descriptor is its address, and no access goes past its end. */
        private BigInteger[] intrinsic(String name) {
            return switch (name) {
                case "amdgcn.workitem.id.x" -> of(item);
                case "amdgcn.make.buffer.rsrc" -> operand(0);
                case "amdgcn.raw.ptr.buffer.load" -> memory.load(number(0) + number(1), node.type());
                case "amdgcn.raw.ptr.buffer.store" -> store(number(1) + number(2), 0);
                case "memcpy", "memmove" -> {
                    memory.copy(number(0), number(1), number(2));
                    yield NOTHING;
                }
                case "memset" -> {
                    memory.fill(number(0), scalar(1).byteValue(), number(2));
                    yield NOTHING;
                }
                case String _
                when name.endsWith(".with.overflow") ->
                    Semantics.withOverflow(
                            name, scalar(0), scalar(1), node.arg(0).type().bits());
                case String _
                when name.startsWith(REDUCTION) ->
                    new BigInteger[] {
                        Semantics.reduced(
                                name.substring(REDUCTION.length()),
                                operand(0),
                                node.type().bits())
                    };
                default -> code.semantics[node.id()].apply(operandsFrom(0));
            };
        }

        private static BigInteger[] of(int value) {
            return new BigInteger[] {BigInteger.valueOf(value)};
        }

        private BigInteger[] inserted(int position) {
            BigInteger[] elements = operand(0).clone();
            elements[position] = scalar(1);
            return elements;
        }

        private BigInteger[] store(int address, int operand) {
            memory.store(address, node.arg(operand).type(), operand(operand));
            return NOTHING;
        }

        private BigInteger[] update() {
            String op = AtomicOp.of(node).name().toLowerCase(Locale.ROOT);
            BigInteger[] old = memory.load(number(0), node.type());
            BigInteger[] updated = new BigInteger[old.length];
            Arrays.setAll(updated, i -> Semantics.updated(op, node.type().scalar(), old[i], operand(1)[i]));
            memory.store(number(0), node.type(), updated);
            return old;
        }

        private BigInteger[] exchange() {
            BigInteger old = memory.load(number(0), node.arg(1).type())[0];
            boolean isExpected = old.equals(scalar(1));
            if (isExpected) {
                store(number(0), 2);
            }
            return new BigInteger[] {old, Integers.of(isExpected)};
        }
    }
}
