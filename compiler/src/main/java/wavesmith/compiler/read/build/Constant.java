package wavesmith.compiler.read.build;

import java.math.BigInteger;
import java.util.List;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Type;

/** A constant of the input, before it becomes nodes of a function or bytes of a variable. */
public sealed interface Constant {
    Type type();

    /** A scalar of at most 64 bits; higher bits mean nothing. */
    record Bits(Type type, long value) implements Constant {
        long signed() {
            return value << -type.bits() >> -type.bits();
        }
    }

    /** An integer of more than 64 bits. */
    record Wide(Type type, BigInteger value) implements Constant {}

    record Zero(Type type) implements Constant {}

    record Undefined(Type type) implements Constant {}

    /** A vector, array or struct. */
    record Members(Type type, List<Constant> members) implements Constant {}

    /** An array of i8. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and too many to box.
    record Bytes(Type type, byte[] bytes) implements Constant {}

    record Address(Type type, Symbol symbol, long addend) implements Constant {}

    /** A cast, a select, or a binary operation. */
    record Expression(Type type, Op op, List<Constant> operands) implements Constant {}

    /** An icmp or fcmp, which were constant expressions up to LLVM 18. */
    record Comparison(Op op, int predicate, Constant left, Constant right) implements Constant {
        @Override
        public Type type() {
            return left.type().withScalar(Type.I1);
        }
    }

    /** A getelementptr, whose first operand is the base. */
    record Element(Type type, Type indexed, List<Constant> operands) implements Constant {}

    static Constant zero(Type type) {
        return type.isAggregate() || type.isVector() || type.bits() > 64 ? new Zero(type) : new Bits(type, 0);
    }

    static Constant integer(Type type, BigInteger value) {
        return type.bits() > 64 ? new Wide(type, value) : new Bits(type, value.longValue());
    }
}
