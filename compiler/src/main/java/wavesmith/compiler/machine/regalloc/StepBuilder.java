package wavesmith.compiler.machine.regalloc;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Bindings.Constraint;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Encoding;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;
import wavesmith.isa.VgprBanks;

/** Turns a function into the {@link Steps} of one bank. All that the hardware demands of operands is stated here. */
final class StepBuilder {
    /** For the scales of each factor of a matrix product. */
    private static final int SCALE_REGISTERS = 16;

    private final List<Map<Node, Integer>> scaleTurns = List.of(new HashMap<>(), new HashMap<>());
    private final Function function;
    private final Target target;
    private final Bank bank;
    private final int kind;
    private final Steps steps;
    private final BankValues values;
    private final boolean issuesPairs;
    private final boolean issuesInHalves;

    private StepBuilder(Function function, Bank bank, int dwords) {
        this.function = function;
        this.target = function.target();
        this.bank = bank;
        this.kind = RegisterFile.kindOf(bank);
        this.steps = new Steps(function, dwords);
        this.values = steps.values;
        this.issuesPairs = bank == Bank.VECTOR && target.issuesPairs();
        this.issuesInHalves = bank == Bank.SCALAR && target.issuesInHalves();
    }

    /** The function must be analysed, and have been through {@link OperandCopies}, which tells the {@code dwords} to expect. */
    static Steps build(Function function, Bank bank, int dwords) {
        StepBuilder builder = new StepBuilder(function, bank, dwords);
        for (Block block : builder.steps.blocks) {
            builder.add(block);
        }
        return builder.steps;
    }

    private void add(Block block) {
        for (Node node = block.first(); node != null; node = node.next()) {
            if (node.is(Op.MACHINE)) {
                machine(node);
            } else {
                add(node);
            }
        }
        steps.endBlock(block);
    }

    private void add(Node node) {
        switch (node.op()) {
            case RESULT -> {}
            case PHI -> {
                if (isOurs(node)) {
                    def(node, Steps.OWN_RESULT);
                    steps.endStep(Steps.PHI, node);
                    steps.names.add(node);
                }
            }
            case EXTRACT, TUPLE, COPY -> {
                if (!isOurs(node)) {
                    plain(node);
                } else {
                    steps.names.add(node);
                    if (node.is(Op.EXTRACT)) {
                        extract(node);
                    } else {
                        tuple(node);
                    }
                }
            }
            case ENTRY, CALL, INLINE_ASM, RETURN -> bound(node);
            default -> plain(node);
        }
    }

    private boolean isOurs(Node node) {
        return node.bank() == bank
                && node.register() == Operand.NONE
                && !node.type().isVoid();
    }

    /** Gives the new operand, or -1 if the argument is not in this bank. */
    private int use(Node node, int index, int flags) {
        Node argument = node.arg(index);
        int first = argument.bank() == bank ? values.first(argument) : BankValues.NONE;
        return first == BankValues.NONE ? -1 : steps.addOperand(first, function.width(argument), flags, index);
    }

    private int def(Node node, int index) {
        int width = function.width(node);
        return steps.addOperand(values.define(node, width, steps.count()), width, Steps.DEF, index);
    }

    private void endInstruction(Node node) {
        if (steps.hasOpenOperands() || node.op().isTerminator()) {
            steps.endStep(Steps.INSTRUCTION, node);
        }
    }

    private void plain(Node node) {
        for (int i = 0; i < node.argCount(); i++) {
            int use = use(node, i, 0);
            if (use >= 0 && node.is(Op.BRANCH)) {
                steps.setFixed(use, Operand.VCC_LO);
            }
        }
        if (isOurs(node)) {
            def(node, Steps.OWN_RESULT);
        }
        endInstruction(node);
    }

    // Copies.

    private void extract(Node node) {
        Node tuple = node.arg(0);
        int width = function.width(node);
        int offset = (int) node.immediate();
        int first = values.first(tuple);
        if (first != BankValues.NONE && offset % target.tupleAlignment(kind, width) == 0) {
            values.name(node, first + offset);
            return;
        }
        int own = values.define(node, width, steps.count());
        for (int i = 0; i < width; i++) {
            copy(node, own + i, tuple, offset + i);
        }
    }

    private void tuple(Node node) {
        int value = values.define(node, function.width(node), steps.count());
        for (int i = 0; i < node.argCount(); i++) {
            Node part = node.arg(i);
            int width = function.width(node.is(Op.COPY) ? node : part);
            for (int dword = 0; dword < width; dword++) {
                copy(node, value++, part, dword);
            }
        }
    }

    /** A part of a scalar tuple that would need a scalar move of its own is better read where it comes from. */
    private void setSource(int value, Node source, int dword) {
        if (source.is(Op.TUPLE) && source.bank() == Bank.SCALAR && source.uses() == 1) {
            int part = 0;
            int offset = dword;
            for (; offset >= function.width(source.arg(part)); part++) {
                offset -= function.width(source.arg(part));
            }
            Node origin = source.arg(part);
            boolean isRepeated = origin == source.arg(part == 0 ? source.argCount() - 1 : part - 1);
            boolean isStable = !origin.is(Op.REGISTER) && !origin.type().isBool();
            if (isStable && (isRepeated || !origin.isPlaced() || !target.has(Opcode.of(Opcodes.V_MOV_B64)))) {
                values.setSource(value, origin, offset, steps.count());
                return;
            }
        }
        values.setSource(value, source, dword, steps.count());
    }

    private void copy(Node node, int value, Node source, int dword) {
        int first = values.first(source);
        if (first == BankValues.NONE) {
            setSource(value, source, dword);
        } else {
            values.setCopy(value, first + dword, steps.count());
            steps.addOperand(first + dword, 1, 0, 0);
        }
        steps.addOperand(value, 1, Steps.DEF, Steps.OWN_RESULT);
        steps.endStep(Steps.COPY, node);
    }

    // Machine instructions.

    private void machine(Node node) {
        Opcode opcode = node.opcode();
        int updatedUse = -1;
        boolean defines = isOurs(node);
        int tied = defines ? MachineOperands.tiedArgument(node) : -1;
        int flags = defines && writesEarly(node) ? Steps.LATE : 0;
        boolean writesMidway = issuesInHalves && isValuWithScalarResult(opcode);
        int tiedUse = -1;
        int tieFlag = Steps.TIED;
        for (int i = 0; i < node.argCount(); i++) {
            if (node.arg(i).bank() != bank) {
                continue;
            }
            boolean accumulates = tied < 0 && i == 2 && flags != 0 && opcode.has(Trait.MATRIX);
            // Each half of the wave has its own half of a lane mask, but both read all of any other scalar.
            boolean isReadTwice = writesMidway
                    && i < opcode.sourceCount()
                    && !opcode.source(i).isLaneMask();
            int use = use(node, i, i == tied || accumulates ? 0 : isReadTwice ? Steps.LATE : flags);
            if (use >= 0) {
                describeUse(node, i, use);
                updatedUse = i == opcode.updatedSource() ? use : updatedUse;
                tiedUse = i == tied || accumulates ? use : tiedUse;
                tieFlag = accumulates ? Steps.TIED_OR_LATE : tieFlag;
            }
        }
        if (defines) {
            int def = machineDef(node, node, Steps.OWN_RESULT);
            if (tiedUse >= 0) {
                steps.tie(tiedUse, def, tieFlag);
            }
            if (issuesPairs) {
                steps.addFlags(def, pairingFlags(node, opcode));
            }
        }
        for (int index = 1; index < opcode.defCount(); index++) {
            Node result = furtherResult(node, index);
            if (result != node && isOurs(result)) {
                int def = machineDef(node, result, index);
                if (updatedUse >= 0) {
                    steps.tie(updatedUse + index - 1, def, Steps.TIED);
                }
            }
        }
        endInstruction(node);
    }

    private int pairingFlags(Node node, Opcode opcode) {
        boolean isFma = opcode.id() == Opcodes.V_FMA_F32;
        if (!(isFma || opcode.canBeDualY(target, Encoding.DUAL)) || node.modifiers() != opcode.defaultModifiers()) {
            return 0;
        }
        boolean addsInPlace = isFma
                && !node.arg(0).isConstant()
                && !node.arg(1).isConstant()
                && !node.arg(2).isConstant();
        return Steps.PAIRS
                | (isFma || opcode.canBeDualX(target, Encoding.DUAL) ? Steps.LEADS_PAIR : 0)
                | (addsInPlace ? Steps.PAIRS_IN_PLACE : 0);
    }

    private static boolean isValuWithScalarResult(Opcode opcode) {
        return opcode.isVectorAlu()
                && opcode.defCount() > 0
                && opcode.def(opcode.defCount() - 1).allows(Operand.SGPR);
    }

    /** The result for a def, made now if it is unused but needs a register; else the node itself. */
    private Node furtherResult(Node node, int index) {
        Node result = node.result(index);
        if (result != null) {
            return result;
        }
        boolean isMask = node.opcode().def(index).isLaneMask();
        boolean canDiscard =
                isMask && target.has(Feature.NULL_REGISTER) && node.encoding().isWide();
        if (canDiscard || bank != (isMask ? Bank.SCALAR : Bank.VECTOR)) {
            return node;
        }
        return unusedResult(
                node,
                index,
                isMask ? Type.I1 : Type.dwords(node.opcode().def(index).dwords()));
    }

    private Node unusedResult(Node node, int index, Type type) {
        Node result = new Builder(function).result(node, index, type);
        result.setBank(bank);
        return result;
    }

    private void describeUse(Node node, int index, int use) {
        Opcode opcode = node.opcode();
        if (bank == Bank.VECTOR
                && opcode.has(Trait.SCALED)
                && !VgprBanks.reachesAllBanks(opcode, index)
                && Budget.vgprs(function) > VgprBanks.SIZE) {
            steps.setFixed(use, scaleRegister(node, index));
        } else if (bank != Bank.SCALAR) {
            if (index == 2 && (opcode.id() == Opcodes.V_FMA_F32 || opcode.id() == Opcodes.V_FMA_F16)) {
                steps.addFlags(use, Steps.HINTS_DEF);
                if (target.issuesPairs() && continuesSum(node)) {
                    steps.addFlags(use, Steps.CONTINUES_SUM);
                    steps.markBinding();
                }
            }
        } else if (index == MachineOperands.vccArgument(node)) {
            steps.setFixed(use, Operand.VCC_LO);
        } else if (index < opcode.sourceCount() && opcode.source(index).isLaneMask()) {
            describeMask(node, use);
        }
    }

    /** Scales must lie in the first bank. They take turns at its first registers, so that none is replaced while a product reads it. */
    private int scaleRegister(Node product, int source) {
        int factor = source - product.opcode().accumulatorSource() - 1;
        Map<Node, Integer> turns = scaleTurns.get(factor);
        turns.putIfAbsent(product.arg(source), turns.size());
        int turn = Objects.requireNonNull(turns.get(product.arg(source)));
        int width = function.width(product.arg(source));
        return factor * SCALE_REGISTERS + turn * width % SCALE_REGISTERS;
    }

    private static boolean continuesSum(Node node) {
        Node addend = node.arg(2);
        return node.isMachine(Opcodes.V_FMA_F32) && addend.isMachine(Opcodes.V_FMA_F32) && addend.uses() == 1;
    }

    private int machineDef(Node node, Node value, int index) {
        int def = def(value, index);
        Opcode opcode = node.opcode();
        if (bank == Bank.SCALAR && opcode.def(Math.max(index, 0)).isLaneMask()) {
            describeMask(node, def);
        }
        return def;
    }

    private void describeMask(Node node, int operand) {
        Format format = node.opcode().format();
        boolean namesMask = node.encoding().isWide()
                || (node.encoding() == Encoding.SDWA && format == Format.VOPC && !target.has(Feature.BASIC_SDWA));
        if (format.isVectorAlu() && !namesMask) {
            steps.setFixed(operand, Operand.VCC_LO);
        } else if (format.hasShortEncoding() && node.encoding() != Encoding.SDWA) {
            steps.addFlags(operand, Steps.LIKES_VCC);
        }
    }

    /** Whether the instruction may still read its sources after it has begun to write its result. */
    private boolean writesEarly(Node node) {
        Opcode opcode = node.opcode();
        if (opcode.format() == Format.SMEM) {
            // After a page fault the load runs again, and by then a part of its result may have arrived.
            return target.has(Feature.XNACK) && function.width(node) > 1;
        }
        return switch (opcode.id()) {
            case Opcodes.V_MAD_U64_U32, Opcodes.V_MAD_I64_I32 -> target.has(Feature.MAD64_OVERLAP_BUG);
            // Assemblers accept these with a source in the result's register, so they lack the trait.
            case Opcodes.DS_ORDERED_COUNT,
                    Opcodes.V_CVT_SCALEF32_SR_PK_FP4_F32,
                    Opcodes.V_CVT_SCALEF32_SR_PK_FP4_F16,
                    Opcodes.V_CVT_SCALEF32_SR_PK_FP4_BF16 -> true;
            default -> opcode.has(Trait.EARLY_CLOBBER) || opcode.has(Trait.MATRIX);
        };
    }

    // Entries, calls, returns and inline assembly.

    private void bound(Node node) {
        if (!(node.detail() instanceof Bindings bindings)) {
            plain(node);
            return;
        }
        List<Constraint> inputs = bindings.inputs();
        List<Constraint> outputs = bindings.outputs();
        boolean clobbers = false;
        for (int i = 0; i < bindings.clobbers().size(); i++) {
            clobbers |= Operand.kind(bindings.clobbers().get(i)) == kind;
        }
        boolean isEarly = clobbers;
        // A statement may be one VALU instruction, whose author cannot know that it writes an SGPR midway.
        boolean writesMidway = issuesInHalves && node.is(Op.INLINE_ASM);
        for (int i = 0; i < outputs.size(); i++) {
            isEarly |=
                    (writesMidway || outputs.get(i).isEarly()) && outputs.get(i).bank() == bank;
        }
        int firstUse = steps.operandCount();
        for (int i = 0; i < node.argCount(); i++) {
            Constraint input = inputs.get(i);
            boolean isTied = input.tiedOutput() >= 0;
            int fixed = isTied ? outputs.get(input.tiedOutput()).register() : input.register();
            int use = use(node, i, isEarly && !isTied && fixed == Operand.NONE ? Steps.LATE : 0);
            if (use >= 0 && fixed != Operand.NONE) {
                steps.setFixed(use, Operand.number(fixed));
            }
        }
        int endUse = steps.operandCount();
        for (int index = 0; index < outputs.size(); index++) {
            int def = output(node, index, outputs.get(index));
            for (int use = firstUse; def >= 0 && use < endUse; use++) {
                if (inputs.get(steps.index(use)).tiedOutput() == index) {
                    if (steps.tie(def) >= 0) {
                        throw new Refusal(node.location(), "two inputs are tied to the same output");
                    }
                    steps.tie(use, def, Steps.TIED);
                }
            }
        }
        if (node.is(Op.CALL) || clobbers) {
            steps.endStep(clobbers ? Steps.CLOBBER : Steps.CALL, node);
        } else {
            endInstruction(node);
        }
    }

    /** Gives the new operand, or -1 if the output needs no register of this bank. */
    private int output(Node node, int index, Constraint output) {
        if (output.bank() != bank) {
            return -1;
        }
        Node result = node.result(index);
        if (result == null) {
            if (!node.is(Op.INLINE_ASM)) {
                return -1;
            }
            result = unusedResult(node, index, Type.dwords(output.dwords()));
        }
        int def = def(result, index);
        if (output.register() != Operand.NONE) {
            steps.setFixed(def, Operand.number(output.register()));
        }
        return def;
    }
}
