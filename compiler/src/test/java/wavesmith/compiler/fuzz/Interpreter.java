package wavesmith.compiler.fuzz;

import static wavesmith.compiler.fuzz.Integers.wrap;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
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
 * Runs one workgroup of a kernel as it was read, one work item at a time. Work items wait for each other at barriers and
 * lane operations, which must be in the kernel itself and be reached by all of them.
 *
 * <p>Every value is its bits, a vector's first element lowest. All address spaces share one memory, so a
 * program must not look at a pointer's bits.
 */
final class Interpreter {
    private final int waveSize;
    private byte[] memory = new byte[1 << 20];
    private int top;
    private final Map<Symbol, BigInteger> addresses = new HashMap<>();
    private final Map<BigInteger, Function> functions = new HashMap<>();

    Interpreter(Program program) {
        waveSize = program.target().waveSize();
        for (Variable variable : program.variables()) {
            addresses.put(variable, place(Arrays.copyOf(variable.contents(), (int)
                    variable.type().size())));
        }
        for (Function function : program.functions()) {
            addresses.put(function, place(new byte[0]));
            functions.put(addresses.get(function), function);
        }
    }

    /** Copies bytes into memory, and gives their address. */
    BigInteger place(byte[] object) {
        int address = top;
        top += object.length + 1;
        if (top > memory.length) {
            memory = Arrays.copyOf(memory, 2 * top);
        }
        System.arraycopy(object, 0, memory, address, object.length);
        return BigInteger.valueOf(address);
    }

    byte[] bytesAt(BigInteger address, int length) {
        return Arrays.copyOfRange(memory, address.intValueExact(), address.intValueExact() + length);
    }

    void run(Function kernel, int items, BigInteger... arguments) {
        List<Activation> group = new ArrayList<>();
        for (int item = 0; item < items; item++) {
            group.add(new Activation(kernel, item, arguments));
        }
        while (true) {
            group.forEach(Activation::advance);
            if (group.getFirst().node.is(Op.RETURN)) {
                return;
            }
            for (int first = 0; first < items; first += waveSize) {
                meet(group.subList(first, Math.min(items, first + waveSize)));
            }
        }
    }

    private static boolean isMeeting(Node node) {
        return node.intrinsic().startsWith("amdgcn.") && !node.intrinsic().equals("amdgcn.workitem.id.x");
    }

    private void meet(List<Activation> wave) {
        Node node = wave.getFirst().node;
        for (Activation lane : wave) {
            lane.values[node.id()] = switch (node.intrinsic()) {
                case "amdgcn.s.barrier" -> BigInteger.ZERO;
                case "amdgcn.readfirstlane" -> wave.getFirst().operand(0);
                case "amdgcn.readlane" ->
                    wave.get(lane.operand(1).intValueExact()).operand(0);
                case "amdgcn.ballot" ->
                    wave.stream()
                            .map(other -> other.operand(0).shiftLeft(other.item % waveSize))
                            .reduce(BigInteger.ZERO, BigInteger::or);
                default -> throw new UnsupportedOperationException(node.intrinsic());
            };
        }
        wave.forEach(lane -> lane.node = node.next());
    }

    private BigInteger load(BigInteger address, Type type) {
        byte[] bigEndian = new byte[(int) type.storeSize()];
        for (int i = 0; i < bigEndian.length; i++) {
            bigEndian[bigEndian.length - 1 - i] = memory[address.intValueExact() + i];
        }
        return wrap(new BigInteger(1, bigEndian), type.bits());
    }

    private BigInteger store(BigInteger address, Type type, BigInteger value) {
        for (int i = 0; i < type.storeSize(); i++) {
            memory[address.intValueExact() + i] = value.shiftRight(8 * i).byteValue();
        }
        return value;
    }

    private static BigInteger element(BigInteger vector, Type type, int index) {
        int bits = type.scalar().bits();
        return type.isVector() ? wrap(vector.shiftRight(bits * index), bits) : vector;
    }

    private static BigInteger vector(Type type, IntFunction<BigInteger> elements) {
        int bits = type.scalar().bits();
        BigInteger vector = wrap(elements.apply(0), bits);
        for (int i = 1; i < type.lanes(); i++) {
            vector = vector.or(wrap(elements.apply(i), bits).shiftLeft(bits * i));
        }
        return vector;
    }

    /** One call of a function by one work item. */
    private final class Activation {
        private final int item;
        private final BigInteger[] arguments;
        private final BigInteger[] values;
        private Node node;

        Activation(Function function, int item, BigInteger[] arguments) {
            this.item = item;
            this.arguments = arguments;
            this.values = new BigInteger[function.nodeCount()];
            this.node = function.entry().first();
        }

        /** Runs up to a return or a meeting. */
        void advance() {
            while (!node.is(Op.RETURN) && !isMeeting(node)) {
                if (node.op().isTerminator()) {
                    enter(node.block().successor(chosenEdge()));
                } else {
                    values[node.id()] = evaluate();
                    node = node.next();
                }
            }
        }

        private int chosenEdge() {
            if (node.detail() instanceof Detail.Cases cases) {
                return 1
                        + Arrays.stream(cases.values())
                                .boxed()
                                .toList()
                                .indexOf(operand(0).longValue());
            }
            return node.is(Op.BRANCH) && operand(0).signum() == 0 ? 1 : 0;
        }

        private void enter(Block block) {
            int edge = block.predecessors().indexOf(node.block());
            Map<Node, BigInteger> incoming = new HashMap<>();
            for (node = block.first(); node.is(Op.PHI); node = node.next()) {
                incoming.put(node, operand(edge));
            }
            incoming.forEach((phi, value) -> values[phi.id()] = value);
        }

        private BigInteger operand(int index) {
            return value(node.arg(index));
        }

        private BigInteger value(Node value) {
            return switch (value.op()) {
                case CONST -> wrap(BigInteger.valueOf(value.immediate()), 64);
                case UNDEF -> BigInteger.ZERO;
                case GLOBAL -> addresses.get(value.detail(Symbol.class)).add(BigInteger.valueOf(value.immediate()));
                case AGGREGATE -> {
                    BigInteger bits = BigInteger.ZERO;
                    for (Node part : List.of(value.args()).reversed()) {
                        bits = bits.shiftLeft(part.type().bits()).or(value(part));
                    }
                    yield bits;
                }
                default -> values[value.id()];
            };
        }

        private BigInteger operandElement(int index, int position) {
            return element(operand(index), node.arg(index).type(), position);
        }

        private BigInteger evaluate() {
            Type type = node.type();
            return switch (node.op()) {
                case PARAM -> arguments[(int) node.immediate()];
                case ALLOCA -> place(new byte[operand(0).intValueExact()]);
                case LOAD -> load(operand(0), type);
                case STORE -> store(operand(0), node.arg(1).type(), operand(1));
                case ATOMIC -> {
                    BigInteger old = load(operand(0), type);
                    store(operand(0), type, Semantics.atomic(AtomicOp.of(node), old, operand(1), type.bits()));
                    yield old;
                }
                case FENCE -> BigInteger.ZERO;
                case BITCAST, ADDRSPACECAST -> operand(0);
                case EXTRACTELEMENT -> operandElement(0, operand(1).intValueExact());
                case INSERTELEMENT ->
                    vector(type, i -> i == operand(2).intValueExact() ? operand(1) : operandElement(0, i));
                case SHUFFLEVECTOR -> {
                    int[] mask = node.detail(Detail.Indices.class).values();
                    int lanes = node.arg(0).type().lanes();
                    yield vector(type, i -> operandElement(mask[i] / lanes, mask[i] % lanes));
                }
                case CALL -> call();
                default -> node.argCount() == 0 ? BigInteger.valueOf(item) : vector(type, this::elementwise);
            };
        }

        private BigInteger elementwise(int position) {
            BigInteger[] operands = new BigInteger[node.argCount()];
            Arrays.setAll(operands, i -> operandElement(i, position));
            return Semantics.apply(node, operands);
        }

        private BigInteger call() {
            BigInteger[] passed = new BigInteger[node.argCount() - 1];
            Arrays.setAll(passed, i -> operand(i + 1));
            Activation callee = new Activation(functions.get(operand(0)), item, passed);
            callee.advance();
            return callee.operand(0);
        }
    }
}
