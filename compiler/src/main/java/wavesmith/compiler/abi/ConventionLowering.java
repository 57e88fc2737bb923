package wavesmith.compiler.abi;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Bindings.Constraint;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Frame;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Signature;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Operand;

/** Binds parameters, inputs, calls and returns to their registers and stack slots, and gives the frame its address. */
public final class ConventionLowering {
    private final Function function;
    private final Builder builder;
    private final Incoming incoming;
    private final Stack stack;
    private final @Nullable PreloadedArguments preloaded;
    private final @Nullable Placement ownPlacement;

    /** Arguments on the stack open the frame, so the function's own objects move up by this much. */
    private final int objectsStart;

    private final List<Node> operands = new ArrayList<>();
    private List<Constraint> constraints = new ArrayList<>();

    private ConventionLowering(Function function) {
        this.function = function;
        this.builder = new Builder(function);
        this.incoming = new Incoming(builder);
        this.stack = new Stack(builder);
        this.preloaded = function.isKernel() ? new PreloadedArguments(builder, incoming) : null;
        this.ownPlacement =
                function.isKernel() ? null : new Placement(function.target(), function.signature(), function);
        this.objectsStart = ownPlacement == null ? 0 : (int) Type.alignUp(ownPlacement.stackBytes(), Frame.ALIGNMENT);
        function.frame().allocate(objectsStart, 1);
    }

    public static void run(Function function) {
        ConventionLowering lowering = new ConventionLowering(function);
        List<Node> allocas = new ArrayList<>();
        for (Block block : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (node.is(Op.ALLOCA)) {
                    allocas.add(node);
                } else if (!node.op().hasSignature()) {
                    lowering.lower(node);
                }
            }
        }
        for (Node alloca : allocas) {
            lowering.stack.allocate(alloca);
        }
    }

    private void lower(Node node) {
        builder.before(node);
        switch (node.op()) {
            // The node stays until selection, because it tells the range of its value.
            case INPUT -> node.setArgs(incoming.input(node.detail(Input.class)));
            case FRAME -> node.replaceWith(stack.frame(objectsStart + node.immediate()));
            case PARAM -> node.replaceWith(parameter((int) node.immediate()));
            case LOAD -> {
                if (preloaded != null) {
                    preloaded.replace(node);
                }
            }
            case CALL -> lowerCall(node);
            case RETURN -> lowerReturn(node);
            default -> {}
        }
    }

    private Node parameter(int index) {
        if (ownPlacement == null) {
            throw new IllegalStateException("a kernel's parameters are loads");
        }
        if (ownPlacement.register(index) != Operand.NONE) {
            return incoming.register(ownPlacement.register(index));
        }
        int offset = ownPlacement.offset(index);
        boolean isByValue = function.signature().pieces().get(index).bank() == Bank.NONE;
        return isByValue ? stack.frame(offset) : stack.load(stack.frame(0), offset, 4);
    }

    private void lowerReturn(Node node) {
        if (ownPlacement != null) {
            bind(incoming.register(Convention.RETURN_ADDRESS), Convention.RETURN_ADDRESS);
            for (int i = 0; i < node.argCount(); i++) {
                if (ownPlacement.returnsInMemory()) {
                    stack.store(incoming.register(Placement.RESULT_ADDRESS), 4 * i, 4, node.arg(i));
                } else {
                    bind(node.arg(i), Operand.vgpr(i, 1));
                }
            }
        }
        finish(node, List.of(), null);
    }

    private void lowerCall(Node call) {
        Signature signature = call.detail(Signature.class);
        Function callee = Convention.directCallee(call);
        Placement placement = new Placement(function.target(), signature, callee);
        operands.add(call.arg(0));
        constraints.add(Constraint.any(Bank.SCALAR, 2));
        passInputs(
                callee == null ? Convention.passedInputs() : callee.resources().inputs());
        passArguments(call, signature, placement);

        List<Constraint> outputs = new ArrayList<>();
        if (placement.returnsInMemory()) {
            Node memory = stack.frame(function.frame().allocate(4 * signature.resultDwords(), Frame.ALIGNMENT));
            bind(memory, Placement.RESULT_ADDRESS);
            builder.after(call);
            for (Node result = call.next(); result != null && result.is(Op.RESULT); result = result.next()) {
                result.replaceWith(stack.load(memory, 4 * (int) result.immediate(), 4));
            }
        } else {
            for (int i = 0; i < signature.resultDwords(); i++) {
                outputs.add(Constraint.fixed(Operand.vgpr(i, 1)));
            }
        }
        call.addFlags(Flags.DIVERGENT);
        finish(call, outputs, callee);
    }

    private void passInputs(Set<Input> inputs) {
        boolean needsWorkitemIds = false;
        for (Input input : inputs) {
            needsWorkitemIds |= input.isWorkitemId();
            if (Operand.isSgpr(Convention.register(input)) && !Convention.isArchitected(function.target(), input)) {
                bind(incoming.input(input), Convention.register(input));
            }
        }
        if (needsWorkitemIds) {
            bind(incoming.packedWorkitemIds(), Convention.WORKITEM_IDS);
        }
    }

    private void passArguments(Node call, Signature signature, Placement placement) {
        Node top = placement.stackBytes() > 0 ? stack.top() : builder.none();
        for (int i = 0; i < signature.pieces().size(); i++) {
            Signature.Piece piece = signature.pieces().get(i);
            Node value = call.arg(i + 1);
            if (placement.register(i) != Operand.NONE) {
                bind(value, placement.register(i));
            } else if (piece.bank() == Bank.NONE) {
                stack.copy(value, top, placement.offset(i), piece.bytes());
            } else {
                stack.store(top, placement.offset(i), 4, value);
            }
        }
    }

    private void bind(Node value, int register) {
        operands.add(value);
        constraints.add(Constraint.fixed(register));
    }

    private void finish(Node node, List<Constraint> outputs, @Nullable Function callee) {
        node.setArgs(operands.toArray(new Node[0]));
        node.setDetail(Bindings.of(constraints, outputs, callee));
        operands.clear();
        constraints = new ArrayList<>();
    }
}
