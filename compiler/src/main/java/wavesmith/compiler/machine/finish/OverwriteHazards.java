package wavesmith.compiler.machine.finish;

import static wavesmith.isa.Opcodes.S_MOV_B32;
import static wavesmith.isa.Opcodes.S_SWAPPC_B64;
import static wavesmith.isa.Opcodes.S_WAITCNT;
import static wavesmith.isa.Opcodes.S_WAITCNT_DEPCTR;
import static wavesmith.isa.Opcodes.S_WAITCNT_VSCNT;
import static wavesmith.isa.Opcodes.V_MOV_B32;
import static wavesmith.isa.Opcodes.V_NOP;

import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.isa.Format;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;
import wavesmith.isa.WaitCounter;

/**
 * Cures the hazards of gfx10.1, which do not fade with distance. They are described in Mesa's README-ISA.md.
 *
 * <table>
 *   <caption>Hazards</caption>
 *   <tr><th>Trigger<th>Ended by<th>Cure
 *   <tr><td>A scalar instruction writes an SGPR or EXEC that vector memory or LDS has read<td>Any VALU instruction
 *       <td>Wait for vm_vsrc(0)
 *   <tr><td>VALU writes an SGPR that a scalar load has read<td>Scalar arithmetic, or the load's end<td>A scalar move
 *   <tr><td>VALU writes EXEC after another unit has read it<td>A VALU write of an SGPR<td>Wait for sa_sdst(0)
 *   <tr><td>An access to LDS, a branch and an access to memory, or the reverse<td><td>Wait for vscnt(0)
 *   <tr><td>A permlane follows v_cmpx<td>Any VALU instruction but v_nop<td>A move
 * </table>
 */
public final class OverwriteHazards extends ForwardFlow<OverwriteHazards.Readers> {
    /** The registers that vector and scalar accesses may still be reading, and a set of the facts below. */
    record Readers(ScalarSet byVectorAccess, ScalarSet byScalarAccess, int facts) {}

    private static final int WAIT_FOR_MEMORY_SOURCES = 0xffe3;
    private static final int WAIT_FOR_SALU = 0xfffe;
    private static final int NULL = Operand.sgpr(Operand.NULL, 1);

    // The kind of the last access. Shifted by BRANCHED, a kind says that a branch has come since.
    private static final int LDS = 1;
    private static final int MEMORY = 2;
    private static final int BRANCHED = 2;
    private static final int ACCESSES = (LDS | MEMORY) << BRANCHED | LDS | MEMORY;
    private static final int EXEC_READ = 1 << 4;
    private static final int EXEC_COMPARE = 1 << 5;

    private final Target target;
    private final ScalarSet byVectorAccess = new ScalarSet();
    private final ScalarSet byScalarAccess = new ScalarSet();
    private int facts;

    private OverwriteHazards(Target target) {
        this.target = target;
    }

    public static void run(CodeFunction function) {
        OverwriteHazards hazards = new OverwriteHazards(function.target());
        if (!function.isKernel()) {
            hazards.assumeUnseenCode();
        }
        hazards.flow(function, hazards.save());
    }

    /** A function waits for its scalar loads before it returns, and for its caller's when it starts. */
    private void assumeUnseenCode() {
        byVectorAccess.addEveryRegister();
        facts = ACCESSES | EXEC_READ | EXEC_COMPARE;
    }

    private Readers save() {
        return new Readers(byVectorAccess.copy(), byScalarAccess.copy(), facts);
    }

    @Override
    Readers join(Readers known, Readers incoming) {
        ScalarSet vector = known.byVectorAccess.copy();
        ScalarSet scalar = known.byScalarAccess.copy();
        boolean grows = vector.addAll(incoming.byVectorAccess);
        grows |= scalar.addAll(incoming.byScalarAccess);
        int allFacts = known.facts | incoming.facts;
        return grows || allFacts != known.facts ? new Readers(vector, scalar, allFacts) : known;
    }

    @Override
    Readers rewrite(CodeBlock block, Readers entry, BlockEdit edit) {
        byVectorAccess.setTo(entry.byVectorAccess);
        byScalarAccess.setTo(entry.byScalarAccess);
        facts = entry.facts;
        for (int i = 0; i < block.size(); i++) {
            cureBefore(block.get(i), edit.at(i));
            issue(block.get(i));
        }
        return save();
    }

    private void cureBefore(Instruction instruction, BlockEdit out) {
        if (RegisterEffects.isValu(instruction)) {
            if (writesAny(instruction, byScalarAccess)) {
                emit(Instruction.of(S_MOV_B32, NULL, Operand.inlineInteger(0)), out);
            }
            if ((facts & EXEC_READ) != 0 && RegisterEffects.writes(instruction, RegisterEffects.EXEC)) {
                emit(Instruction.of(S_WAITCNT_DEPCTR).withOffset(WAIT_FOR_SALU), out);
            }
            if ((facts & EXEC_COMPARE) != 0 && ForwardingHazards.isPermlane(instruction.opcode)) {
                emit(Instruction.of(V_MOV_B32, instruction.sources[0], instruction.sources[0]), out);
            }
        } else if (RegisterEffects.isVectorMemoryOrLds(instruction)) {
            int kind = accessKind(instruction);
            if (kind != 0 && (facts & (kind ^ (LDS | MEMORY)) << BRANCHED) != 0) {
                emit(accessSeparator(), out);
            }
        } else if (writesAny(instruction, byVectorAccess)) {
            emit(Instruction.of(S_WAITCNT_DEPCTR).withOffset(WAIT_FOR_MEMORY_SOURCES), out);
        }
    }

    /** Makes a branch harmless between an access to LDS and one to memory. */
    static Instruction accessSeparator() {
        return Instruction.of(S_WAITCNT_VSCNT, NULL);
    }

    private void emit(Instruction cure, BlockEdit out) {
        out.add(cure);
        issue(cure);
    }

    private void issue(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        if (opcode.isVectorAlu()) {
            issueValu(instruction);
            return;
        }
        facts |= RegisterEffects.reads(instruction, RegisterEffects.EXEC) ? EXEC_READ : 0;
        if (RegisterEffects.isVectorMemoryOrLds(instruction)) {
            addSources(instruction, byVectorAccess);
            byVectorAccess.add(RegisterEffects.EXEC);
            byVectorAccess.add(RegisterEffects.readsM0(instruction) ? RegisterEffects.M0 : Operand.NONE);
            int kind = accessKind(instruction);
            facts = kind == 0 ? facts : (facts & ~ACCESSES) | kind;
        } else if (opcode.format() == Format.SMEM) {
            addSources(instruction, byScalarAccess);
        } else if (opcode.has(Trait.WAIT)) {
            issueWait(instruction);
        } else if (RegisterEffects.isSalu(instruction)) {
            byScalarAccess.clear();
        }
        if (opcode.id() == S_SWAPPC_B64) {
            assumeUnseenCode();
        } else if (opcode.has(Trait.BRANCH)) {
            facts |= (facts & (LDS | MEMORY)) << BRANCHED;
        }
    }

    private void issueValu(Instruction instruction) {
        byVectorAccess.clear();
        if (instruction.opcode.has(Trait.WRITES_EXEC) || RegisterEffects.writes(instruction, RegisterEffects.EXEC)) {
            facts = (facts & ~EXEC_READ) | EXEC_COMPARE;
            return;
        }
        facts &= instruction.opcode.id() == V_NOP ? -1 : ~EXEC_COMPARE;
        for (int i = 0; i < instruction.defs.length; i++) {
            facts &= instruction.opcode.def(i).isLaneMask() ? ~EXEC_READ : -1;
        }
    }

    private void issueWait(Instruction wait) {
        int counts = wait.offset;
        switch (wait.opcode.id()) {
            case S_WAITCNT -> {
                if (counts == 0) {
                    byVectorAccess.clear();
                }
                if (WaitCounter.LGKM.unpack(target, counts) == 0) {
                    byScalarAccess.clear();
                }
            }
            case S_WAITCNT_DEPCTR -> {
                if ((counts & ~WAIT_FOR_MEMORY_SOURCES) == 0) {
                    byVectorAccess.clear();
                }
                facts &= (counts & ~WAIT_FOR_SALU) == 0 ? ~EXEC_READ : -1;
            }
            case S_WAITCNT_VSCNT -> facts &= counts == 0 && Operand.isNull(wait.sources[0]) ? ~ACCESSES : -1;
            default -> {}
        }
    }

    /** A flat access takes both paths, and is neither. */
    private static int accessKind(Instruction access) {
        Format format = access.opcode.format();
        return format == Format.DS ? LDS : format == Format.FLAT ? 0 : MEMORY;
    }

    private static void addSources(Instruction reader, ScalarSet read) {
        for (int source : reader.sources) {
            read.add(source);
        }
    }

    private static boolean writesAny(Instruction writer, ScalarSet registers) {
        for (int def : writer.defs) {
            if (registers.containsAny(def)) {
                return true;
            }
        }
        return writer.opcode.has(Trait.WRITES_EXEC) && registers.containsAny(RegisterEffects.EXEC);
    }
}
