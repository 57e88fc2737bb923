package wavesmith.compiler.read.build;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;

/** Builds the control flow of a function, and once all is read checks that it is in SSA form. */
public final class FunctionBody {
    private record OpenPhi(Node phi, List<Block> sources, List<Node> values) {}

    private final Function function;
    private final Instructions builder;
    private final List<OpenPhi> phis = new ArrayList<>();

    public FunctionBody(Instructions builder) {
        this.function = builder.function();
        this.builder = builder;
    }

    public void begin(Block entry) {
        if (!function.intrinsic().isEmpty()) {
            throw new Refusal(function.location(), "the intrinsic " + function + " cannot be defined");
        }
        if (!function.result().type().isVoid()) {
            Types.requireSized(function.result().type(), function.location());
        }
        builder.atEnd(entry);
    }

    public Node parameter(int index) {
        return builder.add(
                Op.PARAM, Types.requireSized(function.parameters().get(index).type(), function.location()), index);
    }

    /** The value that a name stands for until its definition is read. */
    public Node placeholder(Type type, int location) {
        return function.newNode(Op.FREEZE, type, location);
    }

    public void resolve(Node placeholder, Node value) {
        if (!placeholder.type().equals(value.type())) {
            throw new Refusal(
                    placeholder.location(),
                    "this value is used as " + placeholder.type() + ", but defined as " + value.type());
        }
        // An instruction that changes nothing is its operand, which in unreachable code may be itself.
        placeholder.replaceWith(value.current() == placeholder ? function.undef(value.type()) : value);
    }

    public Node phi(Type type, List<Block> sources, List<Node> values) {
        Node last = builder.block().last();
        if (builder.block() == function.entry() || (last != null && !last.is(Op.PHI))) {
            throw builder.refusal("a phi must stand at the start of a block other than the first");
        }
        Node phi = builder.add(Op.PHI, type, 0);
        phis.add(new OpenPhi(phi, sources, values));
        return phi;
    }

    public Node jump(Block target) {
        builder.jump(checked(target));
        return builder.block().terminator();
    }

    public Node branch(Node condition, Block ifTrue, Block ifFalse) {
        TypeRules.checkSame(Type.I1, condition.type(), "the condition", builder.location());
        builder.branch(condition, checked(ifTrue), checked(ifFalse));
        return builder.block().terminator();
    }

    /** Ends the block after the call of an invoke. Nothing throws on a GPU. Gives the value, or else the terminator. */
    public Node invoke(@Nullable Node call, Block normal, Block unwind) {
        Node branch = branch(builder.bool(true), normal, unwind);
        return call == null || call.type().isVoid() ? branch : call;
    }

    /** The first target is the default. */
    public Node multiwayBranch(Node value, List<Node> cases, List<Block> targets) {
        if (!value.type().isInteger()) {
            throw builder.refusal("switch needs an integer, but is given " + value.type());
        }
        long[] numbers = new long[cases.size()];
        Node tested = value.type().bits() > 64 ? caseNumber(value, cases) : value;
        for (int i = 0; i < numbers.length; i++) {
            Node label = cases.get(i);
            if (!(label.isConstant() || label.is(Op.AGGREGATE)) || !label.type().equals(value.type())) {
                throw builder.refusal("each case must be a constant of type " + value.type());
            }
            numbers[i] = tested == value ? label.immediate() : i;
        }
        long[] sorted = numbers.clone();
        Arrays.sort(sorted);
        for (int i = 1; i < sorted.length; i++) {
            if (sorted[i] == sorted[i - 1]) {
                throw builder.refusal("this switch has two cases for " + sorted[i]);
            }
        }
        Node node = builder.withDetail(Op.SWITCH, Type.VOID, new Detail.Cases(numbers), tested);
        for (Block target : targets) {
            builder.block().addSuccessor(checked(target));
        }
        return node;
    }

    /**
     * Ends the block with a callbr, which has been read as a plain statement and whose first target is the usual one. The
     * statement gets one more result, the number of the target that it chose. Gives the value, or else the terminator.
     */
    public Node assemblyBranch(Node plain, List<Block> targets) {
        plain.addFlags(Flags.PINNED);
        boolean isVoid = plain.type().isVoid();
        if (targets.size() == 1) {
            Node jump = jump(targets.getFirst());
            return isVoid ? jump : plain;
        }
        Type results = Type.struct(isVoid ? List.of(Type.I32) : List.of(plain.type(), Type.I32), false);
        Node statement = builder.withDetail(
                Op.INLINE_ASM, results, plain.detail(Detail.class), plain.args().clone());
        statement.addFlags(plain.flags());
        plain.remove();
        Node value = isVoid ? null : builder.extractValue(statement, new int[] {0});
        List<Node> cases = new ArrayList<>();
        for (int i = 1; i < targets.size(); i++) {
            cases.add(builder.i32(i));
        }
        Node branch = multiwayBranch(builder.extractValue(statement, new int[] {isVoid ? 0 : 1}), cases, targets);
        return value == null ? branch : value;
    }

    /** Each target has one of the {@link BlockAddresses}. One that is listed again has a further edge, which is never taken. */
    public Node indirectBranch(Node address, List<Integer> addresses, List<Block> targets) {
        if (!address.type().isPointer()) {
            throw builder.refusal("indirectbr needs a pointer, but is given " + address.type());
        } else if (targets.isEmpty()) {
            return builder.add(Op.UNREACHABLE, Type.VOID, 0);
        }
        Set<Integer> listed = new HashSet<>(addresses.subList(0, 1));
        List<Node> cases = new ArrayList<>();
        for (int i = 1; i < targets.size(); i++) {
            cases.add(builder.i32(listed.add(addresses.get(i)) ? addresses.get(i) : -i));
        }
        return multiwayBranch(builder.cast(Op.PTRTOINT, address, Type.I32), cases, targets);
    }

    public boolean isBlockClosed() {
        Node last = builder.block().last();
        return last != null && last.op().isTerminator();
    }

    /** Which case a value of more than 64 bits equals, or -1. */
    private Node caseNumber(Node value, List<Node> cases) {
        Node number = builder.i32(-1);
        for (int i = 0; i < cases.size(); i++) {
            Node isEqual = builder.comparison(Op.ICMP, Predicate.EQ, value, cases.get(i));
            number = builder.select(isEqual, builder.i32(i), number);
        }
        return number;
    }

    private Block checked(Block target) {
        if (target == function.entry()) {
            throw builder.refusal("nothing may branch to the first block of a function");
        }
        return target;
    }

    public Node leave(Node... result) {
        Type type = result.length == 0 ? Type.VOID : result[0].type();
        TypeRules.checkSame(function.result().type(), type, "the returned value", builder.location());
        return builder.add(Op.RETURN, Type.VOID, 0, result);
    }

    /** Also drops the blocks that cannot be reached. */
    public void finish() {
        Node[] incoming = new Node[phis.isEmpty() ? 0 : function.blockCount()];
        for (OpenPhi open : phis) {
            close(open, incoming);
        }
        ControlFlow.analyse(function);
        builder.voidRepeatedScopes();
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                for (int i = 0; i < node.argCount(); i++) {
                    if (!isAvailable(node, i)) {
                        throw new Refusal(
                                node.location(), "an operand of this instruction is not defined on every path to it");
                    }
                }
            }
        }
    }

    @SuppressWarnings("NullAway") // The array is all null between calls.
    private static void close(OpenPhi open, Node[] incoming) {
        List<Block> predecessors = open.phi().block().predecessors();
        int location = open.phi().location();
        for (int i = 0; i < open.sources().size(); i++) {
            Node value = open.values().get(i).current();
            Node earlier = incoming[open.sources().get(i).id()];
            if (earlier != null && earlier != value && (value.isConstant() || value.op() != earlier.op())) {
                throw new Refusal(location, "this phi has two different values for the same block");
            }
            incoming[open.sources().get(i).id()] = earlier == null ? value : earlier;
        }
        Node[] arguments = new Node[predecessors.size()];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = incoming[predecessors.get(i).id()];
            if (arguments[i] == null) {
                throw new Refusal(location, "this phi has no value for one of the blocks that branch here");
            }
        }
        if (open.sources().size() != arguments.length) {
            throw new Refusal(
                    location,
                    "this phi has " + open.sources().size() + " values, but " + arguments.length + " edges lead here");
        }
        for (Block source : open.sources()) {
            incoming[source.id()] = null;
        }
        open.phi().setArgs(arguments);
    }

    /** Within a block, nodes were made in their order, so their ids tell which comes first. */
    private static boolean isAvailable(Node user, int index) {
        Node value = user.arg(index);
        if (!value.isPlaced()) {
            return value.op().isFloating();
        }
        if (user.is(Op.PHI)) {
            return value.block().dominates(user.block().predecessor(index));
        }
        return value.block() == user.block()
                ? value.id() < user.id()
                : value.block().dominates(user.block());
    }
}
