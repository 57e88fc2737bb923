package wavesmith.isa.text;

import java.util.Arrays;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Immediate;
import wavesmith.isa.MemoryShapes;
import wavesmith.isa.Opcode;
import wavesmith.isa.SlotType;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/** The order in which the text lists an instruction's operands. An entry is a source's index, or one of the constants. */
final class OperandOrder {
    static final int DEF0 = -1;
    static final int DEF1 = -2;
    static final int IMMEDIATE = -3;

    private static final int MOST_OPERANDS = 6;

    private final Opcode opcode;
    private final int[] entries = new int[MOST_OPERANDS];
    private int count;

    private OperandOrder(Opcode opcode) {
        this.opcode = opcode;
    }

    /** The entries for an opcode; {@code hasResult} is false for an atomic that does not return and a load to LDS. */
    static int[] of(Target target, Opcode opcode, boolean hasResult) {
        OperandOrder order = new OperandOrder(opcode);
        if (opcode.format().isScalarAlu() || opcode.format().isVectorAlu()) {
            order.arithmetic(target);
        } else {
            order.memory(hasResult && opcode.defCount() > 0);
        }
        return Arrays.copyOf(order.entries, order.count);
    }

    static int defIndex(int entry) {
        return DEF0 - entry;
    }

    /** Whether the text says nothing, rather than "off", for an absent source. */
    static boolean isLeftOutIfNone(Opcode opcode, int entry) {
        return opcode.format() == Format.FLAT ? entry == 1 : opcode.format() == Format.TENSOR && entry >= 2;
    }

    private void arithmetic(Target target) {
        boolean immediateFirst = opcode.immediate() == Immediate.HARDWARE_REGISTER && opcode.defCount() == 0;
        boolean onlyExec = opcode.format() == Format.VOPC
                && opcode.has(Trait.WRITES_EXEC)
                && !target.has(Feature.CMPX_WRITES_MASK);
        addIf(immediateFirst, IMMEDIATE);
        addIf(opcode.defCount() > 0 && !onlyExec, DEF0);
        addIf(opcode.defCount() > 1 && !opcode.has(Trait.EXCHANGES), DEF1);
        for (int i = 0; i < opcode.sourceCount(); i++) {
            sources(i);
        }
        addIf(opcode.immediate() != Immediate.NONE && !immediateFirst, IMMEDIATE);
    }

    private void memory(boolean hasResult) {
        Format format = opcode.format();
        if (format == Format.DS) {
            addIf(hasResult, DEF0);
            sources(0, 1, 2);
        } else if (format == Format.TENSOR) {
            sources(0, 1, 2, 3);
        } else if (opcode.isCopyToLds()) {
            sources(2, 0, 1);
        } else if (format.isFlatFamily()) {
            addIf(hasResult, DEF0);
            sources(0, 2, 1);
        } else {
            // One field names both the data and the result.
            addIf(hasResult && !opcode.has(Trait.STORE), DEF0);
            sources(MemoryShapes.dataSource(format));
            switch (format) {
                case SMEM -> sources(0, 1);
                case MIMG -> sources(Format.IMAGE_ADDRESS, 0, 1);
                default -> sources(0, 1, 2);
            }
        }
    }

    private void sources(int... indices) {
        for (int i : indices) {
            addIf(
                    i < opcode.sourceCount()
                            && i != opcode.tiedSource()
                            && opcode.source(i).type() != SlotType.ABSENT,
                    i);
        }
    }

    private void addIf(boolean condition, int entry) {
        if (condition) {
            entries[count++] = entry;
        }
    }
}
