package wavesmith.compiler.fuzz;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import wavesmith.compiler.ir.AtomicOp;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Type;

/** What an instruction gives and does to memory in one lane, from the values of its operands. */
final class Evaluator {
    private static final BigInteger[] NOTHING = {};

    /** Each variadic argument starts at a multiple of this. */
    static final int VARIADIC_ALIGNMENT = 4;

    private final Memory memory;
    private final Map<Node, Semantics> semantics = new HashMap<>();
    private Node node;
    private BigInteger[][] operands;

    Evaluator(Memory memory) {
        this.memory = memory;
    }

    static BigInteger[] of(int value) {
        return new BigInteger[] {BigInteger.valueOf(value)};
    }

    BigInteger[] apply(Node instruction, BigInteger[][] values) {
        node = instruction;
        operands = values;
        return switch (node.op()) {
            case ALLOCA -> of(memory.place(new byte[number(0)]));
            case LOAD -> memory.load(number(0), node.type());
            case STORE -> store(number(0), 1);
            case ATOMIC -> update();
            case CMPXCHG -> exchange();
            case FENCE -> NOTHING;
            case ADDRSPACECAST -> operands[0];
            case BITCAST -> Memory.split(whole(0), node.type());
            case EXTRACTELEMENT -> new BigInteger[] {operands[0][number(1)]};
            case EXTRACTVALUE -> Memory.split(whole(0).shiftRight(fieldPosition()), node.type());
            case INSERTELEMENT -> {
                BigInteger[] elements = operands[0].clone();
                elements[number(2)] = scalar(1);
                yield elements;
            }
            case INSERTVALUE -> {
                BigInteger field = Integers.ones(Memory.width(type(1))).shiftLeft(fieldPosition());
                yield new BigInteger[] {whole(0).andNot(field).or(whole(1).shiftLeft(fieldPosition()))};
            }
            case SHUFFLEVECTOR -> {
                int lanes = operands[0].length;
                BigInteger[] elements = new BigInteger[indices().length];
                Arrays.setAll(elements, i -> operands[indices()[i] / lanes][indices()[i] % lanes]);
                yield elements;
            }
            case INLINE_ASM ->
                AssemblyStatement.withText(
                                node.detail(Detail.AssemblyText.class).template())
                        .apply(node.type(), operands);
            case INTRINSIC -> intrinsic(node.intrinsic());
            default -> elementwise();
        };
    }

    /** The arguments that a callee sees: copies of what goes by value, and last the address of the variadic ones. */
    BigInteger[][] passed(Node call, BigInteger[][] values) {
        Detail.CallSite site = call.detail(Detail.CallSite.class);
        BigInteger[][] arguments = Arrays.copyOfRange(values, 1, site.fixedCount() + 2);
        for (int i = 0; i < site.fixedCount(); i++) {
            Parameter parameter = site.parameters().get(i);
            if (parameter.is(Parameter.BY_VALUE)) {
                int size = (int) parameter.pointee().size();
                arguments[i] = of(memory.place(memory.bytesAt(arguments[i][0].intValueExact(), size)));
            }
        }
        List<Parameter> variadic =
                site.parameters().subList(site.fixedCount(), site.parameters().size());
        int address = memory.place(
                new byte
                        [variadic.stream()
                                .mapToInt(each -> variadicSize(each.type()))
                                .sum()]);
        arguments[site.fixedCount()] = of(address);
        for (int i = 0; i < variadic.size(); i++) {
            memory.store(address, variadic.get(i).type(), values[1 + site.fixedCount() + i]);
            address += variadicSize(variadic.get(i).type());
        }
        return arguments;
    }

    static int variadicSize(Type type) {
        return (int) Type.alignUp(type.size(), VARIADIC_ALIGNMENT);
    }

    BigInteger[] startList(BigInteger[] list, BigInteger[] first) {
        memory.write(list[0].intValueExact(), Long.SIZE, first[0]);
        return NOTHING;
    }

    /** A buffer descriptor is its address, and no access goes past its end. Memory is never given back. */
    private BigInteger[] intrinsic(String name) {
        return switch (name) {
            case "assume",
                    "experimental.noalias.scope.decl",
                    "lifetime.start",
                    "lifetime.end",
                    "stackrestore",
                    "va_end" -> NOTHING;
            case "stacksave" -> of(0);
            case "va_copy" -> startList(operands[0], memory.load(number(1), Type.I64));
            case "amdgcn.make.buffer.rsrc", "amdgcn.set.inactive" -> operands[0];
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
                Memory.struct(node.type(), Semantics.withOverflow(name, scalar(0), scalar(1), type(0).bits()));
            case String _ when name.startsWith("masked.") -> MaskedAccesses.perform(node, operands, memory);
            case String _ when VectorSemantics.covers(name) -> new VectorSemantics(node, operands).result();
            default -> elementwise();
        };
    }

    private BigInteger[] elementwise() {
        return semantics.computeIfAbsent(node, Semantics::new).apply(operands);
    }

    private Type type(int index) {
        return node.arg(index).type();
    }

    private BigInteger whole(int index) {
        return Memory.joined(operands[index], type(index));
    }

    private BigInteger scalar(int index) {
        return operands[index][0];
    }

    private int number(int index) {
        return scalar(index).intValueExact();
    }

    private int[] indices() {
        return node.detail(Detail.Indices.class).values();
    }

    private int fieldPosition() {
        Type type = type(0);
        int position = 0;
        for (int index : indices()) {
            position += 8 * (int) type.offsetOf(index);
            type = type.member(index);
        }
        return position;
    }

    private BigInteger[] store(int address, int operand) {
        memory.store(address, type(operand), operands[operand]);
        return NOTHING;
    }

    private BigInteger[] update() {
        String op = AtomicOp.of(node).name().toLowerCase(Locale.ROOT);
        BigInteger[] old = memory.load(number(0), node.type());
        BigInteger[] updated = new BigInteger[old.length];
        Arrays.setAll(updated, i -> Semantics.updated(op, node.type().scalar(), old[i], operands[1][i]));
        memory.store(number(0), node.type(), updated);
        return old;
    }

    private BigInteger[] exchange() {
        BigInteger old = memory.load(number(0), type(1))[0];
        boolean isExpected = old.equals(scalar(1));
        if (isExpected) {
            store(number(0), 2);
        }
        return Memory.struct(node.type(), old, Integers.of(isExpected));
    }
}
