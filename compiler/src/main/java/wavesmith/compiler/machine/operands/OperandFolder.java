package wavesmith.compiler.machine.operands;

import java.util.Arrays;
import wavesmith.compiler.analysis.DeadCode;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Encoding;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.MemoryShapes;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Target;

/** Looks through copies and tuples, and leaves each constant and scalar in its operand if it is legal there. */
public final class OperandFolder {
    private static final int FIRST_IMAGE_ADDRESS = 3;

    private final BankedBuilder builder;
    private final Moves moves;
    private final SourceLegality legality;

    private OperandFolder(Function function) {
        builder = new BankedBuilder(function);
        moves = new Moves(builder);
        legality = new SourceLegality(builder, moves);
    }

    public static void run(Function function) {
        ControlFlow.analyse(function);
        OperandFolder folder = new OperandFolder(function);
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                folder.visit(node);
            }
        }
        DeadCode.remove(function);
    }

    private void visit(Node node) {
        moves.serve(node);
        switch (node.op()) {
            case MACHINE -> instruction(node);
            case EXTRACT -> extract(node);
            case COPY -> copy(node);
            case TUPLE -> flatten(node);
            case CALL, RETURN, INLINE_ASM -> bound(node);
            case BRANCH -> node.setArg(0, node.arg(0).isConstant() ? moves.toScalar(node.arg(0)) : node.arg(0));
            default -> {}
        }
    }

    private void instruction(Node node) {
        if (node.isIndexedMove()) {
            indexedMove(node);
            return;
        }
        if (builder.target().omitsAny() || !builder.target().has(Feature.DPP)) {
            requireOffered(node);
        }
        if (ConditionCodes.fold(node) || OutputModifiers.fold(node, builder.rules())) {
            return;
        }
        if (node.opcode().format() == Format.MIMG) {
            groupImageAddresses(node);
        }
        legality.enforce(node);
    }

    private void indexedMove(Node move) {
        if (move.isMachine(Opcodes.V_MOVRELS_B32) && move.arg(0).is(Op.UNDEF)) {
            move.become(Op.COPY, builder.i32(0));
            return;
        }
        for (int i = 0; i < move.argCount(); i++) {
            Node value = move.arg(i);
            // An undefined element would have no register to be moved from.
            Node defined = value.is(Op.UNDEF) && value.type().dwords() == 1 ? builder.i32(0) : value;
            move.setArg(i, i != 1 ? moves.toVector(defined) : defined.isConstant() ? defined : moves.toScalar(defined));
        }
    }

    /** An instruction that was chosen without asking, since its processor has it, may have been turned off. */
    private void requireOffered(Node node) {
        Target target = builder.target();
        Opcode opcode = node.opcode();
        Encoding encoding = SubDwordSources.isDemanded(opcode, target) ? Encoding.SDWA : node.encoding();
        if (!target.has(opcode) || ((encoding.isDpp() || encoding == Encoding.SDWA) && !target.has(opcode, encoding))) {
            String form = encoding.isDpp() ? " with DPP" : encoding == Encoding.SDWA ? " with SDWA" : "";
            throw new Refusal(
                    node.location(), "this needs " + opcode.name() + form + ", which " + target + " does not have");
        }
    }

    /** Selection has turned many 64-bit values into tuples, whose halves are at hand. */
    private void extract(Node node) {
        Node tuple = node.arg(0);
        if (tuple.is(Op.TUPLE) || tuple.is(Op.EXTRACT) || tuple.isConstant() || tuple.is(Op.UNDEF)) {
            builder.before(node);
            Node part =
                    builder.extract(tuple, (int) node.immediate(), node.type().dwords());
            node.replaceWith(part);
        } else {
            node.setBank(tuple.bank());
        }
    }

    private void copy(Node node) {
        Node value = node.arg(0);
        if (node.bank() == Bank.SCALAR && value.bank() == Bank.VECTOR) {
            node.setArg(0, moves.toScalar(value));
        } else if (node.bank() == Bank.VECTOR && node.has(Flags.CONVERGENT) && isWhollyVector(value)) {
            node.replaceWith(value);
        }
    }

    /** Whether no later look through the value can come upon a scalar. */
    private static boolean isWhollyVector(Node value) {
        for (int i = 0; value.is(Op.TUPLE) && i < value.argCount(); i++) {
            if (value.arg(i).isPlaced() && !isWhollyVector(value.arg(i))) {
                return false;
            }
        }
        return value.bank() == Bank.VECTOR;
    }

    /** A scalar tuple inside a vector one would be put together twice. */
    private void flatten(Node tuple) {
        for (int i = 0; i < tuple.argCount(); i++) {
            if (tuple.bank() == Bank.VECTOR && tuple.arg(i).is(Op.TUPLE)) {
                tuple.setArg(i, moves.toVector(tuple.arg(i)));
            }
        }
    }

    private void bound(Node node) {
        Bindings bindings = node.detail(Bindings.class);
        for (int i = 0; i < node.argCount(); i++) {
            if (bindings.inputs().get(i).bank() == Bank.SCALAR && node.arg(i).bank() == Bank.VECTOR) {
                node.setArg(i, moves.toScalar(node.arg(i)));
            } else if (node.is(Op.INLINE_ASM)
                    && bindings.inputs().get(i).bank() == Bank.VECTOR
                    && node.arg(i).isConstant()) {
                node.setArg(i, moves.toVector(node.arg(i)));
            }
        }
    }

    /** The addresses that the encoding has no field for share one tuple. */
    private void groupImageAddresses(Node image) {
        int count = image.argCount() - FIRST_IMAGE_ADDRESS;
        int fields = MemoryShapes.maxAddresses(builder.target(), image.opcode());
        if (count > fields) {
            fields = builder.target().endsImageAddressesWithTuple() ? fields : 1;
            int last = FIRST_IMAGE_ADDRESS + fields - 1;
            builder.before(image);
            Node[] arguments = Arrays.copyOf(image.args(), last + 1);
            Node[] shared =
                    Arrays.copyOfRange(image.args(), last, last + MemoryShapes.addressTupleWidth(count - fields + 1));
            Arrays.fill(
                    shared,
                    count - fields + 1,
                    shared.length,
                    builder.function().undef(Type.I32));
            arguments[last] = builder.tuple(shared);
            image.setArgs(arguments);
        } else if (builder.target().has(Feature.ALIGNED_VGPRS)
                && image.arg(FIRST_IMAGE_ADDRESS).type().dwords() == 1) {
            // Even an address of one dword must start at an even register, as only tuples do.
            builder.before(image);
            image.setArg(
                    FIRST_IMAGE_ADDRESS,
                    builder.tuple(
                            image.arg(FIRST_IMAGE_ADDRESS), builder.function().undef(Type.I32)));
        }
    }
}
