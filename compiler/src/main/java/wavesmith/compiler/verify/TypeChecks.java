package wavesmith.compiler.verify;

import static wavesmith.compiler.verify.Verifier.require;

import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/** Checks which operations a stage may hold, and the types of their arguments. */
final class TypeChecks {
    private TypeChecks() {}

    static void check(Node node, Function function) {
        if (function.stage() == Function.Stage.SOURCE) {
            checkSource(node);
        } else {
            checkSizedValue(node, node);
            for (int i = 0; i < node.argCount(); i++) {
                checkSizedValue(node.arg(i), node);
            }
            if (function.stage() == Function.Stage.SIZED) {
                checkSized(node);
            }
        }
        if (node.is(Op.TUPLE) || node.is(Op.EXTRACT)) {
            checkParts(node, function);
        }
    }

    private static void checkSource(Node node) {
        Type type = node.type();
        switch (node.op()) {
            case PHI, FREEZE, FNEG -> requireArguments(node, 0, type);
            case ADD, SUB, MUL, UDIV, SDIV, UREM, SREM, SHL, LSHR, ASHR, AND, OR, XOR, FADD, FSUB, FMUL, FDIV, FREM -> {
                require(node.argCount() == 2, node, "the number of arguments is wrong");
                requireArguments(node, 0, type);
            }
            case ICMP, FCMP -> requireArguments(node, 1, node.arg(0).type());
            case SELECT -> requireArguments(node, 1, type);
            case BRANCH -> requireArguments(node, 0, Type.I1);
            case TRUNC, FPTRUNC -> require(type.bits() < node.arg(0).type().bits(), node, "a cast does not narrow");
            case ZEXT, SEXT, FPEXT -> require(type.bits() > node.arg(0).type().bits(), node, "a cast does not widen");
            case BITCAST -> require(type.bits() == node.arg(0).type().bits(), node, "a bitcast changes the size");
            case PTRADD -> {
                require(type.equals(node.arg(0).type()), node, "an addition changes the pointer's type");
                int indexBits = AddressSpace.indexBits(type.addressSpace());
                requireArguments(node, 1, type.withScalar(Type.integer(indexBits)));
            }
            case LOAD, STORE, ATOMIC, CMPXCHG ->
                require(
                        node.detail() instanceof Access access
                                && node.arg(0).type().equals(Type.pointer(access.space())),
                        node,
                        "the address is not in the space of the access");
            default -> {}
        }
    }

    private static void requireArguments(Node node, int first, Type type) {
        for (int i = first; i < node.argCount(); i++) {
            require(node.arg(i).type().equals(type), node, "an argument has the wrong type");
        }
    }

    private static void checkSizedValue(Node value, Node user) {
        Type type = value.type();
        require(!value.op().isSourceOnly(), user, "an operation of the source is left");
        require(
                type.isVoid() || type.isBool() || (type.isInteger() && type.bits() % 32 == 0),
                user,
                "a type is neither a bool nor whole dwords");
    }

    private static void checkSized(Node node) {
        Op op = node.op();
        if (op.hasSignature()) {
            require(node.argCount() == op.argumentCount(), node, "the number of arguments is wrong");
            require(node.type().equals(op.resultType()), node, "the result has the wrong type");
            for (int i = 0; i < node.argCount(); i++) {
                require(node.arg(i).type().equals(op.argumentType(i)), node, "an argument has the wrong type");
            }
            return;
        }
        switch (op) {
            case PHI -> requireArguments(node, 0, node.type());
            case BRANCH ->
                require(node.argCount() == 1 && node.arg(0).type().isBool(), node, "a branch needs one bool");
            case LOAD, STORE, ATOMIC -> checkAccess(node);
            default -> {}
        }
    }

    private static void checkAccess(Node node) {
        require(node.detail() instanceof Access, node, "a memory operation has no access");
        Access access = node.access();
        int bytes = access.bytes();
        require(
                bytes == 1 || bytes == 2 || (bytes % 4 == 0 && bytes > 0 && bytes <= 64),
                node,
                "the size is not allowed");
        require(
                node.arg(0).type().bits() == AddressSpace.pointerBits(access.space()),
                node,
                "the address has the wrong width for its space");
        Type data = node.is(Op.LOAD) ? node.type() : node.arg(1).type();
        require(
                data.equals(Type.dwords(Math.ceilDiv(bytes, 4))),
                node,
                "the value does not have the size of the access");
    }

    private static void checkParts(Node node, Function function) {
        int width = 0;
        for (int i = 0; i < node.argCount(); i++) {
            width += function.width(node.arg(i));
        }
        if (node.is(Op.TUPLE)) {
            require(width == function.width(node), node, "the parts do not fill the tuple");
        } else {
            require(
                    node.immediate() >= 0 && node.immediate() + function.width(node) <= width,
                    node,
                    "the part lies outside the tuple");
        }
    }
}
