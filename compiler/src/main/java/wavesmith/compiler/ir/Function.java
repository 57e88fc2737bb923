package wavesmith.compiler.ir;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.isa.Feature;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;

/** A kernel, a callable function or a declaration. It owns its blocks and nodes, and hands out their ids. */
public final class Function extends Symbol {
    /** Which operations a function may hold; see {@link Op}. */
    public enum Stage {
        SOURCE,
        SIZED,
        MACHINE,
        /** Vector operands are physical registers. */
        VECTORS_ALLOCATED,
        /** Edges are those that the wave takes, and lanes follow them by EXEC. */
        LINEAR,
        ALLOCATED,
        /** The passes work on physical instructions, and leave the nodes as they are. */
        EMITTED,
        ENCODED
    }

    private final List<Block> blocks = new ArrayList<>();
    private final Map<Op, List<Node>> index = new HashMap<>();
    private final Frame frame = new Frame();
    private final Resources resources = new Resources();
    private final List<Access> callAccesses = new ArrayList<>();
    private final String intrinsic;
    private @Nullable ConstantPool constants;
    private Target target;
    private boolean isKernel;
    private boolean isVariadic;
    private List<Parameter> parameters = List.of();
    private Parameter result = Parameter.of(Type.VOID);
    private Attributes attributes = Attributes.DEFAULT;
    private Signature signature = new Signature(List.of(), 0);
    private @Nullable SourceMap sourceMap;
    private Stage stage = Stage.SOURCE;
    private int codeObjectVersion = Program.DEFAULT_VERSION;
    private int nodeCount;
    private int blockCount;
    private boolean isAnalysed;

    public Function(String name, int location, Target target) {
        super(name, location);
        this.target = target;
        this.intrinsic = name.startsWith("llvm.") ? IntrinsicNames.withoutSuffix(name) : "";
    }

    public void declare(boolean isKernel, List<Parameter> parameters, Parameter result, boolean isVariadic) {
        this.isKernel = isKernel;
        this.parameters = parameters;
        this.result = result;
        this.isVariadic = isVariadic;
    }

    @Override
    public boolean isDefined() {
        return !blocks.isEmpty();
    }

    public boolean isKernel() {
        return isKernel;
    }

    public boolean isVariadic() {
        return isVariadic;
    }

    /** For llvm.amdgcn.rcp.f32 this is "amdgcn.rcp"; it is empty unless the function is an intrinsic. */
    public String intrinsic() {
        return intrinsic;
    }

    public List<Parameter> parameters() {
        return parameters;
    }

    public Parameter result() {
        return result;
    }

    public Attributes attributes() {
        return attributes;
    }

    public void setAttributes(Attributes attributes) {
        this.attributes = attributes;
    }

    /** The parameters of a callable function once it is legalized. */
    public Signature signature() {
        return signature;
    }

    public void setSignature(Signature signature) {
        this.signature = signature;
    }

    public Target target() {
        return target;
    }

    public void setTarget(Target target) {
        this.target = target;
    }

    /** Where its locations and those of its nodes lie in the program's source; null if the input does not say. */
    public @Nullable SourceMap sourceMap() {
        return sourceMap;
    }

    public void setSourceMap(SourceMap sourceMap) {
        this.sourceMap = sourceMap;
    }

    /** That of its program. */
    public int codeObjectVersion() {
        return codeObjectVersion;
    }

    public void setCodeObjectVersion(int version) {
        codeObjectVersion = version;
    }

    public Frame frame() {
        return frame;
    }

    public Resources resources() {
        return resources;
    }

    public Stage stage() {
        return stage;
    }

    public void setStage(Stage stage) {
        this.stage = stage;
    }

    /** The blocks, entry first. Whoever adds, removes or reorders them here also calls {@link #controlFlowChanged}. */
    public List<Block> blocks() {
        return blocks;
    }

    public Block entry() {
        return blocks.getFirst();
    }

    /** Makes an empty block at the end of {@link #blocks()}. */
    public Block newBlock() {
        Block block = new Block(this, blockCount++);
        blocks.add(block);
        controlFlowChanged();
        return block;
    }

    /** One more than the highest {@link Block#id()}. */
    public int blockCount() {
        return blockCount;
    }

    /** One more than the highest {@link Node#id()}. */
    public int nodeCount() {
        return nodeCount;
    }

    /** Makes a node that is in no block yet. It keeps the array. */
    public Node newNode(Op op, Type type, int location, Node... arguments) {
        Node node = new Node(nodeCount++, op, type, location, arguments);
        if (op.isIndexed()) {
            index.computeIfAbsent(op, _ -> new ArrayList<>()).add(node);
        }
        return node;
    }

    /**
     * The nodes of a rare operation, such as calls or allocas, that are in blocks now, in the order in which they were made. This
     * spares the passes that care for nothing else a walk over all nodes.
     */
    public List<Node> find(Op op) {
        if (!op.isIndexed()) {
            throw new IllegalArgumentException(op + " is not indexed");
        }
        List<Node> found = new ArrayList<>();
        List<Node> made = index.get(op);
        for (int i = 0; made != null && i < made.size(); i++) {
            if (made.get(i).isPlaced() && made.get(i).is(op)) {
                found.add(made.get(i));
            }
        }
        return found;
    }

    /** The object and tags of the LDS that an intrinsic is passed. Its detail is its declaration, so its modifiers number this. */
    public Access ldsAccessOf(Node call) {
        return call.modifiers() == 0
                ? Access.plain(AddressSpace.LDS, 0, 1)
                : callAccesses.get((int) call.modifiers() - 1);
    }

    public boolean passesLdsToIntrinsics() {
        return !callAccesses.isEmpty();
    }

    public void setLdsAccess(Node call, Access access) {
        callAccesses.add(access);
        call.setModifiers(callAccesses.size());
    }

    /** What the input promises about a node's memory. */
    public AliasTags tagsOf(Node node) {
        if (node.is(Op.INTRINSIC)) {
            return node.modifiers() == 0 ? AliasTags.NONE : ldsAccessOf(node).tags();
        }
        return node.detail() instanceof Access access ? access.tags() : AliasTags.NONE;
    }

    /** Does nothing to a node that is neither an access nor an intrinsic. */
    public void setTags(Node node, AliasTags tags) {
        if (node.detail() instanceof Access access) {
            node.setDetail(access.tagged(tags));
        } else if (node.is(Op.INTRINSIC)) {
            node.setModifiers(0);
            if (tags.hasScopes()) {
                setLdsAccess(node, ldsAccessOf(node).tagged(tags));
            }
        }
    }

    /** Whether source code asks for whole-wave mode. */
    public boolean callsWholeWave() {
        for (Node call : find(Op.INTRINSIC)) {
            if (call.intrinsic().endsWith(".wwm")) {
                return true;
            }
        }
        return false;
    }

    /** Gives the nodes in blocks consecutive ids in their order, and floating ones the ids after those. */
    public void renumberNodes() {
        int next = 0;
        for (Block block : blocks) {
            for (Node node = block.first(); node != null; node = node.next()) {
                node.setId(next++);
            }
        }
        nodeCount = pool().renumber(next);
    }

    /** The one node for these bits, cut to the width of a scalar type of at most 64 bits. */
    public Node constant(Type type, long bits) {
        return pool().get(Op.CONST, type, type.bits() >= 64 ? bits : bits & ((1L << type.bits()) - 1));
    }

    public Node undef(Type type) {
        return pool().get(Op.UNDEF, type, 0);
    }

    /** A new {@link Op#AGGREGATE} of floating nodes. */
    public Node aggregate(Type type, Node... elements) {
        return pool().unshared(Op.AGGREGATE, type, elements);
    }

    /** A new {@link Op#GLOBAL}. */
    public Node global(Type type, Symbol symbol, long addend) {
        Node node = pool().unshared(Op.GLOBAL, type, Node.NO_ARGUMENTS);
        node.setDetail(symbol);
        node.setImmediate(addend);
        return node;
    }

    /** The {@link Op#GLOBAL} nodes that are in use. */
    public List<Node> globals() {
        List<Node> globals = new ArrayList<>();
        for (Node node : constants == null ? List.<Node>of() : constants.unshared()) {
            if (node.is(Op.GLOBAL) && node.uses() > 0) {
                globals.add(node);
            }
        }
        return globals;
    }

    /** A new {@link Op#NONE} that stands for a metadata argument. */
    public Node text(String value) {
        Node node = pool().unshared(Op.NONE, Type.VOID, Node.NO_ARGUMENTS);
        node.setDetail(new Detail.Text(value));
        return node;
    }

    /** The one node for a physical {@link Operand}. */
    public Node register(int operand) {
        return register(operand, Type.dwords(Math.max(1, Operand.width(operand))));
    }

    public Node register(int operand, Type type) {
        Node node = pool().get(Op.REGISTER, type, operand);
        node.setRegister(operand);
        node.setBank(Bindings.bankOf(operand));
        return node;
    }

    /** The argument for an empty operand slot. */
    public Node none() {
        return pool().get(Op.NONE, Type.VOID, 0);
    }

    private ConstantPool pool() {
        if (constants == null) {
            constants = new ConstantPool(this);
        }
        return constants;
    }

    /** Whether v_mad_f32 is to be had and beats v_fma_f32: it flushes denormals, but has short forms that the other may lack. */
    public boolean prefersUnfusedMad() {
        return attributes.floatMode().flushes32()
                && !target.has(Opcode.of(Opcodes.V_FMAC_F32))
                && target.has(Opcode.of(Opcodes.V_MAD_F32));
    }

    /** Whether a fused multiply-add on floats of this many bits is no slower than its two steps. */
    public boolean hasQuickFma(int bits) {
        return bits == 32 ? !target.has(Feature.SLOW_FMA) : bits == 64 || target.has(Opcode.of(Opcodes.V_ADD_F16));
    }

    /** The registers that a legalized value takes. */
    public int width(Node value) {
        return value.type().isBool() ? target.laneMaskWidth() : value.type().dwords();
    }

    /** Whether the order, dominators and loops that the blocks record are up to date. */
    public boolean isAnalysed() {
        return isAnalysed;
    }

    public void setAnalysed() {
        isAnalysed = true;
    }

    public void controlFlowChanged() {
        isAnalysed = false;
    }
}
