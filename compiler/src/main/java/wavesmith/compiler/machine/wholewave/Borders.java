package wavesmith.compiler.machine.wholewave;

import static wavesmith.isa.Opcodes.V_CNDMASK_B32;
import static wavesmith.isa.Opcodes.V_MOV_B32;
import static wavesmith.isa.Opcodes.V_READFIRSTLANE_B32;

import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.machine.select.MaskOpcodes;
import wavesmith.isa.InlineConstants;
import wavesmith.isa.Operand;
import wavesmith.isa.SlotType;

/** Builds the instructions that carry values between ordinary code and whole-wave code. */
final class Borders extends Builder {
    private final MaskOpcodes masks;

    /** By block id: EXEC as the block's ordinary code sees it. */
    private final @Nullable Node[] activeLanes;

    Borders(Function function) {
        super(function);
        masks = MaskOpcodes.of(function.target());
        activeLanes = new Node[function.blockCount()];
    }

    /** Makes a node one of whole-wave code, which it would be in this bank in ordinary code. */
    static Node whole(Bank bank, Node node) {
        node.setBank(bank == Bank.VECTOR ? Bank.WHOLE_WAVE : bank);
        node.addFlags(Flags.WHOLE_WAVE);
        return node;
    }

    private static Node ordinary(Bank bank, Node node) {
        node.setBank(bank);
        return node;
    }

    /** What the active lanes have of a whole-wave value, for ordinary code. */
    Node leave(Node value) {
        if (value.type().isBool() && value.isPlaced()) {
            return ordinary(Bank.SCALAR, machine(masks.and(), Type.I1, value, activeLanes()));
        }
        if (value.bank() != Bank.WHOLE_WAVE) {
            return value;
        }
        // A mere copy could be made again later, from a register that has changed by then.
        return byDwords(value, false, i -> ordinary(Bank.VECTOR, machine(V_MOV_B32, dword(value, i))));
    }

    /** A whole-wave value that is an ordinary one in the active lanes, and another in the rest. */
    Node merge(Node active, Node inactive) {
        if (active.type().isBool()) {
            Node own = machine(masks.and(), Type.I1, active, activeLanes());
            Node others = machine(masks.andNot(), Type.I1, inactive, activeLanes());
            return whole(
                    Bank.SCALAR, machine(masks.or(), Type.I1, whole(Bank.SCALAR, own), whole(Bank.SCALAR, others)));
        }
        return byDwords(active, true, i -> {
            Node own = inVgpr(dword(active, i), Bank.VECTOR);
            Node others = inVgpr(dword(inactive, i), Bank.WHOLE_WAVE);
            return whole(Bank.VECTOR, machine(V_CNDMASK_B32, others, own, activeLanes()));
        });
    }

    /** Gives the inactive lanes the first active lane's value, with which they can do whatever that lane can. */
    Node spread(Node value) {
        if (value.bank() == Bank.SCALAR) {
            return value;
        }
        return byDwords(value, true, i -> {
            Node own = inVgpr(dword(value, i), Bank.VECTOR);
            return merge(own, ordinary(Bank.SCALAR, machine(V_READFIRSTLANE_B32, own)));
        });
    }

    /** The mask of the active lanes is all that fits on the narrowest constant bus. */
    private Node inVgpr(Node dword, Bank bank) {
        boolean isInline =
                dword.isConstant() && InlineConstants.find(target(), SlotType.B32, dword.immediate()) != Operand.NONE;
        return isInline || dword.is(Op.UNDEF) || dword.bank() == bank
                ? dword
                : ordinary(bank, add(Op.COPY, Type.I32, 0, dword));
    }

    private Node dword(Node value, int index) {
        Node part = extract(value, index, 1);
        if (part.isPlaced() && part.bank() == Bank.NONE) {
            part.setBank(part.arg(0).bank());
        }
        return part;
    }

    private Node byDwords(Node like, boolean isWhole, IntFunction<Node> make) {
        Node[] dwords = new Node[like.type().dwords()];
        Arrays.setAll(dwords, make);
        return ordinary(isWhole ? Bank.WHOLE_WAVE : Bank.VECTOR, tuple(dwords));
    }

    private Node activeLanes() {
        Node lanes = activeLanes[block().id()];
        if (lanes == null) {
            lanes = ordinary(
                    Bank.SCALAR, machine(masks.move(), Type.I1, function().register(target().exec(), Type.I1)));
            Node start = block().afterPhis();
            if (start != lanes) {
                block().insertBefore(start, lanes);
            }
            activeLanes[block().id()] = lanes;
        }
        return lanes;
    }
}
