package wavesmith.compiler.verify;

import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.text.IrPrinter;

/** Checks a function against all that its stage promises. It changes nothing, so checked code is the same code. */
public final class Verifier {
    private Verifier() {}

    /** Throws an {@link IllegalStateException} that names the pass which ran last, the rule and the node. */
    public static void verify(Function function, String pass) {
        try {
            Structure.check(function);
            Dominance.check(function);
            MachineRules machine = new MachineRules(function);
            for (Block block : function.blocks()) {
                for (Node node = block.first(); node != null; node = node.next()) {
                    TypeChecks.check(node, function);
                    machine.check(node);
                }
            }
        } catch (Violation violation) {
            throw new IllegalStateException(
                    "after " + pass + ", in " + function + ": " + violation.getMessage(), violation);
        }
    }

    static void require(boolean holds, Node node, String rule) {
        if (!holds) {
            throw new Violation(rule + ": " + IrPrinter.print(node) + (node.isPlaced() ? " in " + node.block() : ""));
        }
    }

    static void require(boolean holds, Block block, String rule) {
        if (!holds) {
            throw new Violation(rule + ": " + block);
        }
    }

    private static final class Violation extends RuntimeException {
        private static final long serialVersionUID = 1;

        Violation(String message) {
            super(message);
        }
    }
}
