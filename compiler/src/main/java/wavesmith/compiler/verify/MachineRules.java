package wavesmith.compiler.verify;

import static wavesmith.compiler.verify.Verifier.require;

import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Encoding;
import wavesmith.isa.Format;
import wavesmith.isa.MemoryShapes;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.OperandRules;
import wavesmith.isa.Slot;
import wavesmith.isa.Trait;

/** Checks machine instructions, banks and the scalar condition code, each from the stage on that promises them. */
final class MachineRules {
    private final Function function;
    private final OperandRules rules;

    MachineRules(Function function) {
        this.function = function;
        this.rules = new OperandRules(function.target());
    }

    private boolean hasReached(Function.Stage stage) {
        return function.stage().compareTo(stage) >= 0;
    }

    void check(Node node) {
        boolean isInstruction = node.is(Op.MACHINE) && !node.has(Flags.SOFT_WAIT);
        if (isInstruction) {
            require(
                    function.target().has(node.opcode()) || node.isIndexedMove() || node.isMachine(Opcodes.V_SWAP_B32),
                    node,
                    "the target does not have this instruction");
            require(node.argCount() >= node.opcode().sourceCount(), node, "a source is missing");
        }
        if (!hasReached(Function.Stage.MACHINE)) {
            return;
        }
        checkBanks(node);
        require(
                node.bank() != Bank.WHOLE_WAVE || node.has(Flags.WHOLE_WAVE) || !isInstruction,
                node,
                "a whole-wave value is computed in the active lanes alone");
        checkConditionCode(node);
        if (node.isIndexedMove()) {
            checkIndexedMove(node);
            return;
        }
        if (isInstruction) {
            checkWidths(node);
        }
        if (isInstruction
                && hasReached(Function.Stage.VECTORS_ALLOCATED)
                && function.target().has(node.opcode())) {
            checkOperands(node);
        }
    }

    private static boolean isInLanes(Node value) {
        return value.bank() == Bank.VECTOR || value.bank() == Bank.ACCUMULATOR;
    }

    private void checkBanks(Node node) {
        require(node.type().isVoid() || node.bank() != Bank.NONE, node, "a value has no bank");
        switch (node.op()) {
            case PHI, TUPLE, COPY, EXTRACT -> {
                for (int i = 0; i < node.argCount(); i++) {
                    require(isInLanes(node) || !isInLanes(node.arg(i)), node, "a vector value goes into a scalar one");
                    require(
                            node.is(Op.TUPLE)
                                    || node.is(Op.EXTRACT)
                                    || !node.arg(i).isPlaced()
                                    || function.width(node.arg(i)) == function.width(node),
                            node,
                            "an argument has another width");
                }
            }
            case MACHINE, RESULT, ADDRESS, ENTRY, CALL, INLINE_ASM, JUMP, BRANCH, RETURN, UNREACHABLE -> {}
            case SET_INACTIVE, WHOLE_WAVE ->
                require(!hasReached(Function.Stage.VECTORS_ALLOCATED), node, "whole-wave code was not made");
            default -> require(false, node, "an operation was not selected");
        }
        for (int i = 0;
                i < node.argCount() && !node.is(Op.RESULT) && hasReached(Function.Stage.VECTORS_ALLOCATED);
                i++) {
            require(!node.arg(i).isPlaced() || !isInLanes(node.arg(i)), node, "a vector argument is not a register");
        }
    }

    private static void checkConditionCode(Node user) {
        for (int i = 0; i < user.argCount() && !user.is(Op.RESULT); i++) {
            Node condition = user.arg(i);
            if (condition.bank() != Bank.SCC || !condition.isPlaced()) {
                continue;
            }
            require(condition.block() == user.block() && !user.is(Op.PHI), user, "SCC is used in another block");
            for (Node between = condition.next(); between != null && between != user; between = between.next()) {
                require(!writesConditionCode(between), user, "SCC is overwritten before this use");
            }
        }
    }

    private static boolean writesConditionCode(Node node) {
        return switch (node.op()) {
            case MACHINE -> node.opcode().has(Trait.WRITES_SCC);
            case ADDRESS, CALL, INLINE_ASM -> true;
            default -> false;
        };
    }

    private void checkIndexedMove(Node move) {
        boolean writes = move.isMachine(Opcodes.V_MOVRELD_B32);
        require(move.argCount() == (writes ? 3 : 2), move, "a source is missing");
        require(
                function.width(move) == (writes ? function.width(move.arg(2)) : 1) && function.width(move.arg(1)) == 1,
                move,
                "a source does not have the width of its slot");
    }

    private void checkWidths(Node node) {
        Opcode opcode = node.opcode();
        if (opcode.format() == Format.MIMG) {
            return; // Its modifiers decide the widths.
        }
        for (int i = 0; i < opcode.sourceCount(); i++) {
            Node source = node.arg(i);
            int width = opcode.source(i).width(function.target());
            boolean isFixed = source.isPlaced() && width != 0 && source.bank() != Bank.SCC;
            require(!isFixed || function.width(source) == width, node, "a source does not have the width of its slot");
        }
    }

    private void checkOperands(Node node) {
        Opcode opcode = node.opcode();
        // A move of a literal gets the 32-bit encoding when encodings are shrunk.
        Encoding encoding =
                node.isMachine(Opcodes.V_MOV_B32) && node.arg(0).isConstant() ? Encoding.E32 : node.encoding();
        long[] candidates = new long[Math.max(3, opcode.sourceCount())];
        for (int i = 0; i < opcode.sourceCount(); i++) {
            Node source = node.arg(i);
            candidates[i] = candidate(source, opcode.source(i));
            int kind = Operand.kind(OperandRules.operand(candidates[i]));
            boolean isAllowed = (rules.kinds(opcode, encoding, i) >> kind & 1) != 0
                    || source.is(Op.UNDEF)
                    || source.is(Op.NONE)
                    || (kind == Operand.VGPR
                            && i == 2
                            && opcode.format() == Format.MIMG
                            && MemoryShapes.reportsStatus(opcode, node.modifiers()))
                    || (source.isConstant()
                            && opcode.source(i).allows(Operand.LITERAL)
                            && !opcode.source(i).allows(Operand.INLINE));
            require(isAllowed, node, "a source is of a kind that its slot does not take");
        }
        // Where the bus is narrow, the emitter passes the lane of v_writelane in M0.
        if (opcode.format().isVectorAlu() && !node.isMachine(Opcodes.V_WRITELANE_B32) && !hasLooseSource(node)) {
            require(
                    rules.isLegal(opcode, encoding, candidates[0], candidates[1], candidates[2]),
                    node,
                    "the sources need too many literals or too much of the constant bus");
        }
    }

    /** Whether the emitter still has a choice. */
    private static boolean hasLooseSource(Node node) {
        for (int i = 0; i < node.opcode().sourceCount(); i++) {
            if (node.arg(i).is(Op.UNDEF)
                    || (node.arg(i).isConstant() && !node.opcode().source(i).allows(Operand.INLINE))) {
                return true;
            }
        }
        return false;
    }

    private long candidate(Node source, Slot slot) {
        return switch (source.op()) {
            case NONE, UNDEF -> 0;
            case CONST ->
                rules.constant(
                        slot, source.type().isBool() || slot.isLaneMask() ? source.signedValue() : source.immediate());
            case REGISTER ->
                Operand.isNull(source.register())
                        ? source.register()
                        : OperandRules.register(Operand.kind(source.register()), source.register());
            default ->
                OperandRules.register(source.bank() == Bank.WHOLE_WAVE ? Operand.VGPR : Operand.SGPR, ~source.id());
        };
    }
}
