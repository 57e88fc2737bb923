package wavesmith.compiler.read.bitcode;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.read.build.CallBuilder;
import wavesmith.compiler.read.build.Constant;
import wavesmith.compiler.read.build.ConstantNodes;
import wavesmith.compiler.read.build.FunctionBody;
import wavesmith.compiler.read.build.TypeRules;

/**
 * Turns the operands of one function's instruction records into nodes and blocks. Taking a reference makes nothing, so
 * that nodes can be made in the order of the text even where a record has another.
 */
final class BitcodeOperands {
    private static final int MAX_COUNT = 1 << 24;

    /** A value's number; the type is known if the value is defined later. */
    record Reference(int id, @Nullable Type type) {}

    private final BitRecord record;
    private final BitcodeTypes types;
    private final BitcodeValues values;
    private final Function function;
    private final FunctionBody body;
    private final ConstantNodes constants;
    private @Nullable Block[] blocks = new Block[1];
    private int undefined;

    BitcodeOperands(BitcodeReader module, BitRecord record, Function function, FunctionBody body) {
        this.record = record;
        this.types = module.types();
        this.values = module.values();
        this.function = function;
        this.body = body;
        this.constants = new ConstantNodes(function);
    }

    /** Numbers count back from the next value's, modulo 2^32. */
    int absolute(long relative) {
        return values.count() - (int) relative;
    }

    /** Takes a value, and the type that follows one which is defined later. */
    Reference reference() {
        int id = absolute(record.next());
        return new Reference(id, id >= values.count() ? types.sized(record) : null);
    }

    Node typed() {
        return node(reference());
    }

    /** Takes a value whose type is known from elsewhere. */
    Node value(Type type) {
        return node(absolute(record.next()), type);
    }

    Node node(Reference reference) {
        return node(reference.id(), reference.type());
    }

    Node node(int id, @Nullable Type type) {
        Object entry = values.get(id);
        Node node;
        if (entry instanceof Node known) {
            node = known;
        } else if (id < values.count() || type == null) {
            Constant constant = values.constant(id, record);
            if (constant instanceof Constant.Address address && address.symbol() instanceof Function callee) {
                CallBuilder.checkHasAddress(callee, record.location());
            }
            node = constants.of(constant, record.location());
        } else {
            node = body.placeholder(type, record.location());
            values.set(record.checked(id, MAX_COUNT, "value"), node);
            undefined++;
        }
        if (type != null) {
            TypeRules.checkSame(type, node.type(), "an operand", record.location());
        }
        return node;
    }

    void define(Node value) {
        if (values.get(values.count()) instanceof Node placeholder) {
            body.resolve(placeholder, value);
            undefined--;
        }
        values.add(value);
    }

    void declareBlocks() {
        blocks = Arrays.copyOf(blocks, Math.max(1, record.nextBelow(MAX_COUNT, "block")));
    }

    int blockCount() {
        return blocks.length;
    }

    Block block(long number) {
        Block block = blocks[record.checked(number, blocks.length, "block")];
        if (block == null) {
            block = function.newBlock();
            blocks[(int) number] = block;
        }
        return block;
    }

    void checkAllDefined() {
        if (undefined > 0) {
            throw record.malformed(function + " uses a value that it does not define");
        }
    }
}
