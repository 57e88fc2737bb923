package wavesmith.compiler.read.bitcode;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.SourcePlace;
import wavesmith.compiler.read.build.AliasMetadata;
import wavesmith.compiler.read.build.Attachments;
import wavesmith.compiler.read.build.FunctionBody;
import wavesmith.compiler.read.build.FunctionSettings;
import wavesmith.compiler.read.build.Instructions;
import wavesmith.compiler.read.build.Keyword;
import wavesmith.compiler.read.build.Metadata;

/** Reads the block of one function: its constants, instructions, names and metadata. */
final class BitcodeBody {
    private static final int NAMES = 14;
    private static final int ATTACHMENTS = 16;
    private static final int VALUE_NAME = 1;

    // Records that are not instructions.
    private static final int DECLARE_BLOCKS = 1;
    private static final int SAME_DEBUG_LOCATION = 33;
    private static final int DEBUG_LOCATION = 35;
    private static final int OPERAND_BUNDLE = 55;
    private static final int FIRST_ANNOTATION = 60;
    private static final int LAST_ANNOTATION = 66;

    private final BitcodeReader module;
    private final BitStream stream;
    private final BitRecord record;
    private final Function function;
    private final Instructions builder;
    private final FunctionBody body;
    private final BitcodeOperands operands;
    private final BitcodeInstructions instructions;
    private final int firstValue;
    /** The node that each instruction made, if any. */
    private final List<@Nullable Node> made = new ArrayList<>();

    private final Map<String, Metadata> attached = new LinkedHashMap<>();
    private int finishedBlocks;

    BitcodeBody(BitcodeReader module, BitStream stream, Function function) {
        this.module = module;
        this.stream = stream;
        this.record = stream.record();
        this.function = function;
        this.builder = new Instructions(function);
        this.body = new FunctionBody(builder);
        this.operands = new BitcodeOperands(module, record, function, body);
        this.instructions = new BitcodeInstructions(module, record, builder, body, operands);
        this.firstValue = module.values().count();
    }

    void read(Map<String, String> attributes) {
        int firstMetadata = module.metadata().count();
        body.begin(operands.block(0));
        for (int i = 0; i < function.parameters().size(); i++) {
            operands.define(body.parameter(i));
        }
        stream.enterBlock();
        for (BitStream.Entry entry = stream.advance(); entry != BitStream.Entry.END; entry = stream.advance()) {
            if (entry == BitStream.Entry.BLOCK) {
                readBlock();
            } else {
                readRecord();
            }
        }
        if (finishedBlocks != operands.blockCount()) {
            throw record.malformed("a block of " + function + " has no terminator");
        }
        operands.checkAllDefined();
        FunctionSettings.apply(function, attributes, attached);
        body.finish();
        module.values().truncate(firstValue);
        module.metadata().truncate(firstMetadata);
    }

    private void readBlock() {
        switch (stream.blockId()) {
            case BitcodeReader.CONSTANTS -> module.values().readConstants(stream);
            case BitcodeReader.METADATA -> module.metadata().read(stream);
            case NAMES -> readNames();
            case ATTACHMENTS -> readAttachments();
            default -> stream.skipBlock();
        }
    }

    private void readRecord() {
        int code = record.code();
        if (code == DECLARE_BLOCKS) {
            operands.declareBlocks();
        } else if (code == DEBUG_LOCATION || code == SAME_DEBUG_LOCATION) {
            SourcePlace place = module.metadata().places().noteInstruction(function, builder.location(), record);
            module.search().notePlace(builder.location(), place);
        } else if (code == OPERAND_BUNDLE) {
            instructions.noteBundle(record.nextOf(module.bundleTags(), "operand bundle"));
        } else if (code < FIRST_ANNOTATION || code > LAST_ANNOTATION) {
            builder.atEnd(operands.block(finishedBlocks));
            builder.setLocation(record.location());
            module.search().note(record.location(), function);
            int older = function.nodeCount();
            Node node = instructions.read();
            builder.setPromises(0);
            // An instruction that changes nothing gives an older node, to which its metadata does not apply.
            made.add(node != null && node.id() >= older ? node : null);
            if (node != null && !node.type().isVoid()) {
                operands.define(node);
            }
            finishedBlocks += body.isBlockClosed() ? 1 : 0;
        }
    }

    /** The names of a kernel's parameters reach its metadata. */
    private void readNames() {
        List<Parameter> parameters = new ArrayList<>(function.parameters());
        stream.enterBlock();
        while (stream.nextRecord()) {
            long index = record.next() - firstValue;
            if (record.code() == VALUE_NAME && index >= 0 && index < parameters.size()) {
                parameters.set((int) index, parameters.get((int) index).named(record.remainingText()));
            }
        }
        function.declare(function.isKernel(), parameters, function.result(), function.isVariadic());
    }

    /** A record holds pairs of a kind and a node; before them stands an instruction, unless they are the function's. */
    private void readAttachments() {
        BitcodeMetadata metadata = module.metadata();
        stream.enterBlock();
        while (stream.nextRecord()) {
            boolean isFunction = record.remaining() % 2 == 0;
            Node node = isFunction ? null : made.get(record.nextBelow(made.size(), "instruction"));
            while (record.hasMore()) {
                long kind = record.next();
                long id = record.next();
                if (isFunction && metadata.kind(kind) == Keyword.DBG) {
                    metadata.places().noteFunction(function, id + 1);
                } else if (isFunction && FunctionSettings.keeps(metadata.kindName(kind))) {
                    attached.put(metadata.kindName(kind), metadata.get(id, record));
                } else if (node != null && AliasMetadata.isKind(metadata.kind(kind))) {
                    metadata.aliases().apply(node, metadata.kind(kind), metadata.get(id, record));
                } else if (node != null && Attachments.matters(metadata.kind(kind))) {
                    Attachments.apply(node, metadata.kind(kind), metadata.get(id, record));
                }
            }
        }
    }
}
