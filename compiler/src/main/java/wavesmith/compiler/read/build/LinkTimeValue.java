package wavesmith.compiler.read.build;

import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Type;

/**
 * What a constant expression in an initial value comes to: a number, plus the address of one symbol, less that of another.
 *
 * @param addend its bits above the expression's type mean nothing
 */
record LinkTimeValue(@Nullable Symbol symbol, @Nullable Symbol base, long addend) {
    /** Null if the constant is anything else. */
    static @Nullable LinkTimeValue of(Constant constant) {
        Type type = constant.type();
        if (type.isVector() || type.isAggregate() || type.bits() > 64) {
            return null;
        }
        return switch (constant) {
            case Constant.Bits bits -> number(bits.value());
            case Constant.Undefined _ -> number(0);
            case Constant.Address address -> new LinkTimeValue(address.symbol(), null, address.addend());
            case Constant.Element element -> element(element);
            case Constant.Expression expression -> expression(expression);
            default -> null;
        };
    }

    private static LinkTimeValue number(long value) {
        return new LinkTimeValue(null, null, value);
    }

    boolean isNumber() {
        return symbol == null && base == null;
    }

    private LinkTimeValue negated() {
        return new LinkTimeValue(/* symbol= */ base, /* base= */ symbol, -addend);
    }

    private long signed(Type type) {
        return addend << -type.bits() >> -type.bits();
    }

    private long unsigned(Type type) {
        return addend << -type.bits() >>> -type.bits();
    }

    /** One index that is itself an expression. It can be an address only if it counts bytes. */
    private static @Nullable LinkTimeValue element(Constant.Element element) {
        Constant index = element.operands().getLast();
        LinkTimeValue start = of(element.operands().getFirst());
        LinkTimeValue step = of(index);
        if (element.operands().size() != 2 || start == null || step == null) {
            return null;
        } else if (step.isNumber()) {
            return start.plus(
                    number(step.signed(index.type()) * element.indexed().size()));
        }
        return element.indexed().size() == 1
                        && index.type().bits() == element.type().bits()
                ? start.plus(step)
                : null;
    }

    private static @Nullable LinkTimeValue expression(Constant.Expression expression) {
        List<Constant> operands = expression.operands();
        Type from = operands.getFirst().type();
        LinkTimeValue left = of(operands.getFirst());
        if (left == null || operands.size() == 1) {
            return left == null ? null : left.cast(expression.op(), from, expression.type());
        }
        LinkTimeValue right = of(operands.getLast());
        if (right == null) {
            return null;
        }
        return switch (expression.op()) {
            case ADD, PTRADD -> left.plus(right);
            case SUB -> left.plus(right.negated());
            default ->
                left.isNumber() && right.isNumber() ? left.apply(expression.op(), from, right.unsigned(from)) : null;
        };
    }

    private @Nullable LinkTimeValue cast(Op op, Type from, Type to) {
        return switch (op) {
            case SEXT -> isNumber() ? number(signed(from)) : null;
            case TRUNC, ZEXT, PTRTOINT, INTTOPTR, BITCAST ->
                isNumber() ? number(unsigned(from)) : to.bits() <= from.bits() ? this : null;
            case ADDRSPACECAST -> isGlobal(from) && isGlobal(to) && to.bits() <= from.bits() ? this : null;
            default -> null;
        };
    }

    private static boolean isGlobal(Type pointer) {
        return AddressSpace.overlap(pointer.addressSpace(), AddressSpace.GLOBAL);
    }

    private @Nullable LinkTimeValue apply(Op op, Type type, long right) {
        return switch (op) {
            case MUL -> number(addend * right);
            case AND -> number(addend & right);
            case OR -> number(addend | right);
            case XOR -> number(addend ^ right);
            case SHL -> number(addend << right);
            case LSHR -> number(unsigned(type) >>> right);
            case ASHR -> number(signed(type) >> right);
            default -> null;
        };
    }

    /** A symbol that is both added and subtracted drops out. */
    private @Nullable LinkTimeValue plus(LinkTimeValue other) {
        Symbol added = symbol == other.base ? null : symbol;
        Symbol alsoAdded = other.symbol == base ? null : other.symbol;
        Symbol subtracted = other.symbol == base ? null : base;
        Symbol alsoSubtracted = symbol == other.base ? null : other.base;
        if ((added != null && alsoAdded != null) || (subtracted != null && alsoSubtracted != null)) {
            return null;
        }
        return new LinkTimeValue(
                added != null ? added : alsoAdded,
                subtracted != null ? subtracted : alsoSubtracted,
                addend + other.addend);
    }
}
