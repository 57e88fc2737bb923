package wavesmith.compiler.opt.address;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/**
 * A source address such as {@code p[i + j]}, which can be had in two steps: to {@code p[i]}, and from there by {@code j}. Where
 * {@code j} is a constant, the accesses of an unrolled loop then share all but their last step, and each later pass has two nodes to
 * look at for one of them in place of five.
 *
 * @param step the index, or its product with a constant
 * @param index the sum, or its extension
 */
public record IndexedAddress(Node address, Node step, Node index, Node sum) {
    /** Null unless the step of a {@link Op#PTRADD} has this form, and distributes over the sum. */
    public static @Nullable IndexedAddress of(Node address) {
        Node step = address.arg(1);
        boolean isScaled = (step.is(Op.SHL) || step.is(Op.MUL)) && step.arg(1).isConstant();
        Node index = isScaled ? step.arg(0) : step;
        Node sum = index.is(Op.SEXT) || index.is(Op.ZEXT) ? index.arg(0) : index;
        return isSum(sum, index.op()) && wrapsAlike(step.type(), address.type())
                ? new IndexedAddress(address, step, index, sum)
                : null;
    }

    /** Whether a value is the sum of its arguments, also once they are extended by the operation that uses it. */
    private static boolean isSum(Node value, Op user) {
        return switch (value.op()) {
            case OR -> value.has(Flags.DISJOINT);
            case ADD ->
                user == Op.SEXT
                        ? value.has(Flags.NO_SIGNED_WRAP)
                        : user != Op.ZEXT || value.has(Flags.NO_UNSIGNED_WRAP);
            default -> false;
        };
    }

    private static boolean wrapsAlike(Type step, Type pointer) {
        return pointer.isPointer() && pointer.addressSpace() <= AddressSpace.PRIVATE && step.bits() == pointer.bits();
    }

    /** The address, with one argument of the sum as its last step. The first may leave the object, so neither promises anything. */
    public Node separate(int last, Builder builder) {
        Node base = stepBy(address.arg(0), sum.arg(1 - last), builder);
        return stepBy(base, sum.arg(last), builder);
    }

    private Node stepBy(Node pointer, Node term, Builder builder) {
        Node bytes = index == sum ? term : builder.add(index.op(), index.type(), 0, term);
        bytes = step == index ? bytes : builder.add(step.op(), step.type(), 0, bytes, step.arg(1));
        return builder.add(Op.PTRADD, address.type(), 0, pointer, bytes);
    }
}
