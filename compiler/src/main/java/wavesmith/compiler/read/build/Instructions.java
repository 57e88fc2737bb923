package wavesmith.compiler.read.build;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.AliasTags;
import wavesmith.compiler.ir.AtomicOp;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;

/** Builds the nodes for LLVM's instructions, whatever form they were read from, and checks their operands. */
public final class Instructions extends Builder {
    /** How a memory instruction is ordered; the properties are those of {@link Access}. */
    public record Order(Access.Ordering ordering, Access.Scope scope, int properties) {
        public static final Order PLAIN = new Order(Access.Ordering.NOT_ATOMIC, Access.Scope.SYSTEM, 0);

        public Order asVolatile(boolean isVolatile) {
            return isVolatile ? new Order(ordering, scope, properties | Access.VOLATILE) : this;
        }

        /** The order of a cmpxchg, which has a second one for when it fails. */
        public Order orOnFailure(Access.Ordering failure) {
            Access.Ordering both = ordering == Access.Ordering.RELEASE && failure == Access.Ordering.ACQUIRE
                    ? Access.Ordering.ACQ_REL
                    : failure.compareTo(ordering) > 0 ? failure : ordering;
            return new Order(both, scope, properties);
        }
    }

    private static final int MAX_VALUE_BYTES = 1 << 20;

    private record Declaration(Block block, List<AliasTags.AliasScope> scopes) {}

    private final List<Declaration> declarations = new ArrayList<>(0);

    public Instructions(Function function) {
        super(function);
    }

    public Refusal refusal(String cause) {
        return new Refusal(location(), cause);
    }

    public void declareScopes(List<AliasTags.AliasScope> scopes) {
        declarations.add(new Declaration(block(), scopes));
    }

    /** A scope's promise holds from one run of its declaration to the next. The function must be analysed. */
    void voidRepeatedScopes() {
        boolean hasOtherCycles = !declarations.isEmpty() && !ControlFlow.isReducible(function());
        for (Declaration declaration : declarations) {
            if (hasOtherCycles || declaration.block().loop() != null) {
                declaration.scopes().forEach(AliasTags.AliasScope::makeVoid);
            }
        }
    }

    public Refusal unsupported(String instruction) {
        return ModuleBuilder.unsupported("the instruction '" + instruction + "'", location());
    }

    private void require(boolean holds, Op op, String needed, Node given) {
        if (!holds) {
            throw refusal(op + " needs " + needed + ", but is given " + given.type());
        }
    }

    public Node binary(Op op, Node left, Node right) {
        TypeRules.checkBinary(op, left.type(), right.type(), location());
        return add(op, left.type(), 0, left, right);
    }

    public Node negate(Node value) {
        if (value.type().scalar().isQuad()) {
            return new Quads(this, value.type()).negate(value);
        }
        TypeRules.checkBinary(Op.FNEG, value.type(), value.type(), location());
        return add(Op.FNEG, value.type(), 0, value);
    }

    public Node freeze(Node value) {
        return add(Op.FREEZE, value.type(), 0, value);
    }

    public Node cast(Op op, Node value, Type to) {
        if (op == Op.BITCAST && TypeRules.isByteCast(value.type(), to)) {
            return to.scalar().isPointer()
                    ? cast(Op.INTTOPTR, cast(op, value, TypeRules.asIntegers(to)), to)
                    : cast(op, cast(Op.PTRTOINT, value, TypeRules.asIntegers(value.type())), to);
        }
        TypeRules.checkCast(op, value.type(), to, location());
        return op == Op.BITCAST && to.equals(value.type()) ? value : add(op, to, 0, value);
    }

    public Node comparison(Op op, int predicate, Node left, Node right) {
        Type scalar = left.type().scalar();
        TypeRules.checkNotQuad(op, scalar, location());
        if (op == Op.FCMP) {
            require(scalar.isFloatingPoint(), op, "floating-point operands", left);
        } else {
            require(scalar.isInteger() || scalar.isPointer(), op, "integers or pointers", left);
        }
        TypeRules.checkSame(left.type(), right.type(), "the second operand", location());
        return compare(op, predicate, left, right);
    }

    public Node select(Node condition, Node ifTrue, Node ifFalse) {
        TypeRules.checkSelect(condition.type(), ifTrue.type(), ifFalse.type(), location());
        return add(Op.SELECT, ifTrue.type(), 0, condition, ifTrue, ifFalse);
    }

    public Node extractElement(Node vector, Node index) {
        require(vector.type().isVector(), Op.EXTRACTELEMENT, "a vector", vector);
        require(index.type().isInteger(), Op.EXTRACTELEMENT, "an integer as its index", index);
        return add(Op.EXTRACTELEMENT, vector.type().scalar(), 0, vector, index);
    }

    public Node insertElement(Node vector, Node element, Node index) {
        require(vector.type().isVector(), Op.INSERTELEMENT, "a vector", vector);
        require(index.type().isInteger(), Op.INSERTELEMENT, "an integer as its index", index);
        TypeRules.checkSame(vector.type().scalar(), element.type(), "the new element", location());
        return add(Op.INSERTELEMENT, vector.type(), 0, vector, element, index);
    }

    public Node shuffle(Node first, Node second, Constant mask) {
        require(first.type().isVector(), Op.SHUFFLEVECTOR, "vectors", first);
        TypeRules.checkSame(first.type(), second.type(), "the second operand", location());
        if (!mask.type().isVector() || !mask.type().scalar().equals(Type.I32)) {
            throw refusal("the mask of shufflevector must be a vector of i32, but is " + mask.type());
        }
        int[] indices = new int[mask.type().lanes()];
        for (int i = 0; i < indices.length; i++) {
            Constant choice =
                    mask instanceof Constant.Members all ? all.members().get(i) : mask;
            if (choice instanceof Constant.Bits bits
                    && bits.signed() >= 0
                    && bits.signed() < 2L * first.type().lanes()) {
                indices[i] = (int) bits.signed();
            } else if (choice instanceof Constant.Undefined) {
                indices[i] = -1;
            } else if (!(choice instanceof Constant.Zero)) {
                throw refusal("element " + i + " of the mask chooses no element of the two vectors");
            }
        }
        Type type = indices.length == first.type().lanes()
                ? first.type()
                : mask.type().withScalar(first.type().scalar());
        return withDetail(Op.SHUFFLEVECTOR, type, new Detail.Indices(indices), first, second);
    }

    public Node extractValue(Node aggregate, int[] path) {
        return withDetail(Op.EXTRACTVALUE, memberAt(aggregate.type(), path), new Detail.Indices(path), aggregate);
    }

    public Node insertValue(Node aggregate, Node value, int[] path) {
        TypeRules.checkSame(memberAt(aggregate.type(), path), value.type(), "the new member", location());
        return withDetail(Op.INSERTVALUE, aggregate.type(), new Detail.Indices(path), aggregate, value);
    }

    private Type memberAt(Type aggregate, int[] path) {
        if (path.length == 0) {
            throw refusal("the index of a member is missing");
        }
        Type type = aggregate;
        for (int index : path) {
            type = TypeRules.member(type, index, location());
        }
        return type;
    }

    // Memory. An alignment of 0 stands for the type's own.

    public Node allocate(Type type, Node count, int alignment, int space) {
        require(count.type().isInteger(), Op.ALLOCA, "an integer as its count", count);
        if (space != AddressSpace.PRIVATE && space != AddressSpace.FLAT) {
            throw refusal("an alloca must be in address space 5 or 0, but this one is in " + space);
        }
        long most = Integer.MAX_VALUE / Math.max(1, type.size());
        if (count.isConstant() ? Long.compareUnsigned(count.immediate(), most) > 0 : most == 0) {
            BigInteger elements = new BigInteger(count.isConstant() ? Long.toUnsignedString(count.immediate()) : "1");
            throw Refusal.ofScratch(
                    location(),
                    "this alloca",
                    elements.multiply(BigInteger.valueOf(type.size())),
                    function().target());
        }
        Node bytes;
        if (count.isConstant()) {
            bytes = i32(count.immediate() * type.size());
        } else {
            int bits = count.type().bits();
            Node resized = bits == 32 ? count : add(bits < 32 ? Op.ZEXT : Op.TRUNC, Type.I32, 0, count);
            bytes = add(Op.MUL, Type.I32, 0, resized, i32(type.size()));
        }
        Node slot = add(
                Op.ALLOCA, Type.pointer(AddressSpace.PRIVATE), alignment == 0 ? type.alignment() : alignment, bytes);
        return space == AddressSpace.PRIVATE ? slot : cast(Op.ADDRSPACECAST, slot, Type.pointer(space));
    }

    public Node load(Type type, Node address, int alignment, Order order) {
        if (order.ordering() == Access.Ordering.RELEASE || order.ordering() == Access.Ordering.ACQ_REL) {
            throw refusal("a load cannot release");
        }
        Access access = access(Op.LOAD, type, address, alignment, order);
        if ((access.space() == AddressSpace.CONSTANT || access.space() == AddressSpace.CONSTANT_32)
                && access.isSimple()) {
            access = access.with(Access.INVARIANT | Access.UNCLOBBERED);
        }
        return withDetail(Op.LOAD, type, access, address);
    }

    public Node store(Node address, Node value, int alignment, Order order) {
        if (order.ordering() == Access.Ordering.ACQUIRE || order.ordering() == Access.Ordering.ACQ_REL) {
            throw refusal("a store cannot acquire");
        }
        return withDetail(
                Op.STORE, Type.VOID, access(Op.STORE, value.type(), address, alignment, order), address, value);
    }

    public Node atomic(AtomicOp operation, Node address, Node value, int alignment, Order order) {
        Type type = value.type();
        if (operation != AtomicOp.XCHG) {
            TypeRules.checkNotQuad(Op.ATOMIC, type, location());
        }
        if (operation.compareTo(AtomicOp.FADD) >= 0) {
            require(type.scalar().isFloatingPoint(), Op.ATOMIC, "a floating-point value for this operation", value);
        } else if (operation != AtomicOp.XCHG) {
            require(type.isInteger(), Op.ATOMIC, "an integer for this operation", value);
        }
        Node node = withDetail(Op.ATOMIC, type, exchange(Op.ATOMIC, type, address, alignment, order), address, value);
        node.setImmediate(operation.code());
        return node;
    }

    /** An update of a vector that need be atomic only in each element. */
    public Node atomicByElement(AtomicOp operation, Node address, Node value, int alignment, Order order) {
        Type type = value.type();
        require(type.isVector(), Op.ATOMIC, "a vector if it is elementwise", value);
        require(address.type().isPointer(), Op.ATOMIC, "a pointer", address);
        int aligned = alignment == 0 ? type.alignment() : alignment;
        if (operation == AtomicOp.FADD && type.bits() == 32 && aligned >= 4) {
            return atomic(operation, address, value, aligned, order);
        }
        Node old = function().undef(type);
        for (int i = 0; i < type.lanes(); i++) {
            long offset = type.offsetOf(i);
            Node place = ElementAddress.build(this, Type.I8, new Node[] {address, i64(offset)}, 2, 0);
            Node element = extractElement(value, i32(i));
            old = insertElement(
                    old, atomic(operation, place, element, (int) Long.lowestOneBit(offset | aligned), order), i32(i));
        }
        return old;
    }

    public Node compareAndSwap(Node address, Node expected, Node replacement, int alignment, Order order) {
        Type type = expected.type();
        require(type.isInteger() || type.isPointer(), Op.CMPXCHG, "integers or pointers", expected);
        TypeRules.checkSame(type, replacement.type(), "the new value", location());
        Access access = exchange(Op.CMPXCHG, type, address, alignment, order);
        Type pair = Type.struct(List.of(type, Type.I1), false);
        return withDetail(Op.CMPXCHG, pair, access, address, expected, replacement);
    }

    /** A list of variadic arguments is the flat address of the next one, and each starts at a multiple of four. */
    public Node nextVariadic(Node list, Type type) {
        Node next = load(Type.pointer(AddressSpace.FLAT), list, 4, Order.PLAIN);
        store(list, add(Op.PTRADD, next.type(), 0, next, i64(Type.alignUp(type.size(), 4))), 4, Order.PLAIN);
        return load(type, next, 4, Order.PLAIN);
    }

    public Node fence(Order order) {
        if (order.ordering().compareTo(Access.Ordering.ACQUIRE) < 0) {
            throw refusal("a fence must acquire or release");
        }
        Access access = new Access(
                AddressSpace.FLAT, 0, 1, order.ordering(), order.scope(), order.properties(), Access.ANY_OBJECT);
        return withDetail(Op.FENCE, Type.VOID, access);
    }

    private Access exchange(Op op, Type type, Node address, int alignment, Order order) {
        if (order.ordering().compareTo(Access.Ordering.MONOTONIC) < 0) {
            throw refusal("an atomic update must be at least monotonic");
        }
        return access(op, type, address, alignment == 0 ? (int) type.storeSize() : alignment, order);
    }

    private Access access(Op op, Type type, Node address, int alignment, Order order) {
        require(address.type().isPointer(), op, "a pointer", address);
        if (type.storeSize() > MAX_VALUE_BYTES) {
            throw new Refusal(location(), "a value of type " + type + " is too large", "use llvm.memcpy");
        }
        if (order.ordering() != Access.Ordering.NOT_ATOMIC && (type.bits() < 8 || Integer.bitCount(type.bits()) != 1)) {
            throw refusal("an atomic access cannot have type " + type);
        }
        return new Access(
                address.type().addressSpace(),
                (int) type.storeSize(),
                alignment == 0 ? type.alignment() : alignment,
                order.ordering(),
                order.scope(),
                order.properties(),
                Access.ANY_OBJECT);
    }

    /** The order for a synchronization scope as AMDGPU names it. */
    public Order order(Access.Ordering ordering, String scopeName) {
        Access.Scope scope = Access.Scope.named(scopeName, target(), location());
        return new Order(ordering, scope, Access.propertiesOfScope(scopeName));
    }
}
