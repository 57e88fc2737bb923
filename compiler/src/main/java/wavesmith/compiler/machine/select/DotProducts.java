package wavesmith.compiler.machine.select;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.machine.operands.BankedBuilder;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcodes;

/** Finds, in a sum, the four products of the corresponding bytes of two dwords, and makes one instruction of them. */
final class DotProducts {
    private static final int MAX_TERMS = 9;
    private static final int BYTES = 4;

    private final BankedBuilder builder;
    private final List<Node> terms = new ArrayList<>();

    DotProducts(BankedBuilder builder) {
        this.builder = builder;
    }

    /** Which byte of its first argument a node extends to a dword; -1 if it does something else. */
    static int byteIndex(Node field) {
        return switch (field.op()) {
            case AND32 -> field.arg(1).isConstant(0xff) ? 0 : -1;
            case LSHR32, ASHR32 -> field.arg(1).isConstant(24) ? 3 : -1;
            case UBFE32, SBFE32 ->
                field.arg(2).isConstant(8)
                                && field.arg(1).isConstant()
                                && (field.arg(1).immediate() & ~24) == 0
                        ? (int) field.arg(1).immediate() / 8
                        : -1;
            default -> -1;
        };
    }

    static boolean isSigned(Node field) {
        return field.is(Op.SBFE32) || field.is(Op.ASHR32);
    }

    /** What stands for a sum that has a product of bytes as an argument; null if it holds no dot product. */
    @Nullable
    Node select(Node sum) {
        Node product = isByteProduct(sum.arg(0)) ? sum.arg(0) : sum.arg(1);
        if (!isByteProduct(product) || !isOffered(isSigned(product.arg(0)))) {
            return null;
        }
        terms.clear();
        terms.add(sum);
        for (int i = 0; i < terms.size(); i++) {
            while (isPartialSum(terms.get(i), sum) && terms.size() < MAX_TERMS) {
                terms.add(terms.get(i).arg(1));
                terms.set(i, terms.get(i).arg(0));
            }
        }
        for (int index = 0; index < BYTES; index++) {
            if (!takeTerm(product, index)) {
                return null;
            }
        }
        Node rest = terms.isEmpty() ? builder.i32(0) : terms.getFirst();
        for (int i = 1; i < terms.size(); i++) {
            rest = builder.op(Op.ADD32, rest, terms.get(i));
        }
        return instruction(product.arg(0), product.arg(1), rest);
    }

    private boolean isOffered(boolean isSigned) {
        return isSigned
                ? builder.has(Opcodes.V_DOT4_I32_I8) || builder.has(Opcodes.V_DOT4_I32_IU8)
                : builder.has(Opcodes.V_DOT4_U32_U8);
    }

    private static boolean isPartialSum(Node term, Node sum) {
        return term == sum || (term.is(Op.ADD32) && term.uses() == 1 && term.block() == sum.block());
    }

    private static boolean isByteProduct(Node term) {
        return term.is(Op.MUL32)
                && byteIndex(term.arg(0)) >= 0
                && byteIndex(term.arg(0)) == byteIndex(term.arg(1))
                && isSigned(term.arg(0)) == isSigned(term.arg(1));
    }

    /** Removes the term that is like the model but for another byte. */
    private boolean takeTerm(Node model, int index) {
        Node a = model.arg(0).arg(0);
        Node b = model.arg(1).arg(0);
        for (int i = 0; i < terms.size(); i++) {
            Node term = terms.get(i);
            if (isByteProduct(term)
                    && byteIndex(term.arg(0)) == index
                    && isSigned(term.arg(0)) == isSigned(model.arg(0))) {
                Node x = term.arg(0).arg(0);
                Node y = term.arg(1).arg(0);
                if ((x == a && y == b) || (x == b && y == a)) {
                    terms.remove(i);
                    return true;
                }
            }
        }
        return false;
    }

    private Node instruction(Node a, Node b, Node addend) {
        if (!isSigned(a) || builder.has(Opcodes.V_DOT4_I32_I8)) {
            return builder.machine(
                    isSigned(a) ? Opcodes.V_DOT4_I32_I8 : Opcodes.V_DOT4_U32_U8, a.arg(0), b.arg(0), addend);
        }
        // Here the negation bits say which sources are signed.
        Node dot = builder.machine(Opcodes.V_DOT4_I32_IU8, a.arg(0), b.arg(0), addend);
        dot.setModifiers(dot.modifiers() | Modifiers.neg(0) | Modifiers.neg(1));
        return dot;
    }
}
