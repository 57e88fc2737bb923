package wavesmith.compiler.layout;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variable;

/**
 * Numbers the variables that stand for named barriers. They lie in the address space of LDS but take none of it: as in LLVM,
 * an address holds the barrier's number. Those of callable functions come first, and are the same for all kernels.
 */
public final class NamedBarriers {
    public static final int NUMBER_SHIFT = 4;
    private static final int BASE = 0x802000;
    private static final int MOST = 16;

    private NamedBarriers() {}

    public static void run(Program program) {
        if (program.variables().stream().noneMatch(NamedBarriers::isBarrier)) {
            return;
        }
        Map<Variable, Long> shared = new HashMap<>();
        long sharedCount = 0;
        for (Function function : program.definitions()) {
            sharedCount = function.isKernel() ? sharedCount : number(function, shared, sharedCount);
        }
        for (Function function : program.definitions()) {
            if (function.isKernel()) {
                function.resources().setNamedBarriers((int) number(function, new HashMap<>(shared), sharedCount));
            }
        }
    }

    /** Numbers a function's barriers after those that are taken, and returns the new count. */
    private static long number(Function function, Map<Variable, Long> addresses, long taken) {
        long count = taken;
        for (Node global : function.globals()) {
            if (global.detail() instanceof Variable variable && isBarrier(variable)) {
                addresses.putIfAbsent(
                        variable,
                        variable.hasAbsoluteAddress()
                                ? variable.absoluteAddress()
                                : BASE + ((count + 1) << NUMBER_SHIFT));
                long address = Objects.requireNonNull(addresses.get(variable));
                count = Math.max(count, ((address - BASE + variable.type().size()) >> NUMBER_SHIFT) - 1);
                if (count > MOST) {
                    throw new Refusal(
                            variable.location(),
                            "with " + variable + ", " + function + " needs more than " + MOST + " named barriers");
                }
                global.replaceWith(function.constant(global.type(), address + global.immediate()));
            }
        }
        return count;
    }

    static boolean isBarrier(Variable variable) {
        Type type = variable.type();
        while (!type.isNamedBarrier() && type.isAggregate() && type.count() > 0) {
            type = type.member(0);
        }
        return type.isNamedBarrier() && variable.addressSpace() == AddressSpace.LDS;
    }
}
