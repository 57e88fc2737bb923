package wavesmith.compiler.read.build;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;

/** Turns constants into nodes of one function. Expressions are computed in its entry block, which every use follows. */
public final class ConstantNodes {
    private static final int MAX_VALUE_BYTES = 1 << 20;

    private final Function function;
    private final Instructions entry;

    public ConstantNodes(Function function) {
        this.function = function;
        this.entry = new Instructions(function);
    }

    public Node of(Constant constant, int location) {
        Block block = function.entry();
        Node last = block.last();
        if (last != null && last.op().isTerminator()) {
            entry.before(last);
        } else {
            entry.atEnd(block);
        }
        entry.setLocation(location);
        return node(constant);
    }

    private Node node(Constant constant) {
        Type type = constant.type();
        // A JVM takes milliseconds to link a switch on types, so the constants that most modules have come first.
        if (constant instanceof Constant.Bits bits) {
            return function.constant(type, bits.value());
        } else if (constant instanceof Constant.Undefined) {
            return function.undef(type);
        } else if (constant instanceof Constant.Zero) {
            return zero(type);
        } else if (constant instanceof Constant.Members members) {
            return aggregate(type, nodes(members.members()));
        } else if (constant instanceof Constant.Address address) {
            return function.global(type, address.symbol(), address.addend());
        }
        return switch (constant) {
            case Constant.Wide wide -> wide(type, wide.value());
            case Constant.Bytes string -> string(type, string.bytes());
            case Constant.Expression expression -> entry.add(expression.op(), type, 0, nodes(expression.operands()));
            case Constant.Comparison test ->
                entry.comparison(test.op(), test.predicate(), node(test.left()), node(test.right()));
            case Constant.Element element -> {
                Node[] operands = nodes(element.operands());
                yield ElementAddress.build(entry, element.indexed(), operands, operands.length, 0);
            }
            default -> throw new IllegalStateException("no node for " + constant);
        };
    }

    private Node[] nodes(List<Constant> constants) {
        Node[] nodes = new Node[constants.size()];
        for (int i = 0; i < nodes.length; i++) {
            nodes[i] = node(constants.get(i));
        }
        return nodes;
    }

    private Node string(Type type, byte[] bytes) {
        Node[] characters = new Node[bytes.length];
        for (int i = 0; i < bytes.length; i++) {
            characters[i] = function.constant(Type.I8, bytes[i]);
        }
        return function.aggregate(type, characters);
    }

    private Node wide(Type type, BigInteger value) {
        Node[] limbs = new Node[Math.ceilDiv(type.bits(), 64)];
        for (int i = 0; i < limbs.length; i++) {
            int width = Math.min(64, type.bits() - 64 * i);
            limbs[i] = function.constant(Type.I64, value.shiftRight(64 * i).longValue() & (-1L >>> -width));
        }
        return function.aggregate(type, limbs);
    }

    private Node zero(Type type) {
        if (type.isPointer() && type.bits() > 64) {
            return entry.add(Op.INTTOPTR, type, 0, zero(Type.integer(type.bits())));
        }
        if (!type.isAggregate() && !type.isVector()) {
            return type.bits() > 64 ? wide(type, BigInteger.ZERO) : function.constant(type, 0);
        }
        if (type.size() > MAX_VALUE_BYTES || type.count() > MAX_VALUE_BYTES) {
            throw new Refusal(entry.location(), "a value of type " + type + " is too large", "use llvm.memset");
        }
        Node[] members = new Node[(int) type.count()];
        if (type.kind() == Type.Kind.STRUCT) {
            Arrays.setAll(members, i -> zero(type.member(i)));
        } else {
            Arrays.fill(members, zero(type.member(0)));
        }
        return aggregate(type, members);
    }

    /** Only floating nodes can be members of a floating one; the others are inserted afterwards. */
    private Node aggregate(Type type, Node[] members) {
        Node[] floating = members.clone();
        for (int i = 0; i < members.length; i++) {
            if (members[i].isPlaced()) {
                floating[i] = function.undef(members[i].type());
            }
        }
        Node result = function.aggregate(type, floating);
        for (int i = 0; i < members.length; i++) {
            if (members[i].isPlaced()) {
                result = type.isVector()
                        ? entry.insertElement(result, members[i], entry.i32(i))
                        : entry.withDetail(Op.INSERTVALUE, type, new Detail.Indices(new int[] {i}), result, members[i]);
            }
        }
        return result;
    }
}
