package wavesmith.compiler.machine.finish;

import static wavesmith.isa.Opcodes.S_SET_VGPR_MSB;
import static wavesmith.isa.Opcodes.S_WAIT_KMCNT;
import static wavesmith.isa.Opcodes.S_WAIT_LOADCNT;
import static wavesmith.isa.Opcodes.S_WAIT_LOADCNT_DSCNT;
import static wavesmith.isa.Opcodes.S_WAIT_STORECNT;
import static wavesmith.isa.Opcodes.S_WAIT_STORECNT_DSCNT;
import static wavesmith.isa.Opcodes.S_WAIT_XCNT;

import java.util.Arrays;
import wavesmith.compiler.analysis.Ints;
import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.Marks;
import wavesmith.isa.Format;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;
import wavesmith.isa.Trait;

/**
 * Keeps the sources of a memory access, EXEC and M0 among them, until its address is translated: after a page fault the
 * hardware issues it again, and all later ones with it. The counter xcnt follows vector accesses in order, and scalar ones in
 * any order. The hardware waits by itself when it turns from one kind to the other, and at every branch, so one sweep in the
 * order of the layout sees all that can be pending.
 */
public final class TranslationWaits {
    private static final int HIGHEST_COUNT = 62;

    /** For each register slot, the serial number of the last access that reads it. */
    private final int[] readers;
    /** The serial numbers of the vector loads, which their own counter follows in order. */
    private final Ints loads = new Ints(16);

    /** LLVM does not count these in xcnt, so no wait relies on it. */
    private int lastTensorCopy;

    private int lastStore;
    private int issued;
    private int translated;
    private boolean isScalar;

    private TranslationWaits(int slots) {
        readers = new int[slots];
    }

    public static void run(CodeFunction function) {
        TranslationWaits waits = new TranslationWaits(RegisterEffects.slots(function));
        for (CodeBlock block : function.layout()) {
            BlockEdit edit = new BlockEdit(block);
            for (int i = 0; i < block.size(); i++) {
                waits.visit(block.get(i), edit.at(i));
            }
            edit.apply();
        }
    }

    private void visit(Instruction instruction, BlockEdit out) {
        Opcode opcode = instruction.opcode;
        if (isReplayed(opcode)) {
            issue(instruction, out);
        } else if (translated == issued) {
            return;
        } else if (opcode.has(Trait.BRANCH)
                || opcode.has(Trait.JUMP)
                || opcode.has(Trait.ENDS_PROGRAM)
                || opcode.id() == S_SET_VGPR_MSB) {
            translated = issued;
        } else if (opcode.has(Trait.WAIT)) {
            observe(instruction);
        } else {
            await(
                    RegisterEffects.isIndexedByM0(instruction) && opcode.defCount() > 0
                            ? issued
                            : lastReader(instruction),
                    out);
        }
    }

    /** A prefetch that faults is dropped. */
    private static boolean isReplayed(Opcode opcode) {
        return (opcode.format() == Format.SMEM || opcode.format().isVectorMemory())
                && !opcode.has(Trait.CACHE_CONTROL)
                && !opcode.has(Trait.HINT);
    }

    private void issue(Instruction access, BlockEdit out) {
        Opcode opcode = access.opcode;
        if (isScalar != (opcode.format() == Format.SMEM)) {
            isScalar = !isScalar;
            translated = issued;
        }
        if (opcode.has(Trait.ATOMIC) || Marks.has(access, Marks.HAPPENS_ONCE)) {
            await(issued, out);
        } else if (isScalar || opcode.format() == Format.FLAT) {
            // Other results come after all earlier translations. Those of a flat load may come from LDS.
            await(lastReader(access), out);
        }
        issued++;
        for (int source : access.sources) {
            noteRead(source);
        }
        if (!isScalar) {
            noteRead(RegisterEffects.EXEC);
            noteRead(opcode.has(Trait.READS_M0) ? RegisterEffects.M0 : Operand.NONE);
            if (opcode.has(Trait.ASYNC)) {
                lastTensorCopy = opcode.format() == Format.TENSOR ? issued : lastTensorCopy;
                return;
            }
            if (access.defs.length > 0 && access.defs[0] != Operand.NONE) {
                loads.add(issued);
            } else {
                lastStore = issued;
            }
        }
    }

    private void noteRead(int operand) {
        int first = RegisterEffects.slot(operand);
        Arrays.fill(readers, first, first + RegisterEffects.width(operand), issued);
    }

    private int lastReader(Instruction writer) {
        int last = writer.opcode.has(Trait.WRITES_EXEC) ? readers[Operand.EXEC_LO] : 0;
        for (int def : writer.defs) {
            last = Math.max(last, RegisterEffects.highest(readers, def));
        }
        return writer.partner == null ? last : Math.max(last, lastReader(writer.partner));
    }

    private void await(int access, BlockEdit out) {
        if (access > translated) {
            int count = isScalar ? 0 : Math.min(issued - Math.max(access, lastTensorCopy), HIGHEST_COUNT);
            out.add(Instruction.of(S_WAIT_XCNT).withOffset(count));
            translated = issued - count;
        }
    }

    /** An access that is complete has been translated, and with a vector one all before it. */
    private void observe(Instruction wait) {
        int id = wait.opcode.id();
        int count =
                (wait.offset & 0xffff) >> (id == S_WAIT_LOADCNT_DSCNT || id == S_WAIT_STORECNT_DSCNT ? Byte.SIZE : 0);
        int complete = switch (id) {
            case S_WAIT_XCNT -> isScalar && count > 0 ? 0 : issued - count;
            case S_WAIT_KMCNT -> isScalar && count == 0 ? issued : 0;
            case S_WAIT_LOADCNT, S_WAIT_LOADCNT_DSCNT -> count < loads.size() ? loads.get(loads.size() - 1 - count) : 0;
            case S_WAIT_STORECNT, S_WAIT_STORECNT_DSCNT -> count == 0 ? lastStore : 0;
            default -> 0;
        };
        translated = Math.max(translated, complete);
    }
}
