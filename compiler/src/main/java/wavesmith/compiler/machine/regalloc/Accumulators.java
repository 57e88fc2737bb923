package wavesmith.compiler.machine.regalloc;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Users;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;

/**
 * Moves the sums that matrix instructions carry round a loop into AGPRs. Those cost a move only where they start and
 * where they are finally used, which makes them the best values to take out of a full VGPR file. Where the
 * AGPRs are a file of their own, all sums must be there.
 */
public final class Accumulators {
    private final Function function;
    private final List<Node> moved = new ArrayList<>();

    private Accumulators(Function function) {
        this.function = function;
    }

    /** Moves the sums that are carried round loops, or with {@code all} every one. Tells whether there were any. */
    static boolean moveToAgprs(Function function, boolean all) {
        Accumulators accumulators = new Accumulators(function);
        accumulators.findSums(all);
        if (accumulators.moved.isEmpty()) {
            return false;
        }
        accumulators.spread(new Users(function));
        return true;
    }

    /** How many AGPRs the sums of one loop would take at most, were they moved for want of VGPRs. */
    public static int movableRegisters(Function function) {
        if (!haveRoom(function)) {
            return 0;
        }
        int[] taken = new int[function.blocks().size()];
        int most = 0;
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null && block.loop() != null; node = node.next()) {
                Block header = sumArgument(node) < 0 ? null : carryingHeader(node);
                if (header != null) {
                    taken[header.index()] += function.width(node);
                    most = Math.max(most, taken[header.index()]);
                }
            }
        }
        return Math.min(most, function.target().addressableAgprs());
    }

    /** Whether a function may have a full set of AGPRs beside a full set of VGPRs. */
    static boolean haveRoom(Function function) {
        Target target = function.target();
        return target.has(Feature.UNIFIED_REGISTER_FILE)
                && Budget.vectorRegisters(function) >= 2 * target.addressableVgprs();
    }

    /** The header of the loop from whose last trip a product takes its sum, if any. */
    private static @Nullable Block carryingHeader(Node product) {
        Node sum = product.arg(sumArgument(product));
        while (isName(sum)) {
            sum = sum.arg(0);
        }
        return sum.is(Op.PHI) && sum.block().isLoopHeader() ? sum.block() : null;
    }

    /** The argument that a matrix instruction adds to, which must be in the bank of its result; else -1. */
    private static int sumArgument(Node node) {
        return node.is(Op.MACHINE) && node.opcode().isMfma() ? node.opcode().accumulatorSource() : -1;
    }

    private static boolean isName(Node node) {
        return node.is(Op.TUPLE) || node.is(Op.EXTRACT) || node.is(Op.COPY);
    }

    private void findSums(boolean all) {
        // By loop header: the AGPRs that its sums take. Those that would not fit stay in VGPRs.
        int[] taken = new int[function.blocks().size()];
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (sumArgument(node) < 0) {
                    continue;
                }
                Block header = carryingHeader(node);
                if (header != null) {
                    taken[header.index()] += function.width(node);
                }
                if (all
                        || (header != null
                                && taken[header.index()] <= function.target().addressableAgprs())) {
                    move(node);
                }
            }
        }
    }

    private void move(Node node) {
        if (node.bank() == Bank.VECTOR && node.isPlaced()) {
            node.setBank(Bank.ACCUMULATOR);
            moved.add(node);
        }
    }

    /** Takes in the phis, tuples and matrix instructions through which the sums flow. */
    private void spread(Users users) {
        for (int next = 0; next < moved.size(); next++) {
            Node node = moved.get(next);
            for (int i = 0; i < users.count(node); i++) {
                Node user = users.get(node, i);
                int sum = sumArgument(user);
                if (user.is(Op.PHI) || user.is(Op.EXTRACT) || (sum >= 0 && user.arg(sum) == node)) {
                    move(user);
                } else if (user.is(Op.TUPLE) && feedsSum(user, users)) {
                    move(user);
                }
            }
            if (sumArgument(node) >= 0
                    && isName(node.arg(sumArgument(node)))
                    && !node.arg(sumArgument(node)).is(Op.EXTRACT)) {
                move(node.arg(sumArgument(node)));
            }
        }
    }

    private static boolean feedsSum(Node tuple, Users users) {
        Node user = users.get(tuple, 0);
        return user.is(Op.PHI) || (sumArgument(user) >= 0 && user.arg(sumArgument(user)) == tuple);
    }

    /** Gives instructions their arguments in VGPRs, except for the sums that are in AGPRs. */
    static void copyAtBorders(Function function) {
        Builder builder = new Builder(function);
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                for (int i = 0; node.is(Op.MACHINE) && i < node.argCount(); i++) {
                    Node argument = node.arg(i);
                    Bank wanted = i == sumArgument(node) ? node.bank() : Bank.VECTOR;
                    boolean isVector = argument.bank() == Bank.VECTOR || argument.bank() == Bank.ACCUMULATOR;
                    if (isVector && argument.isPlaced() && argument.bank() != wanted) {
                        builder.before(node);
                        Node copy = builder.add(Op.COPY, argument.type(), 0, argument);
                        copy.setBank(wanted);
                        node.setArg(i, copy);
                    }
                }
            }
        }
    }
}
