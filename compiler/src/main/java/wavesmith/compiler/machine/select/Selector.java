package wavesmith.compiler.machine.select;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.Addresses;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.machine.operands.BankedBuilder;
import wavesmith.compiler.machine.operands.PackedSources;
import wavesmith.compiler.machine.operands.SourceModifiers;
import wavesmith.isa.Format;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Trait;

/**
 * Replaces sized operations with machine instructions, in one sweep from the last node to the first. A node's operands
 * are therefore still sized operations when it is matched, and those that it absorbs are dead when their turn comes.
 */
public final class Selector {
    private final BankedBuilder builder;
    private final Selection scalarRules;
    private final Selection vectorRules;
    private final Conditions conditions;
    private final MemorySelection memory;
    private final DotProducts dotProducts;
    private final MixedPrecision mixed;
    private final TruthTables truthTables;
    private final SourceModifiers modifiers;

    private Selector(Function function) {
        builder = new BankedBuilder(function);
        scalarRules = new ScalarRules(builder);
        vectorRules = new VectorRules(builder);
        conditions = new Conditions(builder);
        memory = new MemorySelection(builder);
        truthTables = new TruthTables(builder, vectorRules);
        dotProducts = new DotProducts(builder);
        mixed = new MixedPrecision(builder, vectorRules);
        modifiers = new SourceModifiers(builder);
    }

    public static void run(Function function) {
        Selector selector = new Selector(function);
        for (int index = function.blocks().size() - 1; index >= 0; index--) {
            Block block = function.blocks().get(index);
            // The link of a node, even a replaced one, leads back to the nodes just made for it, so they get their turn
            // too.
            for (Node node = block.last(); node != null; node = node.previous()) {
                selector.visit(node);
            }
        }
        function.setStage(Function.Stage.MACHINE);
    }

    private void visit(Node node) {
        if (node.isDead()) {
            node.remove();
            return;
        }
        builder.before(node);
        Node selected = select(node);
        if (selected != node) {
            node.replaceWith(selected);
        } else if (node.is(Op.MACHINE)) {
            modifiers.fold(node);
        }
    }

    private Node select(Node node) {
        boolean isScalar = node.bank() == Bank.SCALAR;
        return switch (node.op()) {
            case MACHINE -> {
                if (node.opcode().has(Trait.ASYNC) && node.opcode().format() == Format.GLOBAL) {
                    yield memory.copy(node);
                } else if (node.isMachine(Opcodes.S_BARRIER_SIGNAL_ISFIRST)
                        && !node.type().isVoid()) {
                    yield firstSignal(node);
                }
                yield Addresses.isTransposingLoad(node) ? memory.transposingLoad(node) : node;
            }
            case PHI, RESULT, EXTRACT, COPY, ADDRESS, ENTRY, CALL, INLINE_ASM, JUMP, RETURN, UNREACHABLE -> node;
            case SET_INACTIVE, WHOLE_WAVE -> node;
            case BRANCH -> {
                conditions.branch(node);
                yield node;
            }
            case LOAD -> memory.load(node);
            case STORE -> memory.store(node);
            case ATOMIC -> memory.atomic(node);
            case ICMP32, ICMP64, FCMP16, FCMP32, FCMP64 -> conditions.compare(node);
            case ANDB, ORB, XORB -> conditions.logic(node);
            case ADDC32, SUBB32 -> conditions.carry(node);
            case BALLOT -> conditions.ballot(node);
            case INVERSE_BALLOT -> builder.add(Op.COPY, Type.I1, 0, node.arg(0));
            case SELECT32 -> isScalar ? conditions.select(node.arg(0), node.arg(1), node.arg(2)) : byRules(node);
            case READFIRSTLANE ->
                node.arg(0).bank() == Bank.VECTOR
                        ? builder.machine(Opcodes.V_READFIRSTLANE_B32, node.arg(0))
                        : node.arg(0);
            case ADD32 -> orByRules(isScalar ? null : dotProducts.select(node), node);
            case AND32, OR32, XOR32 -> orByRules(isScalar ? null : truthTables.select(node), node);
            case PACK16 -> pack(node);
            case FADD32, FMUL32 -> orByRules(mixed.arithmetic(node), node);
            case F32_TO_F16 -> orByRules(mixed.narrowing(node), node);
            case INPUT -> node.arg(0);

            case TUPLE -> isScalar && node.argCount() == 2 ? fuseHalves(node) : node;
            default -> byRules(node);
        };
    }

    private Node pack(Node node) {
        Node low = node.arg(0);
        // Pairing leaves the halves of its results to be joined again.
        if (PackedSources.isHighHalf(node.arg(1)) && node.arg(1).arg(0) == low && low.bank() == node.bank()) {
            return low;
        }
        Node converted = node.bank() == Bank.VECTOR ? mixed.pair(node) : null;
        return converted != null ? converted : orByRules(memory.loadHighHalf(node), node);
    }

    private Node orByRules(@Nullable Node selected, Node node) {
        return selected != null ? selected : byRules(node);
    }

    private Node byRules(Node node) {
        Node selected = (node.bank() == Bank.SCALAR ? scalarRules : vectorRules).rewrite(node);
        if (selected == null) {
            throw new IllegalStateException("no rule selects " + node + " in bank " + node.bank());
        }
        // Users were selected for the bank that the node had.
        return node.bank() == Bank.VECTOR && selected.bank() != Bank.VECTOR
                ? builder.copy(Bank.VECTOR, selected)
                : selected;
    }

    /** The scalar unit does 64-bit logic and selects, which legalizing has split, in one instruction. */
    private Node fuseHalves(Node pair) {
        Node low = pair.arg(0);
        Node high = pair.arg(1);
        int opcode = switch (low.op()) {
            case AND32 -> Opcodes.S_AND_B64;
            case OR32 -> Opcodes.S_OR_B64;
            case XOR32 -> Opcodes.S_XOR_B64;
            case SELECT32 -> Opcodes.S_CSELECT_B64;
            default -> -1;
        };
        if (opcode < 0 || high.op() != low.op() || low.uses() > 1 || high.uses() > 1) {
            return pair;
        }
        int first = low.argCount() - 2;
        if (!isPair(low.arg(first), high.arg(first))
                || !isPair(low.arg(first + 1), high.arg(first + 1))
                || (first > 0 && low.arg(0) != high.arg(0))) {
            return pair;
        }
        Node x = builder.tuple(low.arg(first), high.arg(first));
        Node y = builder.tuple(low.arg(first + 1), high.arg(first + 1));
        return first > 0 ? conditions.select(low.arg(0), x, y) : builder.machine(opcode, x, y);
    }

    /** Whether two dwords are one operand without a move: an aligned pair of registers, or a small constant. */
    private static boolean isPair(Node low, Node high) {
        if (low.isConstant() && high.isConstant()) {
            return low.signedValue() >= -16 && low.signedValue() <= 64 && high.signedValue() == low.signedValue() >> 31;
        }
        return low.is(Op.EXTRACT)
                && high.is(Op.EXTRACT)
                && low.arg(0) == high.arg(0)
                && low.immediate() % 2 == 0
                && high.immediate() == low.immediate() + 1;
    }

    /** Until now the signal has had its answer as a value, though that comes in SCC. */
    private Node firstSignal(Node node) {
        Node signal = builder.machine(Opcodes.S_BARRIER_SIGNAL_ISFIRST, node.arg(0));
        signal.addFlags(Flags.EFFECTS);
        return builder.machine(Opcodes.S_CSELECT_B32, builder.i32(1), builder.i32(0), builder.sccResult(signal));
    }
}
