package wavesmith.compiler.read.bitcode;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.ModuleAssembly;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variable;
import wavesmith.compiler.read.build.CallingConventions;
import wavesmith.compiler.read.build.Constant;
import wavesmith.compiler.read.build.DataLayout;
import wavesmith.compiler.read.build.FunctionSettings;
import wavesmith.compiler.read.build.LlvmVersions;
import wavesmith.compiler.read.build.ModuleBuilder;
import wavesmith.compiler.read.build.TypeRules;
import wavesmith.compiler.read.build.Types;
import wavesmith.compiler.read.build.Vocabulary;
import wavesmith.isa.Target;

/** Reads a module of LLVM IR in bitcode. It makes the same nodes in the same order as its text would. */
public final class BitcodeReader {
    // Blocks.
    static final int CONSTANTS = 11;
    static final int METADATA = 15;
    private static final int MODULE = 8;
    private static final int ATTRIBUTE_LISTS = 9;
    private static final int ATTRIBUTE_GROUPS = 10;
    static final int FUNCTION_BODY = 12;
    private static final int IDENTIFICATION = 13;
    private static final int TYPES = 17;
    private static final int BUNDLE_TAGS = 21;
    private static final int METADATA_KINDS = 22;
    private static final int STRING_TABLE = 23;
    private static final int SCOPE_NAMES = 26;

    // Records of the identification.
    private static final int PRODUCER = 1;
    private static final int EPOCH = 2;

    // Records of the module.
    private static final int VERSION = 1;
    private static final int TRIPLE = 2;
    private static final int DATA_LAYOUT = 3;
    private static final int ASSEMBLY = 4;
    private static final int SECTION = 5;
    private static final int VARIABLE = 7;
    private static final int FUNCTION = 8;
    private static final int ALIAS = 14;
    private static final int INDIRECT_FUNCTION = 18;
    private static final int LAST_KNOWN_RECORD = 20;

    private static final int AVAILABLE_EXTERNALLY = 12;
    private static final int WRAPPER_BYTES = 20;

    record Definition(Function function, Map<String, String> attributes) {}

    private final BitStream stream;
    private final ModuleBuilder module;
    private final BitcodeTypes types = new BitcodeTypes();
    private final BitcodeAttributes attributes = new BitcodeAttributes(types);
    private final BitcodeValues values = new BitcodeValues(types);
    private final BitcodeMetadata metadata = new BitcodeMetadata(values);
    private final List<String> scopeNames = new ArrayList<>();
    private final List<String> sections = new ArrayList<>(List.of(""));
    private final List<String> bundleTags = new ArrayList<>();
    private final Deque<Definition> definitions = new ArrayDeque<>();
    /** What has to wait for the module's constants. */
    private final List<Runnable> deferred = new ArrayList<>();

    private final InstructionSearch search;
    private @Nullable PostponedFunctions postponed;
    private byte[] strings = {};
    private String producer = "";
    private int unnamedSymbols;
    private int allocaSpace;

    public BitcodeReader(byte[] input, Target target) {
        this(input, target, new InstructionSearch(-1));
    }

    BitcodeReader(byte[] input, Target target, InstructionSearch search) {
        this.stream = open(input);
        this.module = new ModuleBuilder(target);
        this.search = search;
    }

    /** Some platforms wrap the bitcode in a header that says where it is. */
    private static BitStream open(byte[] input) {
        if (input[0] == 'B') {
            return new BitStream(input, 4, input.length);
        }
        ByteBuffer header = ByteBuffer.wrap(input).order(ByteOrder.LITTLE_ENDIAN);
        int start = input.length < WRAPPER_BYTES ? -1 : header.getInt(8);
        int size = start < 0 ? -1 : header.getInt(12);
        if (start < 0 || start % 4 != 0 || size < 4 || size > input.length - start) {
            throw BitStream.malformed(0, "its wrapper points outside the file");
        }
        return new BitStream(input, start + 4, start + size);
    }

    /** Makes {@link #read} leave the functions to the object that this gives. */
    public PostponedFunctions postponeFunctions() {
        postponed = new PostponedFunctions(this, stream);
        return postponed;
    }

    public Program read() {
        try {
            return readFile();
        } catch (Refusal refusal) {
            throw LlvmVersions.explainBitcode(producer, refusal);
        }
    }

    private Program readFile() {
        int moduleStart = -1;
        while (stream.hasMore()) {
            int start = stream.location();
            if (stream.advance() != BitStream.Entry.BLOCK) {
                throw BitStream.malformed(start, "there is something other than a block at the top level");
            }
            if (stream.blockId() == MODULE && moduleStart >= 0) {
                throw new Refusal(start, "this file holds several modules", "join them with llvm-link");
            }
            moduleStart = stream.blockId() == MODULE ? start : moduleStart;
            if (stream.blockId() == STRING_TABLE) {
                readStrings();
            } else if (stream.blockId() == IDENTIFICATION) {
                readIdentification();
            } else {
                stream.skipBlock();
            }
        }
        if (moduleStart < 0) {
            throw BitStream.malformed(0, "it holds no module");
        }
        stream.seek(moduleStart);
        stream.advance();
        readModule();
        return module.finish();
    }

    BitcodeTypes types() {
        return types;
    }

    BitcodeAttributes attributes() {
        return attributes;
    }

    BitcodeValues values() {
        return values;
    }

    BitcodeMetadata metadata() {
        return metadata;
    }

    /** The address space of an alloca that names none. */
    int allocaSpace() {
        return allocaSpace;
    }

    ModuleAssembly assembly() {
        return module.assembly();
    }

    List<String> bundleTags() {
        return bundleTags;
    }

    List<String> scopeNames() {
        return scopeNames;
    }

    InstructionSearch search() {
        return search;
    }

    /** The epoch changes only with a format that older readers must not try. */
    private void readIdentification() {
        stream.enterBlock();
        while (stream.nextRecord()) {
            BitRecord record = stream.record();
            if (record.code() == PRODUCER) {
                producer = record.remainingText();
            } else if (record.code() == EPOCH && record.at(0) != 0) {
                throw Vocabulary.unknown("epoch " + record.at(0) + " of bitcode", record.location());
            }
        }
    }

    private void readStrings() {
        stream.enterBlock();
        while (stream.nextRecord()) {
            strings = stream.blob();
        }
    }

    private void readModule() {
        stream.enterBlock();
        for (BitStream.Entry entry = stream.advance(); entry != BitStream.Entry.END; entry = stream.advance()) {
            if (entry == BitStream.Entry.BLOCK) {
                readBlock();
            } else {
                readRecord(stream.record());
            }
        }
        if (!definitions.isEmpty()) {
            throw BitStream.malformed(stream.location(), definitions.getFirst().function() + " has no body");
        }
        for (BitcodeMetadata.Named named : metadata.named()) {
            module.addNamedMetadata(named.name(), named.node(), named.location());
        }
        for (BitRecord record : metadata.globalAttachments()) {
            attach(record.next(), record);
        }
        deferred.forEach(Runnable::run);
    }

    private void attach(long symbol, BitRecord record) {
        while (record.hasMore()) {
            String kind = metadata.kindName(record.next());
            long node = record.next();
            if (kind.equals(ModuleBuilder.ABSOLUTE_SYMBOL)
                    && values.constant(symbol, record) instanceof Constant.Address address
                    && address.symbol() instanceof Variable variable) {
                ModuleBuilder.placeAbsolutely(variable, metadata.get(node, record));
            }
        }
    }

    private void readBlock() {
        switch (stream.blockId()) {
            case TYPES -> types.read(stream);
            case ATTRIBUTE_GROUPS -> attributes.readGroups(stream);
            case ATTRIBUTE_LISTS -> attributes.readLists(stream);
            case CONSTANTS -> values.readConstants(stream);
            case METADATA, METADATA_KINDS -> metadata.read(stream);
            case BUNDLE_TAGS -> readNames(bundleTags);
            case SCOPE_NAMES -> readNames(scopeNames);
            case FUNCTION_BODY -> readBody();
            default -> stream.skipBlock();
        }
    }

    private void readNames(List<String> names) {
        stream.enterBlock();
        while (stream.nextRecord()) {
            names.add(stream.record().remainingText());
        }
    }

    private void readBody() {
        if (postponed == null || !postponed.skipBody()) {
            Definition definition = definitions.poll();
            if (definition == null) {
                throw BitStream.malformed(stream.location(), "a body belongs to no function");
            }
            new BitcodeBody(this, stream, definition.function()).read(definition.attributes());
        }
    }

    private void readRecord(BitRecord record) {
        switch (record.code()) {
            case VERSION -> {
                if (record.next() != 2) {
                    throw new Refusal(
                            record.location(),
                            "this version of bitcode is not supported",
                            "turn it into text with llvm-dis");
                }
            }
            case TRIPLE -> module.setTriple(record.remainingText(), record.location());
            case DATA_LAYOUT -> allocaSpace = DataLayout.check(record.remainingText(), record.location());
            case ASSEMBLY -> module.assembly().add(record.remainingText(), record.location());
            case SECTION -> sections.add(record.remainingText());
            case VARIABLE -> variable(record.copy());
            case FUNCTION -> function(record);
            case ALIAS -> alias(record.copy());
            case INDIRECT_FUNCTION -> throw ModuleBuilder.unsupported("an ifunc", record.location());
            default -> {
                if (record.code() > LAST_KNOWN_RECORD) {
                    throw Vocabulary.unknown("the module's record number " + record.code(), record.location());
                }
            }
        }
    }

    private String name(BitRecord record) {
        int start = record.nextBelow(strings.length + 1, "string");
        int length = record.nextBelow(strings.length - start + 1, "length");
        return length == 0
                ? "__unnamed_" + unnamedSymbols++
                : new String(strings, start, length, StandardCharsets.UTF_8);
    }

    private static ModuleBuilder.Binding binding(long linkage, long visibility) {
        return new ModuleBuilder.Binding(
                switch ((int) linkage) {
                    case 9, 13, 14 -> Symbol.Linkage.PRIVATE;
                    case 3, AVAILABLE_EXTERNALLY -> Symbol.Linkage.INTERNAL;
                    case 11, 19 -> Symbol.Linkage.LINK_ONCE;
                    case 1, 4, 7, 8, 10, 16, 17, 18 -> Symbol.Linkage.WEAK;
                    default -> Symbol.Linkage.EXTERNAL;
                },
                switch ((int) visibility) {
                    case 1 -> Symbol.Visibility.HIDDEN;
                    case 2 -> Symbol.Visibility.PROTECTED;
                    default -> Symbol.Visibility.DEFAULT;
                });
    }

    private void variable(BitRecord record) {
        String name = name(record);
        Type type = types.any(record);
        long properties = record.next();
        long initializer = record.next() - 1;
        long linkage = record.next();
        int alignment = BitRecord.alignment(record.next());
        String section = record.nextOf(sections, "section");
        ModuleBuilder.Binding binding = binding(linkage, record.optional());
        if (record.optional() != 0) {
            throw ModuleBuilder.unsupported("a thread-local variable", record.location());
        }
        record.optional(); // Whether its address matters.
        boolean isConstant = record.optional() == 0 && (properties & 1) != 0;
        ModuleBuilder.checkCopy(linkage == AVAILABLE_EXTERNALLY, isConstant, record.location());
        Type pointer = BitcodeTypes.pointer(properties >>> 2, record);
        Variable variable = binding.applyTo(module.addVariable(name, record.location(), type, pointer.addressSpace()));
        ModuleBuilder.setSection(variable, section, record.location());
        variable.setAlignment(alignment == 0 ? variable.alignment() : alignment);
        values.add(new Constant.Address(pointer, variable, 0));
        if (initializer >= 0) {
            deferred.add(() -> {
                Constant value = values.constant(initializer, record);
                TypeRules.checkSame(variable.type(), value.type(), "the initial value", record.location());
                module.defineVariable(variable, value, isConstant);
            });
        }
    }

    private void function(BitRecord record) {
        String name = name(record);
        if (postponed == null) {
            values.add(declare(name, record, definitions));
        } else {
            boolean isLocal = binding(record.at(5), 0).linkage().isLocal();
            values.add(postponed.add(name, record.copy(), record.at(4) == 0, isLocal));
        }
    }

    /** Takes the record of a function from after its name on. A function that has a body joins the queue. */
    Constant.Address declare(String name, BitRecord record, Deque<Definition> queue) {
        Types.Prototype prototype = types.prototype(record);
        boolean isKernel = CallingConventions.isKernel(record.next(), record.location());
        boolean isDefinition = record.next() == 0;
        long linkage = record.next();
        int list = attributes.list(record);
        List<Parameter> parameters = new ArrayList<>();
        for (Type type : prototype.parameters()) {
            parameters.add(attributes.parameter(list, parameters.size(), type, record));
        }
        Parameter result = attributes.parameter(list, -1, prototype.result(), record);
        Function function =
                module.addFunction(name, record.location(), isKernel, parameters, result, prototype.isVariadic());
        function.setAlignment(BitRecord.alignment(record.next()));
        ModuleBuilder.setSection(function, record.nextOf(sections, "section"), record.location());
        binding(linkage, record.at(9)).applyTo(function);
        if (record.at(10) != 0) {
            throw ModuleBuilder.unsupported("a garbage collector", record.location());
        }
        if (record.at(12) != 0 || record.at(15) != 0) {
            throw ModuleBuilder.unsupported("data before a function", record.location());
        }
        search.note(record.location(), function);
        if (isDefinition) {
            queue.add(new Definition(function, attributes.ofFunction(list, record)));
        } else {
            FunctionSettings.applyToDeclaration(function, attributes.ofFunction(list, record));
        }
        return new Constant.Address(BitcodeTypes.pointer(record.at(18), record), function, 0);
    }

    private void alias(BitRecord record) {
        String name = name(record);
        record.skip(2); // Its type.
        long aliasee = record.next();
        ModuleBuilder.Binding binding = binding(record.next(), record.optional());
        values.add(new BitcodeValues.Alias(aliasee));
        deferred.add(() -> module.addAlias(name, binding, values.constant(aliasee, record), record.location()));
    }
}
