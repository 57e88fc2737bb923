package wavesmith.compiler.machine.select;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.machine.operands.BankedBuilder;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcodes;

/** Does any logic on three values in one instruction, on targets that take a truth table. */
final class TruthTables {
    private static final int MAX_DEPTH = 3;
    private static final int TOO_MANY = -1;
    /** The table of each source by itself. */
    private static final int[] COLUMNS = {0xf0, 0xcc, 0xaa};

    private final BankedBuilder builder;
    private final Selection rules;
    private final boolean isOffered;
    private final Node[] sources = new Node[COLUMNS.length];
    private int sourceCount;
    private int operations;

    TruthTables(BankedBuilder builder, Selection rules) {
        this.builder = builder;
        this.rules = rules;
        isOffered = builder.has(Opcodes.V_BITOP3_B32);
    }

    /** The instruction for a logical operation and others below it; null if it would stand for no more than one. */
    @Nullable
    Node select(Node root) {
        for (int depth = MAX_DEPTH; isOffered && depth > 0; depth--) {
            // Both arguments are taken in, or else one of them.
            for (int sides = 3; sides > 0; sides--) {
                sourceCount = 0;
                operations = 0;
                int table = combine(root, (sides & 1) * depth, (sides >> 1) * depth);
                if (table != TOO_MANY
                        && operations > 1
                        && sourceCount == 3
                        && rules.fit(sources[0], sources[1], sources[2])) {
                    Node node = builder.machine(Opcodes.V_BITOP3_B32, sources.clone());
                    node.setModifiers(Modifiers.of(Modifiers.TRUTH_TABLE, table));
                    return node;
                }
            }
        }
        return null;
    }

    private int combine(Node node, int leftDepth, int rightDepth) {
        int left = tableOf(node.arg(0), leftDepth);
        int right = left == TOO_MANY ? TOO_MANY : tableOf(node.arg(1), rightDepth);
        if (right == TOO_MANY) {
            return TOO_MANY;
        }
        operations++;
        return node.is(Op.AND32) ? left & right : node.is(Op.OR32) ? left | right : left ^ right;
    }

    private int tableOf(Node value, int depth) {
        if (value.isConstant(-1)) {
            return 0xff;
        }
        boolean isLogic = value.is(Op.AND32) || value.is(Op.OR32) || value.is(Op.XOR32);
        if (isLogic
                && depth > 0
                && value.uses() == 1
                && Selection.isVector(value)
                && value.block().loop() == builder.block().loop()) {
            return combine(value, depth - 1, depth - 1);
        }
        for (int i = 0; i < sourceCount; i++) {
            if (sources[i] == value) {
                return COLUMNS[i];
            }
        }
        if (sourceCount == sources.length) {
            return TOO_MANY;
        }
        sources[sourceCount] = value;
        return COLUMNS[sourceCount++];
    }
}
