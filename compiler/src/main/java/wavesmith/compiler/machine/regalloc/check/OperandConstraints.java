package wavesmith.compiler.machine.regalloc.check;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Bindings.Constraint;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/** Checks the registers that one node has so far against alignment, ties, fixed places and forbidden overlaps. */
final class OperandConstraints {
    private final Function function;
    private final Target target;
    private final Node node;

    private OperandConstraints(Function function, Node node) {
        this.function = function;
        this.target = function.target();
        this.node = node;
    }

    static void check(Function function, Node node) {
        if (node.is(Op.RESULT)) {
            return;
        }
        OperandConstraints constraints = new OperandConstraints(function, node);
        constraints.checkShapes();
        if (node.is(Op.MACHINE)) {
            constraints.checkMachine(node.opcode());
        } else if (node.detail() instanceof Bindings bindings) {
            constraints.checkBindings(bindings);
        }
    }

    /** The physical register of an argument, or none. */
    private int source(int index) {
        return node.arg(index).is(Op.REGISTER) ? node.arg(index).register() : Operand.NONE;
    }

    private void checkShapes() {
        List<Integer> defs = new ArrayList<>(List.of(node.register()));
        for (Node result = node.next(); result != null && result.is(Op.RESULT); result = result.next()) {
            for (int other : defs) {
                require(!Operand.overlap(other, result.register()), "two results overlap");
            }
            defs.add(result.register());
        }
        defs.forEach(this::checkAlignment);
        for (int i = 0; i < node.argCount(); i++) {
            checkAlignment(source(i));
        }
    }

    private void checkAlignment(int operand) {
        if (Operand.isRegister(operand)) {
            int alignment = target.tupleAlignment(Operand.kind(operand), Operand.width(operand));
            require(Operand.number(operand) % alignment == 0, "a tuple is misaligned");
        }
    }

    private void checkMachine(Opcode opcode) {
        int def = node.register();
        if (def != Operand.NONE && opcode.tiedSource() >= 0 && source(opcode.tiedSource()) != Operand.NONE) {
            require(source(opcode.tiedSource()) == def, "the tied source is not the result");
        }
        for (int i = 1; opcode.updatedSource() >= 0 && i < opcode.defCount(); i++) {
            Node result = node.result(i);
            require(
                    result != null && result.register() == source(opcode.updatedSource() + i - 1),
                    "an updated source is not its result");
        }
        if (opcode.has(Trait.READS_VCC) && node.argCount() > opcode.sourceCount()) {
            int mask = source(opcode.sourceCount());
            require(mask == Operand.NONE || mask == target.vcc(), "the mask is not in VCC");
        }
        boolean isMad64 = node.isMachine(Opcodes.V_MAD_U64_U32) || node.isMachine(Opcodes.V_MAD_I64_I32);
        boolean isEarly = opcode.has(Trait.EARLY_CLOBBER)
                || (isMad64 && target.has(Feature.MAD64_OVERLAP_BUG))
                || (opcode.format() == Format.SMEM
                        && !opcode.has(Trait.ATOMIC)
                        && target.has(Feature.XNACK)
                        && Operand.width(def) > 1);
        for (int i = 0; isEarly && i < node.argCount(); i++) {
            boolean accumulates = opcode.has(Trait.MATRIX) && i == opcode.accumulatorSource() && source(i) == def;
            require(accumulates || !Operand.overlap(def, source(i)), "the result overlaps a source");
        }
        if (opcode.isVectorAlu() && target.issuesInHalves()) {
            Node mask = node.result(1);
            checkSecondHalf(opcode, mask == null ? def : mask.register());
        }
    }

    private void checkSecondHalf(Opcode opcode, int def) {
        for (int i = 0; Operand.isSgpr(def) && i < opcode.sourceCount(); i++) {
            require(
                    opcode.source(i).isLaneMask() || !Operand.overlap(def, source(i)),
                    "the first half of the wave overwrites a source of the second");
        }
    }

    private void checkBindings(Bindings bindings) {
        for (int index = 0; index < bindings.outputs().size(); index++) {
            Constraint output = bindings.outputs().get(index);
            Node result = node.result(index);
            int register = result == null ? Operand.NONE : result.register();
            checkFixed(output, register);
            checkUnclobbered(bindings, output, register);
            for (int i = 0; i < node.argCount() && register != Operand.NONE; i++) {
                if (bindings.inputs().get(i).tiedOutput() == index) {
                    require(source(i) == register, "a tied input is not its output");
                } else if (output.isEarly() && bindings.inputs().get(i).register() == Operand.NONE) {
                    require(!Operand.overlap(register, source(i)), "an early output overlaps an input");
                }
            }
        }
        for (int i = 0; i < node.argCount(); i++) {
            Constraint input = bindings.inputs().get(i);
            checkFixed(input, source(i));
            if (input.tiedOutput() < 0) {
                checkUnclobbered(bindings, input, source(i));
            }
        }
    }

    private void checkFixed(Constraint constraint, int register) {
        boolean isOpen = constraint.register() == Operand.NONE || register == Operand.NONE;
        require(isOpen || constraint.register() == register, "an operand is not in its fixed register");
    }

    private void checkUnclobbered(Bindings bindings, Constraint constraint, int register) {
        for (int clobber : bindings.clobbers()) {
            require(
                    constraint.register() != Operand.NONE || !Operand.overlap(clobber, register),
                    "an operand is clobbered");
        }
    }

    private void require(boolean holds, String problem) {
        if (!holds) {
            throw AllocationCheck.fault(function, node, problem);
        }
    }
}
