package wavesmith.compiler.legalize;

import java.util.List;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.ControlFlow;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.legalize.assembly.AssemblyLowering;
import wavesmith.compiler.legalize.intrinsics.Intrinsics;
import wavesmith.compiler.legalize.operations.Atomics;
import wavesmith.compiler.legalize.operations.Calls;
import wavesmith.compiler.legalize.operations.Composites;
import wavesmith.compiler.legalize.operations.Elementwise;
import wavesmith.compiler.legalize.operations.Idioms;
import wavesmith.compiler.legalize.operations.Integers;
import wavesmith.compiler.legalize.operations.Memory;
import wavesmith.compiler.legalize.operations.MemoryModel;
import wavesmith.compiler.legalize.operations.Pointers;
import wavesmith.compiler.legalize.operations.ScalarOperations;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.compiler.legalize.operations.Values;

/**
 * Takes a function from the source level to the sized one, in one sweep over its blocks. Each source node gets its sized
 * nodes just before it, and a second sweep removes the source nodes and whatever turned out not to be needed.
 */
public final class Legalizer {
    private final Function function;
    private final int sourceNodes;
    private final SizedBuilder code;
    private final Values values;
    private final Phis phis;
    private final Elementwise arithmetic;
    private final Idioms idioms;
    private final Composites composites;
    private final Memory memory;
    private final Atomics atomics;
    private final MemoryModel model;
    private final Calls calls;
    private final Integers integers;
    private final Intrinsics intrinsics;

    private Legalizer(Function function) {
        this.function = function;
        this.sourceNodes = function.nodeCount();
        this.code = new SizedBuilder(function);
        this.integers = new Integers(code);
        Pointers pointers = new Pointers(code, integers);
        this.values = new Values(code, pointers);
        this.phis = new Phis(code, values);
        ScalarOperations scalars = new ScalarOperations(code, integers, pointers);
        this.arithmetic = new Elementwise(code, values, scalars);
        this.idioms = new Idioms(code, values, scalars);
        this.composites = new Composites(code, values);
        this.model = new MemoryModel(code);
        this.memory = new Memory(code, values, pointers, model);
        this.atomics = new Atomics(code, values, memory, model, scalars);
        this.calls = new Calls(code, values, memory, pointers);
        this.intrinsics = new Intrinsics(code, values, scalars, arithmetic, memory);
    }

    public static void run(Function function) {
        ControlFlow.analyse(function);
        FrozenValues.settle(function);
        Legalizer legalizer = new Legalizer(function);
        legalizer.calls.declare();
        for (Block block : function.blocks().toArray(new Block[0])) {
            legalizer.lower(block);
        }
        legalizer.phis.connect();
        ControlFlow.analyse(function);
        legalizer.removeSource();
        function.setStage(Function.Stage.SIZED);
    }

    /** An expansion may split the block, but the chain of source nodes leads on into its other part. */
    private void lower(Block block) {
        Node body = block.afterPhis();
        code.replace(body);
        for (Node phi = block.first(); phi != null && phi.is(Op.PHI); phi = phi.next()) {
            phis.split(phi);
        }
        for (Node node = body; node != null; node = node.next()) {
            if (!node.isDead() || node.is(Op.INTRINSIC)) {
                code.replace(node);
                values.checkSize(node.type());
                lower(node);
            }
        }
    }

    private void lower(Node node) {
        if (idioms.lower(node)) {
            return;
        }
        switch (node.op()) {
            case JUMP, UNREACHABLE -> {}
            case BRANCH -> node.setArg(0, values.scalar(node.arg(0)));
            case RETURN -> calls.lowerReturn(node);
            case PARAM -> calls.lowerParameter(node);
            case CALL -> calls.lowerCall(node);
            case INLINE_ASM -> new AssemblyLowering(code, values, memory, node).lower();
            case INTRINSIC -> intrinsics.lower(node);
            case FRAME -> values.define(node, code.add(Op.FRAME, Type.I32, node.immediate()));
            case INPUT -> values.define(node, code.input(node.detail(Input.class)));
            case ALLOCA -> values.define(node, allocate(node));
            case LOAD -> memory.lowerLoad(node);
            case STORE -> memory.lowerStore(node);
            case ATOMIC -> atomics.lowerUpdate(node);
            case CMPXCHG -> atomics.lowerCompareAndSwap(node);
            case FENCE -> model.fence(node.access());
            case BITCAST -> values.define(node, values.reinterpret(values.of(node.arg(0)), node.type()));
            case SELECT, FREEZE, EXTRACTELEMENT, INSERTELEMENT, SHUFFLEVECTOR, EXTRACTVALUE, INSERTVALUE ->
                composites.lower(node);
            default -> arithmetic.lower(node);
        }
    }

    private Node allocate(Node alloca) {
        Node bytes = integers.resize(
                values.scalar(alloca.arg(0)), alloca.arg(0).type().bits(), 32, false);
        return code.add(Op.ALLOCA, Type.I32, alloca.immediate(), bytes);
    }

    /** Goes backwards, so that a node loses its users before its own turn comes. */
    private void removeSource() {
        List<Block> blocks = function.blocks();
        for (int i = blocks.size() - 1; i >= 0; i--) {
            Node node = blocks.get(i).terminator().previous();
            while (node != null) {
                Node previous = node.previous();
                if (node.id() < sourceNodes || node.isDead()) {
                    node.remove();
                }
                node = previous;
            }
        }
    }
}
