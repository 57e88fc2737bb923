package wavesmith.compiler.opt;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Arithmetic;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.opt.memory.Place;
import wavesmith.compiler.opt.stack.ChosenLoads;

/**
 * The rewrites that cannot wait for the combiner: those that decide a branch, make an address plain, or need LLVM's types.
 */
final class Identities {
    private final Function function;
    private final Builder builder;
    private final Members members;
    private final Conditions conditions;
    private final ChosenLoads chosenLoads;
    private final FloatIdentities floats;
    private final KnownMemory memory;

    Identities(Function function, int codeObjectVersion) {
        this.function = function;
        this.builder = new Builder(function);
        this.members = new Members(builder);
        this.conditions = new Conditions(builder);
        this.chosenLoads = new ChosenLoads(builder);
        this.floats = new FloatIdentities(builder);
        this.memory = new KnownMemory(builder, codeObjectVersion);
    }

    /** A simpler node with the same value, which may be new; or the node itself, which may have changed. */
    Node simplify(Node node) {
        Node constant = evaluate(node);
        if (constant != null) {
            return constant;
        }
        builder.before(node);
        return switch (node.op()) {
            case ADD, SUB, MUL, AND, OR, XOR, SHL, LSHR, ASHR -> integer(node);
            case ICMP -> comparison(node);
            case SELECT -> conditions.select(node);
            case TRUNC, ZEXT, SEXT -> resize(node);
            case BITCAST, INTTOPTR, PTRTOINT, ADDRSPACECAST -> cast(node);
            case PTRADD -> address(node);
            case EXTRACTELEMENT, INSERTELEMENT, EXTRACTVALUE -> members.simplify(node);
            case FPTRUNC, FCMP, FDIV -> floats.simplify(node);
            case INTRINSIC -> intrinsic(node);
            case LOAD -> load(node);
            default -> node;
        };
    }

    private @Nullable Node evaluate(Node node) {
        if (!Evaluation.covers(node)) {
            return null;
        }
        for (int i = 0; i < node.argCount(); i++) {
            if (!node.arg(i).isConstant()) {
                return null;
            }
        }
        return Evaluation.of(function, node, node.args());
    }

    private Node intrinsic(Node node) {
        if (node.intrinsic().equals("amdgcn.wavefrontsize") && node.type().equals(Type.I32)) {
            return builder.i32(function.target().waveSize());
        }
        boolean asksIfConstant =
                node.intrinsic().equals("is.constant") && node.type().isBool() && node.argCount() == 1;
        return asksIfConstant && node.arg(0).isConstant() ? builder.bool(true) : floats.simplify(node);
    }

    private Node load(Node node) {
        Node known = memory.load(node);
        return known == node ? chosenLoads.simplify(node) : known;
    }

    private Node integer(Node node) {
        boolean commutes = switch (node.op()) {
            case ADD, MUL, AND, OR, XOR -> true;
            default -> false;
        };
        if (commutes && comesSecond(node.arg(0), node.arg(1))) {
            node.swapArgs(0, 1);
        }
        Node left = node.arg(0);
        Node right = node.arg(1);
        if (right.isConstant(0)) {
            return node.is(Op.MUL) || node.is(Op.AND) ? right : left;
        }
        if (right.isConstant(-1) && (node.is(Op.AND) || node.is(Op.OR))) {
            return node.is(Op.AND) ? left : right;
        }
        return node.is(Op.MUL) && right.isConstant(1) ? left : conditions.arithmetic(node);
    }

    private static boolean comesSecond(Node first, Node second) {
        return !first.isPlaced() && second.isPlaced();
    }

    private Node comparison(Node node) {
        if (comesSecond(node.arg(0), node.arg(1))) {
            node.swapArgs(0, 1);
            node.setImmediate(Predicate.swapped(node.immediate()));
        }
        Node left = node.arg(0);
        Node right = node.arg(1);
        Node plainer = conditions.comparison(node);
        if (plainer != node || !node.type().isBool()) {
            return plainer;
        }
        if (left == right && left.isPlaced()) {
            return builder.bool((node.immediate() & Predicate.EQUAL) != 0);
        }
        if (left.type().isPointer()) {
            return pointerComparison(node, left, right);
        }
        if (right.isConstant(0) && Predicate.isEquality(node.immediate()) && isRemainderOfPower(left)) {
            Node mask = function.constant(left.type(), left.arg(1).immediate() - 1);
            return builder.compare(
                    Op.ICMP, node.immediate(), builder.add(Op.AND, left.type(), 0, left.arg(0), mask), right);
        }
        return memory.comparison(node);
    }

    private static boolean isRemainderOfPower(Node value) {
        return value.is(Op.SREM)
                && value.arg(1).isConstant()
                && Long.bitCount(value.arg(1).immediate()) == 1;
    }

    /** A slot whose address is compared could not be promoted. */
    private Node pointerComparison(Node node, Node left, Node right) {
        Place a = Place.of(left);
        Place b = Place.of(right);
        if (!a.isInsideSlot() || Predicate.isSigned(node.immediate())) {
            return node;
        }
        if (right.isConstant(0) && isFlat(right.type())) {
            return builder.bool(Arithmetic.compares(node.immediate(), 1, 0));
        }
        return b.isInsideSlot() && a.base() == b.base()
                ? builder.bool(Arithmetic.compares(node.immediate(), a.offset(), b.offset()))
                : node;
    }

    private Node resize(Node node) {
        Node inner = node.arg(0);
        if (!inner.is(Op.ZEXT) && !inner.is(Op.SEXT)) {
            return node;
        }
        Node source = inner.arg(0);
        if (source.type().equals(node.type())) {
            return source;
        }
        if (node.is(Op.ZEXT) && inner.is(Op.SEXT)) {
            return node;
        }
        boolean widens = source.type().bits() < node.type().bits();
        return builder.add(widens ? inner.op() : Op.TRUNC, node.type(), 0, source);
    }

    private Node cast(Node node) {
        Node inner = node.arg(0);
        if (inner.is(Op.UNDEF) && node.is(Op.BITCAST)) {
            return function.undef(node.type());
        }
        boolean undoes = switch (node.op()) {
            case BITCAST -> inner.is(Op.BITCAST);
            case INTTOPTR ->
                inner.is(Op.PTRTOINT) && inner.type().bits() == node.type().bits();
            case PTRTOINT ->
                inner.is(Op.INTTOPTR) && inner.type().bits() == node.type().bits();
            default -> inner.is(Op.ADDRSPACECAST) && inner.type().scalar().addressSpace() == AddressSpace.FLAT;
        };
        if (undoes && inner.arg(0).type().equals(node.type())) {
            return inner.arg(0);
        }
        if (undoes && node.is(Op.INTTOPTR) && isGlobal(inner.arg(0).type()) && isFlat(node.type())) {
            // This is how clang hands a HIP kernel its pointers.
            return builder.add(Op.ADDRSPACECAST, node.type(), 0, inner.arg(0));
        }
        return undoes && node.is(Op.BITCAST) ? builder.add(Op.BITCAST, node.type(), 0, inner.arg(0)) : node;
    }

    private static boolean isGlobal(Type type) {
        return type.equals(Type.pointer(AddressSpace.GLOBAL));
    }

    private static boolean isFlat(Type type) {
        return type.equals(Type.pointer(AddressSpace.FLAT));
    }

    private Node address(Node node) {
        Node base = node.arg(0);
        Node step = node.arg(1);
        if (!step.isConstant() || step.isConstant(0)) {
            return step.isConstant() ? base : node;
        }
        if (!base.is(Op.PTRADD) || !base.arg(1).isConstant()) {
            return node;
        }
        Node sum = function.constant(step.type(), step.immediate() + base.arg(1).immediate());
        Node joined = builder.add(Op.PTRADD, node.type(), 0, base.arg(0), sum);
        joined.addFlags(node.flags() & base.flags());
        return joined;
    }
}
