package wavesmith.compiler.object.emit;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.abi.Convention;
import wavesmith.compiler.ir.AllocationLog;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Bindings.Constraint;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.SymbolReference;
import wavesmith.compiler.object.code.SymbolReference.Kind;
import wavesmith.isa.Feature;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.OperandRules;

/** Writes out an allocated function, block by block in the order of control flow analysis. */
public final class Emitter {
    private final Function function;
    private final CodeFunction code;
    private final CodeBlock[] blocks;
    private final MachineInstructions instructions;
    private final InlineStatements statements;
    private final FrameCode frame;
    private final @Nullable AllocationLog log;

    private Emitter(Function function) {
        this.function = function;
        this.code = new CodeFunction(function.name(), function.isKernel(), function.target());
        this.blocks = new CodeBlock[function.blocks().size()];
        OperandRules rules = new OperandRules(function.target());
        this.instructions = new MachineInstructions(code, rules, new LdsCopies(function));
        this.statements = new InlineStatements(code, rules);
        this.frame = new FrameCode(function, code);
        this.log = function.frame().allocationLog();
        for (int i = 1; i < blocks.length; i++) {
            blocks[i] = code.newBlock();
        }
    }

    public static CodeFunction emit(Function function) {
        ControlFlow.analyse(function);
        Emitter emitter = new Emitter(function);
        emitter.locate(Objects.requireNonNull(function.entry().first()));
        emitter.frame.addPrologue();
        for (Block block : function.blocks()) {
            if (block.index() > 0) {
                emitter.code.place(emitter.blocks[block.index()]);
            }
            for (Node node = block.first(); node != null; node = node.next()) {
                emitter.add(node);
            }
        }
        return emitter.code;
    }

    private void locate(Node node) {

        code.setLocation(log == null ? node.location() : log.label(node));
    }

    private void add(Node node) {
        locate(node);
        switch (node.op()) {
            case MACHINE -> instructions.add(node);
            case RESULT -> {}
            case ENTRY -> reserve(node.detail(Bindings.class).outputs());
            case ADDRESS -> address(node);
            case CALL -> call(node);
            case INLINE_ASM -> statements.add(node);
            case JUMP -> branch(Opcodes.S_BRANCH, node, 0);
            case BRANCH -> {
                branch((int) node.immediate(), node, 0);
                branch(Opcodes.S_BRANCH, node, 1);
            }
            case RETURN -> leave(node);
            case UNREACHABLE -> code.add(Instruction.of(Opcodes.S_ENDPGM));
            default -> throw new IllegalStateException(node + " has no instruction");
        }
    }

    private void reserve(Iterable<Constraint> constraints) {
        for (Constraint constraint : constraints) {
            code.reserve(constraint.register());
        }
    }

    private void branch(int opcode, Node terminator, int successor) {
        code.branch(opcode, blocks[terminator.block().successor(successor).index()]);
    }

    private void address(Node node) {
        int pair = node.register();
        boolean throughTable = node.has(Flags.THROUGH_GOT);
        code.add(Instruction.of(Opcodes.S_GETPC_B64, pair));
        if (function.target().has(Feature.GETPC_ZERO_EXTENDS)) {
            code.add(Instruction.of(Opcodes.S_SEXT_I32_I16, Operand.part(pair, 1, 1), Operand.part(pair, 1, 1)));
        }
        addHalf(Opcodes.S_ADD_U32, Operand.part(pair, 0, 1), node, throughTable ? Kind.GOTPCREL32_LO : Kind.REL32_LO);
        addHalf(Opcodes.S_ADDC_U32, Operand.part(pair, 1, 1), node, throughTable ? Kind.GOTPCREL32_HI : Kind.REL32_HI);
    }

    private void addHalf(int opcode, int register, Node address, Kind kind) {
        code.addSymbolic(
                Instruction.of(opcode, register, register, Operand.LITERAL_MARKER),
                new SymbolReference(address.detail(Symbol.class).name(), kind, address.immediate()));
    }

    private void call(Node node) {
        Bindings bindings = node.detail(Bindings.class);
        Function callee = bindings.callee();
        reserve(bindings.inputs());
        reserve(bindings.outputs());
        code.add(Instruction.of(
                Opcodes.S_SWAPPC_B64, Convention.RETURN_ADDRESS, node.arg(0).register()));
        code.noteCall(callee == null ? null : callee.name());
        if (callee != null && callee.resources().isForeign()) {
            code.noteCall(null);
        }
    }

    private void leave(Node node) {
        if (function.isKernel()) {
            code.add(Instruction.of(Opcodes.S_ENDPGM));
        } else {
            reserve(node.detail(Bindings.class).inputs());
            frame.addEpilogue();
            code.add(Instruction.of(Opcodes.S_SETPC_B64, node.arg(0).register()));
        }
    }
}
