package wavesmith.compiler.uniformity;

import java.util.List;
import wavesmith.compiler.analysis.AssemblySketch;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Bindings.Constraint;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/** What uniformity decides about the operands of inline assembly. */
final class AssemblyOperands {
    /** The wave halts even where the hardware passes over a trap. */
    private static final String TRAP_UNLESS_ZERO = "s_cmp_eq_u%d $0, 0\ns_cbranch_scc1 1f\ns_trap 2\ns_sethalt 5\n1:";

    private AssemblyOperands() {}

    /** Whether a result differs between lanes, other than by following an argument that is tied to it. */
    static boolean isSource(Node result) {
        Bank bank = result.arg(0)
                .detail(Bindings.class)
                .outputs()
                .get((int) result.immediate())
                .bank();
        return bank == Bank.SCALAR ? result.type().isBool() || willRunInGroups(result.arg(0)) : bank != Bank.NONE;
    }

    /** Knowing this before the loop is made spares a chain of statements an analysis for each link. */
    private static boolean willRunInGroups(Node statement) {
        for (int i = 0; i < statement.argCount(); i++) {
            if (ScalarDemands.isUnmet(statement, i)) {
                return canRunInGroups(statement);
            }
        }
        return false;
    }

    /** Gives each operand that can be in either bank the one that its value needs. */
    static void settle(Node statement) {
        Bindings bindings = statement.detail(Bindings.class);
        if (!bindings.isUndecided()) {
            return;
        }
        int outputs = bindings.outputs().size();
        Bank[] banks = new Bank[outputs + statement.argCount()];
        for (int i = 0; i < outputs; i++) {
            banks[i] = statement.isDivergent() ? Bank.VECTOR : Bank.SCALAR;
        }
        for (int i = 0; i < statement.argCount(); i++) {
            int tied = bindings.inputs().get(i).tiedOutput();
            banks[outputs + i] = tied >= 0 ? banks[tied] : statement.arg(i).isDivergent() ? Bank.VECTOR : Bank.SCALAR;
        }
        statement.setDetail(bindings.withBanks(banks));
    }

    /** Whether a loop over the distinct values of its scalar operands can serve a statement. */
    static boolean canRunInGroups(Node statement) {
        return new AssemblySketch(
                        statement.detail(Bindings.class),
                        statement.block().function().target())
                .canRunInGroups();
    }

    /** Adds a trap for the case that a condition fails in any lane. */
    static void require(Builder builder, Node condition) {
        Function function = builder.function();
        int dwords = function.target().laneMaskWidth();
        Node failing =
                builder.add(Op.BALLOT, Type.dwords(dwords), 0, builder.op(Op.XORB, condition, builder.bool(true)));
        failing.addFlags(Flags.CONVERGENT);
        Bindings bindings = new Bindings(
                List.of(Constraint.any(Bank.SCALAR, dwords)),
                List.of(),
                List.of(),
                TRAP_UNLESS_ZERO.formatted(32 * dwords),
                null);
        builder.withDetail(Op.INLINE_ASM, Type.VOID, bindings, failing).addFlags(Flags.EFFECTS);
    }
}
