package wavesmith.compiler.machine.regalloc;

import wavesmith.compiler.ir.Node;
import wavesmith.isa.Format;
import wavesmith.isa.MemoryShapes;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Trait;

/** Tells which argument of a machine node plays which part. The methods for one argument give -1 if there is none. */
public final class MachineOperands {
    private MachineOperands() {}

    /** How many of the arguments are source slots; the implicit ones follow them. */
    public static int sourceCount(Node node) {
        return node.opcode().format() == Format.MIMG
                ? node.argCount()
                : node.opcode().sourceCount();
    }

    public static int m0Argument(Node node) {
        Opcode opcode = node.opcode();
        int index = sourceCount(node);
        if (index >= node.argCount()) {
            return -1;
        }
        boolean loadsToLds =
                opcode.has(Trait.TO_LDS) || (opcode.has(Trait.LDS_OPTION) && (node.modifiers() & Modifiers.LDS) != 0);
        return opcode.has(Trait.READS_M0)
                        || opcode.has(Trait.BARRIER_NUMBER)
                        || loadsToLds
                        || opcode.format() == Format.DS
                ? index
                : -1;
    }

    static int vccArgument(Node node) {
        return node.opcode().has(Trait.READS_VCC) && sourceCount(node) < node.argCount() ? sourceCount(node) : -1;
    }

    /** The argument whose registers the first def takes over. */
    public static int tiedArgument(Node node) {
        Opcode opcode = node.opcode();
        if (opcode.tiedSource() >= 0) {
            return opcode.tiedSource();
        }
        Format format = opcode.format();
        // A load that reports a status starts from zeros, which stand where the data of an atomic do.
        if (opcode.has(Trait.ATOMIC) ? !node.type().isVoid() : MemoryShapes.reportsStatus(opcode, node.modifiers())) {
            return format.isBuffer() ? 3 : format == Format.MIMG || format == Format.SMEM ? 2 : -1;
        }
        // DPP and SDWA can leave lanes or bytes as they were; their old value comes last.
        int last = node.argCount() - 1;
        boolean hasOldValue = last >= opcode.sourceCount()
                && format.isVectorAlu()
                && last != m0Argument(node)
                && last != vccArgument(node);
        return hasOldValue ? last : -1;
    }
}
