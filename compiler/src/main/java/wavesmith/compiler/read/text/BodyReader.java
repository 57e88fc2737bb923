package wavesmith.compiler.read.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AtomicOp;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.read.build.AliasMetadata;
import wavesmith.compiler.read.build.Attachments;
import wavesmith.compiler.read.build.CallBuilder;
import wavesmith.compiler.read.build.Constant;
import wavesmith.compiler.read.build.ConstantNodes;
import wavesmith.compiler.read.build.ElementAddress;
import wavesmith.compiler.read.build.FunctionBody;
import wavesmith.compiler.read.build.Instructions;
import wavesmith.compiler.read.build.Keyword;
import wavesmith.compiler.read.build.Types;

/** Reads the blocks and instructions of one function. */
final class BodyReader {
    private final Lexer lexer;
    private final TextReader module;
    private final TypeReader types;
    private final Function function;
    private final Instructions builder;
    private final FunctionBody body;
    private final Locals locals;
    private final ConstantNodes constants;
    private final CallReader calls;
    private Node[] operands = new Node[8];

    BodyReader(Lexer lexer, TextReader module, Function function) {
        this.lexer = lexer;
        this.module = module;
        this.types = module.types();
        this.function = function;
        this.builder = new Instructions(function);
        this.body = new FunctionBody(builder);
        this.locals = new Locals(lexer, function, body);
        this.constants = new ConstantNodes(function);
        this.calls = new CallReader(lexer, module, this, builder);
    }

    /** Reads from the opening brace to after the closing one; {@code nameStarts} has -1 for an unnamed parameter. */
    Locals read(List<Integer> nameStarts, int brace) {
        Block entry = function.newBlock();
        body.begin(entry);
        for (int i = 0; i < nameStarts.size(); i++) {
            int start = nameStarts.get(i);
            int slot = Locals.UNNAMED;
            if (start >= 0) {
                lexer.seek(start);
                slot = locals.slot();
            }
            locals.defineValue(slot, body.parameter(i), Math.max(start, function.location()));
        }
        lexer.seek(brace + 1);
        block(entry);
        while (!lexer.accept(Token.CLOSE_BRACE)) {
            if (lexer.keyword() == Keyword.USELISTORDER) {
                while (!lexer.is(Token.OPEN_BRACE) && !lexer.is(Token.END)) {
                    lexer.next();
                }
                lexer.require(Token.OPEN_BRACE);
                lexer.skipGroup();
            } else {
                block(null);
            }
        }
        locals.checkAllDefined();
        body.finish();
        return locals;
    }

    private void block(@Nullable Block entry) {
        int location = lexer.start();
        int slot = atLabel() ? locals.slot() : Locals.UNNAMED;
        builder.atEnd(locals.defineBlock(slot, entry, location));
        boolean isOpen = true;
        while (isOpen) {
            isOpen = statement();
        }
    }

    private boolean atLabel() {
        return lexer.is(Token.LABEL) || lexer.is(Token.NUMBERED_LABEL);
    }

    /** Tells whether the block goes on. */
    private boolean statement() {
        if (lexer.accept(Token.DEBUG_RECORD)) {
            lexer.require(Token.OPEN_PARENTHESIS);
            lexer.skipGroup();
            return true;
        }
        int location = lexer.start();
        int slot = Locals.UNNAMED;
        if (lexer.isLocal()) {
            slot = locals.slotAtLexer();
            lexer.nextAfterEquals();
        }
        int opcodeStart = lexer.start();
        builder.setLocation(opcodeStart);
        Node node = instruction();
        // An instruction that changes nothing gives an older node, to which its metadata does not apply.
        attachments(node != null && node.location() == opcodeStart ? node : null);
        if (node != null && !node.type().isVoid()) {
            locals.defineValue(slot, node, location);
        } else if (slot != Locals.UNNAMED) {
            throw new Refusal(location, "this instruction gives no value, so it cannot have a name");
        }
        return !body.isBlockClosed();
    }

    private void attachments(@Nullable Node node) {
        while (lexer.accept(Token.COMMA)) {
            lexer.require(Token.METADATA_NAME);
            Keyword kind = lexer.nameAsKeyword();
            lexer.next();
            if (kind == Keyword.DBG) {
                module.places().note(function, builder.location());
            }
            if (node != null && AliasMetadata.isKind(kind)) {
                module.metadata().aliases().apply(node, kind, module.metadata().read());
            } else if (node != null && Attachments.matters(kind)) {
                Attachments.apply(node, kind, module.metadata().read());
            } else {
                module.metadata().skip();
            }
        }
    }

    private @Nullable Node instruction() {
        Keyword keyword = lexer.keyword();
        if (!keyword.startsInstruction()) {
            throw atLabel() || lexer.is(Token.CLOSE_BRACE)
                    ? lexer.error("the block before this does not end with a terminator such as ret or br")
                    : lexer.expected("an instruction");
        }
        Node repeated = keyword == Keyword.TAIL || keyword == Keyword.CALL ? calls.readRepeated() : null;
        if (repeated != null) {
            return repeated;
        }
        lexer.next();
        if (keyword.compareTo(Keyword.TAIL) >= 0) {
            lexer.expect(Keyword.CALL);
        }
        int flags = Operations.flags(lexer);
        if (keyword == Keyword.GETELEMENTPTR) {
            return elementAddress(flags);
        }
        builder.setPromises(flags);
        Node node = operation(keyword, flags);
        builder.setPromises(0);
        return node;
    }

    private @Nullable Node operation(Keyword keyword, int flags) {
        Op binary = Operations.binary(keyword);
        if (binary != null) {
            Node left = typed();
            lexer.expect(Token.COMMA);
            return builder.binary(binary, left, value(left.type()));
        }
        Op cast = Operations.cast(keyword);
        if (cast != null) {
            Node value = typed();
            lexer.expect(Keyword.TO);
            return builder.cast(cast, value, types.sized());
        }
        return switch (keyword) {
            case CALL, TAIL, NOTAIL -> calls.read(flags);
            case MUSTTAIL -> CallBuilder.asTailCall(calls.read(flags));
            case CALLBR -> assemblyBranch();
            case INVOKE -> body.invoke(calls.read(flags), labelAfter(Keyword.TO), labelAfter(Keyword.UNWIND));
            case LANDINGPAD -> landingPad();
            case RESUME -> {
                typed();
                yield builder.add(Op.UNREACHABLE, Type.VOID, 0);
            }
            case LOAD -> load();
            case STORE -> store();
            case ICMP -> comparison(Op.ICMP);
            case FCMP -> comparison(Op.FCMP);
            case SELECT -> builder.select(typed(), nextTyped(), nextTyped());
            case EXTRACTELEMENT -> builder.extractElement(typed(), nextTyped());
            case INSERTELEMENT -> builder.insertElement(typed(), nextTyped(), nextTyped());
            case SHUFFLEVECTOR -> builder.shuffle(typed(), nextTyped(), nextConstant());
            case EXTRACTVALUE -> builder.extractValue(typed(), path());
            case INSERTVALUE -> builder.insertValue(typed(), nextTyped(), path());
            case FNEG -> builder.negate(typed());
            case FREEZE -> builder.freeze(typed());
            case PHI -> phi();
            case BR -> branch();
            case SWITCH -> multiwayBranch();
            case INDIRECTBR -> indirectBranch();
            case RET -> leave();
            case UNREACHABLE -> builder.add(Op.UNREACHABLE, Type.VOID, 0);
            case ALLOCA -> allocate();
            case ATOMICRMW -> atomic();
            case CMPXCHG -> compareAndSwap();
            case FENCE -> builder.fence(order());
            case VA_ARG -> builder.nextVariadic(typed(), nextType());
            default -> throw builder.unsupported(keyword.toString());
        };
    }

    // Operands.

    Node value(Type type) {
        if (lexer.isLocal()) {
            return locals.value(type);
        }
        if (lexer.is(Token.INTEGER) && type.isInteger() && type.bits() <= 64) {
            Node constant = function.constant(type, lexer.number());
            lexer.next();
            return constant;
        }
        return constant(module.constants().read(type));
    }

    Node constant(Constant constant) {
        return constants.of(constant, builder.location());
    }

    private Node typed() {
        return value(types.sized());
    }

    private Node nextTyped() {
        lexer.expect(Token.COMMA);
        return typed();
    }

    private Type nextType() {
        lexer.expect(Token.COMMA);
        return types.sized();
    }

    private Constant nextConstant() {
        lexer.expect(Token.COMMA);
        return module.constants().typed();
    }

    /** Takes a comma unless metadata follows it. */
    private boolean hasMoreOperands() {
        return lexer.is(Token.COMMA) && lexer.peek() != '!' && lexer.accept(Token.COMMA);
    }

    private int[] path() {
        int[] path = {};
        while (hasMoreOperands()) {
            path = Arrays.copyOf(path, path.length + 1);
            path[path.length - 1] = (int) lexer.count("an index", Integer.MAX_VALUE);
        }
        return path;
    }

    private Node comparison(Op op) {
        int predicate = Operations.predicate(lexer, op);
        Node left = typed();
        lexer.expect(Token.COMMA);
        return builder.comparison(op, predicate, left, value(left.type()));
    }

    // Control flow.

    private Node phi() {
        Type type = types.sized();
        List<Block> sources = new ArrayList<>(2);
        List<Node> values = new ArrayList<>(2);
        for (boolean more = lexer.is(Token.OPEN_BRACKET); more; more = hasMoreOperands()) {
            lexer.expect(Token.OPEN_BRACKET);
            values.add(value(type));
            lexer.expect(Token.COMMA);
            sources.add(locals.block());
            lexer.expect(Token.CLOSE_BRACKET);
        }
        return body.phi(type, sources, values);
    }

    private Node branch() {
        return lexer.accept(Keyword.LABEL) ? body.jump(locals.block()) : body.branch(typed(), nextLabel(), nextLabel());
    }

    private Block nextLabel() {
        lexer.expect(Token.COMMA);
        lexer.expect(Keyword.LABEL);
        return locals.block();
    }

    private Node multiwayBranch() {
        Node value = typed();
        List<Node> cases = new ArrayList<>();
        List<Block> targets = new ArrayList<>();
        targets.add(nextLabel());
        lexer.expect(Token.OPEN_BRACKET);
        while (!lexer.accept(Token.CLOSE_BRACKET)) {
            cases.add(typed());
            targets.add(nextLabel());
        }
        return body.multiwayBranch(value, cases, targets);
    }

    private Node assemblyBranch() {
        Node statement = calls.readBranching();
        List<Block> targets = new ArrayList<>();
        targets.add(labelAfter(Keyword.TO));
        labelList(() -> targets.add(locals.block()));
        return body.assemblyBranch(statement, targets);
    }

    private Block labelAfter(Keyword word) {
        lexer.expect(word);
        lexer.expect(Keyword.LABEL);
        return locals.block();
    }

    private Node landingPad() {
        Type type = types.sized();
        lexer.accept(Keyword.CLEANUP);
        while (lexer.accept(Keyword.CATCH) || lexer.accept(Keyword.FILTER)) {
            module.constants().typed();
        }
        return function.undef(type);
    }

    private Node indirectBranch() {
        Node address = typed();
        List<Block> targets = new ArrayList<>();
        List<Integer> addresses = new ArrayList<>();
        lexer.expect(Token.COMMA);
        labelList(() -> {
            addresses.add(module.constants().labelAddress(function));
            targets.add(locals.block());
        });
        return body.indirectBranch(address, addresses, targets);
    }

    private void labelList(Runnable readName) {
        lexer.expect(Token.OPEN_BRACKET);
        for (boolean more = !lexer.is(Token.CLOSE_BRACKET); more; more = lexer.accept(Token.COMMA)) {
            lexer.expect(Keyword.LABEL);
            readName.run();
        }
        lexer.expect(Token.CLOSE_BRACKET);
    }

    private Node leave() {
        int location = lexer.start();
        Type type = types.any();
        return type.isVoid() ? body.leave() : body.leave(value(Types.requireSized(type, location)));
    }

    // Memory.

    private Node elementAddress(int flags) {
        Type indexed = types.sized();
        operands[0] = nextTyped();
        int count = 1;
        while (hasMoreOperands()) {
            if (count == operands.length) {
                operands = Arrays.copyOf(operands, 2 * count);
            }
            operands[count++] = typed();
        }
        return ElementAddress.build(builder, indexed, operands, count, flags);
    }

    private Node allocate() {
        Type type = types.sized();
        Node count = builder.i32(1);
        int alignment = 0;
        int space = 0;
        while (hasMoreOperands()) {
            if (lexer.accept(Keyword.ALIGN)) {
                alignment = lexer.alignment();
            } else if (lexer.keyword() == Keyword.ADDRSPACE) {
                space = types.addressSpace();
            } else {
                count = typed();
            }
        }
        return builder.allocate(type, count, alignment, space);
    }

    private Node load() {
        boolean isAtomic = lexer.accept(Keyword.ATOMIC);
        boolean isVolatile = lexer.accept(Keyword.VOLATILE);
        Type type = types.sized();
        Node address = nextTyped();
        Instructions.Order order = isAtomic ? order() : Instructions.Order.PLAIN;
        return builder.load(type, address, alignment(), order.asVolatile(isVolatile));
    }

    private Node store() {
        boolean isAtomic = lexer.accept(Keyword.ATOMIC);
        boolean isVolatile = lexer.accept(Keyword.VOLATILE);
        Node value = typed();
        Node address = nextTyped();
        Instructions.Order order = isAtomic ? order() : Instructions.Order.PLAIN;
        return builder.store(address, value, alignment(), order.asVolatile(isVolatile));
    }

    private Node atomic() {
        boolean isVolatile = lexer.accept(Keyword.VOLATILE);
        boolean isElementwise = lexer.accept(Keyword.ELEMENTWISE);
        AtomicOp operation = Operations.atomic(lexer.keyword());
        if (operation == null) {
            throw lexer.expected("an operation of atomicrmw");
        }
        lexer.next();
        Node address = typed();
        Node value = nextTyped();
        Instructions.Order order = order().asVolatile(isVolatile);
        return isElementwise
                ? builder.atomicByElement(operation, address, value, alignment(), order)
                : builder.atomic(operation, address, value, alignment(), order);
    }

    private Node compareAndSwap() {
        lexer.accept(Keyword.WEAK);
        boolean isVolatile = lexer.accept(Keyword.VOLATILE);
        Node address = typed();
        Node expected = nextTyped();
        Node replacement = nextTyped();
        Instructions.Order order = order().orOnFailure(ordering()).asVolatile(isVolatile);
        return builder.compareAndSwap(address, expected, replacement, alignment(), order);
    }

    private Instructions.Order order() {
        String scope = "";
        if (lexer.accept(Keyword.SYNCSCOPE)) {
            lexer.expect(Token.OPEN_PARENTHESIS);
            scope = lexer.string();
            lexer.expect(Token.CLOSE_PARENTHESIS);
        }
        return builder.order(ordering(), scope);
    }

    private Access.Ordering ordering() {
        Access.Ordering ordering = Operations.ordering(lexer.keyword());
        if (ordering == null) {
            throw lexer.expected("an ordering such as monotonic");
        }
        lexer.next();
        return ordering;
    }

    private int alignment() {
        if (!hasMoreOperands()) {
            return 0;
        }
        lexer.expect(Keyword.ALIGN);
        return lexer.alignment();
    }
}
