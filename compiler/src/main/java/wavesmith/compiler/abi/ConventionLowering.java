package wavesmith.compiler.abi;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.CallGraph;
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

    private final TailCalls tailCalls;

    /** Arguments on the stack open the frame, so the function's own objects move up by this much. */
    private final int objectsStart;

    private ConventionLowering(Function function) {
        this.function = function;
        this.builder = new Builder(function);
        this.incoming = new Incoming(builder);
        this.stack = new Stack(builder);
        this.tailCalls = new TailCalls(builder, incoming);
        this.preloaded = function.isKernel() ? new PreloadedArguments(builder, incoming) : null;
        this.ownPlacement =
                function.isKernel() ? null : new Placement(function.target(), function.signature(), function);
        function.resources().setArgumentSgprs(ownPlacement == null ? 0 : ownPlacement.sgprs());
        int argumentBytes = ownPlacement == null ? 0 : ownPlacement.stackBytes();
        for (Node call : function.find(Op.CALL)) {
            if (isTailCall(call)) {
                argumentBytes = Math.max(argumentBytes, placementOf(call).stackBytes());
            }
        }
        this.objectsStart = (int) Type.alignUp(argumentBytes, Frame.ALIGNMENT);
        function.frame().allocate(objectsStart, 1);
    }

    public static void run(Function function) {
        ConventionLowering lowering = new ConventionLowering(function);
        List<Node> returns = new ArrayList<>();
        // A tail call splits its block, but the chain of nodes leads on into the other part.
        for (Block block : function.blocks().toArray(new Block[0])) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (node.is(Op.RETURN)) {
                    returns.add(node);
                } else if (!node.op().hasSignature()) {
                    lowering.lower(node);
                }
            }
        }
        returns.forEach(lowering::lowerReturn);
        DynamicStack.lower(lowering.builder, lowering.incoming);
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

    /** The first operand of a callable function's return is the address at which the wave goes on. */
    private void lowerReturn(Node node) {
        builder.before(node);
        Map<Integer, Node> registers = new LinkedHashMap<>();
        if (ownPlacement != null) {
            registers.put(Convention.RETURN_ADDRESS, incoming.register(Convention.RETURN_ADDRESS));
            for (int i = 0; i < node.argCount(); i++) {
                if (ownPlacement.returnsInMemory()) {
                    stack.store(incoming.register(Placement.RESULT_ADDRESS), 4 * i, 4, node.arg(i));
                } else {
                    registers.put(Operand.vgpr(i, 1), node.arg(i));
                }
            }
        }
        bind(node, tailCalls.isEmpty() ? registers : tailCalls.joinAt(node, registers), List.of(), null);
    }

    private boolean isTailCall(Node call) {
        return call.has(Flags.MUST_TAIL) && !function.isKernel();
    }

    private Placement placementOf(Node call) {
        return new Placement(function.target(), call.detail(Signature.class), CallGraph.directCallee(call));
    }

    private void lowerCall(Node call) {
        Signature signature = call.detail(Signature.class);
        Placement placement = placementOf(call);
        if (isTailCall(call)) {
            addTailJump(call, placement);
            builder.before(call);
        }
        Map<Integer, Node> registers = inputsFor(call);
        passArguments(
                call.args(),
                signature,
                placement,
                placement.stackBytes() > 0 ? stack.top() : builder.none(),
                registers);

        List<Constraint> outputs = new ArrayList<>();
        if (placement.returnsInMemory()) {
            Node memory = stack.frame(function.frame().allocate(4 * signature.resultDwords(), Frame.ALIGNMENT));
            registers.put(Placement.RESULT_ADDRESS, memory);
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
        Function callee = CallGraph.directCallee(call);
        if (callee != null && !callee.isDefined()) {
            callee.resources().setArgumentSgprs(placement.sgprs());
        }
        bind(call, registers, outputs, callee);
    }

    /** The callee's arguments take the place of the function's own, so those that lie in memory are first copied aside. */
    private void addTailJump(Node call, Placement placement) {
        function.resources().setMakesTailCalls();
        tailCalls.branchAround(call, placement);
        Signature signature = call.detail(Signature.class);
        Node[] operands = call.args();
        for (int i = 1; i < operands.length; i++) {
            Signature.Piece piece = signature.pieces().get(i - 1);
            if (piece.bank() == Bank.NONE) {
                operands[i] = stack.frame(function.frame().allocate(piece.bytes(), Frame.ALIGNMENT));
                stack.copy(call.arg(i), operands[i], 0, piece.bytes());
            }
        }
        Map<Integer, Node> registers = inputsFor(call);
        passArguments(operands, signature, placement, stack.frame(0), registers);
        if (placement.returnsInMemory()) {
            registers.put(Placement.RESULT_ADDRESS, incoming.register(Placement.RESULT_ADDRESS));
        }
        tailCalls.leave(call.arg(0), registers);
    }

    /** The values that a call passes on without being asked, by their registers. */
    private Map<Integer, Node> inputsFor(Node call) {
        Function callee = CallGraph.directCallee(call);
        Map<Integer, Node> registers = new LinkedHashMap<>();
        boolean needsWorkitemIds = false;
        for (Input input :
                callee == null ? Convention.passedInputs() : callee.resources().inputs()) {
            needsWorkitemIds |= input.isWorkitemId();
            if (Operand.isSgpr(Convention.register(input)) && !Convention.isArchitected(function.target(), input)) {
                registers.put(Convention.register(input), incoming.input(input));
            }
        }
        if (needsWorkitemIds) {
            registers.put(Convention.WORKITEM_IDS, incoming.packedWorkitemIds());
        }
        return registers;
    }

    /** Adds a call's operands after the callee to the registers, or stores them where the callee's frame will start. */
    private void passArguments(
            Node[] operands, Signature signature, Placement placement, Node frame, Map<Integer, Node> registers) {
        for (int i = 0; i < signature.pieces().size(); i++) {
            Signature.Piece piece = signature.pieces().get(i);
            Node value = operands[i + 1];
            if (placement.register(i) != Operand.NONE) {
                registers.put(placement.register(i), value);
            } else if (piece.bank() == Bank.NONE) {
                stack.copy(value, frame, placement.offset(i), piece.bytes());
            } else {
                stack.store(frame, placement.offset(i), 4, value);
            }
        }
    }

    /** Makes these values the operands of a return, or those of a call after its callee. */
    private static void bind(
            Node node, Map<Integer, Node> registers, List<Constraint> outputs, @Nullable Function callee) {
        List<Node> operands = new ArrayList<>();
        List<Constraint> constraints = new ArrayList<>();
        if (node.is(Op.CALL)) {
            operands.add(node.arg(0));
            constraints.add(Constraint.any(Bank.SCALAR, 2));
        }
        registers.forEach((register, value) -> {
            operands.add(value);
            constraints.add(Constraint.fixed(register));
        });
        node.setArgs(operands.toArray(new Node[0]));
        node.setDetail(Bindings.of(constraints, outputs, callee));
    }
}
