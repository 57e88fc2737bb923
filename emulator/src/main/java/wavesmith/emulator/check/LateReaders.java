package wavesmith.emulator.check;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.Registers;
import wavesmith.isa.Format;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;
import wavesmith.isa.WaitCounter;

/**
 * On gfx10.1 several units read their operands after later instructions have begun, and nothing keeps those from
 * overtaking them. AMD's manual is silent; the rules are those of LLVM's code and of Mesa's notes.
 */
final class LateReaders implements FlowRule<LateReaders> {
    private final Target target;

    // By register, an instruction that may not have read it yet.
    private final Map<Integer, Step> vectorAccesses = new HashMap<>();
    private final Map<Integer, Step> scalarAccesses = new HashMap<>();
    private final Map<Integer, Step> execReaders = new HashMap<>();

    // By whether it went to LDS, the last access, and the same if a branch has followed it.
    private final Map<Boolean, Step> lastAccesses = new HashMap<>();
    private final Map<Boolean, Step> accessesBeforeBranch = new HashMap<>();

    LateReaders(Target target) {
        this.target = target;
    }

    @Override
    public void check(Step step) {
        if (step.isVectorAlu) {
            for (int register : step.writes) {
                requireUnread(register, scalarAccesses, "a scalar instruction, such as s_mov_b32 null, 0");
                requireUnread(register, execReaders, "s_waitcnt_depctr with sa_sdst(0)");
            }
        } else if (!isVectorAccess(step)) {
            for (int def : step.instruction.defs) {
                for (int register : Registers.of(def)) {
                    requireUnread(register, vectorAccesses, "s_waitcnt_depctr with vm_vsrc(0)");
                }
            }
        } else if (step.opcode.format() != Format.FLAT) {
            Step other = accessesBeforeBranch.get(step.opcode.format() != Format.DS);
            if (other != null) {
                throw new Fault("hazard: may overtake %s across a branch; that needs s_waitcnt_vscnt null, 0"
                        .formatted(other.get()));
            }
        }
    }

    private static void requireUnread(int register, Map<Integer, Step> readers, String cure) {
        Step reader = readers.get(register);
        if (reader != null) {
            throw new Fault("hazard: overwrites %s, which %s may not have read yet; that needs %s"
                    .formatted(Registers.name(register), reader.get(), cure));
        }
    }

    @Override
    public void advance(Step step) {
        if (step.isVectorAlu) {
            vectorAccesses.clear();
            if (IntStream.range(0, step.opcode.defCount())
                    .anyMatch(i -> step.opcode.def(i).isLaneMask())) {
                execReaders.clear();
            }
            return;
        }
        int[] exec = Registers.of(target.exec());
        if (step.opcode.has(Trait.READS_EXEC) || IntStream.of(step.reads).anyMatch(read -> read == Operand.EXEC_LO)) {
            note(step, exec, execReaders);
        }
        if (isVectorAccess(step)) {
            note(step, step.reads, vectorAccesses);
            note(step, step.opcode.has(Trait.READS_EXEC) ? exec : step.reads, vectorAccesses);
            if (step.opcode.format() != Format.FLAT) {
                forgetAccesses();
                lastAccesses.put(step.opcode.format() == Format.DS, step);
            }
        } else if (step.isMemory) {
            note(step, step.reads, scalarAccesses);
        } else if (step.opcode.has(Trait.WAIT)) {
            await(step);
        } else if (step.opcode.has(Trait.JUMP)) {
            // LLVM guards nothing across a call or a return.
            followUnseenCode();
        } else if (step.opcode.has(Trait.BRANCH)) {
            accessesBeforeBranch.putAll(lastAccesses);
        } else if (step.opcode.format() != Format.SOPP) {
            scalarAccesses.clear();
        }
    }

    private void await(Step wait) {
        int counts = wait.instruction.offset;
        boolean isGeneral = wait.stem.equals("waitcnt");
        if ((isGeneral && counts == 0) || AluCounter.MEMORY_READS.isDrainedBy(wait)) {
            vectorAccesses.clear();
        }
        if (isGeneral
                ? WaitCounter.LGKM.unpack(target, counts) == 0
                : wait.stem.equals("waitcnt_lgkmcnt") && counts == 0) {
            scalarAccesses.clear();
        }
        if (AluCounter.SCALAR_WRITES.isDrainedBy(wait)) {
            execReaders.clear();
        }
        if (wait.stem.equals("waitcnt_vscnt") && counts == 0) {
            forgetAccesses();
        }
    }

    private void forgetAccesses() {
        lastAccesses.clear();
        accessesBeforeBranch.clear();
    }

    private static void note(Step reader, int[] registers, Map<Integer, Step> readers) {
        for (int register : registers) {
            if (!Registers.isVector(register)) {
                readers.put(register, reader);
            }
        }
    }

    private static boolean isVectorAccess(Step step) {
        return step.isMemory && step.opcode.format() != Format.SMEM;
    }

    @Override
    public void followUnseenCode() {
        vectorAccesses.clear();
        scalarAccesses.clear();
        execReaders.clear();
        forgetAccesses();
    }

    @Override
    public LateReaders copy() {
        LateReaders copy = new LateReaders(target);
        copy.merge(this);
        return copy;
    }

    @Override
    public boolean merge(LateReaders other) {
        boolean grows = addAll(vectorAccesses, other.vectorAccesses);
        grows |= addAll(scalarAccesses, other.scalarAccesses);
        grows |= addAll(execReaders, other.execReaders);
        grows |= addAll(lastAccesses, other.lastAccesses);
        grows |= addAll(accessesBeforeBranch, other.accessesBeforeBranch);
        return grows;
    }

    private static <K> boolean addAll(Map<K, Step> known, Map<K, Step> more) {
        int before = known.size();
        more.forEach(known::putIfAbsent);
        return known.size() > before;
    }
}
