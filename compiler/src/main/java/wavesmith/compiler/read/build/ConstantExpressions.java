package wavesmith.compiler.read.build;

import java.util.List;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;

/** Checks constant expressions, and folds those that only move an address. */
public final class ConstantExpressions {
    private ConstantExpressions() {}

    public static Constant cast(Op op, Constant value, Type to, int location) {
        if (op == Op.BITCAST && TypeRules.isByteCast(value.type(), to)) {
            return cast(to.scalar().isPointer() ? Op.INTTOPTR : Op.PTRTOINT, value, to, location);
        }
        TypeRules.checkCast(op, value.type(), to, location);
        if (op == Op.BITCAST && to.equals(value.type())) {
            return value;
        }
        if (value instanceof Constant.Bits bits && to.bits() <= 64 && (op == Op.INTTOPTR || op == Op.PTRTOINT)) {
            return new Constant.Bits(to, bits.value() & (-1L >>> -bits.type().bits()));
        }
        if (value instanceof Constant.Bits bits && op == Op.ADDRSPACECAST && isNull(bits) && to.bits() <= 64) {
            return new Constant.Bits(to, hasNullOfOnes(to) ? -1 : 0);
        }
        return new Constant.Expression(to, op, List.of(value));
    }

    private static boolean isNull(Constant.Bits pointer) {
        return pointer.signed() == (hasNullOfOnes(pointer.type()) ? -1 : 0);
    }

    private static boolean hasNullOfOnes(Type pointer) {
        int space = pointer.addressSpace();
        return space == AddressSpace.LDS || space == AddressSpace.PRIVATE || space == AddressSpace.REGION;
    }

    public static Constant binary(Op op, Constant left, Constant right, int location) {
        TypeRules.checkBinary(op, left.type(), right.type(), location);
        return new Constant.Expression(left.type(), op, List.of(left, right));
    }

    public static Constant select(Constant condition, Constant ifTrue, Constant ifFalse, int location) {
        TypeRules.checkSelect(condition.type(), ifTrue.type(), ifFalse.type(), location);
        return new Constant.Expression(ifTrue.type(), Op.SELECT, List.of(condition, ifTrue, ifFalse));
    }

    public static Constant element(Type indexed, List<Constant> operands, int location) {
        Constant base = operands.getFirst();
        if (!base.type().scalar().isPointer()) {
            throw new Refusal(location, "getelementptr needs a pointer, but is given " + base.type());
        }
        Type type = base.type();
        boolean isKnown = true;
        for (Constant index : operands.subList(1, operands.size())) {
            type = index.type().isVector() ? index.type().withScalar(type.scalar()) : type;
            isKnown &= index instanceof Constant.Bits && index.type().isInteger();
        }
        if (!isKnown || type.isVector()) {
            return new Constant.Element(type, indexed, operands);
        }
        long offset = offset(indexed, operands, location);
        int indexBits = AddressSpace.indexBits(type.addressSpace());
        if (base instanceof Constant.Address address) {
            return new Constant.Address(
                    type, address.symbol(), (address.addend() + offset) << -indexBits >> -indexBits);
        } else if (base instanceof Constant.Bits bits) {
            return new Constant.Bits(type, bits.value() + offset);
        }
        return new Constant.Expression(
                type, Op.PTRADD, List.of(base, new Constant.Bits(Type.integer(indexBits), offset)));
    }

    private static long offset(Type indexed, List<Constant> operands, int location) {
        long offset = 0;
        Type current = indexed;
        for (int i = 1; i < operands.size(); i++) {
            long index = ((Constant.Bits) operands.get(i)).signed();
            if (i > 1 && current.kind() == Type.Kind.STRUCT) {
                Type field = TypeRules.member(current, index, location);
                offset += current.offsetOf(index);
                current = field;
            } else {
                current = i == 1 ? current : TypeRules.element(current, location);
                offset += index * current.size();
            }
        }
        return offset;
    }
}
