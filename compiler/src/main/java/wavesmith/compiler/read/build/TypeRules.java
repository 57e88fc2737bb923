package wavesmith.compiler.read.build;

import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;

/** The rules for operand types that instructions and constant expressions share. */
public final class TypeRules {
    private TypeRules() {}

    public static void checkSame(Type expected, Type actual, String what, int location) {
        if (!expected.equals(actual)) {
            throw new Refusal(location, what + " must have type " + expected + ", but has " + actual);
        }
    }

    static void checkBinary(Op op, Type left, Type right, int location) {
        checkSame(left, right, "the second operand", location);
        checkNotQuad(op, left, location);
        boolean isFloat = op.compareTo(Op.FNEG) >= 0;
        if (isFloat ? !left.scalar().isFloatingPoint() : !left.scalar().isInteger()) {
            String kind = isFloat ? "floating-point" : "integer";
            throw new Refusal(location, op + " needs " + kind + " operands, but is given " + left);
        }
    }

    static void checkNotQuad(Op op, Type type, int location) {
        if (type.scalar().isQuad()) {
            throw Quads.refusal(op.toString(), location);
        }
    }

    /** Whether LLVM counts the type or its elements as floating-point. */
    public static boolean isFloating(Type type) {
        return type.scalar().isFloatingPoint() || type.scalar().isQuad();
    }

    /** Whether a bitcast is one between pointers and LLVM 23's bytes, which are read as integers. */
    static boolean isByteCast(Type from, Type to) {
        return from.bits() == to.bits()
                && (from.scalar().isPointer()
                        ? to.scalar().isInteger()
                        : from.scalar().isInteger() && to.scalar().isPointer());
    }

    static Type asIntegers(Type pointers) {
        return pointers.withScalar(Type.integer(pointers.scalar().bits()));
    }

    static void checkSelect(Type condition, Type ifTrue, Type ifFalse, int location) {
        checkSame(condition.isVector() ? ifTrue.withScalar(Type.I1) : Type.I1, condition, "the condition", location);
        checkSame(ifTrue, ifFalse, "the last operand", location);
    }

    static void checkCast(Op op, Type from, Type to, int location) {
        if (op != Op.BITCAST) {
            checkNotQuad(op, from, location);
            checkNotQuad(op, to, location);
        }
        boolean sameShape = from.isVector() == to.isVector() && from.lanes() == to.lanes();
        if (op == Op.BITCAST ? !isBitcast(from, to) : !(sameShape && converts(op, from.scalar(), to.scalar()))) {
            throw new Refusal(location, op + " cannot turn " + from + " into " + to);
        }
    }

    private static boolean isBitcast(Type from, Type to) {
        if (from.scalar().isPointer() || to.scalar().isPointer()) {
            return from.scalar().equals(to.scalar()) && from.lanes() == to.lanes();
        }
        return !from.isAggregate() && !to.isAggregate() && from.bits() == to.bits();
    }

    private static boolean converts(Op op, Type from, Type to) {
        return switch (op) {
            case TRUNC -> from.isInteger() && to.isInteger() && from.bits() > to.bits();
            case ZEXT, SEXT -> from.isInteger() && to.isInteger() && from.bits() < to.bits();
            case FPTRUNC -> from.isFloatingPoint() && to.isFloatingPoint() && from.bits() > to.bits();
            case FPEXT -> from.isFloatingPoint() && to.isFloatingPoint() && from.bits() < to.bits();
            case FPTOUI, FPTOSI -> from.isFloatingPoint() && to.isInteger();
            case UITOFP, SITOFP -> from.isInteger() && to.isFloatingPoint();
            case PTRTOINT -> from.isPointer() && to.isInteger();
            case INTTOPTR -> from.isInteger() && to.isPointer();
            default -> from.isPointer() && to.isPointer() && from.addressSpace() != to.addressSpace();
        };
    }

    /** The type of a field or array element that must exist. */
    static Type member(Type aggregate, long index, int location) {
        if (!aggregate.isAggregate() || index < 0 || index >= aggregate.count()) {
            throw new Refusal(location, aggregate + " has no member " + index);
        }
        return aggregate.member(index);
    }

    /** What an index of getelementptr steps over in an array or vector. */
    static Type element(Type sequence, int location) {
        if (sequence.kind() != Type.Kind.ARRAY && !sequence.isVector()) {
            throw new Refusal(location, "getelementptr cannot index into " + sequence);
        }
        return sequence.member(0);
    }
}
