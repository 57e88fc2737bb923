package wavesmith.compiler.fuzz;

import wavesmith.compiler.ir.Type;

/**
 * Gives values that differ between lanes to operands that the hardware takes from scalar registers. Each lane must get its
 * own result, where LLVM's code uses the first lane's value for all.
 */
final class ScalarDemands {
    static final String CALLEE = "@first.less.second";

    private final Draft draft;
    private final Type type;

    /** Writes a function with a parameter in scalar registers. */
    ScalarDemands(Choices choose, Draft draft) {
        this.draft = draft;
        this.type = choose.oneIn(2) ? Type.I32 : choose.integerType();
        draft.line("define internal %s %s(%1$s inreg %%a, %1$s %%b) noinline {\nentry:".formatted(type, CALLEE));
        draft.line("  ret " + type + " " + draft.binary("sub", type, "%a", "%b") + "\n}");
    }

    void writeStatement(Scope scope) {
        scope.subject();
        if (scope.choose.oneIn(2)) {
            AssemblyStatement.writeAny(scope, scope.expressions.of(Type.I32, 1));
            return;
        }
        String first = scope.expressions.of(type, 1);
        String second = scope.expressions.of(type, 0);
        scope.absorb(type, draft.value("call %s %s(%1$s inreg %s, %1$s %s)".formatted(type, CALLEE, first, second)));
    }
}
