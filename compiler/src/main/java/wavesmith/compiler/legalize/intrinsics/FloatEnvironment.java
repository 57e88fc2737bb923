package wavesmith.compiler.legalize.intrinsics;

import static wavesmith.isa.Opcodes.*;

import java.util.List;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.legalize.operations.Elementwise;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.compiler.legalize.operations.Value;
import wavesmith.compiler.legalize.operations.Values;
import wavesmith.isa.Operand;

/** The intrinsics that read and change the mode register, and the arithmetic that must obey those changes. */
final class FloatEnvironment {
    static final String CONSTRAINED = "experimental.constrained.";

    private static final int MODE = 1;
    private static final int TRAP_STATUS = 3;
    private static final int ROUNDING = SystemIntrinsics.hardwareField(MODE, 4);
    private static final int MODES = SystemIntrinsics.hardwareField(MODE, 23);
    private static final int EXCEPTIONS = SystemIntrinsics.hardwareField(TRAP_STATUS, 5);

    /** Rounding, denormals, clamping, IEEE mode, the enabled exceptions, and what half precision overflows to. */
    private static final long FLOAT_MODES = 0x87f3ff;

    /** LLVM numbers the pairs of different rounding modes from 8; the tables below close the gap after the first four. */
    private static final int GAP = 4;

    private final SizedBuilder code;
    private final Values values;
    private final Elementwise arithmetic;

    FloatEnvironment(SizedBuilder code, Values values, Elementwise arithmetic) {
        this.code = code;
        this.values = values;
        this.arithmetic = arithmetic;
    }

    boolean lower(IntrinsicCall call) {
        switch (call.name()) {
            case "get.rounding", "flt.rounds" -> {
                call.expect("w:");
                Node number = lookUp(roundingTable(true), code.effect(S_GETREG_B32, ROUNDING));
                call.give(code.select(code.test(Predicate.ULT, number, GAP), number, code.plus(number, GAP)));
            }
            case "set.rounding" -> {
                call.expect(":w");
                Node number = code.agreed(call.argument(0));
                code.effect(
                        S_SETREG_B32,
                        ROUNDING,
                        lookUp(roundingTable(false), code.op(Op.UMIN32, number, code.plus(number, -GAP))));
            }
            case "get.fpmode" -> {
                call.expect("w:");
                call.give(code.and(code.effect(S_GETREG_B32, SystemIntrinsics.hardwareField(MODE, 24)), FLOAT_MODES));
            }
            case "get.fpenv" -> {
                call.expect("d:");
                call.give(code.tuple(code.effect(S_GETREG_B32, MODES), code.effect(S_GETREG_B32, EXCEPTIONS)));
            }
            case "set.fpenv" -> {
                call.expect(":d");
                code.effect(S_SETREG_B32, MODES, code.agreed(call.words(0)[0]));
                code.effect(S_SETREG_B32, EXCEPTIONS, code.agreed(call.words(0)[1]));
            }
            default -> {
                return call.name().startsWith(CONSTRAINED)
                        && constrained(call, call.name().substring(CONSTRAINED.length()));
            }
        }
        return true;
    }

    private Node lookUp(long table, Node index) {
        return code.and(code.low(code.op(Op.LSHR64, code.i64(table), code.shl(index, 2))), 15);
    }

    /**
     * Sixteen entries of four bits, from the hardware's field to LLVM's number or back. The hardware has a mode for
     * single precision and one for the other formats, each counted from nearest where C counts from toward zero.
     */
    private static long roundingTable(boolean fromHardware) {
        long table = 0;
        int nextMixed = GAP;
        for (int single = 0; single < 4; single++) {
            for (int other = 0; other < 4; other++) {
                long field = single | other << 2;
                long number = single == other ? (single + 1) % 4 : nextMixed++;
                table |= fromHardware ? number << (4 * field) : field << (4 * number);
            }
        }
        return table;
    }

    /** Turns the call into the operation that it constrains. No exception traps, so only the rounding matters. */
    private boolean constrained(IntrinsicCall call, String operation) {
        Node node = call.node();
        int count = 0;
        while (count < call.count() && !node.arg(count).is(Op.NONE)) {
            count++;
        }
        String option = call.text(count);
        Op op = switch (operation) {
            case "fcmps" -> Op.FCMP;
            case "trunc" -> Op.INTRINSIC;
            default -> Elementwise.operatorNamed(operation);
        };
        if (!PlainOperations.become(call, op, operation, count)) {
            return false;
        }
        boolean followsMode =
                operation.endsWith("int") || (option.startsWith("round.") && !option.equals("round.tonearest"));
        Value[] operands = new Value[3];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = i >= count ? operands[0] : followsMode ? opaque(call.value(i)) : call.value(i);
        }
        if (followsMode
                && operation.endsWith("int")
                && !option.equals("round.tonearest")
                && !option.equals("round.dynamic")) {
            throw call.refusal("can round only to nearest");
        }
        Value result = arithmetic.apply(node, operands[0], operands[1], operands[2]);
        call.give(followsMode && !result.type.isAggregate() ? opaque(result) : result);
        return true;
    }

    /** Passes a value through an empty statement, so that what depends on it is neither folded nor moved ahead of it. */
    private Value opaque(Value value) {
        Node[] words = values.words(value).clone();
        Bindings.Constraint tied = new Bindings.Constraint(Bank.VECTOR, 1, Operand.NONE, 0, false);
        Bindings bindings = Bindings.of(List.of(tied), List.of(Bindings.Constraint.any(Bank.VECTOR, 1)), null);
        for (int i = 0; i < words.length; i++) {
            Node statement = code.withDetail(Op.INLINE_ASM, Type.VOID, bindings, words[i]);
            statement.addFlags(Flags.PINNED);
            words[i] = code.result(statement, 0, Type.I32);
        }
        return values.fromWords(value.type, words);
    }
}
