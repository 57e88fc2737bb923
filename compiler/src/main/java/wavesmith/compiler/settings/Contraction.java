package wavesmith.compiler.settings;

import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Type;

/** Where a product and a sum may be rounded as one. The choice is written into the IR, so later passes need not know. */
public enum Contraction {
    /** Nowhere, except in {@code llvm.fma}, which demands it. */
    OFF,
    /** Where the IR allows it, by {@code contract} flags or {@code llvm.fmuladd}. */
    ON,
    /** Everywhere. */
    FAST;

    public void applyTo(Program program) {
        if (this == ON) {
            return;
        }
        for (Function function : program.functions()) {
            for (Block block : function.blocks()) {
                for (Node node = block.first(); node != null; node = node.next()) {
                    if (this == OFF) {
                        forbid(function, node);
                    } else if (isArithmetic(node)) {
                        node.addFlags(Flags.CONTRACT);
                    }
                }
            }
        }
    }

    private static boolean isArithmetic(Node node) {
        return node.is(Op.FADD) || node.is(Op.FSUB) || node.is(Op.FMUL);
    }

    private static void forbid(Function function, Node node) {
        node.clearFlags(Flags.CONTRACT);
        if (isMultiplyAdd(node)) {
            Builder builder = new Builder(function);
            builder.before(node);
            builder.setPromises(node.flags());
            Node product = builder.add(Op.FMUL, node.type(), 0, node.arg(0), node.arg(1));
            node.replaceWith(builder.add(Op.FADD, node.type(), 0, product, node.arg(2)));
        }
    }

    /** A malformed call stays as it is, to be refused with all other such calls. */
    private static boolean isMultiplyAdd(Node node) {
        Type type = node.type();
        return node.intrinsic().equals("fmuladd")
                && type.scalar().isFloatingPoint()
                && node.argCount() == 3
                && node.arg(0).type().equals(type)
                && node.arg(1).type().equals(type)
                && node.arg(2).type().equals(type);
    }
}
