package wavesmith.compiler.read.build;

import java.util.HashMap;
import java.util.Map;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;

/**
 * Stands a small number in for the address of each block of a module. The lanes of a wave may go different ways, so an
 * indirect branch must become a switch anyway, and then differences between labels are plain numbers too.
 */
public final class BlockAddresses {
    /** Null is 0, and LLVM leaves 1 for a block that it has deleted. */
    private static final int FIRST = 2;

    private record Label(Function function, String name) {}

    private final Map<Label, Integer> addresses = new HashMap<>();

    public int of(Function function, String block) {
        return addresses.computeIfAbsent(new Label(function, block), _ -> FIRST + addresses.size());
    }

    /** The function that a blockaddress of this type names. */
    public static Function owner(Constant operand, Type type, int location) {
        TypeRules.checkSame(type, operand.type(), "this constant", location);
        if (operand instanceof Constant.Address address && address.symbol() instanceof Function function) {
            return function;
        }
        throw new Refusal(location, "blockaddress needs a function");
    }
}
